ptx_add_tool(ptx-opt
  ptx-opt.cpp

  LINK_LIBS
  MLIROptLib
  MLIRPTXCompile
  MLIRPTXRegistration
  MLIRPTXTools
  MLIRTransforms
)
