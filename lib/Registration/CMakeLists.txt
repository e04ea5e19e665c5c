ptx_add_library(MLIRPTXRegistration
  Registration.cpp

  LINK_LIBS
  MLIRAffineDialect
  MLIRArithToLLVM
  MLIRArithValueBoundsOpInterfaceImpl
  MLIRBuiltinToLLVMIRTranslation
  MLIRComplexToLLVM
  MLIRControlFlowToLLVM
  MLIRDLTIDialect
  MLIRFuncInlinerExtension
  MLIRFuncToLLVM
  MLIRGPUToLLVMIRTranslation
  MLIRIndexToLLVM
  MLIRLLVMIRTransforms
  MLIRLLVMToLLVMIRTranslation
  MLIRMathToLLVM
  MLIRMemRefToLLVM
  MLIRNVVMTarget
  MLIRNVVMToLLVM
  MLIRNVVMToLLVMIRTranslation
  MLIRPTXToNVVM
  MLIRUBToLLVM
  MLIRVectorToLLVM
)

# Apart, since the host of a plugin has these passes already.
ptx_add_library(MLIRPTXUpstreamPasses
  UpstreamPasses.cpp

  LINK_LIBS
  MLIRAffineTransforms
  MLIRArithTransforms
  MLIRComplexToStandard
  MLIRControlFlowToSCF
  MLIRFuncTransforms
  MLIRGPUPipelines
  MLIRGPUToGPURuntimeTransforms
  MLIRMathToFuncs
  MLIRNVGPUTransforms
  MLIRPTXRegistration
  MLIRSCFToGPU
  MLIRSCFTransforms
  MLIRTransforms
  MLIRVectorToGPU
  MLIRVectorToLLVMPass
)
