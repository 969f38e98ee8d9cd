#include <pg_query.h>
#include <string.h>

#include "inspect/sql_parts.h"

#include "base/json_load.h"

/* Of the tree as JSON, where a subquery takes five to seven levels and an operator two. */
#define MAX_TREE_DEPTH 400

static bool is_too_deep(const char *json)
{
	bool in_string = false;
	int depth = 0;

	for (const char *next = json; *next != '\0' && depth <= MAX_TREE_DEPTH; next++) {
		if (*next == '\\')
			next++;
		else if (*next == '"')
			in_string = !in_string;
		else if (!in_string && (*next == '{' || *next == '['))
			depth++;
		else if (!in_string && (*next == '}' || *next == ']'))
			depth--;
	}
	return depth > MAX_TREE_DEPTH;
}

static int load_tree(json_t **out, struct wr_arena *arena, struct wr_sql *sql, const char *json)
{
	json_error_t error;

	if (is_too_deep(json))
		return wr_sql_refuse(sql, WR_SQL_UNREADABLE, "it is nested too deeply");

	json_t *tree = wr_json_load(json, strlen(json), JSON_REJECT_DUPLICATES, &error);

	if (tree == NULL && json_error_code(&error) != json_error_out_of_memory)
		return wr_sql_refuse(sql, WR_SQL_UNREADABLE, "its parse tree cannot be read");
	*out = wr_json_keep(arena, tree);
	return *out == NULL ? wr_no_memory() : WR_OK;
}

static int parse(json_t **out, struct wr_arena *arena, struct wr_sql *sql)
{
	PgQueryParseResult result = pg_query_parse(sql->text);
	int status;

	if (result.error != NULL)
		status = wr_sql_refuse(sql, WR_SQL_UNREADABLE, "it is not valid PostgreSQL");
	else if (result.parse_tree == NULL)
		status = wr_no_memory();
	else
		status = load_tree(out, arena, sql, result.parse_tree);
	pg_query_free_parse_result(result);
	return status;
}

/* EXPLAIN ANALYZE runs its statement, so any EXPLAIN is judged by the statement inside. */
static int read_statement(struct wr_sql *sql, struct wr_arena *arena, const json_t *tree,
			  const struct wr_sql_tokens *tokens)
{
	const json_t *statements = wr_json_get(tree, "stmts");
	const json_t *node = wr_json_get(json_array_get(statements, 0), "stmt");
	const json_t *explain = wr_json_get(node, "ExplainStmt");

	if (explain != NULL)
		node = wr_json_get(explain, "query");

	const json_t *select = wr_json_get(node, "SelectStmt");

	if (select == NULL || json_array_size(statements) != 1)
		return wr_sql_refuse(sql, WR_SQL_OTHER, "it is not a query");

	/* A plan holds no rows of any table. */
	if (explain != NULL)
		sql->bounded = true;
	else
		wr_sql_read_limit(sql, select, tokens);
	return wr_sql_walk(sql, arena, node);
}

int wr_sql_inspect(struct wr_sql *out, struct wr_arena *arena, const char *text)
{
	struct wr_sql sql = {.kind = WR_SQL_QUERY, .text = text};
	struct wr_sql_tokens tokens = {0};
	json_t *tree = NULL;
	int status;

	if (strlen(text) > WR_SQL_MAX_LENGTH)
		status = wr_sql_refuse(&sql, WR_SQL_UNREADABLE, "it is too long");
	else
		status = wr_sql_scan(&tokens, arena, &sql);
	if (status == WR_OK && sql.kind == WR_SQL_QUERY)
		status = wr_sql_screen(&sql, &tokens);
	if (status == WR_OK && sql.kind == WR_SQL_QUERY)
		status = parse(&tree, arena, &sql);
	if (status == WR_OK && sql.kind == WR_SQL_QUERY)
		status = read_statement(&sql, arena, tree, &tokens);

	if (status != WR_OK)
		*out = (struct wr_sql){.kind = WR_SQL_UNREADABLE, .why = "memory ran out"};
	else if (sql.kind != WR_SQL_QUERY)
		*out = (struct wr_sql){.kind = sql.kind, .why = sql.why};
	else
		*out = sql;
	return status;
}
