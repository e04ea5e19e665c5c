# Stand-ins for CUDA's libraries. Only the driver holds a device; the others are
# layers over its documented API, so that a program sees one device through all.

if(NOT Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.9 QUIET COMPONENTS Interpreter)
if(Python_FOUND)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import sys; print(*filter(None, sys.path), sep=';', end='')"
    OUTPUT_VARIABLE python_path)
endif()
find_path(MLIRPTX_CUDA_INCLUDE_DIR cudaTypedefs.h
  HINTS ${python_path} ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
  PATH_SUFFIXES nvidia/cu13/include include
  DOC "The headers of CUDA 13, for the libraries of ptx-exec")
if(EXISTS ${MLIRPTX_CUDA_INCLUDE_DIR}/crt/host_defines.h)
  file(STRINGS ${MLIRPTX_CUDA_INCLUDE_DIR}/cuda.h is_cuda_13 REGEX "^#define CUDA_VERSION 13")
endif()
find_path(MLIRPTX_LZ4_INCLUDE_DIR lz4.h)
# The archive first, so that a wheel needs no further shared library.
find_library(MLIRPTX_LZ4_LIBRARY NAMES liblz4.a lz4)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT Python_FOUND OR NOT is_cuda_13
    OR NOT MLIRPTX_LZ4_INCLUDE_DIR OR NOT MLIRPTX_LZ4_LIBRARY)
  message(STATUS "No ptx-exec: it needs Linux, Python, liblz4 and the headers of CUDA 13 "
    "(pip install nvidia-cuda-runtime nvidia-cuda-crt, or set MLIRPTX_CUDA_INCLUDE_DIR)")
  return()
endif()

# A folder of their own keeps the loader from finding the libraries by itself.
set(stand_in_dir ${PROJECT_BINARY_DIR}/lib/ptx-exec)
add_custom_target(PTXStandIns)

# Lets a target include CUDA's headers and "Support/*.h".
function(ptx_configure_runtime target)
  _ptx_configure(${target})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/lib/Runtime)
  target_include_directories(${target} SYSTEM PUBLIC ${MLIRPTX_CUDA_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE CUDA_ENABLE_DEPRECATED)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# ptx_add_stand_in(TARGET SOURCES... NAME name [SOVERSION number]
#   [SYMBOL_VERSION name] EXPORTS patterns... [HEADERS files...]
#   [LATE_SOURCES files...] [LINK_LIBS libraries...])
#
# Adds lib<name>.so, which exports only the symbols that match EXPORTS. A call
# that HEADERS declare and SOURCES lack returns `refuseCall`, which SOURCES must
# define. LATE_SOURCES can include what generate_calls.py writes.
function(ptx_add_stand_in target)
  cmake_parse_arguments(ARG "" "NAME;SOVERSION;SYMBOL_VERSION"
    "EXPORTS;HEADERS;LATE_SOURCES;LINK_LIBS" ${ARGN})
  add_library(${target}Objects OBJECT ${ARG_UNPARSED_ARGUMENTS})
  ptx_configure_runtime(${target}Objects)
  target_link_libraries(${target}Objects PUBLIC PTXRuntimeSupport ${ARG_LINK_LIBS})

  set(generator ${PROJECT_SOURCE_DIR}/lib/Runtime/generate_calls.py)
  set(out ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(objects "$<FILTER:$<TARGET_OBJECTS:${target}Objects>,EXCLUDE,cmake_pch>")
  list(TRANSFORM ARG_HEADERS PREPEND ${MLIRPTX_CUDA_INCLUDE_DIR}/)
  add_custom_command(
    OUTPUT ${out}/Stubs.cpp ${out}/Symbols.ld ${out}/Tables.inc ${out}/Calls.md
    COMMAND ${Python_EXECUTABLE} ${generator} --nm ${CMAKE_NM} --output ${out}
      --headers ${ARG_HEADERS} --objects ${objects}
    DEPENDS ${generator} ${ARG_HEADERS} ${target}Objects ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  file(CONFIGURE OUTPUT ${out}/Exports.map
    CONTENT "${ARG_SYMBOL_VERSION} { global: ${ARG_EXPORTS}; local: *; };\n")

  add_library(${target} SHARED ${out}/Stubs.cpp ${out}/Tables.inc ${ARG_LATE_SOURCES})
  ptx_configure_runtime(${target})
  target_include_directories(${target} PRIVATE ${out})
  target_link_libraries(${target} PRIVATE ${target}Objects)
  # It is never unloaded, since programs call it while they exit.
  target_link_options(${target} PRIVATE ${out}/Symbols.ld
    LINKER:--version-script=${out}/Exports.map LINKER:-Bsymbolic LINKER:-z,defs
    LINKER:-z,nodelete LINKER:--gc-sections LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN
    INSTALL_RPATH_USE_LINK_PATH ON
    LIBRARY_OUTPUT_DIRECTORY ${stand_in_dir}
    LINK_DEPENDS "${out}/Exports.map;${out}/Symbols.ld"
    MLIRPTX_MLIR_LINKAGE STATIC
    OUTPUT_NAME ${ARG_NAME})
  if(ARG_SOVERSION)
    set_target_properties(${target} PROPERTIES SOVERSION ${ARG_SOVERSION})
  endif()
  add_dependencies(PTXStandIns ${target})

  if(SKBUILD)
    # A wheel cannot hold links.
    install(TARGETS ${target} LIBRARY DESTINATION ${SKBUILD_DATA_DIR}/lib/ptx-exec
      COMPONENT python NAMELINK_SKIP)
  elseif(MLIRPTX_INSTALL)
    install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/ptx-exec)
  endif()
endfunction()

# It needs nothing of LLVM, so that the thin libraries stay small.
add_library(PTXRuntimeSupport STATIC Support/Report.cpp Support/Settings.cpp)
ptx_configure_runtime(PTXRuntimeSupport)

add_subdirectory(Driver)
add_subdirectory(MLIR)
add_subdirectory(Cudart)
