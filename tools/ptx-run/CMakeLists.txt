# The Python package links this too, for its command.
add_library(PTXRunMain STATIC Arguments.cpp NumPy.cpp ptx-run.cpp)
_ptx_configure(PTXRunMain)
ptx_reuse_precompiled_headers(PTXRunMain)
target_include_directories(PTXRunMain INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(PTXRunMain PUBLIC
  MLIRPTXExecution
  MLIRPTXRegistration
  MLIRPTXTools
  PTXCheckFlags
)
set_target_properties(PTXRunMain PROPERTIES POSITION_INDEPENDENT_CODE ON)

ptx_add_tool(ptx-run Main.cpp LINK_LIBS PTXRunMain)
