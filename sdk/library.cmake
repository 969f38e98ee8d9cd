# The C API as libwarrant.so, which `make install` installs and the Python wheel carries.
file(STRINGS include/warrant.h version_line REGEX "^#define WR_VERSION ")
string(REGEX MATCH "[0-9.]+" warrant_version "${version_line}")

set(exports "${CMAKE_CURRENT_LIST_DIR}/library.map")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${exports}" include/warrant.h)

# The linker takes from libwarrant.a only what it is asked for.
file(READ "${exports}" export_text)
string(REGEX MATCHALL "wr_[a-z0-9_]+" exported "${export_text}")
list(TRANSFORM exported PREPEND "LINKER:--require-defined=")

add_library(warrant-shared SHARED src/api/call.c)
target_link_libraries(warrant-shared PRIVATE libwarrant)
target_link_options(warrant-shared PRIVATE ${exported}
                    "LINKER:--version-script=${exports},--no-undefined,--as-needed")
# SOVERSION rises only when a program built against the header would stop working.
set_target_properties(warrant-shared PROPERTIES OUTPUT_NAME warrant VERSION ${warrant_version}
                      SOVERSION 0 LINK_DEPENDS "${exports}" EXCLUDE_FROM_ALL ${WARRANT_CHECKED})
# Beside libwarrant.a it would be what `-Lbuild -lwarrant` finds, and is not there at run time.
set_target_properties(warrant-shared PROPERTIES LIBRARY_OUTPUT_DIRECTORY lib)

add_custom_target(warrant-embedded
                  COMMAND "${CMAKE_STRIP}" --strip-debug -o libwarrant-embedded.so
                          "$<TARGET_FILE:warrant-shared>"
                  DEPENDS warrant-shared VERBATIM)
