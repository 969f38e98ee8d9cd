-- Version 1 of the tables, made in the first schema of the search path. This is one statement, so
-- it happens whole or not at all, and the lock lets only one of several new nodes do it.
DO $$
BEGIN
    PERFORM pg_advisory_xact_lock(1465011796, hashtext(current_schema()));
    IF EXISTS (SELECT FROM pg_tables
               WHERE schemaname = current_schema() AND tablename = 'warrant_site') THEN
        RETURN;
    END IF;

    -- The fingerprint tells whether a node has the right secret, and reveals nothing of it.
    CREATE TABLE warrant_site (
        is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
        version bigint NOT NULL,
        fingerprint bytea NOT NULL
    );

    -- Texts are bytea throughout: they are hashed, so no encoding or collation may touch them.
    CREATE TABLE warrant_heads (
        tenant text COLLATE "C" PRIMARY KEY,
        checkpoint bytea NOT NULL
    ) WITH (fillfactor = 20);

    -- `hashes` holds the root of each complete subtree that ends at this leaf, its own first.
    CREATE TABLE warrant_entries (
        tenant text COLLATE "C",
        id bigint,
        hashes bytea NOT NULL,
        entry bytea NOT NULL,
        payload bytea,
        PRIMARY KEY (tenant, id)
    );

    -- A cache of the fold over the entries, which `warrant verify` computes again.
    CREATE TABLE warrant_state (
        tenant text COLLATE "C",
        space bytea,
        key bytea,
        value bytea NOT NULL,
        PRIMARY KEY (tenant, space, key)
    ) WITH (fillfactor = 85);

    -- The console's sessions and sign-in links, encrypted. Emptying it only signs people out.
    CREATE TABLE warrant_passes (
        id bytea PRIMARY KEY,
        holder bytea NOT NULL,
        ends bigint NOT NULL,
        content bytea NOT NULL
    );

    -- These stop accidents. The signature is what exposes a deliberate change.
    CREATE OR REPLACE FUNCTION warrant_refuse() RETURNS trigger LANGUAGE plpgsql AS $refuse$
    BEGIN
        RAISE integrity_constraint_violation
            USING MESSAGE = 'ledger entries cannot be ' || TG_ARGV[0];
    END
    $refuse$;

    -- `warrant restore --replace` sets this in the transaction that empties a ledger.
    CREATE TRIGGER entries_are_not_deleted BEFORE DELETE OR TRUNCATE ON warrant_entries
    FOR EACH STATEMENT WHEN (current_setting('warrant.replacing', true) IS DISTINCT FROM 'on')
    EXECUTE FUNCTION warrant_refuse('deleted');

    CREATE TRIGGER entries_are_not_changed BEFORE UPDATE ON warrant_entries
    FOR EACH ROW WHEN (
        (NEW.tenant, NEW.id, NEW.hashes, NEW.entry)
            IS DISTINCT FROM (OLD.tenant, OLD.id, OLD.hashes, OLD.entry)
        OR NEW.payload IS NOT NULL
    ) EXECUTE FUNCTION warrant_refuse('changed');
END
$$;
