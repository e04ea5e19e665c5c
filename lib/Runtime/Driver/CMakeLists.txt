# Apart, for the fuzzer.
ptx_llvm_libraries(llvm_libraries DebugInfoDWARF Object Support)
add_library(PTXRuntimeImage STATIC Image.cpp SourceLines.cpp)
ptx_configure_runtime(PTXRuntimeImage)
target_include_directories(PTXRuntimeImage SYSTEM PRIVATE ${MLIRPTX_LZ4_INCLUDE_DIR})
target_link_libraries(PTXRuntimeImage PUBLIC PTXMachine ${llvm_libraries} ${MLIRPTX_LZ4_LIBRARY})

# Apart, since only this needs MLIR's headers.
add_library(PTXRuntimeImport STATIC Import.cpp)
ptx_configure_runtime(PTXRuntimeImport)
ptx_reuse_precompiled_headers(PTXRuntimeImport)
target_link_libraries(PTXRuntimeImport PUBLIC MLIRPTXInterpreter MLIRPTXTools PTXRuntimeSupport)

ptx_add_stand_in(PTXCudaDriver
  Arrays.cpp
  Checking.cpp
  Contexts.cpp
  Copies.cpp
  Devices.cpp
  Driver.cpp
  EntryPoints.cpp
  Errors.cpp
  Events.cpp
  Fills.cpp
  Functions.cpp
  Launches.cpp
  Libraries.cpp
  Linking.cpp
  Memory.cpp
  Modules.cpp
  Occupancy.cpp
  OldVersions.cpp
  Pointers.cpp
  Pools.cpp
  Streams.cpp
  TensorMaps.cpp
  Textures.cpp

  NAME cuda
  SOVERSION 1
  EXPORTS cu[A-Z]*
  HEADERS cuda.h cudaProfilerTypedefs.h cudaTypedefs.h
  LATE_SOURCES Tables.cpp
  LINK_LIBS PTXRuntimeImage PTXRuntimeImport ${CMAKE_DL_LIBS}
)
ptx_precompile_headers(PTXCudaDriverObjects Driver.h)
# See the end of Driver.cpp.
target_link_options(PTXCudaDriver PRIVATE
  LINKER:--wrap=__cxa_atexit LINKER:--wrap=__cxa_thread_atexit)
