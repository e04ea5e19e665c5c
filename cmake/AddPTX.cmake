# Functions that define the project's libraries, tools and generated files.

include(MLIRPTXLinkage)
include(PrecompiledHeaders)

function(_ptx_configure target)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_include_directories(${target} SYSTEM PUBLIC
    "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter -ffunction-sections -fdata-sections
    $<$<NOT:$<BOOL:${LLVM_ENABLE_EH}>>:-fno-exceptions>
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>>:-fno-rtti>)
endfunction()

# Makes a target known to other projects as MLIRPTX::<public_name>, whether they
# use find_package or add_subdirectory.
function(ptx_export target public_name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(MLIRPTX::${public_name} ALIAS ${target})
  else()
    add_library(MLIRPTX::${public_name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${public_name})
  if(MLIRPTX_INSTALL)
    install(TARGETS ${target} EXPORT MLIRPTXTargets
      LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
      INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

# MLIR tells traits apart by their names, which GCC and clang spell differently.
# Libraries agree all the same by sharing a variable for each trait, but MLIR's
# C API hides some of those from libMLIR, which then refuses valid modules.
get_target_property(c_api_archive MLIRCAPIIR LOCATION)
file(STRINGS ${c_api_archive} gcc_spelling REGEX "with DesiredTypeName" LIMIT_COUNT 1)
string(COMPARE NOTEQUAL "${gcc_spelling}" "" mlir_is_from_gcc)
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_ID}" GNU compiler_is_gcc)
string(COMPARE EQUAL ${mlir_is_from_gcc} ${compiler_is_gcc} MLIRPTX_HAS_SHARED_C_API)

# Links MLIR's and LLVM's libraries in the way that the MLIRPTX_MLIR_LINKAGE of
# the final program asks for, so that one archive serves each of the ways.
function(_ptx_link_libraries target)
  set(if_static "$<STREQUAL:$<TARGET_PROPERTY:MLIRPTX_MLIR_LINKAGE>,STATIC>")
  set(if_shared "$<STREQUAL:$<TARGET_PROPERTY:MLIRPTX_MLIR_LINKAGE>,SHARED>")
  get_property(c_api GLOBAL PROPERTY MLIR_UPSTREAM_CAPI_LIBS)
  foreach(library IN LISTS ARGN)
    if(library IN_LIST c_api AND NOT MLIRPTX_HAS_SHARED_C_API)
      # CMake refuses a target that does not exist, and shows its name.
      set(items "$<${if_static}:${library}>"
        "$<${if_shared}:MLIRPTX::C_API_needs_static_MLIR_if_their_compilers_differ>")
    elseif(library IN_LIST c_api)
      # libMLIR lacks these, and their targets would bring the static MLIR.
      set(items "$<${if_static}:${library}>" "$<${if_shared}:$<TARGET_FILE:${library}>>"
        "$<${if_shared}:MLIR>" "$<${if_shared}:LLVM>")
    elseif(library IN_LIST MLIR_EXPORTED_TARGETS)
      set(items "$<${if_static}:${library}>" "$<${if_shared}:MLIR>" "$<${if_shared}:LLVM>")
    elseif(library IN_LIST LLVM_AVAILABLE_LIBS)
      # MLIRPTX_STATIC_TOOLS does not reach the MLIR targets of other projects.
      set(installed ${library})
      if(LLVM_LINK_LLVM_DYLIB)
        set(installed LLVM)
      endif()
      set(items "$<BUILD_INTERFACE:$<${if_static}:${library}>>"
        "$<INSTALL_INTERFACE:$<${if_static}:${installed}>>" "$<${if_shared}:LLVM>")
    else()
      set(items ${library})
    endif()
    list(APPEND all_items ${items})
  endforeach()
  # Keeps the last of each, since an archive must precede what it needs.
  list(REVERSE all_items)
  list(REMOVE_DUPLICATES all_items)
  list(REVERSE all_items)
  target_link_libraries(${target} PUBLIC ${all_items})
endfunction()

# ptx_add_library(NAME SOURCES... [DEPENDS targets...] LINK_LIBS libraries...)
#
# MLIRPTXDialect is exported as MLIRPTX::Dialect, and PTXISA as MLIRPTX::ISA.
function(ptx_add_library name)
  cmake_parse_arguments(ARG "" "" "DEPENDS;LINK_LIBS" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  _ptx_configure(${name})
  _ptx_link_libraries(${name} ${ARG_LINK_LIBS})
  target_compile_features(${name} INTERFACE cxx_std_17)
  if(name MATCHES "^MLIR")
    ptx_reuse_precompiled_headers(${name})
  endif()
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
  set_target_properties(${name} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    POSITION_INDEPENDENT_CODE ON)
  string(REGEX REPLACE "^(MLIR)?PTX(.+)" "\\2" public_name ${name})
  ptx_export(${name} ${public_name})
endfunction()

# ptx_add_tool(NAME SOURCES... [LINK_LIBS libraries...])
function(ptx_add_tool name)
  cmake_parse_arguments(ARG "" "" "LINK_LIBS" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  _ptx_configure(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK_LIBS})
  if(ARG_LINK_LIBS MATCHES "MLIR" AND ARG_UNPARSED_ARGUMENTS MATCHES "\\.cpp")
    ptx_reuse_precompiled_headers(${name})
  endif()
  set_target_properties(${name} PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON
    MLIRPTX_MLIR_LINKAGE STATIC
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Relocations and unused shared libraries are most of a short run's time.
    target_link_options(${name} PRIVATE
      -no-pie LINKER:--gc-sections LINKER:--as-needed)
  endif()
endfunction()

# Where LLVM was built as one shared library, MLIR's static libraries name that
# as a dependency, and loading it costs more than checking most files. This
# points them at LLVM's static libraries instead.
function(_ptx_use_static_llvm)
  llvm_map_components_to_libnames(static_llvm
    AsmParser BitReader BitWriter Core Coroutines FrontendOpenMP IPO IRReader
    Linker MC Passes Remarks Support Target TargetParser TransformUtils
    NVPTXCodeGen NVPTXDesc NVPTXInfo)
  foreach(target IN LISTS MLIR_EXPORTED_TARGETS)
    get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
    if("LLVM" IN_LIST libraries)
      list(REMOVE_ITEM libraries LLVM MLIR)
      set_target_properties(${target} PROPERTIES
        INTERFACE_LINK_LIBRARIES "${libraries};${static_llvm}")
    endif()
  endforeach()
endfunction()

if(LLVM_LINK_LLVM_DYLIB AND MLIRPTX_STATIC_TOOLS)
  _ptx_use_static_llvm()
endif()

# The LLVM libraries for some components, static or shared as MLIR's are.
function(ptx_llvm_libraries variable)
  if(LLVM_LINK_LLVM_DYLIB AND NOT MLIRPTX_STATIC_TOOLS)
    set(libraries LLVM)
  else()
    llvm_map_components_to_libnames(libraries ${ARGN})
  endif()
  set(${variable} ${libraries} PARENT_SCOPE)
endfunction()
