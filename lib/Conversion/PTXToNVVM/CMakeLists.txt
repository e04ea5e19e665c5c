ptx_add_library(MLIRPTXToNVVM
  InlineAsm.cpp
  Passes.cpp
  Patterns.cpp
  Pipeline.cpp
  Translation.cpp

  DEPENDS
  PTXConversionIncGen

  LINK_LIBS
  MLIRConvertToLLVMPass
  MLIRGPUToNVVMTransforms
  MLIRLLVMCommonConversion
  MLIRPTXTransforms
  MLIRReconcileUnrealizedCasts
  MLIRSCFToControlFlow
  MLIRTargetLLVMIRExport
)
