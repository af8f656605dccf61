# The install tree and its archive. Nothing in either names a path of the machine that built it.
option(HASTINGS_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT HASTINGS_INSTALL)
  return()
endif()
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/hastings")
set(header_dir "${CMAKE_INSTALL_INCLUDEDIR}/hastings")

install(TARGETS hastings_cli)
install(TARGETS hastings hastings_headers hastings_dependencies EXPORT hastingsTargets)
install(EXPORT hastingsTargets NAMESPACE hastings:: DESTINATION "${package_dir}")
if(HASTINGS_WITH_MPI)
  # An export of its own, so that a program which does not use MPI need not find it.
  install(TARGETS hastings_mpi_cli)
  install(TARGETS hastings_mpi EXPORT hastingsMpiTargets)
  install(EXPORT hastingsMpiTargets NAMESPACE hastings:: DESTINATION "${package_dir}")
endif()

# In the source tree, include/hastings/kernels is only a link.
install(DIRECTORY include/hastings/ DESTINATION "${header_dir}" PATTERN kernels EXCLUDE)
install(DIRECTORY kernels DESTINATION "${header_dir}" FILES_MATCHING PATTERN "*.hpp")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")

# Programs get the xsimd that the library was built with, where it cannot collide with another.
install(DIRECTORY "${XSIMD_INCLUDE_DIR}/xsimd" DESTINATION "${header_dir}/third_party")
target_include_directories(hastings_headers INTERFACE "$<INSTALL_INTERFACE:${header_dir}/third_party>")
find_file(XSIMD_LICENSE NAMES copyright LICENSE PATHS "${XSIMD_INCLUDE_DIR}/.."
          PATH_SUFFIXES share/doc/libxsimd-dev share/licenses/xsimd share/licenses/xsimd-devel NO_DEFAULT_PATH)
if(XSIMD_LICENSE)
  install(FILES "${XSIMD_LICENSE}" DESTINATION "${header_dir}/third_party/xsimd" RENAME LICENSE)
else()
  install(CODE [[message(WARNING "xsimd's licence was not found; set XSIMD_LICENSE to it before you pass this copy on")]])
endif()

configure_package_config_file(cmake/hastingsConfig.cmake.in hastingsConfig.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(hastingsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/hastingsConfig.cmake" "${PROJECT_BINARY_DIR}/hastingsConfigVersion.cmake"
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  include(CPack)
endif()
