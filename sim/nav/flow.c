/* An A* search from the goal towards the tile that is asked about, with a ring of buckets for a queue.
 *
 * A tile's rank is its cost plus that of open ground from there to the aim. Ranks never fall along a shortest way, and
 * a whole rank is settled at a time. So once a tile is settled all its shortest ways are, whatever the aims were. */
#include "nav/flow.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_BYTES = 64 << 20, WAITING = 1 };

/* A tile in the queue, or a spare place. Slot 0 ends every list. */
typedef struct Slot {
    int16_t x, y;
    int32_t bucket; /* -1 if it is spare */
    int32_t next;
} Slot;

struct Flow {
    const Terrain *terrain;
    Patch goal;
    int32_t version;
    int64_t last_use;

    /* A tile's mark is `base`, plus twice its cost, plus WAITING until it is settled. Lower ones are left from
     * earlier searches. */
    int32_t *marks;
    int32_t base, highest_mark;

    Tile aim;
    int32_t rank;      /* the next to settle */
    int32_t since_aim; /* tiles taken from the queue */
    int32_t *buckets, bucket_mask;
    VEC(Slot) slots;
    int32_t spare, waiting;
};

void flow_cache_init(FlowCache *cache, const Terrain *terrain, int32_t most) {
    int32_t count = clamp32(CACHE_BYTES / (terrain->cell_count * (int32_t)sizeof(int32_t)), 1, most);
    *cache = (FlowCache){.flows = memory_alloc((size_t)count, sizeof(Flow)), .count = count};
}

void flow_cache_free(FlowCache *cache) {
    for (Flow *flow = cache->flows; flow < cache->flows + cache->count; flow++) {
        free(flow->marks);
        free(flow->buckets);
        free(flow->slots.items);
    }
    free(cache->flows);
}

static inline int32_t cost_of(const Flow *flow, int32_t mark) {
    return (mark - flow->base) >> 1;
}

static inline int32_t rank_of(const Flow *flow, Tile tile, int32_t mark) {
    int32_t x = abs32(flow->aim.x - tile.x), y = abs32(flow->aim.y - tile.y);
    return cost_of(flow, mark) + FLOW_SIDE * MAX_OF(x, y) + (FLOW_DIAGONAL - FLOW_SIDE) * MIN_OF(x, y);
}

static inline void enqueue(Flow *flow, int32_t index, Tile tile, int32_t rank) {
    int32_t bucket = rank & flow->bucket_mask;
    flow->slots.items[index] = (Slot){(int16_t)tile.x, (int16_t)tile.y, bucket, flow->buckets[bucket]};
    flow->buckets[bucket] = index;
}

static inline void offer(Flow *flow, int32_t at, Tile tile, int32_t mark) {
    if ((uint32_t)(flow->marks[at] - flow->base) <= (uint32_t)(mark - flow->base)) return;
    flow->marks[at] = mark;
    int32_t index = flow->spare ? flow->spare : flow->slots.count;
    if (flow->spare)
        flow->spare = flow->slots.items[index].next;
    else
        VEC_PUSH(&flow->slots, (Slot){0});
    enqueue(flow, index, tile, rank_of(flow, tile, mark));
    flow->waiting++;
}

static void empty_buckets(Flow *flow) {
    for (int32_t i = 1; i < flow->slots.count; i++)
        if (flow->slots.items[i].bucket >= 0) flow->buckets[flow->slots.items[i].bucket] = 0;
}

/* The costs in the queue differ by no more than a crossing of the open map, and so the ranks by no more than two. */
static void allocate(Flow *flow, const Terrain *terrain) {
    int32_t buckets = 1;
    while (buckets <= 2 * FLOW_DIAGONAL * (MAX_OF(terrain->width, terrain->height) + 1)) buckets *= 2;
    flow->buckets = memory_alloc((size_t)buckets, sizeof *flow->buckets);
    flow->bucket_mask = buckets - 1;
    flow->marks = memory_alloc((size_t)terrain->cell_count, sizeof *flow->marks);
}

/* The marks are wiped only when the searches have paid for it, so that a short one is cheap on any map. */
static void restart(Flow *flow, const Terrain *terrain, Patch goal) {
    if (!flow->marks) allocate(flow, terrain);
    if (flow->highest_mark > terrain->cell_count) {
        memset(flow->marks, 0, (size_t)terrain->cell_count * sizeof *flow->marks);
        flow->highest_mark = 0;
    }
    flow->base = flow->highest_mark += 2;
    flow->terrain = terrain;
    flow->goal = goal;
    flow->version = terrain->version;
    empty_buckets(flow);
    flow->slots.count = flow->spare = flow->waiting = flow->rank = 0;
    VEC_PUSH(&flow->slots, (Slot){0});
    flow->aim = goal.low;
    for (Tile tile = goal.low; tile.y <= goal.high.y; tile.y++)
        for (tile.x = goal.low.x; tile.x <= goal.high.x; tile.x++)
            offer(flow, terrain_index(terrain, tile), tile, flow->base + WAITING);
    flow->since_aim = flow->slots.count;
}

