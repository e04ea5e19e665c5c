ptx_add_library(MLIRPTXDialect
  CheckDeclarations.cpp
  CheckStatements.cpp
  CheckSymbols.cpp
  Checks.cpp
  Declarations.cpp
  InstructionOps.cpp
  InstructionSyntax.cpp
  PTXAttrs.cpp
  PTXDialect.cpp
  PTXInterfaces.cpp
  PTXOps.cpp
  PTXTypes.cpp
  Platform.cpp
  TermSyntax.cpp
  Values.cpp

  DEPENDS
  PTXDialectIncGen

  LINK_LIBS
  MLIRFunctionInterfaces
  MLIRIR
  MLIRLLVMDialect
  MLIRNVVMDialect
  MLIRSideEffectInterfaces
  PTXISA
)
