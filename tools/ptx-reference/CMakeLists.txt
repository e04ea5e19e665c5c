ptx_add_tool(ptx-reference
  ptx-reference.cpp

  LINK_LIBS
  PTXISA
)

add_custom_target(update-ptx-reference
  COMMAND ptx-reference ${PROJECT_SOURCE_DIR}/docs/instructions
  COMMENT "Updating the instruction reference"
  VERBATIM)
