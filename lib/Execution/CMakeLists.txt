ptx_add_library(MLIRPTXExecution
  Arrays.cpp
  DeviceCode.cpp
  TensorMaps.cpp

  LINK_LIBS
  MLIRGPUTransforms
  MLIRPTXCompile
  MLIRPTXInterpreter
  MLIRTransforms
)
