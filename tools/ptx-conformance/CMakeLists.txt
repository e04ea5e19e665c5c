ptx_add_tool(ptx-conformance
  Assembler.cpp
  Generator.cpp
  Probe.cpp
  ptx-conformance.cpp

  LINK_LIBS
  PTXISA
)
