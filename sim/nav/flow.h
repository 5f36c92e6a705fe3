/* Walking cost from any tile to a goal, with no corner cut.
 *
 * A search goes from the goal towards the tile that is asked about, and is resumed by the next
 * question. Derived data: an answer depends on the terrain and the arguments alone, so emptying
 * the cache can slow a tick but cannot change it. */
#pragma once

#include "nav/terrain.h"

enum { FLOW_SIDE = 5, FLOW_DIAGONAL = 7, FLOW_UNREACHABLE = INT32_MAX };

typedef struct Flow Flow;

typedef struct FlowCache {
    Flow *flows;
    int32_t count;
    int64_t uses;
} FlowCache;

/* Holds up to `most` searches, and fewer on a large map. */
void flow_cache_init(FlowCache *cache, const Terrain *terrain, int32_t most);
void flow_cache_free(FlowCache *cache);

/* The goal is one open tile, or a structure's tiles. The flow is valid until the next call. */
Flow *flow_to(FlowCache *cache, const Terrain *terrain, Patch goal);

int32_t flow_cost(Flow *flow, Tile from);

/* The same, but a cost above `most` is FLOW_UNREACHABLE, and is not searched for. */
int32_t flow_cost_within(Flow *flow, Tile from, int32_t most);

/* Moves `tile`, which must have a cost, one step nearer. False if it is the goal's, or beside the
 * structure that is the goal. */
bool flow_descend(Flow *flow, Tile *tile);
