# The two generators find the project's .td and .pdll files on this path.
set(includes ${MLIRPTX_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
list(TRANSFORM includes PREPEND -I)
set(support ${MLIRPTX_INCLUDE_DIRS}/ptx/Dialect/PTX/IR)

add_custom_command(OUTPUT StreamLoads.h.inc
  COMMAND mlir-tblgen -gen-rewriters ${includes}
    ${CMAKE_CURRENT_SOURCE_DIR}/StreamLoads.td -o StreamLoads.h.inc
  DEPENDS StreamLoads.td ${support}/Patterns.td VERBATIM)
add_custom_command(OUTPUT Reciprocal.h.inc
  COMMAND mlir-pdll -x=cpp ${includes}
    ${CMAKE_CURRENT_SOURCE_DIR}/Reciprocal.pdll -o Reciprocal.h.inc
  DEPENDS Reciprocal.pdll ${support}/Patterns.pdll VERBATIM)

add_executable(rewrite rewrite.cpp Reciprocal.h.inc StreamLoads.h.inc)
target_include_directories(rewrite SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rewrite PRIVATE MLIRPTX::Target MLIRPTX::Transforms)
# The code from PDLL needs MLIR's parser.
if(NOT MLIR_LINK_MLIR_DYLIB)
  target_link_libraries(rewrite PRIVATE MLIRParser)
endif()
