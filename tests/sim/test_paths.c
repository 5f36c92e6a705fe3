/* Searches and regions that are kept from one question to the next, against ones that are worked out plainly. */
#include "base/random.h"
#include "nav/flow.h"
#include "support/test.h"

enum { WIDTH = 31, HEIGHT = 19, SEEDS = 8 };

static int32_t draw(int seed, int32_t bound) {
    static int32_t counter;
    return random_below(seed, 0, counter++, bound);
}

static Tile any_tile(int seed) {
    int32_t x = draw(seed, WIDTH - 2);
    return (Tile){x, draw(seed, HEIGHT - 2)};
}

static Patch any_patch(int seed) {
    Tile low = any_tile(seed);
    int32_t more = draw(seed, 3);
    return (Patch){low, {low.x + more, low.y + more}};
}

/* From open ground at seed 0 to a warren of pockets. */
static Terrain rocky_terrain(int seed) {
    static uint8_t walls[WIDTH * HEIGHT];
    for (int i = 0; i < COUNT_OF(walls); i++) walls[i] = draw(seed, 20) < seed;
    Terrain terrain;
    terrain_init(&terrain, &(Map){.width = WIDTH, .height = HEIGHT, .tiles = walls}, 1U << GROUND_KIND_WALL, false);
    return terrain;
}

static bool relax(const Terrain *terrain, int32_t *costs, Tile tile) {
    bool changed = false;
    for (int32_t y = tile.y - 1; y <= tile.y + 1; y++)
        for (int32_t x = tile.x - 1; x <= tile.x + 1; x++) {
            int32_t cost =
                costs[terrain_index(terrain, tile)] + (x != tile.x && y != tile.y ? FLOW_DIAGONAL : FLOW_SIDE);
            int32_t *known = &costs[terrain_index(terrain, (Tile){x, y})];
            if (cost >= *known || terrain_ground(terrain, (Tile){x, y}) ||
                (x != tile.x && terrain_ground(terrain, (Tile){x, tile.y})) ||
                (y != tile.y && terrain_ground(terrain, (Tile){tile.x, y})))
                continue;
            *known = cost;
            changed = true;
        }
    return changed;
}

static const int32_t *plain_costs(const Terrain *terrain, Patch goal) {
    int32_t *costs = test_keep(memory_alloc((size_t)terrain->cell_count, sizeof *costs));
    for (int32_t at = 0; at < terrain->cell_count; at++) {
        Tile tile = terrain_tile(terrain, at);
        bool inside = tile.x >= goal.low.x && tile.x <= goal.high.x && tile.y >= goal.low.y && tile.y <= goal.high.y;
        costs[at] = inside ? 0 : FLOW_UNREACHABLE;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int32_t at = 0; at < terrain->cell_count; at++)
            changed |= costs[at] != FLOW_UNREACHABLE && relax(terrain, costs, terrain_tile(terrain, at));
    }
    return costs;
}

TEST_EACH(a_search_gives_the_shortest_way_and_the_same_one_whatever_it_was_asked_before, seed, SEEDS) {
    Terrain terrain = rocky_terrain(seed);
    FlowCache kept, whole;
    flow_cache_init(&kept, &terrain, 1);
    flow_cache_init(&whole, &terrain, 1);
    for (int round = 0; round < 20; round++) {
        Patch goal = any_patch(seed);
        terrain_fill(&terrain, goal, GROUND_BUILDING);
        const int32_t *costs = plain_costs(&terrain, goal);
        Flow *flow = flow_to(&kept, &terrain, goal), *finished = flow_to(&whole, &terrain, goal);
        ck_assert_int_eq(flow_cost(finished, (Tile){-1, -1}), FLOW_UNREACHABLE);
        for (int question = 0; question < 10; question++) {
            Tile tile = any_tile(seed), twin = tile;
            if (terrain_ground(&terrain, tile)) continue;
            int32_t cost = flow_cost(flow, tile);
            ck_assert_int_eq(cost, costs[terrain_index(&terrain, tile)]);
            for (bool moves = cost != FLOW_UNREACHABLE; moves;) {
                moves = flow_descend(flow, &tile);
                ck_assert(moves == flow_descend(finished, &twin) && tile.x == twin.x && tile.y == twin.y);
            }
        }
        if (round % 4) terrain_fill(&terrain, goal, GROUND_OPEN);
    }
    flow_cache_free(&kept);
    flow_cache_free(&whole);
    terrain_free(&terrain);
}

TEST_EACH(regions_follow_what_is_built_and_razed, seed, SEEDS) {
    Terrain terrain = rocky_terrain(seed);
    for (int round = 0; round < 150; round++) {
        terrain_fill(&terrain, any_patch(seed), draw(seed, 2) ? GROUND_BUILDING : GROUND_OPEN);
        Tile from = any_tile(seed);
        if (terrain_ground(&terrain, from)) continue;
        const int32_t *costs = plain_costs(&terrain, (Patch){from, from});
        for (int32_t at = 0; at < terrain.cell_count; at++) {
            bool is_joined = terrain_region(&terrain, terrain_tile(&terrain, at)) == terrain_region(&terrain, from);
            if (is_joined != (costs[at] != FLOW_UNREACHABLE)) ck_abort_msg("round %d, cell %d", round, at);
        }
    }
    terrain_free(&terrain);
}

TEST(a_building_in_the_open_comes_and_goes_with_no_new_survey_of_the_regions) {
    Terrain terrain = rocky_terrain(0);
    int32_t region = terrain_region(&terrain, (Tile){0, 0});
    for (int razed = 0; razed < 2; razed++) {
        terrain_fill(&terrain, (Patch){{4, 4}, {6, 6}}, razed ? GROUND_OPEN : GROUND_BUILDING);
        ck_assert_ptr_nonnull(terrain.regions);
        ck_assert_int_eq(terrain_region(&terrain, (Tile){5, 5}), razed ? region : 0);
    }
    terrain_free(&terrain);
}
