# The program loads these libraries when it first calls them; see src/cli/lazy/lazy.h. They stay on
# its link line, so one of whose functions is not forwarded is loaded at the start again.
file(GLOB lazy_sources CONFIGURE_DEPENDS src/cli/lazy/*.c)
target_sources(warrant PRIVATE ${lazy_sources})
target_link_options(warrant PRIVATE LINKER:--as-needed)

foreach(name curl gnutls microhttpd pq)
  string(TOUPPER "${name}" upper)
  find_library(${upper}_FILE ${name} HINTS ${LIBRARIES_LIBRARY_DIRS} ${LIBPQ_LIBRARY_DIRS} REQUIRED)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" --private-headers "${${upper}_FILE}"
                  OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" line "${headers}")
  set_source_files_properties(src/cli/lazy/${name}.c PROPERTIES
                              COMPILE_DEFINITIONS "${upper}_SONAME=\"${CMAKE_MATCH_1}\"")
endforeach()
