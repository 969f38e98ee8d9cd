-- One row. Any role may read all of it: of a replica it sees only that there is one.
SELECT
    (SELECT string_agg(name, ', ') FROM unnest(ARRAY['fsync', 'full_page_writes']) AS name
     WHERE NOT current_setting(name)::boolean),
    nullif(current_setting('synchronous_standby_names'), ''),
    (SELECT nullif(count(*), 0)::text FROM pg_stat_replication),
    to_regclass('warrant_entries')::text,
    (SELECT string_agg(name, ', ')
     FROM unnest(ARRAY['entries_are_not_changed', 'entries_are_not_deleted']) AS name
     WHERE NOT EXISTS (SELECT FROM pg_trigger
                       WHERE tgrelid = to_regclass('warrant_entries') AND tgname = name
                           AND tgenabled IN ('O', 'A')));
