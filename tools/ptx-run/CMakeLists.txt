ptx_add_tool(ptx-run
  Arguments.cpp
  ptx-run.cpp

  LINK_LIBS
  MLIRPTXInterpreter
  MLIRPTXTools
)
