include_directories(${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})

set(LLVM_TARGET_DEFINITIONS ${PROJECT_SOURCE_DIR}/include/ptx/Dialect/PTX/Transforms/Passes.td)
mlir_tablegen(Transforms.capi.h.inc -gen-pass-capi-header --prefix PTXTransforms)
mlir_tablegen(Transforms.capi.cpp.inc -gen-pass-capi-impl --prefix PTXTransforms)

set(LLVM_TARGET_DEFINITIONS ${PROJECT_SOURCE_DIR}/include/ptx/Conversion/PTXToNVVM/Passes.td)
mlir_tablegen(Conversion.capi.h.inc -gen-pass-capi-header --prefix PTXConversion)
mlir_tablegen(Conversion.capi.cpp.inc -gen-pass-capi-impl --prefix PTXConversion)

set(LLVM_TARGET_DEFINITIONS ${PROJECT_SOURCE_DIR}/include/ptx/Conversion/InlineAsmToPTX/Passes.td)
mlir_tablegen(InlineAsm.capi.h.inc -gen-pass-capi-header --prefix PTXInlineAsm)
mlir_tablegen(InlineAsm.capi.cpp.inc -gen-pass-capi-impl --prefix PTXInlineAsm)

add_public_tablegen_target(PTXCAPIIncGen)
