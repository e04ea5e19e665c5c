ptx_add_library(MLIRPTXInlineAsm
  Analysis.cpp
  AsmStrings.cpp
  CheckAndRepair.cpp
  Constraints.cpp
  DataFlow.cpp
  Raise.cpp
  Sites.cpp
  Template.cpp
  ValueForm.cpp

  DEPENDS
  PTXInlineAsmIncGen

  LINK_LIBS
  MLIRAsmParser
  MLIRControlFlowDialect
  MLIRPTXToNVVM
  MLIRSCFDialect
)
