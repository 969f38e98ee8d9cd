-- Run on every connection. FULL syncs the log at each commit, which "recorded first" rests on.
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
PRAGMA trusted_schema = OFF;

-- Shrink the log after a long reader has let it grow.
PRAGMA journal_size_limit = 67108864;
