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

# Apart, so that a compiler gets nothing of the interpreter.
ptx_add_library(MLIRPTXCAPIDevice
  Device/Device.cpp
  Device/Reports.cpp

  LINK_LIBS
  MLIRPTXCAPI
  MLIRPTXInterpreter
)
