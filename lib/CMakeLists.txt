add_subdirectory(ISA)
add_subdirectory(Dialect/PTX/IR)
