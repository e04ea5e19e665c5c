ptx_add_library(MLIRPTXCAPI
  Attributes.cpp
  Builder.cpp
  Dialect.cpp
  InlineAsm.cpp
  Passes.cpp
  Target.cpp
  Types.cpp

  DEPENDS
  PTXCAPIIncGen

  LINK_LIBS
  MLIRCAPIIR
  MLIRPTXCompile
  MLIRPTXRegistration
  MLIRPTXTarget
)
