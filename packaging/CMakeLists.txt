include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/antibase)
install(TARGETS antibase_probe antibase_probe_shared EXPORT antibase_targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/probe/include/ TYPE INCLUDE)
install(EXPORT antibase_targets FILE antibaseTargets.cmake NAMESPACE antibase:: DESTINATION ${package_folder})
write_basic_package_version_file(antibaseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES antibaseConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/antibaseConfigVersion.cmake
  ${PROJECT_SOURCE_DIR}/cmake/find_zstd.cmake DESTINATION ${package_folder})

# The paths are relative to the file itself, so the tarball can be unpacked anywhere.
file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(REMOVE_DUPLICATES ANTIBASE_CXX_RUNTIME)
list(JOIN ANTIBASE_CXX_RUNTIME " -l" cxx_runtime)
configure_file(antibase.pc.in antibase.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/antibase.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(NOT ANTIBASE_PROGRAMS)
  return()
endif()

install(TARGETS antibase-engine)
if(NOT ANTIBASE_COMMAND_LINE)
  return()
endif()

install(TARGETS antibase)
install(FILES antibase.1 antibase-engine.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES antibase.bash RENAME antibase DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/generator/workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/antibase
  USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The Antibase project")
set(CPACK_PACKAGE_VENDOR "The Antibase project")
set(CPACK_PACKAGE_DESCRIPTION "Antichess endgame tables: a generator, a C library, an engine and a board.")
set(CPACK_PACKAGE_FILE_NAME antibase-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libzstd-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS snakemake)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
include(CPack)
