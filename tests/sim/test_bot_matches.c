/* Whole matches of the shipped bots. */
#include "support/scene.h"

#include <stdlib.h>

typedef struct Tally {
    int32_t winner, ticks, commands, refused, born, starved, casts;
    int64_t worker_ticks, idle_ticks; /* of player 1, as are the counts */
} Tally;

static void tally_event(Tally *tally, const Event *event) {
    if (event->kind == EVENT_COMMAND && event->command.player == 1) {
        tally->commands++;
        tally->refused += event->command.reason != 0;
    }
    if (event->kind != EVENT_UNIT || event->unit.player != 1) return;
    tally->born += event->unit.event == WORD_BORN;
    tally->starved += event->unit.event == WORD_STARVED;
    tally->casts += event->unit.event == WORD_CAST;
}

/* A bare game, since a scene's checks at every tick are too slow for so many. */
static Tally play(const cJSON *setup, const char *worker_type) {
    Error error = {0};
    Tally tally = {0};
    Game *game = game_create(setup, NULL, &error);
    ck_assert_msg(game && game_begin(game, &error), "%s: %s", error.pointer, error.detail);
    Name worker = names_find(game_names(game), worker_type);
    while (!game_is_over(game)) {
        game_tick(game, NULL, 0);
        const Events *events = game_events(game);
        for (int32_t i = 0; i < events->list.count; i++) tally_event(&tally, &events->list.items[i]);
        EACH_ROW (const Unit, unit, game_state(game), TABLE_UNITS) {
            if (unit->player != 1 || unit->type != worker) continue;
            tally.worker_ticks++;
            tally.idle_ticks += !unit->body;
        }
    }
    tally.winner = state_globals(game_state(game), 1)->winner;
    tally.ticks = state_tick(game_state(game));
    game_destroy(game);
    return tally;
}

static Tally duel(const char *first, const char *second, bool fog) {
    return play(scene_setup("{'map': 'duel', 'victory': 'conquest', 'max_ticks': 15000, 'fog': %s,"
                            " 'players': [{'bot': '%s'}, {'bot': '%s'}]}",
                            fog ? "true" : "false", first, second),
                "worker");
}

static const char *const winners[] = {"rush", "macro", "tactician", "champion"};

TEST_EACH(a_bot_beats_idle_with_and_without_fog_and_wastes_nothing, row, 2 * COUNT_OF(winners)) {
    Tally tally = duel(winners[row / 2], "idle", row % 2);
    ck_assert_int_eq(tally.winner, 1);
    ck_assert_int_eq(tally.refused, 0);
    ck_assert_int_lt(tally.idle_ticks * 50, tally.worker_ticks);
}

/* The enemy's last building is far from any start or field. */
TEST_EACH(a_bot_finishes_a_search_under_fog, row, COUNT_OF(winners)) {
    const cJSON *setup = scene_setup(
        "{'map': 'duel', 'victory': 'conquest', 'max_ticks': 12000, 'fog': true, 'players': [{'bot': '%s'}, {}],"
        " 'units': 'base 1 9.5 9.5; 24 soldier 1 14 14; base 2 54.5 54.5; barracks 2 3.5 30.5'}",
        winners[row]);
    ck_assert_int_eq(play(setup, "worker").winner, 1);
}

static const char *const fighting[] = {"random", "rush", "macro", "tactician", "champion"};

/* Its enemy, a site of its own and a patch are all behind a wall. Those who began the match have long given up on them.
 */
TEST_EACH(a_bot_does_not_repeat_an_order_that_cannot_work, row, 2 * COUNT_OF(fighting)) {
    const char *rows = "";
    for (int y = 0; y < 24; y++)
        rows = test_format("%s%s'.............#..........................'", rows, y ? "," : "");
    Scene *scene =
        scene_create("{'map': {'rows': [%s]}, 'fog': %s, 'players': [{'bot': '%s', 'bank': {'minerals': 900}}, {}],"
                     " 'units': 'base 1 7.5 11.5; worker 1 15 3; 6 worker 1 2 10; 36 soldier 1 2 16; minerals 0 2.5 "
                     "3.5; minerals 0 14.5 11.5;"
                     " base 2 36.5 11.5; worker 2 24 20'}",
                     rows, row % 2 ? "true" : "false", fighting[row / 2]);
    scene_check_every(scene, 200);
    scene_order(scene, "{'action': 'build', 'units': [2], 'type': 'barracks', 'x': 17.5, 'y': 3.5}");
    scene_order(scene, "{'action': 'destroy', 'units': [2]}");
    scene_run(scene, 3000);
    ck_assert_int_gt(scene_count(scene, "command status=applied"), 10);
    ck_assert_str_eq(scene_show(scene, "completed reason=unreachable unit<45 tick>1500"), "");
}

