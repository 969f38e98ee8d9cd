#include "http/header_count.h"

#include "base/text.h"

struct tally {
	const char *name;
	int count;
};

static enum MHD_Result count_header(void *context, enum MHD_ValueKind kind, const char *name,
				    const char *value)
{
	struct tally *tally = context;

	(void)kind;
	(void)value;
	tally->count += wr_text_equal_folded(name, tally->name);
	return MHD_YES;
}

int wr_header_count(struct MHD_Connection *connection, const char *name)
{
	struct tally tally = {name};

	MHD_get_connection_values(connection, MHD_HEADER_KIND, count_header, &tally);
	return tally.count;
}
