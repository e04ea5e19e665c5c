ptx_llvm_libraries(llvm_libraries Support)

ptx_add_library(PTXISA
  Check.cpp
  CheckAddresses.cpp
  CheckVectors.cpp
  ConditionWording.cpp
  Describe.cpp
  Descriptors.cpp
  ExplainModifiers.cpp
  Expr.cpp
  Fault.cpp
  FormWording.cpp
  Fragments.cpp
  Instruction.cpp
  Language.cpp
  Match.cpp
  Modifier.cpp
  OperandChecker.cpp
  PartialForm.cpp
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
