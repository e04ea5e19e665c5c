add_subdirectory(ptx-conformance)
add_subdirectory(ptx-differential)
add_subdirectory(ptx-fuzz)
