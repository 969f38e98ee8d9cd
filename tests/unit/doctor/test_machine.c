/* File systems that a test cannot mount. */
#include "unit.h"

#include <linux/magic.h>

#include "doctor/checkup.h"

static enum wr_health health_on(const char *path, uint32_t type)
{
	struct wr_arena arena = {0};
	struct wr_checkup checkup = {&arena};

	wr_checkup_file_system(&checkup, path, type);
	assert_int_equal(checkup.count, 1);

	enum wr_health health = checkup.symptoms[0].health;

	assert_int_equal(checkup.symptoms[0].advice == NULL, health == WR_HEALTHY);
	wr_arena_free(&arena);
	return health;
}

static void a_network_fails_and_a_passing_place_warns(UNUSED void **state)
{
	assert_int_equal(health_on("/srv/state", EXT4_SUPER_MAGIC), WR_HEALTHY);
	assert_int_equal(health_on("/tmpfiles/state", EXT4_SUPER_MAGIC), WR_HEALTHY);
	assert_int_equal(health_on("/var/tmp/state", EXT4_SUPER_MAGIC), WR_WORRYING);
	assert_int_equal(health_on("/srv/state", OVERLAYFS_SUPER_MAGIC), WR_WORRYING);
	assert_int_equal(health_on("/srv/state", NFS_SUPER_MAGIC), WR_FAILING);
	assert_int_equal(health_on("/srv/state", SMB2_SUPER_MAGIC), WR_FAILING);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_network_fails_and_a_passing_place_warns),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
