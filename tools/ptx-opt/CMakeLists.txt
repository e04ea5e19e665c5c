# The Python package links this too, for its command and its passes.
add_library(PTXOptMain STATIC ptx-opt.cpp)
_ptx_configure(PTXOptMain)
ptx_reuse_precompiled_headers(PTXOptMain)
target_include_directories(PTXOptMain INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(PTXOptMain PUBLIC
  MLIROptLib
  MLIRPTXCompile
  MLIRPTXLLVMInput
  MLIRPTXTools
  MLIRPTXUpstreamPasses
)
set_target_properties(PTXOptMain PROPERTIES POSITION_INDEPENDENT_CODE ON)

ptx_add_tool(ptx-opt Main.cpp LINK_LIBS PTXOptMain)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_definitions(ptx-opt PRIVATE MLIRPTX_WRAPS_MALLOC)
  target_link_options(ptx-opt PRIVATE LINKER:--wrap=malloc)
endif()

# Binding the symbols of the C++ library is a quarter of a short run's work.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" MLIRPTX_HAS_STATIC_RUNTIME)
if(MLIRPTX_STATIC_TOOLS AND MLIRPTX_HAS_STATIC_RUNTIME)
  target_link_options(ptx-opt PRIVATE -static-libstdc++ -static-libgcc)
endif()

# A thread of a pass erases ops that another thread made. glibc's malloc lets
# only one of the two work at a time, so a second core gains such a pass little.
find_library(MLIRPTX_JEMALLOC NAMES libjemalloc.a DOC "jemalloc's archive for ptx-opt, or OFF")
if(MLIRPTX_JEMALLOC AND MLIRPTX_STATIC_TOOLS AND NOT MLIRPTX_SANITIZERS
    AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(ptx-opt PRIVATE ${MLIRPTX_JEMALLOC} ${CMAKE_DL_LIBS} pthread)
endif()
