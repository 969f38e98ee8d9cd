/* The tree against the recursive definitions of RFC 9162, section 2.1. */
#include "unit.h"

#include "base/encoding.h"
#include "tlog/merkle.h"

#define LARGEST 70

static struct wr_hash leaf_at(int64_t index)
{
	struct wr_hash hash;

	wr_sha256(&hash, "\x00", 1, &index, sizeof(index));
	return hash;
}

static int64_t split(int64_t count)
{
	int64_t left = 1;

	while (2 * left < count)
		left *= 2;
	return left;
}

static struct wr_hash reference_root(int64_t first, int64_t count)
{
	if (count == 1)
		return leaf_at(first);

	int64_t left = split(count);
	struct wr_hash halves[] = {reference_root(first, left),
				   reference_root(first + left, count - left)};
	struct wr_hash hash;

	wr_sha256(&hash, "\x01", 1, halves, sizeof(halves));
	return hash;
}

static void reference_path(struct wr_inclusion *out, int64_t first, int64_t count)
{
	if (count == 1)
		return;

	int64_t left = split(count);

	if (out->index < first + left) {
		reference_path(out, first, left);
		out->hashes[out->count++] = reference_root(first + left, count - left);
	} else {
		reference_path(out, first + left, count - left);
		out->hashes[out->count++] = reference_root(first, left);
	}
}

/* `context` points to the first leaf that may be read. */
static int read_node(struct wr_hash *out, void *context, int64_t last, int level)
{
	int64_t count = INT64_C(1) << level;

	assert_int_equal((last + 1) % count, 0);
	assert_true(last + 1 - count >= *(const int64_t *)context);
	*out = reference_root(last + 1 - count, count);
	return WR_OK;
}

static struct wr_frontier tree_of(int64_t size)
{
	struct wr_frontier tree = {0};
	struct wr_completed completed;

	while (tree.size < size) {
		struct wr_hash leaf = leaf_at(tree.size);

		wr_frontier_append(&completed, &tree, &leaf);
	}
	return tree;
}

static void assert_root(const struct wr_frontier *tree, const char *expected)
{
	char hex[WR_HASH_HEX_SIZE];
	struct wr_hash root;

	wr_frontier_root(&root, tree);
	assert_string_equal(wr_hex_encode(hex, root.bytes, WR_HASH_SIZE), expected);
}

