add_subdirectory(ptx-conformance)
add_subdirectory(ptx-opt)
add_subdirectory(ptx-reference)
add_subdirectory(ptx-run)
