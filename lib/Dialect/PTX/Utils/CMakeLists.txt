ptx_add_library(MLIRPTXUtils
  Editing.cpp
  Parameters.cpp

  LINK_LIBS
  MLIRPTXDialect
)
