# The manual pages, and what `make install` installs. The prefix is chosen when installing.
include(GNUInstallDirs)

# write-manual reads the program's own table of commands, and links every library outright.
file(GLOB manual_sources CONFIGURE_DEPENDS man/*.c)
add_executable(write-manual EXCLUDE_FROM_ALL ${manual_sources}
               "$<FILTER:$<TARGET_OBJECTS:warrant>,EXCLUDE,/cli/(main|lazy/[a-z]+)\\.c\\.o$>")
target_link_libraries(write-manual PRIVATE libwarrant)

if(WARRANT_CHECKED)
  return()
endif()

find_program(SCDOC scdoc REQUIRED)
set(manual "${CMAKE_BINARY_DIR}/man")
add_custom_command(
  OUTPUT "${manual}/man1/warrant.1"
  COMMAND "${CMAKE_COMMAND}" "-DWRITER=$<TARGET_FILE:write-manual>" "-DSCDOC=${SCDOC}"
          "-DOUTPUT=${manual}" -P man/pages.cmake
  DEPENDS write-manual man/pages.cmake man/warrant.md docs/c-api.md docs/policy.md include/warrant.h
  WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
  COMMENT "Writing the manual pages"
  VERBATIM)
add_custom_target(manual ALL DEPENDS "${manual}/man1/warrant.1")

set(data "${CMAKE_INSTALL_DATADIR}")
install(TARGETS warrant warrant-shared)
install(FILES include/warrant.h TYPE INCLUDE)
install(DIRECTORY "${manual}/man1" "${manual}/man3" "${manual}/man5" TYPE MAN)
install(DIRECTORY docs schemas TYPE DOC)
install(FILES README.md SECURITY.md LICENSE TYPE DOC)
install(FILES src/cli/completion.bash DESTINATION "${data}/bash-completion/completions" RENAME warrant)
install(FILES src/cli/completion.fish DESTINATION "${data}/fish/vendor_completions.d"
        RENAME warrant.fish)
install(FILES src/cli/completion.zsh DESTINATION "${data}/zsh/site-functions" RENAME _warrant)

# warrant.pc finds the prefix from its own place, so an installed tree can be moved.
file(RELATIVE_PATH up_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
string(REGEX REPLACE "/$" "" up_to_prefix "${up_to_prefix}")
configure_file(packaging/warrant.pc.in warrant.pc @ONLY)
install(FILES "${CMAKE_BINARY_DIR}/warrant.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(FILES packaging/environment DESTINATION "${data}/warrant")
install(FILES packaging/warrant.sysusers DESTINATION lib/sysusers.d RENAME warrant.conf)

# These two name the prefix.
install(CODE "
  set(bindir \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}\")
  set(datadir \"\${CMAKE_INSTALL_PREFIX}/${data}\")
  set(lib \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib\")
  configure_file(\"${CMAKE_SOURCE_DIR}/packaging/warrant.service.in\"
                 \"\${lib}/systemd/system/warrant.service\" @ONLY NO_SOURCE_PERMISSIONS)
  configure_file(\"${CMAKE_SOURCE_DIR}/packaging/warrant.tmpfiles.in\"
                 \"\${lib}/tmpfiles.d/warrant.conf\" @ONLY NO_SOURCE_PERMISSIONS)")
