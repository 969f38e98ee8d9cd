#include <stdlib.h>
#include <string.h>

#include "http/internal.h"
#include "store/folder.h"

struct wr_tenant {
	struct wr_tenant *next;
	char name[WR_TENANT_SIZE];
	struct wr_plane *plane;
};

static int find_or_open(struct wr_plane **out, struct wr_server *server, const char *name)
{
	struct wr_tenant *tenant = server->tenants;

	while (tenant != NULL && strcmp(tenant->name, name) != 0)
		tenant = tenant->next;
	if (tenant != NULL) {
		*out = tenant->plane;
		return WR_OK;
	}

	tenant = calloc(1, sizeof(*tenant));
	if (tenant == NULL)
		return wr_no_memory();

	int status = wr_plane_open(&tenant->plane, &server->options.site, name, false);

	if (status != WR_OK) {
		free(tenant);
		return status;
	}
	snprintf(tenant->name, sizeof(tenant->name), "%s", name);
	tenant->next = server->tenants;
	server->tenants = tenant;
	*out = tenant->plane;
	return WR_OK;
}

int wr_server_plane(struct wr_plane **out, struct wr_server *server, const char *tenant)
{
	pthread_mutex_lock(&server->lock);

	int status = find_or_open(out, server, tenant);

	pthread_mutex_unlock(&server->lock);
	return status;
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
