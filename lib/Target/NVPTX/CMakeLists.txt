ptx_llvm_libraries(llvm_libraries
  Core MC NVPTXCodeGen NVPTXDesc NVPTXInfo Passes Target)

ptx_add_library(MLIRPTXCompile
  Compile.cpp
  Ptxas.cpp

  LINK_LIBS
  MLIRPTXDialect
  MLIRTargetLLVMIRExport
  ${llvm_libraries}
)
