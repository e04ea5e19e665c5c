ptx_add_library(MLIRPTXTranspiler
  PythonText.cpp
  Transpilable.cpp
  Transpiler.cpp
  WriteInstruction.cpp

  LINK_LIBS
  MLIRPTXTarget
)
