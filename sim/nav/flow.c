/* Dijkstra's search, with a ring of buckets for a queue. */
#include "nav/flow.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 8, CACHE_BYTES = 64 << 20 };

struct Flow {
    const Terrain *terrain;
    Patch goal;
    int32_t version;
    int64_t last_use;
    int32_t *costs;  /* the cost plus one; 0 where the search has not been */
    int32_t settled; /* entries of `costs` up to this one are final */
    int32_t waiting, lowest_index, highest_index;
    Ints buckets[BUCKETS];
};

void flow_cache_init(FlowCache *cache, const Terrain *terrain, int32_t most) {
    int32_t count = clamp32(CACHE_BYTES / (terrain->cell_count * (int32_t)sizeof(int32_t)), 1, most);
    *cache = (FlowCache){.flows = memory_alloc((size_t)count, sizeof(Flow)), .count = count};
}

void flow_cache_free(FlowCache *cache) {
    for (int32_t i = 0; i < cache->count; i++) {
        free(cache->flows[i].costs);
        for (int bucket = 0; bucket < BUCKETS; bucket++) free(cache->flows[i].buckets[bucket].items);
    }
    free(cache->flows);
}

static inline void offer(Flow *flow, int32_t index, int32_t cost) {
    if ((uint32_t)flow->costs[index] - 1 < (uint32_t)cost) return;
    flow->costs[index] = cost;
    VEC_PUSH(&flow->buckets[cost % BUCKETS], index);
    flow->waiting++;
}

static void restart(Flow *flow, const Terrain *terrain, Patch goal) {
    int32_t margin = terrain->stride + 1;
    if (!flow->costs)
        flow->costs = memory_alloc((size_t)terrain->cell_count, sizeof(int32_t));
    else
        memset(flow->costs + flow->lowest_index - margin, 0,
               sizeof(int32_t) * (size_t)(flow->highest_index - flow->lowest_index + 2 * margin + 1));
    for (int bucket = 0; bucket < BUCKETS; bucket++) flow->buckets[bucket].count = 0;
    flow->terrain = terrain;
    flow->goal = goal;
    flow->version = terrain->version;
    flow->settled = flow->waiting = 0;
    flow->lowest_index = terrain_index(terrain, goal.low);
    flow->highest_index = terrain_index(terrain, goal.high);
    for (int32_t y = goal.low.y; y <= goal.high.y; y++)
        for (int32_t x = goal.low.x; x <= goal.high.x; x++) offer(flow, terrain_index(terrain, (Tile){x, y}), 1);
}

Flow *flow_to(FlowCache *cache, const Terrain *terrain, Patch goal) {
    Flow *flow = NULL, *oldest = cache->flows;
    for (Flow *each = cache->flows; each < cache->flows + cache->count && !flow; each++) {
        if (each->version != terrain->version)
            each->last_use = each->costs ? -1 : 0; /* reuse memory first */
        else if (!memcmp(&each->goal, &goal, sizeof goal))
            flow = each;
        if (each->last_use < oldest->last_use) oldest = each;
    }
    if (!flow) restart(flow = oldest, terrain, goal);
    flow->last_use = ++cache->uses;
    return flow;
}

static void settle_next(Flow *flow) {
    const uint8_t *cells = flow->terrain->cells;
    int32_t cost = ++flow->settled, stride = flow->terrain->stride;
    Ints *bucket = &flow->buckets[cost % BUCKETS];
    for (int32_t i = 0; i < bucket->count; i++) {
        int32_t at = bucket->items[i];
        if (flow->costs[at] != cost) continue;
        flow->lowest_index = MIN_OF(flow->lowest_index, at);
        flow->highest_index = MAX_OF(flow->highest_index, at);
        bool west = !cells[at - 1], east = !cells[at + 1];
        if (west) offer(flow, at - 1, cost + FLOW_SIDE);
        if (east) offer(flow, at + 1, cost + FLOW_SIDE);
        for (int32_t next = at - stride; next <= at + stride; next += 2 * stride) {
            if (cells[next]) continue;
            offer(flow, next, cost + FLOW_SIDE);
            if (west && !cells[next - 1]) offer(flow, next - 1, cost + FLOW_DIAGONAL);
            if (east && !cells[next + 1]) offer(flow, next + 1, cost + FLOW_DIAGONAL);
        }
    }
    flow->waiting -= bucket->count;
    bucket->count = 0;
}

int32_t flow_cost(Flow *flow, Tile from) {
    const int32_t *cost = &flow->costs[terrain_index(flow->terrain, from)];
    while (flow->waiting && (!*cost || *cost > flow->settled)) settle_next(flow);
    return *cost ? *cost - 1 : FLOW_UNREACHABLE;
}

bool flow_descend(Flow *flow, Tile *tile) {
    const Terrain *terrain = flow->terrain;
    int32_t at = terrain_index(terrain, *tile);
    Point way = {flow->goal.low.x + flow->goal.high.x - 2 * tile->x,
                 flow->goal.low.y + flow->goal.high.y - 2 * tile->y},
          best = {0, 0};
    for (int32_t y = -1; y <= 1; y++)
        for (int32_t x = -1; x <= 1; x++) {
            int32_t row = at + y * terrain->stride, cost = flow->costs[row + x];
            if (!cost || cost + (x && y ? FLOW_DIAGONAL : FLOW_SIDE) != flow->costs[at]) continue;
            if (terrain->cells[row + x] || terrain->cells[row] || terrain->cells[at + x]) continue;
            if ((!best.x && !best.y) || direction_preferred((Point){x, y}, best, way)) best = (Point){x, y};
        }
    *tile = (Tile){tile->x + best.x, tile->y + best.y};
    return best.x || best.y;
}
