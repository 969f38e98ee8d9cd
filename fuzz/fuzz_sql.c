/* An SQL statement: screened, walked, and given a row cap. libpg_query itself is not traced. */
#include "harness.h"
#include "inspect/sql.h"

#define CAP 50

static const char *cap(struct wr_arena *arena, const struct wr_sql *query)
{
	struct wr_sql_splice splices[WR_SQL_MAX_SPLICES];
	size_t count = wr_sql_cap(splices, query, CAP);
	struct wr_buffer text = {.arena = arena};
	size_t done = 0;

	for (size_t i = 0; i < count; i++) {
		REQUIRE(splices[i].at >= done);
		REQUIRE(splices[i].at + splices[i].cut <= strlen(query->text));
		wr_buffer_add(&text, query->text + done, splices[i].at - done);
		wr_buffer_text(&text, splices[i].insert);
		done = splices[i].at + splices[i].cut;
	}
	wr_buffer_text(&text, query->text + done);
	return text.data;
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_sql query;
	struct wr_sql capped;

	if (!fuzz_is_text(input))
		return;
	REQUIRE(wr_sql_inspect(&query, input->arena, input->bytes) == WR_OK);
	if (query.kind != WR_SQL_QUERY) {
		REQUIRE(query.why != NULL);
		return;
	}
	if (query.bounded && query.limit <= CAP)
		return;

	/* The gate inspects the narrowed statement again, and blocks one that it cannot read. */
	REQUIRE(wr_sql_inspect(&capped, input->arena, cap(input->arena, &query)) == WR_OK);
	if (capped.kind == WR_SQL_UNREADABLE)
		return;
	REQUIRE(capped.kind == WR_SQL_QUERY && capped.bounded && capped.limit <= CAP);
	REQUIRE(capped.table_count == query.table_count);
}
