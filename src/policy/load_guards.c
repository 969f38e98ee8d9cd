/* `guards`, wherever it stands: at the top of a policy, in a pack, or under a tool. */
#include <string.h>

#include "policy/guard.h"

#define MOST_SETTINGS 31

/* Every kind has a slot, in the order of the catalogue. One that is off has no settings. */
static struct wr_guard *spread(size_t *count, struct wr_loader *loader,
			       const struct wr_guards *guards)
{
	struct wr_guard *slots = NULL;
	size_t next = 0;

	*count = 0;
	for (const wr_guard_family *family = loader->families; *family != NULL; family++) {
		for (wr_guard_family kind = *family; *kind != NULL; kind++) {
			bool is_on = next < guards->count && guards->items[next].kind == *kind;

			slots = wr_arena_extend(loader->arena, slots, *count, sizeof(*slots));
			if (slots == NULL)
				return NULL;
			slots[(*count)++] =
				is_on ? guards->items[next++] : (struct wr_guard){*kind};
		}
	}
	return slots;
}

static struct wr_guard *find_slot(struct wr_guard *slots, size_t count, struct wr_loader *loader,
				  const struct wr_yaml *node)
{
	const char *name = wr_load_name(loader, node, "a guard's name");
	struct wr_suggestion suggestion = {.typed = name};

	if (name == NULL)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		if (strcmp(slots[i].kind->name, name) == 0)
			return &slots[i];
	}
	for (size_t i = 0; i < count; i++)
		wr_suggestion_consider(&suggestion, slots[i].kind->name);
	wr_load_fail(loader, node->line, "there is no guard \"%s\"%s", name,
		     wr_suggestion_text(&suggestion));
	return NULL;
}

static void load_settings(struct wr_guard *guard, struct wr_loader *loader,
			  const struct wr_yaml *map)
{
	const struct wr_setting *settings = guard->kind->settings;
	void *merged = wr_load_array(loader, 1, guard->kind->size + 1);
	const char *keys[MOST_SETTINGS + 1] = {NULL};

	for (size_t i = 0; settings != NULL && settings[i].name != NULL && i < MOST_SETTINGS; i++)
		keys[i] = settings[i].name;
	if (keys[0] == NULL && map->count > 0)
		wr_load_fail(loader, map->line, "%s has no settings", guard->kind->name);
	if (!wr_load_map(loader, map, guard->kind->name, keys) || merged == NULL)
		return;
	if (guard->settings != NULL)
		memcpy(merged, guard->settings, guard->kind->size);

	for (size_t i = 0; settings != NULL && keys[i] != NULL; i++) {
		const struct wr_yaml initial = {WR_YAML_SCALAR, map->line, settings[i].initial};
		const struct wr_yaml *node = wr_yaml_get(map, keys[i]);

		if (node == NULL && guard->settings == NULL && initial.text != NULL)
			node = &initial;
		if (node != NULL)
			wr_load_setting(merged, loader, &settings[i], node);
	}
	guard->settings = merged;
}

/* A null `value` stands for a name in a list, which turns the guard on. */
static void load_guard(struct wr_guard *guard, struct wr_loader *loader, const struct wr_yaml *name,
		       const struct wr_yaml *value)
{
	const struct wr_yaml no_settings = {WR_YAML_MAP, name->line};
	bool is_switch = value != NULL && value->kind == WR_YAML_SCALAR;

	guard->origin = wr_load_origin(loader, name);
	if (is_switch && !wr_load_truth(loader, value, guard->kind->name))
		guard->settings = NULL;
	else
		load_settings(guard, loader, is_switch || value == NULL ? &no_settings : value);
}

void wr_load_guards(struct wr_guards *guards, struct wr_loader *loader, const struct wr_yaml *node)
{
	if (node == NULL || loader->status != WR_OK)
		return;

	bool is_map = node->kind == WR_YAML_MAP;
	size_t named = is_map ? node->count : wr_load_count(node);
	size_t count = 0;
	struct wr_guard *slots = spread(&count, loader, guards);

	if (slots == NULL) {
		loader->status = wr_no_memory();
		return;
	}
	for (size_t i = 0; loader->status == WR_OK && i < named; i++) {
		const struct wr_yaml *name = is_map ? node->items[i].key : wr_load_item(node, i);
		struct wr_guard *guard = find_slot(slots, count, loader, name);

		if (guard != NULL)
			load_guard(guard, loader, name, is_map ? node->items[i].value : NULL);
	}

	*guards = (struct wr_guards){slots};
	for (size_t i = 0; i < count; i++) {
		if (slots[i].settings != NULL)
			slots[guards->count++] = slots[i];
	}
}
