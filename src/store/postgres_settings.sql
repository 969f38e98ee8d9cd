-- Run on every connection, whatever the server, the role or the URL has set.
SELECT set_config(name, value, false) FROM (VALUES
    -- "Recorded first" rests on this. Only remote_apply waits for more than `on` does.
    ('synchronous_commit', CASE current_setting('synchronous_commit')
                           WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END),
    ('default_transaction_isolation', 'read committed'),

    -- A writer waits this long for the head. A reader may take its time.
    ('lock_timeout', '15s'),
    ('idle_in_transaction_session_timeout', '0'),

    -- The server lets go of a node whose machine has vanished.
    ('tcp_keepalives_idle', '5'),
    ('tcp_keepalives_interval', '2'),
    ('tcp_keepalives_count', '3'),
    ('tcp_user_timeout', '30000'),

    -- Every query walks a primary key. A plan made while the tables were small must do so too.
    ('plan_cache_mode', 'force_generic_plan'),
    ('enable_seqscan', 'off'),
    ('enable_bitmapscan', 'off'),
    ('enable_sort', 'off'),
    ('max_parallel_workers_per_gather', '0'),
    ('jit', 'off')
) AS settings (name, value);
