ptx_add_library(MLIRPTXAnalysis
  AddressAliasAnalysis.cpp
  AsyncAnalysis.cpp
  AsyncFlow.cpp

  LINK_LIBS
  MLIRAnalysis
  MLIRPTXDialect
)
