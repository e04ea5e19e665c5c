ptx_add_tool(ptx-conformance
  Assembler.cpp
  Generator.cpp
  Importer.cpp
  Lowering.cpp
  Probe.cpp
  ptx-conformance.cpp

  LINK_LIBS
  MLIRPTXCompile
  MLIRPTXRegistration
  MLIRPTXTools
)
