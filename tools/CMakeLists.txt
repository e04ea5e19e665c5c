add_subdirectory(ptx-conformance)
add_subdirectory(ptx-opt)
