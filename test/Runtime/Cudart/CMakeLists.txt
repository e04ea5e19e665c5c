find_package(Threads REQUIRED)
add_executable(ptx-cudart-test Inputs/api.c)
set_target_properties(ptx-cudart-test PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(ptx-cudart-test SYSTEM PRIVATE ${MLIRPTX_CUDA_INCLUDE_DIR})
target_link_libraries(ptx-cudart-test PRIVATE PTXCudaDriver PTXCudaRuntime Threads::Threads)
