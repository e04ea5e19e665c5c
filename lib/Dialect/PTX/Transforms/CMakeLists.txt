ptx_add_library(MLIRPTXTransforms
  ModuleNeeds.cpp
  Targets.cpp

  DEPENDS
  PTXTransformsIncGen

  LINK_LIBS
  MLIRPTXDialect
  MLIRPass
)
