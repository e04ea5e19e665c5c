# Functions that define the project's libraries, tools and generated files.

function(_ptx_configure target)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_include_directories(${target} SYSTEM PUBLIC
    ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter -ffunction-sections -fdata-sections
    $<$<NOT:$<BOOL:${LLVM_ENABLE_EH}>>:-fno-exceptions>
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
  endfunction()

# ptx_add_library(NAME SOURCES... [DEPENDS targets...] [LINK_LIBS libraries...])
function(ptx_add_library name)
  cmake_parse_arguments(ARG "" "" "DEPENDS;LINK_LIBS" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  _ptx_configure(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK_LIBS})
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
  set_target_properties(${name} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    POSITION_INDEPENDENT_CODE ON)
endfunction()

# ptx_add_tool(NAME SOURCES... [LINK_LIBS libraries...])
function(ptx_add_tool name)
  cmake_parse_arguments(ARG "" "" "LINK_LIBS" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  _ptx_configure(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK_LIBS})
  set_target_properties(${name} PROPERTIES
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
