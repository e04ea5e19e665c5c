ptx_add_library(MLIRPTXExecution
  Arrays.cpp
  DeviceCode.cpp

  LINK_LIBS
  MLIRGPUTransforms
  MLIRPTXCompile
  MLIRPTXInterpreter
  MLIRTransforms
)
