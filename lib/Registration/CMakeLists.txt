ptx_add_library(MLIRPTXRegistration
  Registration.cpp

  LINK_LIBS
  MLIRArithToLLVM
  MLIRBuiltinToLLVMIRTranslation
  MLIRControlFlowToLLVM
  MLIRFuncToLLVM
  MLIRGPUToLLVMIRTranslation
  MLIRLLVMToLLVMIRTranslation
  MLIRMemRefToLLVM
  MLIRNVVMTarget
  MLIRNVVMToLLVM
  MLIRNVVMToLLVMIRTranslation
  MLIRPTXToNVVM
  MLIRUBToLLVM
  MLIRVectorToLLVM
)
