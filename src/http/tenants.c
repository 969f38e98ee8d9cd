#include <stdlib.h>
#include <string.h>

#include "http/internal.h"
#include "store/folder.h"

struct wr_tenant {
	struct wr_tenant *next;
	char name[WR_TENANT_SIZE];
	struct wr_plane *plane;
};

/* Gives the tenant of this name. If there is none it adds `fresh`, unless that is null. */
static struct wr_tenant *find_or_add(struct wr_server *server, const char *name,
				     struct wr_tenant *fresh)
{
	pthread_mutex_lock(&server->lock);

	struct wr_tenant *tenant = server->tenants;

	while (tenant != NULL && strcmp(tenant->name, name) != 0)
		tenant = tenant->next;
	if (tenant == NULL && fresh != NULL) {
		fresh->next = server->tenants;
		server->tenants = fresh;
		tenant = fresh;
	}
	pthread_mutex_unlock(&server->lock);
	return tenant;
}

/* Outside the lock, since any stranger can name a tenant, and the store may be slow to say no. */
static int open_tenant(struct wr_plane **out, struct wr_server *server, const char *name)
{
	struct wr_tenant *fresh = calloc(1, sizeof(*fresh));
	int status = fresh == NULL
			     ? wr_no_memory()
			     : wr_plane_open(&fresh->plane, &server->options.site, name, false);

	if (status != WR_OK) {
		free(fresh);
		return status;
	}
	snprintf(fresh->name, sizeof(fresh->name), "%s", name);

	const struct wr_tenant *tenant = find_or_add(server, name, fresh);

	*out = tenant->plane;
	if (tenant != fresh) {
		wr_plane_close(fresh->plane);
		free(fresh);
	}
	return WR_OK;
}

int wr_server_plane(struct wr_plane **out, struct wr_server *server, const char *tenant)
{
	const struct wr_tenant *known = find_or_add(server, tenant, NULL);

	if (known == NULL)
		return open_tenant(out, server, tenant);
	*out = known->plane;
	return WR_OK;
}

void wr_server_stop_waiting(struct wr_server *server)
{
	pthread_mutex_lock(&server->lock);
	for (struct wr_tenant *tenant = server->tenants; tenant != NULL; tenant = tenant->next)
		wr_plane_stop_waiting(tenant->plane);
	pthread_mutex_unlock(&server->lock);
}

void wr_server_close_planes(struct wr_server *server)
{
	while (server->tenants != NULL) {
		struct wr_tenant *tenant = server->tenants;

		server->tenants = tenant->next;
		wr_plane_close(tenant->plane);
		free(tenant);
	}
}
