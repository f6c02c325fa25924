# Installs both header trees as one, and the files behind find_package(impel).

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/impel")

write_basic_package_version_file(impel-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/impel backends/impel TYPE INCLUDE)
install(TARGETS impel EXPORT impel-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT impel-targets NAMESPACE impel:: DESTINATION "${package_dir}")
install(FILES cmake/impel-config.cmake cmake/impel-backends.cmake "${PROJECT_BINARY_DIR}/impel-config-version.cmake"
  DESTINATION "${package_dir}")
install(FILES LICENSE TYPE DOC)
