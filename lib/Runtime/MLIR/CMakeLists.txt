ptx_add_stand_in(PTXMLIRRuntime
  Wrappers.cpp

  NAME mlir_cuda_runtime
  EXPORTS mgpu*
  LINK_LIBS PTXCudaDriver
)
