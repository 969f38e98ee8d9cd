embed(libwarrant wr_doctor_sqlite_triggers src/doctor/sqlite_missing_triggers.sql)
embed(libwarrant wr_doctor_postgres_query src/doctor/postgres_health.sql)
