#include "tlog/merkle.h"

static int64_t width(int level)
{
	return INT64_C(1) << level;
}

static bool has_bit(int64_t number, int level)
{
	return ((number >> level) & 1) != 0;
}

void wr_merkle_leaf(struct wr_hash *out, const void *entry, size_t length)
{
	wr_sha256(out, "\x00", 1, entry, length);
}

static void join(struct wr_hash *out, const struct wr_hash *left, const struct wr_hash *right)
{
	const struct wr_hash children[] = {*left, *right};

	wr_sha256(out, "\x01", 1, children, sizeof(children));
}

/* Adds a complete subtree. Equal neighbours join, as carries do in binary addition. */
static void add_subtree(struct wr_completed *out, struct wr_frontier *frontier, struct wr_hash hash,
			int level)
{
	int64_t leaves = width(level);

	out->count = 0;
	out->hashes[out->count++] = hash;
	for (; has_bit(frontier->size, level); level++) {
		join(&hash, &frontier->peaks[level], &hash);
		out->hashes[out->count++] = hash;
	}
	frontier->peaks[level] = hash;
	frontier->size += leaves;
}

void wr_frontier_append(struct wr_completed *out, struct wr_frontier *frontier,
			const struct wr_hash *leaf)
{
	add_subtree(out, frontier, *leaf, 0);
}

int wr_frontier_extend(struct wr_frontier *frontier, const struct wr_nodes *nodes, int64_t size)
{
	while (frontier->size < size) {
		struct wr_completed unused;
		struct wr_hash hash;
		int level = 0;

		/* The largest subtree that starts here and fits. */
		while (!has_bit(frontier->size, level) &&
		       width(level) <= (size - frontier->size) / 2)
			level++;

		int status =
			nodes->get(&hash, nodes->context, frontier->size + width(level) - 1, level);

		if (status != WR_OK)
			return status;
		add_subtree(&unused, frontier, hash, level);
	}
	return WR_OK;
}

/* The root of the leaves under the peaks below `limit`. False if there are none. */
static bool join_peaks(struct wr_hash *out, const struct wr_frontier *frontier, int limit)
{
	bool found = false;

	for (int level = 0; level < limit; level++) {
		if (!has_bit(frontier->size, level))
			continue;
		if (found)
			join(out, &frontier->peaks[level], out);
		else
			*out = frontier->peaks[level];
		found = true;
	}
	return found;
}

void wr_frontier_root(struct wr_hash *out, const struct wr_frontier *frontier)
{
	if (!join_peaks(out, frontier, WR_TREE_LEVELS))
		wr_sha256(out, NULL, 0, NULL, 0);
}

/* A leaf lies under the peak at the highest bit in which its index and the size differ. */
static int peak_above(int64_t index, int64_t size)
{
	return 63 - __builtin_clzll((unsigned long long)(index ^ size));
}

/* The path climbs to the leaf's peak, meets the smaller peaks as one, then each larger peak. */
int wr_inclusion_prove(struct wr_inclusion *out, const struct wr_frontier *tree,
		       const struct wr_nodes *nodes, int64_t index)
{
	int peak = peak_above(index, tree->size);

	out->index = index;
	out->count = 0;
	for (int level = 0; level < peak; level++) {
		int64_t sibling_last = (index ^ width(level)) | (width(level) - 1);
		int status =
			nodes->get(&out->hashes[out->count++], nodes->context, sibling_last, level);

		if (status != WR_OK)
			return status;
	}
	if (join_peaks(&out->hashes[out->count], tree, peak))
		out->count++;
	for (int level = peak + 1; level < WR_TREE_LEVELS; level++) {
		if (has_bit(tree->size, level))
			out->hashes[out->count++] = tree->peaks[level];
	}
	return WR_OK;
}

/* Section 2.1.3.2. */
bool wr_inclusion_holds(const struct wr_inclusion *proof, const struct wr_hash *leaf, int64_t size,
			const struct wr_hash *root)
{
	struct wr_hash hash = *leaf;
	size_t used = 0;

	if (proof->index < 0 || proof->index >= size)
		return false;

	for (int64_t node = proof->index, last = size - 1; last > 0; node /= 2, last /= 2) {
		bool is_right = node % 2 == 1;

		/* A last node with nothing to its right moves up unchanged. */
		if (!is_right && node == last)
			continue;
		if (used == proof->count)
			return false;

		const struct wr_hash *sibling = &proof->hashes[used++];

		if (is_right)
			join(&hash, sibling, &hash);
		else
			join(&hash, &hash, sibling);
	}
	return used == proof->count && wr_hash_equal(&hash, root);
}

/* The root of `size` leaves from `start`, which is a multiple of the largest subtree among them. */
static int read_subtree(struct wr_hash *out, const struct wr_nodes *nodes, int64_t start,
			int64_t size)
{
	struct wr_frontier subtree = {size};

	for (int level = WR_TREE_LEVELS - 2; level >= 0; level--) {
		if (!has_bit(size, level))
			continue;
		start += width(level);

		int status = nodes->get(&subtree.peaks[level], nodes->context, start - 1, level);

		if (status != WR_OK)
			return status;
	}
	wr_frontier_root(out, &subtree);
	return WR_OK;
}

/* The way down from the root to the subtree that ends where the older tree does. */
struct descent {
	size_t depth;
	struct {
		int64_t start;
		int64_t size;
	} others[WR_TREE_LEVELS]; /* the half that each step leaves aside */
	int64_t start;            /* of the subtree that it reaches */
};

static void descend(struct descent *out, int64_t from, int64_t end)
{
	*out = (struct descent){0};
	while (from < end) {
		int64_t middle = out->start + width(peak_above(0, end - out->start - 1));
		bool goes_left = from <= middle;

		out->others[out->depth].start = goes_left ? middle : out->start;
		out->others[out->depth++].size = goes_left ? end - middle : middle - out->start;
		if (goes_left)
			end = middle;
		else
			out->start = middle;
	}
}

/* Section 2.1.4.1. */
int wr_consistency_prove(struct wr_consistency *out, const struct wr_nodes *nodes, int64_t from,
			 int64_t to)
{
	struct descent descent;
	int status = WR_OK;

	out->count = 0;
	if (from == 0)
		return WR_OK;
	descend(&descent, from, to);
	if (descent.start > 0)
		status = read_subtree(&out->hashes[out->count++], nodes, descent.start,
				      from - descent.start);
	for (size_t i = descent.depth; status == WR_OK && i-- > 0;)
		status = read_subtree(&out->hashes[out->count++], nodes, descent.others[i].start,
				      descent.others[i].size);
	return status;
}

bool wr_consistency_holds(const struct wr_consistency *proof, int64_t from,
			  const struct wr_hash *from_root, int64_t to,
			  const struct wr_hash *to_root)
{
	struct descent descent;
	size_t used = 0;

	if (from < 1 || from > to)
		return false;
	descend(&descent, from, to);
	if (proof->count != descent.depth + (descent.start > 0))
		return false;

	struct wr_hash older = descent.start > 0 ? proof->hashes[used++] : *from_root;
	struct wr_hash newer = older;

	for (size_t i = descent.depth; i-- > 0;) {
		const struct wr_hash *other = &proof->hashes[used++];

		if (descent.others[i].start < from) {
			join(&older, other, &older);
			join(&newer, other, &newer);
		} else {
			join(&newer, &newer, other);
		}
	}
	return wr_hash_equal(&older, from_root) && wr_hash_equal(&newer, to_root);
}
