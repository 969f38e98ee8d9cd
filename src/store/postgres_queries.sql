-- Each statement is found by the name on the line above it, and ends at its semicolon.
-- In those about a ledger, the first parameter is the tenant.

-- name: begin_read
BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;

-- Each later statement sees what was committed before the lock was won.
-- name: begin_write
BEGIN ISOLATION LEVEL READ COMMITTED;

-- The server ends the session of a writer that falls silent, before the others give up waiting.
-- name: limit_silence
SET LOCAL idle_in_transaction_session_timeout = '10s';

-- Unlike a row's lock, an advisory one is granted in order of arrival, so no node is starved.
-- name: lock_head
SELECT pg_advisory_xact_lock(hashtextextended($1, 'warrant_heads'::regclass::oid::bigint));

-- The server does not count a writer as idle if it froze half way through sending or receiving.
-- name: evict
SELECT pg_terminate_backend(pid)
FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND datname = current_database()
    AND (classid::bigint << 32 | objid::bigint)
        = hashtextextended($1, 'warrant_heads'::regclass::oid::bigint)
    AND state = 'active' AND wait_event_type = 'Client'
    AND state_change < clock_timestamp() - interval '10 seconds';

-- name: commit
COMMIT;

-- name: rollback
ROLLBACK;

-- name: site_get
SELECT version, fingerprint FROM warrant_site;

-- name: site_put
INSERT INTO warrant_site (version, fingerprint) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- A ledger that has lost its head is listed too. Each step of the recursion reads one index entry.
-- name: tenants
WITH RECURSIVE with_entries (tenant) AS (
    SELECT min(tenant) FROM warrant_entries
    UNION ALL
    SELECT (SELECT min(tenant) FROM warrant_entries WHERE tenant > with_entries.tenant)
    FROM with_entries WHERE tenant IS NOT NULL
)
SELECT tenant FROM with_entries WHERE tenant IS NOT NULL UNION SELECT tenant FROM warrant_heads;

-- name: has_ledger
SELECT FROM warrant_heads WHERE tenant = $1
UNION ALL SELECT FROM warrant_entries WHERE tenant = $1
LIMIT 1;

-- name: allow_clear
SET LOCAL warrant.replacing = 'on';

-- name: clear
WITH head AS (DELETE FROM warrant_heads WHERE tenant = $1),
    state AS (DELETE FROM warrant_state WHERE tenant = $1)
DELETE FROM warrant_entries WHERE tenant = $1;

-- name: head_get
SELECT checkpoint FROM warrant_heads WHERE tenant = $1;

-- name: head_put
INSERT INTO warrant_heads (tenant, checkpoint) VALUES ($1, $2)
ON CONFLICT (tenant) DO UPDATE SET checkpoint = $2;

-- name: row_append
INSERT INTO warrant_entries (tenant, id, hashes, entry, payload) VALUES ($1, $2, $3, $4, $5);

-- name: row_get
SELECT id, hashes, entry, payload FROM warrant_entries WHERE tenant = $1 AND id = $2;

-- name: node_get
SELECT hashes FROM warrant_entries WHERE tenant = $1 AND id = $2;

-- A page ends after $3 rows, or with the row that takes it past 2 MB.
-- name: scan_forward
SELECT id, hashes, entry, payload FROM (
    SELECT *, sum(length(entry) + coalesce(length(payload), 0))
        OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM warrant_entries WHERE tenant = $1 AND id >= $2 ORDER BY id LIMIT $3
) AS page WHERE coalesce(bytes_before, 0) < 2097152 ORDER BY id;

-- name: scan_backward
SELECT id, hashes, entry, payload FROM (
    SELECT *, sum(length(entry) + coalesce(length(payload), 0))
        OVER (ORDER BY id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM warrant_entries WHERE tenant = $1 AND id <= $2 ORDER BY id DESC LIMIT $3
) AS page WHERE coalesce(bytes_before, 0) < 2097152 ORDER BY id DESC;

-- name: payload_erase
UPDATE warrant_entries SET payload = NULL WHERE tenant = $1 AND id = $2;

-- name: state_get
SELECT value FROM warrant_state WHERE tenant = $1 AND space = $2 AND key = $3;

-- name: state_put
INSERT INTO warrant_state (tenant, space, key, value) VALUES ($1, $2, $3, $4)
ON CONFLICT (tenant, space, key) DO UPDATE SET value = $4;

-- name: state_delete
DELETE FROM warrant_state WHERE tenant = $1 AND space = $2 AND key = $3;

-- name: state_clear
DELETE FROM warrant_state WHERE tenant = $1 AND space = $2;

-- name: state_forward
SELECT space, key, value FROM warrant_state WHERE tenant = $1 AND space = $2 AND key >= $3
ORDER BY key LIMIT $4;

-- name: state_after
SELECT space, key, value FROM warrant_state WHERE tenant = $1 AND space = $2 AND key > $3
ORDER BY key LIMIT $4;

-- name: state_backward
SELECT space, key, value FROM warrant_state WHERE tenant = $1 AND space = $2 AND key <= $3
ORDER BY key DESC LIMIT $4;

-- name: state_before
SELECT space, key, value FROM warrant_state WHERE tenant = $1 AND space = $2 AND key < $3
ORDER BY key DESC LIMIT $4;

-- name: state_all
SELECT space, key, value FROM warrant_state WHERE tenant = $1 AND (space, key) >= ($2, $3)
ORDER BY space, key LIMIT $4;

-- name: state_all_after
SELECT space, key, value FROM warrant_state WHERE tenant = $1 AND (space, key) > ($2, $3)
ORDER BY space, key LIMIT $4;

-- name: pass_put
INSERT INTO warrant_passes (id, holder, ends, content) VALUES ($1, $2, $3, $4)
ON CONFLICT DO NOTHING;

-- A row that another node is removing is left to it, so that two sign-ins never deadlock.
-- name: pass_trim
DELETE FROM warrant_passes WHERE id IN (
    SELECT id FROM warrant_passes WHERE ends <= $2 OR id IN (
        (SELECT id FROM warrant_passes WHERE holder = $1 ORDER BY ends DESC OFFSET $3)
        UNION ALL (SELECT id FROM warrant_passes ORDER BY ends DESC OFFSET $4)
    ) FOR UPDATE SKIP LOCKED
);

-- name: pass_get
SELECT content FROM warrant_passes WHERE id = $1;

-- name: pass_take
DELETE FROM warrant_passes WHERE id = $1 RETURNING content;
