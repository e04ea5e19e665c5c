ptx_add_library(MLIRPTXLinker
  DebugInfo.cpp
  Dwarf.cpp
  Headers.cpp
  Link.cpp
  Names.cpp
  Symbols.cpp

  LINK_LIBS
  MLIRPTXTransforms
)

# Programs that call the linker through MLIRPTX::Transforms keep working.
target_link_libraries(MLIRPTXTransforms INTERFACE MLIRPTXLinker)
