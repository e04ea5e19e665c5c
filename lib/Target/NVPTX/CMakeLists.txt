ptx_llvm_libraries(llvm_libraries
  Analysis Core IPO IRReader Linker Passes Target)

ptx_add_library(MLIRPTXCompile
  Assembly.cpp
  Compile.cpp
  Libraries.cpp
  Problems.cpp
  Prototypes.cpp
  Ptxas.cpp

  LINK_LIBS
  MLIRPTXToNVVM
  MLIRTargetLLVMIRExport
  ${llvm_libraries}
)
