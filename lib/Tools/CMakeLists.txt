ptx_add_library(MLIRPTXTools
  Driver.cpp
  LinkFiles.cpp
  OutputFiles.cpp

  LINK_LIBS
  MLIRPTXTarget
  MLIRPTXLinker
  MLIRParser
)

# Apart, since only ptx-opt needs LLVM's readers and MLIR's importer.
ptx_llvm_libraries(llvm_libraries AsmParser Core IRReader)

ptx_add_library(MLIRPTXLLVMInput
  LLVMInput/Import.cpp
  LLVMInput/Outline.cpp

  LINK_LIBS
  MLIRDLTIDialect
  MLIRLLVMIRToLLVMTranslation
  MLIRLLVMIRToNVVMTranslation
  MLIRPTXToNVVM
  MLIRTargetLLVMIRImport
  ${llvm_libraries}
)

# Apart, since ptx-exec links nothing of MLIR.
ptx_add_library(PTXCheckFlags CheckFlags.cpp LINK_LIBS PTXMachine)
