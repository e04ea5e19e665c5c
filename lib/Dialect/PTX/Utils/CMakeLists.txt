ptx_add_library(MLIRPTXUtils
  Editing.cpp

  LINK_LIBS
  MLIRPTXDialect
)
