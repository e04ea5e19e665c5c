cmake_minimum_required(VERSION 3.20)

# pip's users rarely name a compiler, and LLVM's own takes half of GCC's time.
if(SKBUILD AND NOT DEFINED ENV{CXX})
  find_program(MLIRPTX_CLANG clang++ PATHS "${MLIR_DIR}/../../../bin" NO_DEFAULT_PATH)
  if(MLIRPTX_CLANG AND NOT CMAKE_CXX_COMPILER)
    set(CMAKE_CXX_COMPILER "${MLIRPTX_CLANG}")
  endif()
endif()

project(MLIRPTX VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

set(top_level OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(top_level ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

option(MLIRPTX_INCLUDE_TESTS "Build the tests, if GoogleTest and lit are there" ${top_level})
option(MLIRPTX_INSTALL "Install the tools, the plugin and the CMake package" ${top_level})
option(MLIRPTX_STATIC_TOOLS
  "Make MLIR's static targets, and so the tools, link LLVM's static libraries" ${top_level})
set(MLIRPTX_PYTHON AUTO CACHE STRING "Build the Python package: ON, OFF, or AUTO if nanobind is there")

find_package(MLIR REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 21)
  message(FATAL_ERROR "mlir-ptx needs MLIR 21 or 22; found ${LLVM_PACKAGE_VERSION} in ${MLIR_DIR}")
elseif(LLVM_VERSION_MAJOR GREATER 22)
  message(WARNING "mlir-ptx is tested with MLIR 21 and 22; found ${LLVM_PACKAGE_VERSION} in ${MLIR_DIR}")
endif()

list(APPEND CMAKE_MODULE_PATH
  "${PROJECT_SOURCE_DIR}/cmake" "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(GNUInstallDirs)
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include(AddPTX)

add_subdirectory(tools/ptx-tblgen)
add_subdirectory(include/ptx)
add_subdirectory(include/ptx-c)
add_subdirectory(lib)
add_subdirectory(tools)
if(MLIRPTX_PYTHON AND top_level)
  add_subdirectory(python)
endif()
# These need neither GoogleTest nor lit, and also serve without the tests.
if(top_level OR MLIRPTX_INCLUDE_TESTS)
  add_subdirectory(test/tools)
endif()
if(MLIRPTX_INCLUDE_TESTS)
  add_subdirectory(test)
endif()
if(MLIRPTX_INSTALL)
  include(InstallPTX)
endif()
