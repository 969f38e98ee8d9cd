#include "store/site.h"

int wr_site_open_store(struct wr_store **out, const struct wr_site *site, const char *tenant,
		       bool create)
{
	if (site->database != NULL)
		return wr_fail(WR_INVALID, "this version of warrant stores in SQLite only; leave "
					   "out --database and WARRANT_DATABASE");
	return wr_folder_open_store(out, site->folder, tenant, create);
}

int wr_site_tenants(struct wr_texts *out, struct wr_arena *arena, const struct wr_site *site)
{
	int status = wr_folder_tenants(out, arena, site->folder);

	wr_texts_sort(out);
	return status;
}
