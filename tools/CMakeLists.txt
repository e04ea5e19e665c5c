add_subdirectory(ptx-conformance)
