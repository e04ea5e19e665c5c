ptx_llvm_libraries(llvm_libraries Support)

ptx_add_library(PTXISA
  Check.cpp
  CheckAddresses.cpp
  CheckVectors.cpp
  ExplainModifiers.cpp
  Expr.cpp
  Fault.cpp
  Instruction.cpp
  Language.cpp
  Match.cpp
  Modifier.cpp
  OperandChecker.cpp
  Platform.cpp
  Slots.cpp
  Tables.cpp
  Term.cpp
  Wording.cpp

  DEPENDS
  PTXISAIncGen

  LINK_LIBS
  ${llvm_libraries}
)
