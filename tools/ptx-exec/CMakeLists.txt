ptx_llvm_libraries(llvm_libraries Support)

ptx_add_tool(ptx-exec
  Findings.cpp
  Process.cpp
  ptx-exec.cpp

  LINK_LIBS
  PTXCheckFlags
  PTXMachine
  PTXRuntimeSupport
  ${llvm_libraries}
)
add_dependencies(ptx-exec PTXStandIns)

file(RELATIVE_PATH installed_library_dir
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ptx-exec)
target_compile_definitions(ptx-exec PRIVATE
  MLIRPTX_INSTALLED_LIBRARY_DIR="${installed_library_dir}")

if(SKBUILD)
  install(TARGETS ptx-exec DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