Flow *flow_to(FlowCache *cache, const Terrain *terrain, Patch goal) {
    Flow *flow = NULL, *oldest = cache->flows;
    for (Flow *each = cache->flows; each < cache->flows + cache->count && !flow; each++) {
        if (!each->terrain || each->version != each->terrain->version)
            each->last_use = each->marks ? -1 : 0; /* reuse memory first */
        else if (each->terrain == terrain && !memcmp(&each->goal, &goal, sizeof goal))
            flow = each;
        if (each->last_use < oldest->last_use) oldest = each;
    }
    if (!flow) restart(flow = oldest, terrain, goal);
    flow->last_use = ++cache->uses;
    return flow;
}

static void take_aim(Flow *flow, Tile aim) {
    empty_buckets(flow);
    flow->aim = aim;
    flow->since_aim = 0;
    flow->rank = INT32_MAX;
    for (int32_t i = 1; i < flow->slots.count; i++) {
        if (flow->slots.items[i].bucket < 0) continue;
        Tile tile = {flow->slots.items[i].x, flow->slots.items[i].y};
        int32_t mark = flow->marks[terrain_index(flow->terrain, tile)], rank = rank_of(flow, tile, mark);
        enqueue(flow, i, tile, rank);
        flow->rank = MIN_OF(flow->rank, rank);
    }
}

static void settle(Flow *flow, Tile tile) {
    const uint8_t *cells = flow->terrain->cells;
    int32_t at = terrain_index(flow->terrain, tile), mark = flow->marks[at];
    if (!(mark & WAITING)) return;
    flow->marks[at] = mark - WAITING;
    int32_t side = mark + 2 * FLOW_SIDE, diagonal = mark + 2 * FLOW_DIAGONAL;
    flow->highest_mark = MAX_OF(flow->highest_mark, diagonal - WAITING);
    bool west = !cells[at - 1], east = !cells[at + 1];
    if (west) offer(flow, at - 1, (Tile){tile.x - 1, tile.y}, side);
    if (east) offer(flow, at + 1, (Tile){tile.x + 1, tile.y}, side);
    for (int32_t down = -1; down <= 1; down += 2) {
        int32_t next = at + down * flow->terrain->stride, y = tile.y + down;
        if (cells[next]) continue;
        offer(flow, next, (Tile){tile.x, y}, side);
        if (west && !cells[next - 1]) offer(flow, next - 1, (Tile){tile.x - 1, y}, diagonal);
        if (east && !cells[next + 1]) offer(flow, next + 1, (Tile){tile.x + 1, y}, diagonal);
    }
}

/* The bucket is refilled meanwhile, by the steps that lead straight to the aim. */
static void settle_rank(Flow *flow) {
    int32_t *bucket = &flow->buckets[flow->rank++ & flow->bucket_mask];
    while (*bucket) {
        int32_t index = *bucket;
        Slot slot = flow->slots.items[index];
        *bucket = slot.next;
        flow->slots.items[index] = (Slot){.bucket = -1, .next = flow->spare};
        flow->spare = index;
        flow->waiting--;
        flow->since_aim++;
        settle(flow, (Tile){slot.x, slot.y});
    }
}

/* A new aim sorts the queue afresh, so it waits until the search has done as much work as that. */
int32_t flow_cost(Flow *flow, Tile from) {
    const int32_t *mark = &flow->marks[terrain_index(flow->terrain, from)];
    while (flow->waiting && (*mark < flow->base || *mark & WAITING)) {
        if (flow->since_aim >= flow->slots.count && (flow->aim.x != from.x || flow->aim.y != from.y))
            take_aim(flow, from);
        settle_rank(flow);
    }
    return *mark < flow->base ? FLOW_UNREACHABLE : cost_of(flow, *mark);
}

/* No tile that is left can be nearer than the rank in hand, once the aim is this one. */
int32_t flow_cost_within(Flow *flow, Tile from, int32_t most) {
    const int32_t *mark = &flow->marks[terrain_index(flow->terrain, from)];
    if ((*mark < flow->base || *mark & WAITING) && (flow->aim.x != from.x || flow->aim.y != from.y))
        take_aim(flow, from);
    while (flow->waiting && flow->rank <= most && (*mark < flow->base || *mark & WAITING)) settle_rank(flow);
    return *mark < flow->base || *mark & WAITING || cost_of(flow, *mark) > most ? FLOW_UNREACHABLE
                                                                                : cost_of(flow, *mark);
}

bool flow_descend(Flow *flow, Tile *tile) {
    const Terrain *terrain = flow->terrain;
    int32_t at = terrain_index(terrain, *tile);
    Point way = {flow->goal.low.x + flow->goal.high.x - 2 * tile->x,
                 flow->goal.low.y + flow->goal.high.y - 2 * tile->y},
          best = {0, 0};
    for (int32_t y = -1; y <= 1; y++)
        for (int32_t x = -1; x <= 1; x++) {
            int32_t row = at + y * terrain->stride, mark = flow->marks[row + x];
            if (mark < flow->base || mark + 2 * (x && y ? FLOW_DIAGONAL : FLOW_SIDE) != flow->marks[at]) continue;
            if (terrain->cells[row + x] || terrain->cells[row] || terrain->cells[at + x]) continue;
            if ((!best.x && !best.y) || direction_preferred((Point){x, y}, best, way)) best = (Point){x, y};
        }
    *tile = (Tile){tile->x + best.x, tile->y + best.y};
    return best.x || best.y;
}
