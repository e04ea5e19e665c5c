ptx_add_library(MLIRPTXAnalysis
  AsyncAnalysis.cpp
  AsyncFlow.cpp

  LINK_LIBS
  MLIRPTXDialect
)
