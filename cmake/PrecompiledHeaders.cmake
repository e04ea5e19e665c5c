# Parsing headers is most of the time that a source file takes to compile, so
# files share one parse. -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON turns that off.
# So does a sanitized build, whose files differ in their flags.

# For the files that use the dialect.
set(MLIRPTX_PRECOMPILED_HEADERS
  <llvm/ADT/MapVector.h>
  <llvm/ADT/StringExtras.h>
  <llvm/ADT/TypeSwitch.h>
  <llvm/Support/CommandLine.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/SourceMgr.h>
  <mlir/Bytecode/BytecodeOpInterface.h>
  <mlir/Dialect/Affine/IR/AffineOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/LLVMIR/NVVMDialect.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/IR/Builders.h>
  <mlir/IR/BuiltinOps.h>
  <mlir/IR/DialectImplementation.h>
  <mlir/IR/Dominance.h>
  <mlir/IR/Matchers.h>
  <mlir/IR/PatternMatch.h>
  <mlir/IR/Threading.h>
  <mlir/Pass/Pass.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/DialectConversion.h>
  <map>
  <random>)
set(MLIRPTX_DIALECT_HEADER ${PROJECT_SOURCE_DIR}/include/ptx/Dialect/PTX/IR/PTXOps.h)

# CMake would also name the header by its absolute path, which clang does not
# need, and which would keep ccache from serving another build.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MSVC)
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -include-pch <PCH_FILE>)
endif()

# ccache notices a change only in the headers that a command includes by name.
function(_ptx_show_header_to_ccache target header)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-include \"${header}\">")
endfunction()

# Gives a target a precompiled header of its own. It holds one header of this
# project, and any of LLVM or the system that follow.
function(ptx_precompile_headers target header)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS OR MLIRPTX_SANITIZERS)
    return()
  endif()
  cmake_path(ABSOLUTE_PATH header)
  target_precompile_headers(${target} PRIVATE ${ARGN} ${header})
  _ptx_show_header_to_ccache(${target} ${header})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # With timestamps in it, ccache could not reuse the header.
    target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
    # It also holds the path of the build. With CCACHE_PCH_EXTSUM, ccache hashes
    # this file instead, and so serves other builds too.
    file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum
      CONTENT "${LLVM_PACKAGE_VERSION} ${ARGN}")
  endif()
endfunction()

# Lets a target that links MLIR share the header. Their flags must agree.
function(ptx_reuse_precompiled_headers target)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS OR MLIRPTX_SANITIZERS)
    return()
  endif()
  if(NOT TARGET PTXPrecompiledHeaders)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Empty.cpp CONTENT "")
    add_library(PTXPrecompiledHeaders OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
    _ptx_configure(PTXPrecompiledHeaders)
    set_target_properties(PTXPrecompiledHeaders PROPERTIES POSITION_INDEPENDENT_CODE ON)
    add_dependencies(PTXPrecompiledHeaders PTXDialectIncGen PTXISAIncGen)
    ptx_precompile_headers(PTXPrecompiledHeaders
      ${MLIRPTX_DIALECT_HEADER} ${MLIRPTX_PRECOMPILED_HEADERS})
  endif()
  target_precompile_headers(${target} REUSE_FROM PTXPrecompiledHeaders)
  _ptx_show_header_to_ccache(${target} ${MLIRPTX_DIALECT_HEADER})
  target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
endfunction()
