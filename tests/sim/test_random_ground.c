/* Units with random orders among random walls and buildings: none is shut in, dithers, or fails to come to rest.
 *
 * SEEDS=500 in the environment plays that many matches instead of a few. */
#include "game/parts.h"
#include "nav/nav.h"
#include "support/scene.h"

#include <stdlib.h>

enum { WIDTH = 44, HEIGHT = 32, MOST_IDS = 128, ROOMY = 200, MOST_TURNS = 4, ROUNDS = 3, PATIENCE_TICKS = 2500 };

typedef struct Trail {
    Point at, mark, way; /* where it is; where it was a tile ago, and how it came there */
    int32_t turns;
} Trail;

typedef struct Play {
    Scene *scene;
    uint64_t dice;
    char rows[HEIGHT][WIDTH + 1];
    Tile mouth; /* of the alcove */
    Trail trails[MOST_IDS];
} Play;

static int roll(Play *play, int sides) {
    play->dice = play->dice * 6364136223846793005U + 1442695040888963407U;
    return (int)((play->dice >> 33) % (unsigned)sides);
}

/* Chance alone seldom makes a pocket. A barracks in this one's mouth does, on the side that faces the map's middle. */
static void draw_alcove(Play *play) {
    int inward = roll(play, 2) ? 1 : -1, depth = 3 + roll(play, 3);
    play->mouth = (Tile){WIDTH / 2 - inward * (12 + roll(play, 5)), HEIGHT / 2 - 3 + roll(play, 6)};
    for (int along = -3; along <= depth; along++)
        for (int across = -2; across <= 2; across++)
            play->rows[play->mouth.y + across][play->mouth.x + inward * along] =
                along == depth || (abs(across) == 2 && along >= -1) ? '#' : '.';
}

static const char *draw_walls(Play *play) {
    const char *rows = "";
    for (int y = 0; y < HEIGHT; y++) memset(play->rows[y], '.', WIDTH);
    for (int wall = 6 + roll(play, 14); wall--;) {
        int x = roll(play, WIDTH), y = roll(play, HEIGHT), is_down = roll(play, 2);
        for (int left = 3 + roll(play, 12); left-- && x < WIDTH && y < HEIGHT; x += !is_down, y += is_down)
            play->rows[y][x] = '#';
    }
    draw_alcove(play);
    for (int y = 0; y < HEIGHT; y++) rows = test_format("%s%s'%s'", rows, y ? "," : "", play->rows[y]);
    return rows;
}

static const char *draw_point(Play *play) {
    for (;;) {
        int x = roll(play, WIDTH), y = roll(play, HEIGHT);
        if (play->rows[y][x] == '.') return test_format("'x': %d.5, 'y': %d.5", x, y);
    }
}

static int32_t count_region(Terrain *terrain, Tile from) {
    int32_t count = 0, region = terrain_region(terrain, from);
    for (int32_t i = 0; region && i < WIDTH * HEIGHT; i++)
        count += terrain_region(terrain, (Tile){i % WIDTH, i / WIDTH}) == region;
    return count;
}

/* It has as much room as any tile beside the building would have given it. */
static void check_room(const Play *play, const Unit *unit, Point from) {
    const World *world = &scene_game(play->scene)->world;
    Terrain *terrain = nav_terrain_of(world, unit);
    int32_t own = count_region(terrain, terrain_tile_at(terrain, unit_position(unit)));
    EACH_ROW (const Unit, building, world->state, TABLE_UNITS) {
        if (unit_is_mobile(building) || unit_is_plan(building) || unit_distance(building, from) || terrain->shift)
            continue;
        Patch patch = patch_around(unit_position(building), HALF_OF(building));
        for (int32_t i = 0; i < 3; i++) {
            const Tile beside[] = {{patch.low.x + i, patch.low.y - 1},
                                   {patch.low.x + i, patch.high.y + 1},
                                   {patch.low.x - 1, patch.low.y + i},
                                   {patch.high.x + 1, patch.low.y + i}};
            for (int side = 0; side < 4; side++)
                ck_assert_msg(own >= MIN_OF(count_region(terrain, beside[side]), ROOMY),
                              "tick %d: unit %d is put in a pocket of %d tiles", scene_now(play->scene), unit->id, own);
        }
    }
}

