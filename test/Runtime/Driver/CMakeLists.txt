ptx_add_tool(ptx-driver-test
  Contexts.c
  Launches.c
  Memory.c
  Modules.c
  main.c

  LINK_LIBS
  PTXCudaDriver
  ${CMAKE_DL_LIBS}
)
target_include_directories(ptx-driver-test SYSTEM PRIVATE ${MLIRPTX_CUDA_INCLUDE_DIR})
target_link_options(ptx-driver-test PRIVATE -pthread)
# It is for ptx-exec to find the library.
set_target_properties(ptx-driver-test PROPERTIES C_STANDARD 11 SKIP_BUILD_RPATH ON)
