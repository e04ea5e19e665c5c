ptx_add_library(MLIRPTXTransforms
  Expand.cpp
  ModuleNeeds.cpp
  Passes.cpp
  Targets.cpp
  ToSSA/ToSSA.cpp

  DEPENDS
  PTXTransformsIncGen

  LINK_LIBS
  MLIRPTXDialect
  MLIRPass
)
