WITH wanted (name) AS (
    VALUES ('entries_are_not_changed'), ('entries_are_not_deleted'), ('entries_are_not_replaced')
)
SELECT group_concat(name, ', ') FROM wanted
WHERE name NOT IN (SELECT name FROM sqlite_schema WHERE type = 'trigger');
