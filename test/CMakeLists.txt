find_package(Python3 COMPONENTS Interpreter)
find_package(GTest)
find_program(MLIRPTX_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
if(NOT Python3_FOUND OR NOT TARGET GTest::gmock OR NOT MLIRPTX_LIT)
  message(STATUS "No tests: they need Python 3, GoogleTest with GoogleMock, and lit")
  return()
endif()

add_subdirectory(CAPI)
add_subdirectory(unit)
if(TARGET ptx-exec)
  add_subdirectory(Runtime/Cudart)
  add_subdirectory(Runtime/Driver)
endif()

# The tutorial's program, which Package/installed.test builds as users do.
set(MLIRPTX_INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/include)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/downstream/rewrites rewrites)
_ptx_configure(rewrite)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Package/Inputs/settings.cmake.in Package/settings.cmake @ONLY)

add_custom_target(check-ptx
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
  COMMAND ${MLIRPTX_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
