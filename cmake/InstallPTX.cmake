# Installs the headers and the CMake package. `ptx_export` installs the targets.

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${PROJECT_BINARY_DIR}/include/
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.def PATTERN *.td
  PATTERN *.pdll
  PATTERN CMakeFiles EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE
  DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mlir-ptx)

include(CMakePackageConfigHelpers)
set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/MLIRPTX)
set(staged ${PROJECT_BINARY_DIR}/package)
configure_package_config_file(
  ${CMAKE_CURRENT_LIST_DIR}/MLIRPTXConfig.cmake.in ${staged}/MLIRPTXConfig.cmake
  INSTALL_DESTINATION ${destination}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(${staged}/MLIRPTXConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)

install(EXPORT MLIRPTXTargets NAMESPACE MLIRPTX:: DESTINATION ${destination})
install(FILES
  ${staged}/MLIRPTXConfig.cmake
  ${staged}/MLIRPTXConfigVersion.cmake
  ${CMAKE_CURRENT_LIST_DIR}/MLIRPTXLinkage.cmake
  DESTINATION ${destination})
