-- Run before the schema, in the transaction that restores a backup. Triggers go with their table.
DROP TABLE IF EXISTS head;
DROP TABLE IF EXISTS entries;
DROP TABLE IF EXISTS state;
