file(STRINGS ${MLIRPTX_CUDA_INCLUDE_DIR}/driver_types.h error_names
  REGEX "^ *cuda(Success|Error[A-Za-z0-9]+) *= *[0-9]")
list(TRANSFORM error_names REPLACE "^ *([A-Za-z0-9]+).*" "ERROR_NAME(\\1)")
list(JOIN error_names "\n" error_names)
file(CONFIGURE OUTPUT ErrorNames.inc CONTENT "${error_names}\n")

ptx_add_stand_in(PTXCudaRuntime
  Arrays.cpp
  Copies.cpp
  Devices.cpp
  Errors.cpp
  Launches.cpp
  Libraries.cpp
  Memory.cpp
  Properties.cpp
  Registry.cpp
  Streams.cpp
  Textures.cpp

  NAME cudart
  SOVERSION 13
  SYMBOL_VERSION libcudart.so.13
  EXPORTS cuda* __cuda*
  HEADERS cuda_runtime_api.h
)
target_include_directories(PTXCudaRuntimeObjects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# The deprecated calls must be defined too.
target_compile_options(PTXCudaRuntimeObjects PRIVATE -Wno-deprecated-declarations)
target_link_libraries(PTXCudaRuntime PRIVATE PTXCudaDriver)