static void follow(Play *play, const Unit *unit) {
    Trail *trail = &play->trails[unit->id];
    Point at = unit_position(unit), way = point_sub(at, trail->mark);
    const Unit *maker =
        trail->at.x ? NULL : scene_find_unit(play->scene, scene_first(play->scene, "other", "born unit=%d", unit->id));
    if (!point_within(at, trail->at, ONE / 2)) {
        check_room(play, unit, maker ? unit_position(maker) : trail->at);
        *trail = (Trail){at, at, .turns = trail->turns};
    } else if (!point_within(at, trail->mark, ONE)) {
        trail->turns += unit->body && point_dot(way, trail->way) < -ONE * ONE / 2;
        ck_assert_msg(trail->turns <= MOST_TURNS, "tick %d: unit %d turns about and about, in %s",
                      scene_now(play->scene), unit->id, scene_stack(play->scene, unit->id));
        trail->mark = at;
        trail->way = way;
    }
    trail->at = at;
}

/* Gives whether anyone moved, or has a task. */
static bool run_tick(Play *play) {
    bool is_astir = false;
    scene_run(play->scene, 1);
    EACH_ROW (const Unit, unit, scene_state(play->scene), TABLE_UNITS) {
        is_astir |= unit->body || unit->work ||
                    (unit_is_mobile(unit) && !point_equal(unit_position(unit), play->trails[unit->id].at));
        if (unit_is_mobile(unit)) follow(play, unit);
    }
    return is_astir;
}

static void give_orders(Play *play) {
    static const char *const ways[] = {"'move'", "'attack_move'", "'move', 'formation': 'box'",
                                       "'attack_move', 'formation': 'line'", "'move', 'formation': 'keep'"};
    for (int id = 0; id < MOST_IDS; id++) play->trails[id].turns = 0;
    scene_send(play->scene, "{'action': %s, 'units': 'units(fighter)', %s}", ways[roll(play, COUNT_OF(ways))],
               draw_point(play));
    scene_send(play->scene, "{'action': 'move', 'units': 'units(giant)', %s}", draw_point(play));
    scene_send(play->scene, "{'action': 'build', 'units': 'units(worker)', 'type': 'barracks', %s}", draw_point(play));
    scene_send(play->scene, "{'action': 'train', 'units': 'units(barracks)', 'type': 'soldier'}");
}

static int count_seeds(void) {
    return getenv("SEEDS") ? (int)strtol(getenv("SEEDS"), NULL, 10) : 8;
}

TEST_EACH(nobody_is_shut_in_dithers_or_stays_astir, seed, count_seeds()) {
    static const char *const types[] = {"barracks",  "soldier", "barracks", "brute",    "soldier",
                                        "grenadier", "worker",  "soldier",  "barracks", "giant"};
    Play play = {.dice = (uint64_t)seed * 7919 + 1};
    play.scene = scene_create("{'seed': %d, 'map': {'rows': [%s]}, 'units': [], 'players': [{'bank': {'minerals': "
                              "9000}}, {}], 'rules': {'extends': 'skirmish',"
                              " 'units': {'giant': {'hp': 99, 'speed': 0.15, 'radius': 0.9}, 'soldier': {'time': 20}, "
                              "'barracks': {'time': 40, 'hp': 60, 'requires': []}}}}",
                              seed, draw_walls(&play));
    scene_check_every(play.scene, 25);
    scene_send(play.scene, "{'action': 'spawn', 'type': 'barracks', 'player': 1, 'x': %d.5, 'y': %d.5}", play.mouth.x,
               play.mouth.y);
    for (int i = 0; i < 40; i++) {
        const char *type = types[i % COUNT_OF(types)];
        scene_send(play.scene, "{'action': 'spawn', 'type': '%s', 'player': %d, %s}", type, 1 + (i % 20 == 2),
                   draw_point(&play));
        run_tick(&play);
    }
    for (int round = 0; round < ROUNDS; round++) {
        int32_t deadline = scene_now(play.scene) + PATIENCE_TICKS;
        give_orders(&play);
        for (int calm = 0; calm < 40; calm = run_tick(&play) ? 0 : calm + 1)
            ck_assert_msg(scene_now(play.scene) < deadline, "round %d does not come to rest", round);
    }
}
