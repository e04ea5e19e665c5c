# The package mlir_ptx. It is laid out in the build tree's `python` folder, so
# that tests import it from there; scikit-build-core installs the component
# `python` into a wheel.

if(NOT Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind QUIET CONFIG)
endif()
if(NOT nanobind_FOUND OR NOT LLVM_ENABLE_RTTI)
  set(why "it needs Python 3.11 with its headers and nanobind, and an LLVM with RTTI")
  if(NOT MLIRPTX_PYTHON STREQUAL "AUTO")
    message(FATAL_ERROR "Cannot build the Python package: ${why}")
  endif()
  message(STATUS "No Python package: ${why}")
  return()
endif()
set(MLIRPTX_PYTHON_EXECUTABLE ${Python_EXECUTABLE} PARENT_SCOPE)

set(package ${CMAKE_CURRENT_BINARY_DIR}/mlir_ptx)

nanobind_add_module(PTXPythonExtension NB_DOMAIN mlir_ptx NB_SUPPRESS_WARNINGS
  lib/Analyses.cpp
  lib/Composites.cpp
  lib/Cursor.cpp
  lib/Declarations.cpp
  lib/Descriptions.cpp
  lib/Device.cpp
  lib/GIL.cpp
  lib/Handles.cpp
  lib/ISA.cpp
  lib/InlineAsm.cpp
  lib/Kernels.cpp
  lib/Launch.cpp
  lib/Module.cpp
  lib/Native.cpp
  lib/Operands.cpp
  lib/Reports.cpp
  lib/State.cpp
  lib/Textures.cpp
)
target_link_libraries(PTXPythonExtension PRIVATE
  MLIRPTXTranspiler MLIRPTXUtils PTXOptMain PTXRunMain)
target_compile_options(PTXPythonExtension PRIVATE -Wall -Wextra -Wno-unused-parameter)
# Its flags are nanobind's.
ptx_precompile_headers(PTXPythonExtension lib/State.h)
set_source_files_properties(lib/Native.cpp PROPERTIES
  COMPILE_DEFINITIONS MLIRPTX_VERSION="${PROJECT_VERSION}")
set_target_properties(PTXPythonExtension PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${package}
  MLIRPTX_MLIR_LINKAGE STATIC
  OUTPUT_NAME _native)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Other packages in the process, such as Triton, have an LLVM of their own.
  target_link_options(PTXPythonExtension PRIVATE
    LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:--as-needed)
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/mlir_ptx
  mlir_ptx/*.py mlir_ptx/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/mlir_ptx/${source} ${package}/${source} SYMBOLIC)
endforeach()

nanobind_add_stub(PTXPython
  MODULE mlir_ptx._native
  OUTPUT ${package}/_native.pyi
  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS PTXPythonExtension)

if(SKBUILD)
  install(TARGETS PTXPythonExtension DESTINATION mlir_ptx COMPONENT python)
  install(FILES ${package}/_native.pyi DESTINATION mlir_ptx COMPONENT python)
  if(TARGET ptx-exec)
    add_dependencies(PTXPython ptx-exec)
  endif()
endif()
