set(PTX_TABLEGEN_EXE ptx-tblgen)
set(PTX_TABLEGEN_TARGET ptx-tblgen)

set(LLVM_TARGET_DEFINITIONS ISA.td)
tablegen(PTX Enums.h.inc -gen-enums)
tablegen(PTX OperandAccessors.h.inc -gen-accessors)
tablegen(PTX Tables.cpp.inc -gen-tables)
add_public_tablegen_target(PTXISAIncGen)
