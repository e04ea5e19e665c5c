add_subdirectory(ptx-opt)
add_subdirectory(ptx-plugin)
add_subdirectory(ptx-run)

ptx_export(ptx-opt ptx-opt)
ptx_export(ptx-run ptx-run)

if(TARGET PTXStandIns)
  add_subdirectory(ptx-exec)
  ptx_export(ptx-exec ptx-exec)
endif()

# Only the project's own developers need this.
if(top_level OR MLIRPTX_INCLUDE_TESTS)
  add_subdirectory(ptx-reference)
endif()
