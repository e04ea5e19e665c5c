# Symbols keep their default visibility: MLIR's type IDs are static variables,
# and must be the same ones here as in the host.
add_library(MLIRPTXPlugin MODULE ptx-plugin.cpp)
_ptx_configure(MLIRPTXPlugin)
target_compile_definitions(MLIRPTXPlugin PRIVATE MLIRPTX_VERSION="${PROJECT_VERSION}")
target_link_libraries(MLIRPTXPlugin PRIVATE MLIRPTXRegistration)
set_target_properties(MLIRPTXPlugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  MLIRPTX_MLIR_LINKAGE NONE
  PREFIX "")

if(APPLE)
  target_link_options(MLIRPTXPlugin PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  # A host that lacks a symbol then refuses the plugin, and does not stop midway.
  target_link_options(MLIRPTXPlugin PRIVATE LINKER:-z,now)
endif()

ptx_export(MLIRPTXPlugin Plugin)
