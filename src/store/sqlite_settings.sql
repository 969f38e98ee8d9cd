-- Run on every connection. FULL syncs the log at each commit, which "recorded first" rests on.
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
PRAGMA trusted_schema = OFF;

-- Copy the log into the database every 8 MB: a longer copy holds up the decisions behind it. Shrink
-- the log after a long reader has let it grow.
PRAGMA wal_autocheckpoint = 2000;
PRAGMA journal_size_limit = 67108864;
