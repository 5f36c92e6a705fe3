/* Random streams. A draw is a pure function of the seed, the stream and a counter, so the only
 * state to keep is the counter. */
#pragma once

#include <stdint.h>

/* Streams 0 to LIMIT_PLAYERS belong to the players' bots. */
enum { STREAM_RULES = 100, STREAM_PLAYER_TURNS, STREAM_UNIT_TURNS, STREAM_SEPARATION };

static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U; /* the constants of SplitMix64 */
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* From 0 to bound - 1. */
static inline int32_t random_below(int32_t seed, int32_t stream, int32_t counter, int32_t bound) {
    uint64_t key = random_mix((uint64_t)(uint32_t)seed << 32 | (uint32_t)stream);
    uint64_t bits = random_mix(key + (uint32_t)counter * 0x9E3779B97F4A7C15U);
    return (int32_t)((bits >> 32) * (uint64_t)bound >> 32);
}
