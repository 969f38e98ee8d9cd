cmake_minimum_required(VERSION 3.20)
project(warrant C)

option(WARRANT_CHECKED "Sanitizers, warnings as errors, and the unit tests" OFF)
option(WARRANT_TSAN "ThreadSanitizer" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wno-missing-field-initializers
                    -fstack-protector-strong -fno-semantic-interposition)
if(WARRANT_CHECKED)
  add_compile_definitions(WR_SANITIZE)
  add_compile_options(-O1 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
elseif(WARRANT_TSAN)
  add_compile_options(-g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
else()
  add_compile_options(-O2 -g -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
  add_link_options(-Wl,-z,relro,-z,now)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
                  gnutls jansson libcurl libmicrohttpd libsodium libutf8proc nettle sqlite3
                  yaml-0.1)
find_library(PG_QUERY pg_query REQUIRED) # these two have no pkg-config file
find_library(CSV csv REQUIRED)

# Compiles a text file into `target` as `const char symbol[]`.
function(embed target symbol file)
  set(output "${CMAKE_BINARY_DIR}/embedded/${symbol}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${CMAKE_SOURCE_DIR}/${file}" "-DOUTPUT=${output}"
            "-DSYMBOL=${symbol}" -P "${CMAKE_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS "${file}" cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/(lazy/)?[^/]*$")
add_library(libwarrant STATIC ${library_sources})
set_target_properties(libwarrant PROPERTIES OUTPUT_NAME warrant)
target_include_directories(libwarrant PUBLIC include src)
target_link_libraries(libwarrant PUBLIC PkgConfig::LIBRARIES "${PG_QUERY}" "${CSV}"
                                        Threads::Threads m)
embed(libwarrant wr_browse_tool_list src/browse/tools.json)
embed(libwarrant wr_draft_head src/foundry/draft_head.yaml)
embed(libwarrant wr_sqlite_backup src/store/sqlite_backup.sql)
embed(libwarrant wr_sqlite_drop src/store/sqlite_drop.sql)
embed(libwarrant wr_sqlite_queries src/store/sqlite_queries.sql)
embed(libwarrant wr_sqlite_schema src/store/sqlite_schema.sql)
embed(libwarrant wr_sqlite_settings src/store/sqlite_settings.sql)
embed(libwarrant wr_advisor_prompt src/reconcile/advisor_prompt.txt)
embed(libwarrant wr_advisor_tool src/reconcile/advisor_tool.json)
embed(libwarrant wr_posting_policy src/reconcile/posting_policy.yaml)

include(cmake/browse_agent.cmake)
include(cmake/browse_page.cmake)
include(cmake/console.cmake)
include(cmake/doctor.cmake)
include(cmake/packs.cmake)
include(cmake/postgres.cmake)

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(warrant ${program_sources})
target_link_libraries(warrant PRIVATE libwarrant)
embed(warrant cli_starter_policy src/cli/starter.yaml)
embed(warrant cli_demo_policy src/cli/demo.yaml)
embed(warrant cli_demo_week_policy src/cli/demo_week.yaml)
foreach(shell bash fish zsh)
  embed(warrant cli_${shell}_completion src/cli/completion.${shell})
endforeach()
embed(warrant cli_policy_schema schemas/policy.schema.json)
include(cmake/lazy.cmake)

add_executable(example-refund examples/refund.c)
target_link_libraries(example-refund PRIVATE libwarrant)

include(bench/cedar/evaluate.cmake)
include(sdk/library.cmake)
include(cmake/install.cmake)
include(cmake/fuzz.cmake)

if(WARRANT_CHECKED)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
