# `cmake --install`, and the packages that `cpack` makes of it.
include(GNUInstallDirs)

set(share ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share})
# The binary prints its own man page and completions, so they cannot fall out of step with its help.
add_custom_command(TARGET cmdwake POST_BUILD WORKING_DIRECTORY ${share}
                   COMMAND cmdwake manual man > cmdwake.1
                   COMMAND cmdwake manual bash > cmdwake
                   COMMAND cmdwake manual zsh > _cmdwake
                   COMMAND cmdwake manual fish > cmdwake.fish)

install(TARGETS cmdwake)
install(FILES ${share}/cmdwake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${share}/cmdwake DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${share}/cmdwake.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
install(FILES ${share}/_cmdwake DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${share}/_cmdwake DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs schema DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The notices are those of the very packages that were built in. docs/setup.md names the licences.
foreach(package libsqlite3-dev libre2-dev libabsl-dev nettle-dev libzstd-dev libutf8proc-dev nlohmann-json3-dev
                libcli11-dev libhowardhinnant-date-dev tao-pegtl-dev libfmt-dev libtomlplusplus-dev libyaml-dev
                rapidjson-dev libc6 libstdc++6)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package}.txt OPTIONAL)
endforeach()
foreach(licence Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3) # which those refer to
  install(FILES /usr/share/common-licenses/${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices OPTIONAL)
endforeach()

set(CPACK_GENERATOR TGZ)
find_program(dpkg_program dpkg)
if(dpkg_program)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cmdwake project")
set(CPACK_PACKAGE_DESCRIPTION "Records what coding agents run, and lists it between git commits.")
set(CPACK_PACKAGE_FILE_NAME cmdwake-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
if(NOT CMDWAKE_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
