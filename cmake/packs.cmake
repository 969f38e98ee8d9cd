# Embeds each folder of packs/, and writes the table that src/policy/pack.h declares.
file(GLOB pack_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_SOURCE_DIR}/packs" packs/*/pack.yaml)
set(declarations "")
set(rows "")
foreach(pack_file IN LISTS pack_files)
  get_filename_component(name "${pack_file}" DIRECTORY)
  string(MAKE_C_IDENTIFIER "wr_pack_${name}" symbol)
  embed(libwarrant ${symbol} "packs/${name}/pack.yaml")
  embed(libwarrant ${symbol}_example "packs/${name}/warrant.yaml")
  string(APPEND declarations "extern const char ${symbol}[], ${symbol}_example[];\n")
  string(APPEND rows "{\"${name}\", ${symbol}, ${symbol}_example},\n")
endforeach()

# Whole policies, and not packs that a tool can name.
embed(libwarrant wr_coding_policy packs/coding/warrant.yaml)
embed(libwarrant wr_web_policy packs/web/warrant.yaml)

file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/embedded/packs.c" CONTENT
     "#include \"policy/pack.h\"\n${declarations}const struct wr_pack wr_packs[] = {\n${rows}{0}};\n")
target_sources(libwarrant PRIVATE "${CMAKE_BINARY_DIR}/embedded/packs.c")
