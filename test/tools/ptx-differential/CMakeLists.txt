ptx_add_tool(ptx-differential
  Comparison.cpp
  Generator.cpp
  Patterns.cpp
  Program.cpp
  ptx-differential.cpp

  LINK_LIBS
  MLIRPTXCompile
  MLIRPTXInterpreter
  MLIRPTXRegistration
  MLIRPTXTools
  MLIRTransforms
)
