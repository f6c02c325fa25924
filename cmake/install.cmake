# Installs both header trees as one, and the files for find_package and pkg-config. Nothing installed depends on the
# prefix, or on what this machine has.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(DIRECTORY include/impel backends/impel TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

write_basic_package_version_file(impel-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/impel")
install(TARGETS impel EXPORT impel-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT impel-targets NAMESPACE impel:: DESTINATION "${package_dir}")
install(FILES cmake/impel-config.cmake cmake/impel-backends.cmake cmake/impel-device-system.cmake
  "${PROJECT_BINARY_DIR}/impel-config-version.cmake" DESTINATION "${package_dir}")

function(_impel_install_pc name description cflags libs requires)
  file(RELATIVE_PATH includedir_from_here "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/impel.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
endfunction()

set(system -DIMPEL_DEVICE_SYSTEM=IMPEL_DEVICE_SYSTEM)
_impel_install_pc(impel "${PROJECT_DESCRIPTION}" "" "" "")
_impel_install_pc(impel-cuda "impel with CUDA as its device system, for nvcc" ${system}_CUDA "" "")
_impel_install_pc(impel-omp "impel with OpenMP as its device system" "${system}_OMP -fopenmp" -fopenmp "")
_impel_install_pc(impel-tbb "impel with TBB as its device system" ${system}_TBB "" tbb)
_impel_install_pc(impel-cpp "impel with a sequential device system" ${system}_CPP "" "")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # Or else cpack would have make build the examples first.
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME impel-${PROJECT_VERSION})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/build/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
