ptx_add_library(MLIRPTXTools
  Driver.cpp

  LINK_LIBS
  MLIRPTXTarget
  MLIRParser
)
