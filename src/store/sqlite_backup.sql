-- Run on a new backup, after the schema. The application id spells "WRNB", so that the file
-- cannot be put in service without the entry that `warrant restore` appends.
PRAGMA application_id = 1465011778;

-- An unfinished backup is thrown away, so it needs no journal file beside it.
PRAGMA journal_mode = MEMORY;
