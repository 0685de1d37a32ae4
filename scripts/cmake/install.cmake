# `cmake --install`, and the packages that `cpack` makes of the same files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(documents ${CMAKE_INSTALL_DATADIR}/doc/cbp-sim)
set(generated ${PROJECT_BINARY_DIR}/generated)

# The program finds its MPI module in its own folder, so both live in libexec, and bin has a link.
set(own ${CMAKE_INSTALL_LIBEXECDIR}/cbp-sim)
install(TARGETS cbp-sim cbp EXPORT cbp RUNTIME DESTINATION ${own})
if(TARGET cbp_mpi)
    install(TARGETS cbp_mpi LIBRARY DESTINATION ${own})
endif()
file(MAKE_DIRECTORY ${generated}/bin)
file(RELATIVE_PATH from_bin /${CMAKE_INSTALL_BINDIR} /${own}/cbp-sim)
file(CREATE_LINK ${from_bin} ${generated}/bin/cbp-sim SYMBOLIC)
install(FILES ${generated}/bin/cbp-sim TYPE BIN)
install(DIRECTORY lib/api/include/ TYPE INCLUDE)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/cbp-sim)
install(DIRECTORY docs/ DESTINATION ${documents} PATTERN __pycache__ EXCLUDE)

# The shared library needs nothing of its users, so the exported targets are the whole configuration.
install(EXPORT cbp NAMESPACE cbp:: FILE cbp-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cbp)
# Sources that built against an earlier version still do. The library's own name tells the ABIs apart.
write_basic_package_version_file(${generated}/cbp-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/cbp-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cbp)

# The program writes these as it is installed, so that a build never has to run it.
install(CODE "
    execute_process(COMMAND \"$<TARGET_FILE:cbp-sim>\" manual COMMAND gzip -9n
        OUTPUT_FILE \"${generated}/cbp-sim.1.gz\" COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND \"$<TARGET_FILE:cbp-sim>\" completion
        OUTPUT_FILE \"${generated}/cbp-sim\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${generated}/cbp-sim.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/cbp-sim DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Headless, deterministic simulator of game logic")
set(CPACK_PACKAGE_DESCRIPTION "The cbp-sim program, the library with its C++ and C headers, the manual and the gallery.")
set(CPACK_PACKAGE_CONTACT "The cbp-sim project" CACHE STRING "The packages' maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
