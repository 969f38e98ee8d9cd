/* Seeded random numbers (SplitMix64), which double as hashes. */
#ifndef WR_RECONCILE_RANDOM_H
#define WR_RECONCILE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#define WR_DRAW_STEP UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t wr_scramble(uint64_t value)
{
	value += WR_DRAW_STEP;
	value = (value ^ (value >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
	value = (value ^ (value >> 27)) * UINT64_C(0x94D049BB133111EB);
	return value ^ (value >> 31);
}

static inline uint64_t wr_draw(uint64_t *seed)
{
	*seed += WR_DRAW_STEP;
	return wr_scramble(*seed);
}

static inline size_t wr_draw_below(uint64_t *seed, size_t bound)
{
	return (size_t)(wr_draw(seed) % bound);
}

/* At least 0 and less than 1. */
static inline double wr_draw_share(uint64_t *seed)
{
	return (double)(wr_draw(seed) >> 11) * 0x1p-53;
}

/* Moves a random choice of `wanted` items, in random order, to the front. */
static inline void wr_draw_front(uint64_t *seed, size_t *items, size_t count, size_t wanted)
{
	for (size_t i = 0; i < wanted && i < count; i++) {
		size_t other = i + wr_draw_below(seed, count - i);
		size_t item = items[other];

		items[other] = items[i];
		items[i] = item;
	}
}

#endif
