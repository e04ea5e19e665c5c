
add_executable(fill fill.cpp fill-main.cpp)
target_link_libraries(fill PRIVATE MLIRPTX::Interpreter MLIRPTX::Target)

# Another dialect can use the project's TableGen files.
file(WRITE ${PROJECT_BINARY_DIR}/Mine.td [[
include "ptx/Dialect/PTX/IR/PTXInterfaces.td"
include "ptx/Dialect/PTX/IR/PTXTypes.td"
def Mine : Dialect { let name = "mine"; }
def TouchOp : Op<Mine, "touch"> { let arguments = (ins PTX_AddressType:$at); }
]])
add_custom_target(ops ALL COMMAND mlir-tblgen -gen-op-decls Mine.td -o Mine.h.inc
  -I ${MLIRPTX_INCLUDE_DIRS} -I ${MLIR_INCLUDE_DIRS} VERBATIM)
