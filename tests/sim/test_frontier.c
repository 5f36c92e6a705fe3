/* The frontier rules: whole matches of their bot, and corners of their mechanics. */
#include "support/scene.h"

static void release_game(void *game) {
    game_destroy(game);
}

typedef struct Match {
    const Globals *end;
    int32_t refused; /* of player 1, as is what was made */
} Match;

/* Strikes from `unmade` each type that player 1 comes to have. A bare game, since a scene's checks are too slow. */
static Match play(const char *players, int seed, cJSON *unmade) {
    Error error = {0};
    Game *game = game_create(scene_setup("{'rules': 'frontier', 'map': 'fords', 'victory': 'conquest', 'seed': %d,"
                                         " 'max_ticks': 30000, 'fog': %s, 'players': [%s]}",
                                         seed, seed % 2 ? "false" : "true", players),
                             NULL, &error);
    ck_assert_msg(game && game_begin(game, &error), "%s: %s", error.pointer, error.detail);
    test_defer(release_game, game);
    Match match = {0};
    while (!game_is_over(game)) {
        game_tick(game, NULL, 0);
        const Events *events = game_events(game);
        for (const Event *event = events->list.items; event < events->list.items + events->list.count; event++) {
            match.refused += event->kind == EVENT_COMMAND && event->command.player == 1 && event->command.reason;
            if (unmade && event->kind == EVENT_UNIT && event->unit.player == 1 &&
                (event->unit.event == WORD_BORN || event->unit.event == WORD_MORPHED))
                cJSON_DeleteItemFromObject(unmade, names_text(game_names(game), event->unit.detail));
        }
    }
    match.end = state_globals(game_state(game), 1);
    return match;
}

TEST(pioneer_beats_idle_in_ten_matches_and_makes_every_unit_and_building) {
    cJSON *unmade = cJSON_GetObjectItem(cJSON_GetObjectItem(scene_setup("{'rules': 'frontier'}"), "rules"), "units");
    const char *const given[] = {"keep", "lode", "crop"};
    for (int i = 0; i < COUNT_OF(given); i++) cJSON_DeleteItemFromObject(unmade, given[i]);
    ck_assert_int_gt(cJSON_GetArraySize(unmade), 15);
    for (int seed = 1; seed <= 10; seed++) {
        Match match = play("{'bot': 'pioneer'}, {'bot': 'idle'}", seed, unmade);
        ck_assert_int_eq(match.end->winner, 1);
        ck_assert_int_eq(match.refused, 0);
    }
    ck_assert_msg(!unmade->child, "no %s was made", unmade->child ? unmade->child->string : "");
}

TEST_EACH(four_pioneers_finish_a_match_of_two_against_two, index, 2) {
    const char *teams = "{'bot': 'pioneer', 'team': 1}, {'bot': 'pioneer', 'team': 2}";
    Match match = play(test_format("%s, %s", teams, teams), index + 1, NULL);
    ck_assert_int_eq(match.end->end_reason, WORD_CONQUEST);
}

TEST(a_player_is_out_with_its_last_keep_but_not_for_never_having_one) {
    Scene *scene = scene_create("{'rules': 'frontier', 'victory': 'conquest',"
                                " 'units': 'keep 1 3.5 3.5; poacher 1 9 3; ranger 2 28 28'}");
    scene_run(scene, 20);
    scene_order(scene, "{'action': 'destroy', 'units': [1]}");
    ck_assert_int_eq(scene_count(scene, "died unit=2 detail=defeated"), 1);
    ck_assert_int_eq(state_globals(scene_state(scene), 1)->winner, 2);
}

TEST(a_gun_with_its_back_to_a_wall_backs_off_sideways) {
    Scene *scene = scene_create("{'rules': 'frontier', 'units': 'bombard 1 0.5 16; herbalist 2 1.6 16'}");
    scene_run_until(scene, 100, "fired unit=1");
}

TEST(a_gun_that_cannot_back_off_does_not_try_again_and_again) {
    Scene *scene = scene_create("{'rules': 'frontier', 'legend': {'b': 'bombard 1', 'h': 'herbalist 2'},"
                                " 'map': {'rows': ['#####', '#bh.#', '#####']}}");
    scene_run(scene, 100);
    ck_assert_int_eq(scene_count(scene, "push unit=1"), 0);
}

#define WITH_ACTION(order, effect) \
    "{'extends': 'frontier', 'actions': {'trick': {'order': [" order "], 'step': 'apply', 'effects': [" effect "]}}}"

TEST(passengers_go_with_a_holder_that_an_effect_moves) {
    Scene *scene = scene_create(
        "{'rules': " WITH_ACTION("['point']", "{'move': 'point'}") ","
                                                                   " 'units': 'balloon 1 5 5; ranger 1 6 5'}");
    scene_order(scene, "{'action': 'board', 'units': [2], 'target': 1}");
    scene_order(scene, "{'action': 'trick', 'units': [1], 'x': 20, 'y': 20}");
    ck_assert_double_lt(scene_distance(scene, 2, 20, 20), 0.01);
}

TEST(a_building_that_becomes_the_first_walker_of_its_kind_leaves_no_wall_behind) {
    Scene *scene = scene_create("{'rules': " WITH_ACTION("[]", "{'morph': 'ranger'}") ", 'units': 'keep 1 5.5 5.5'}");
    scene_order(scene, "{'action': 'trick', 'units': [1]}");
    ck_assert_int_eq(scene_count(scene, "morphed"), 1);
    ck_assert_double_lt(scene_distance(scene, 1, 5.5, 5.5), 0.01);
}

TEST(a_fork_that_allows_fewer_stacks_cuts_those_that_are_on) {
    Scene *scene = scene_create("{'rules': " WITH_ACTION("[]", "{'apply': 'burning'}") ", 'units': 'ranger 1 5 5'}");
    for (int i = 0; i < 3; i++) scene_order(scene, "{'action': 'trick', 'units': [1]}");
    scene_fork(scene, "{'statuses': {'burning': {'stacks': 1}}}");
    scene_run_until(scene, 20, "damaged amount=4");
}