TEST(tactician_uses_abilities_and_beats_random) {
    Tally tally = duel("tactician", "random", false);
    ck_assert_int_eq(tally.winner, 1);
    ck_assert_int_gt(tally.casts, 0);
}

TEST(elder_doubles_its_villagers_and_none_goes_hungry) {
    const cJSON *setup =
        scene_setup("{'rules': 'village', 'map': 'valley', 'max_ticks': 20000, 'players': [{'bot': 'elder'}]}");
    Tally tally = play(setup, "villager");
    const int64_t at_first = count_at(setup, "rules/start/units") - 1;
    ck_assert_int_ge(tally.born, at_first);
    ck_assert_int_gt(tally.worker_ticks, 2 * at_first * tally.ticks);
    ck_assert_int_eq(tally.starved, 0);
    ck_assert_int_eq(tally.refused, 0);
    ck_assert_int_lt(tally.idle_ticks * 10, tally.worker_ticks);
}

/* Mirrored armies on mirrored ground, with a wall to go round. A fair coin is
 * off by 22 or more in 200 about once in 400 tries. */
TEST(a_bot_against_itself_wins_as_often_from_either_side) {
    enum { DECIDED = 200, MOST_LEAD = 21 };
    cJSON *setup = scene_setup(
        "{'victory': 'conquest', 'max_ticks': 1500, 'players': [{'bot': %1$s}, {'bot': %1$s}],"
        " 'legend': {'s': 'soldier 1', 'b': 'brute 1', 'g': 'grenadier 1', 'S': 'soldier 2', 'B': 'brute 2',"
        "            'G': 'grenadier 2'},"
        " 'map': {'rows': ['gs..........', 's.b.........', '.....#......', '.....##.....', '......#.....',"
        "                  '.........B.S', '..........SG']}}",
        "{'format': 1, 'graphs': {'main': {'every': 4, 'nodes': {'charge': {'if': 'chance(50)',"
        " 'pick': {'troops': 'idle', 'prey': {'from': 'enemies', 'min': 'distance(it, $troops)'}},"
        " 'do': {'action': 'attack_move', 'units': '$troops', 'point': '$prey'}}}}}}");
    int32_t wins[3] = {0};
    for (int seed = 1; wins[1] + wins[2] < DECIDED; seed++) {
        cJSON_SetNumberValue(cJSON_GetObjectItem(setup, "seed"), seed);
        wins[play(setup, "worker").winner]++;
        ck_assert_int_lt(wins[0], DECIDED);
    }
    ck_assert_msg(abs(wins[1] - DECIDED / 2) <= MOST_LEAD, "%d wins to %d", wins[1], wins[2]);
}

TEST(a_child_that_founds_a_family_takes_its_larder_from_the_bank) {
    Scene *scene = scene_create("{'rules': 'village', 'players': [{'bank': {'food': 100}}],"
                                " 'units': 'hall 1 10.5 10.5; 4 villager 1 3 3 1'}");
    scene_order(scene, "{'action': 'train', 'units': [1], 'type': 'villager'}");
    scene_run(scene, (int32_t)scene_figure(scene, "units/villager/time") - 5);
    int64_t before = scene_bank(scene, 1, "food");
    scene_run_until(scene, 10, "born family=2");
    ck_assert_int_eq(before - scene_bank(scene, 1, "food"), (int64_t)scene_figure(scene, "families/larder/food"));
}

TEST(builders_that_jostle_keep_working) {
    Scene *scene = scene_create("{'rules': 'village', 'players': [{'bank': {'wood': 200}}],"
                                " 'units': 'hall 1 5.5 10.5; 8 villager 1 2 3'}");
    scene_order(scene, "{'action': 'erect', 'faction': true, 'type': 'hall', 'x': 14.5, 'y': 10.5}");
    scene_run_until(scene, 2000, "built");
    ck_assert_int_lt(scene_count(scene, "pop action=labour reason=out_of_reach"), 4);
}
