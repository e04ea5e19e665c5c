# A project of its own, which uses an installed mlir-ptx:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build
#   ctest --test-dir build

cmake_minimum_required(VERSION 3.20)
project(Downstream LANGUAGES C CXX)

find_package(MLIRPTX 0.1 REQUIRED CONFIG)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()

add_executable(polynomial polynomial.cpp)
target_link_libraries(polynomial PRIVATE MLIRPTX::Target)

add_executable(count-stores count-stores.cpp)
target_link_libraries(count-stores PRIVATE MLIRPTX::Target MLIRPTX::Transforms)

add_subdirectory(rewrites)

enable_testing()
add_test(NAME kernels COMMAND ${CMAKE_COMMAND}
  -DPOLYNOMIAL=$<TARGET_FILE:polynomial>
  -DCOUNT_STORES=$<TARGET_FILE:count-stores>
  -DPTX_RUN=$<TARGET_FILE:MLIRPTX::ptx-run>
  -P ${PROJECT_SOURCE_DIR}/test/kernels.cmake)
add_test(NAME rewrites COMMAND ${CMAKE_COMMAND}
  -DREWRITE=$<TARGET_FILE:rewrite>
  -DPTX_RUN=$<TARGET_FILE:MLIRPTX::ptx-run>
  -P ${PROJECT_SOURCE_DIR}/test/rewrites.cmake)
