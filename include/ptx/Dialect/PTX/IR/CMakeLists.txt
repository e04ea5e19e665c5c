set(LLVM_TARGET_DEFINITIONS PTXTypes.td)
mlir_tablegen(PTXDialect.h.inc -gen-dialect-decls)
mlir_tablegen(PTXDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(PTXTypes.h.inc -gen-typedef-decls)
mlir_tablegen(PTXTypes.cpp.inc -gen-typedef-defs)

set(LLVM_TARGET_DEFINITIONS PTXAttrs.td)
mlir_tablegen(PTXEnums.h.inc -gen-enum-decls)
mlir_tablegen(PTXEnums.cpp.inc -gen-enum-defs)
mlir_tablegen(PTXAttrs.h.inc -gen-attrdef-decls)
mlir_tablegen(PTXAttrs.cpp.inc -gen-attrdef-defs)

set(LLVM_TARGET_DEFINITIONS PTXInterfaces.td)
mlir_tablegen(PTXInterfaces.h.inc -gen-op-interface-decls)
mlir_tablegen(PTXInterfaces.cpp.inc -gen-op-interface-defs)

foreach(ops PTXOps InstructionOps)
  set(LLVM_TARGET_DEFINITIONS ${ops}.td)
  mlir_tablegen(${ops}.h.inc -gen-op-decls)
  mlir_tablegen(${ops}.cpp.inc -gen-op-defs)
endforeach()

add_public_tablegen_target(PTXDialectIncGen)
