# The PostgreSQL back end of the store.
pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq>=14)
target_link_libraries(libwarrant PUBLIC PkgConfig::LIBPQ)
embed(libwarrant wr_postgres_queries src/store/postgres_queries.sql)
embed(libwarrant wr_postgres_schema src/store/postgres_schema.sql)
embed(libwarrant wr_postgres_settings src/store/postgres_settings.sql)
