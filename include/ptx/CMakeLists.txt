include_directories(${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})

add_subdirectory(ISA)
add_subdirectory(Dialect/PTX/IR)
add_subdirectory(Dialect/PTX/Transforms)
add_subdirectory(Conversion/PTXToNVVM)
add_subdirectory(Conversion/InlineAsmToPTX)
