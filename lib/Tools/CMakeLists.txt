ptx_add_library(MLIRPTXTools
  Driver.cpp
  LinkFiles.cpp

  LINK_LIBS
  MLIRPTXTarget
  MLIRPTXLinker
  MLIRParser
)