static void roots_match_the_published_vectors(UNUSED void **state)
{
	const char *entries[] = {"", "\x00", "\x10"};
	struct wr_frontier tree = {0};
	struct wr_completed completed;
	struct wr_hash leaf;

	assert_root(&tree, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
	for (size_t i = 0; i < WR_COUNT(entries); i++) {
		wr_merkle_leaf(&leaf, entries[i], i == 0 ? 0 : 1);
		wr_frontier_append(&completed, &tree, &leaf);
	}
	assert_root(&tree, "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77");
}

static void appending_gives_each_subtree_that_ends_at_the_leaf(UNUSED void **state)
{
	struct wr_frontier tree = {0};
	struct wr_completed completed;

	for (int64_t size = 1; size <= LARGEST; size++) {
		struct wr_hash leaf = leaf_at(size - 1);

		wr_frontier_append(&completed, &tree, &leaf);
		assert_int_equal(completed.count, 1 + __builtin_ctz((unsigned)size));
		for (size_t level = 0; level < completed.count; level++) {
			int64_t count = INT64_C(1) << level;
			struct wr_hash expected = reference_root(size - count, count);

			assert_true(wr_hash_equal(&completed.hashes[level], &expected));
		}
	}
}

static void extending_reads_only_new_nodes_and_gives_the_reference_root(UNUSED void **state)
{
	for (int64_t size = 1; size <= LARGEST; size++) {
		struct wr_hash expected = reference_root(0, size);
		struct wr_hash root;

		for (int64_t old = 0; old <= size; old++) {
			struct wr_frontier tree = tree_of(old);
			struct wr_nodes nodes = {read_node, &old};

			assert_ok(wr_frontier_extend(&tree, &nodes, size));
			wr_frontier_root(&root, &tree);
			assert_int_equal(tree.size, size);
			assert_true(wr_hash_equal(&root, &expected));
		}
	}
}

static void proofs_match_the_reference_and_hold(UNUSED void **state)
{
	struct wr_nodes nodes = {read_node, &(int64_t){0}};

	for (int64_t size = 1; size <= LARGEST; size++) {
		struct wr_frontier tree = tree_of(size);
		struct wr_hash root = reference_root(0, size);

		for (int64_t index = 0; index < size; index++) {
			struct wr_inclusion expected = {index};
			struct wr_inclusion proof;
			struct wr_hash leaf = leaf_at(index);

			reference_path(&expected, 0, size);
			assert_ok(wr_inclusion_prove(&proof, &tree, &nodes, index));
			assert_int_equal(proof.count, expected.count);
			assert_memory_equal(proof.hashes, expected.hashes,
					    proof.count * WR_HASH_SIZE);
			assert_true(wr_inclusion_holds(&proof, &leaf, size, &root));
		}
	}
}

static void assert_no_variant_holds(const struct wr_inclusion *proof, int64_t size)
{
	struct wr_hash root = reference_root(0, size);
	struct wr_hash leaf = leaf_at(proof->index);
	struct wr_inclusion other = *proof;

	for (other.count = 0; other.count <= proof->count + 2; other.count++)
		assert_int_equal(wr_inclusion_holds(&other, &leaf, size, &root),
				 other.count == proof->count);
	other = *proof;
	for (other.index = -1; other.index <= 2 * size; other.index++)
		assert_int_equal(wr_inclusion_holds(&other, &leaf, size, &root),
				 other.index == proof->index);
	for (size_t i = 0; i < proof->count; i++) {
		other = *proof;
		other.hashes[i].bytes[i] ^= 1;
		assert_false(wr_inclusion_holds(&other, &leaf, size, &root));
	}
	assert_false(wr_inclusion_holds(proof, &leaf, INT64_MAX, &root));
}

static void a_spare_missing_or_changed_hash_or_another_index_fails(UNUSED void **state)
{
	for (int64_t size = 1; size <= LARGEST / 2; size++) {
		for (int64_t index = 0; index < size; index++) {
			struct wr_inclusion proof = {index};

			reference_path(&proof, 0, size);
			assert_no_variant_holds(&proof, size);
		}
	}
}

/* SUBPROOF of section 2.1.4.1. */
static void reference_subproof(struct wr_consistency *out, int64_t from, int64_t first,
			       int64_t count)
{
	if (from == first + count) {
		if (first > 0)
			out->hashes[out->count++] = reference_root(first, count);
		return;
	}

	int64_t left = split(count);

	if (from <= first + left) {
		reference_subproof(out, from, first, left);
		out->hashes[out->count++] = reference_root(first + left, count - left);
	} else {
		reference_subproof(out, from, first + left, count - left);
		out->hashes[out->count++] = reference_root(first, left);
	}
}

static void assert_only_it_is_consistent(const struct wr_consistency *proof, int64_t from,
					 int64_t to)
{
	struct wr_hash older = reference_root(0, from);
	struct wr_hash newer = reference_root(0, to);
	struct wr_hash wrong = leaf_at(-1);
	struct wr_consistency other = *proof;

	for (other.count = 0; other.count <= proof->count + 1; other.count++)
		assert_int_equal(wr_consistency_holds(&other, from, &older, to, &newer),
				 other.count == proof->count);
	for (size_t i = 0; i < proof->count; i++) {
		other = *proof;
		other.hashes[i].bytes[i] ^= 1;
		assert_false(wr_consistency_holds(&other, from, &older, to, &newer));
	}
	assert_false(wr_consistency_holds(proof, from, &wrong, to, &newer));
	assert_false(wr_consistency_holds(proof, from, &older, to, &wrong));
	assert_false(wr_consistency_holds(proof, 0, &older, to, &newer));
	assert_false(wr_consistency_holds(proof, to + 1, &older, to, &newer));
	assert_false(wr_consistency_holds(proof, from, &older, INT64_MAX, &newer));
}

static void consistency_proofs_match_the_reference_and_no_variant_holds(UNUSED void **state)
{
	struct wr_nodes nodes = {read_node, &(int64_t){0}};

	for (int64_t to = 1; to <= LARGEST; to++) {
		for (int64_t from = 1; from <= to; from++) {
			struct wr_consistency expected = {0};
			struct wr_consistency proof;

			reference_subproof(&expected, from, 0, to);
			assert_ok(wr_consistency_prove(&proof, &nodes, from, to));
			assert_int_equal(proof.count, expected.count);
			assert_memory_equal(proof.hashes, expected.hashes,
					    proof.count * WR_HASH_SIZE);
			assert_only_it_is_consistent(&expected, from, to);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(roots_match_the_published_vectors),
		cmocka_unit_test(appending_gives_each_subtree_that_ends_at_the_leaf),
		cmocka_unit_test(extending_reads_only_new_nodes_and_gives_the_reference_root),
		cmocka_unit_test(proofs_match_the_reference_and_hold),
		cmocka_unit_test(a_spare_missing_or_changed_hash_or_another_index_fails),
		cmocka_unit_test(consistency_proofs_match_the_reference_and_no_variant_holds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
