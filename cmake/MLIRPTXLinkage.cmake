# Lets each program or shared library choose which MLIR comes with ours.

define_property(TARGET PROPERTY MLIRPTX_MLIR_LINKAGE INHERITED
  BRIEF_DOCS "How the MLIRPTX libraries link MLIR into this target"
  FULL_DOCS "STATIC for MLIR's component libraries, SHARED for libMLIR, or NONE for a plugin")

get_property(_mlirptx_has_default GLOBAL PROPERTY MLIRPTX_MLIR_LINKAGE SET)
if(NOT _mlirptx_has_default)
  if(MLIR_LINK_MLIR_DYLIB)
    set_property(GLOBAL PROPERTY MLIRPTX_MLIR_LINKAGE SHARED)
  else()
    set_property(GLOBAL PROPERTY MLIRPTX_MLIR_LINKAGE STATIC)
  endif()
endif()
unset(_mlirptx_has_default)
