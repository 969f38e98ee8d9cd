# Each fuzz/fuzz_NAME.c is a libFuzzer program. Configure with clang and WARRANT_CHECKED.
option(WARRANT_FUZZ "The fuzz targets, which need clang" OFF)

if(WARRANT_FUZZ)
  # Only the parsers and what they lead to are compiled a second time.
  get_target_property(all_sources libwarrant SOURCES)
  set(sources "")
  set(wanted
      "src/(base|cedar|tlog|inspect|policy|gate|import)/"
      "src/ledger/(entry|fields|fields_scan|warrant)\\.c"
      "src/net/(lines|sse|url)\\.c"
      "src/foundry/(classify|draft|intake|surface)"
      "src/reconcile/(books|credits|day|likeness|money|read|remarks|set|table|terms)"
      "src/browse/(origins|page/words|parts|postcondition|schema)\\.c"
      "src/mcp/(headers|message|wire)\\.c"
      "src/proxy/(form|headers|path)"
      "embedded/(packs|wr_pack_|wr_coding_policy|wr_web_policy|wr_draft_head)")
  foreach(pattern IN LISTS wanted)
    set(matching ${all_sources})
    list(FILTER matching INCLUDE REGEX "/${pattern}")
    list(APPEND sources ${matching})
  endforeach()

  add_library(fuzzed STATIC ${sources} fuzz/harness.c fuzz/decision.c)
  target_include_directories(fuzzed PUBLIC include src fuzz)
  target_link_libraries(fuzzed PUBLIC "$<TARGET_PROPERTY:libwarrant,LINK_LIBRARIES>")
  target_compile_options(fuzzed PUBLIC -fsanitize=fuzzer-no-link -ffunction-sections
                                       -gline-tables-only)
  target_link_options(fuzzed PUBLIC -fsanitize=fuzzer LINKER:--gc-sections,-z,start-stop-gc)
  embed(fuzzed fuzz_every_setting fuzz/seeds/policy/every-setting.yaml)
  embed(fuzzed fuzz_genuine_warrant fuzz/seeds/note/warrant.txt)

  add_custom_target(fuzzers)
  file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
  foreach(source IN LISTS fuzzers)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE fuzzed)
    add_dependencies(fuzzers ${name})
  endforeach()
endif()
