/* What stands on the map at tick 0, and the limit on units. */
#include "support/scene.h"

static int32_t count_owned(const Scene *scene, int32_t player) {
    return scene_count(scene, "born tick=0 player=%d", player);
}

TEST_EACH(every_player_on_an_open_map_gets_a_kit_and_mines, extra, 3) {
    const char *lists[] = {"{}", "{}, {}, {}", "{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}"};
    Scene *scene = scene_create("{'map': {'width': 128, 'height': 128}, 'players': [%s]}", lists[extra]);
    scene_check_every(scene, 100);
    scene_run(scene, 400);
    for (int32_t player = 1; player <= game_facts(scene_game(scene)).players; player++) {
        ck_assert_int_eq(count_owned(scene, player), count_at(scene_document("rules", "skirmish"), "start/units"));
        ck_assert_int_gt(scene_count(scene, "deposited player=%d", player), 0);
    }
}

TEST(chosen_starts_are_far_apart_and_can_reach_each_other) {
    const char *rows = "";
    for (int y = 0; y < 64; y++) {
        char row[65] = "";
        for (int x = 0; x < 64; x++) row[x] = x == 44 || (y == 30 && x > 4) ? '@' : '.';
        rows = test_format("%s%s'%s'", rows, y ? ", " : "", row);
    }
    Scene *scene = scene_create("{'map': {'rows': [%s]}}", rows);
    scene_check_every(scene, 100);
    const Player *other = state_players(scene_state(scene), 2);
    ck_assert_double_gt(scene_distance(scene, 1, other->start_x / 1000.0, other->start_y / 1000.0), 35);
    scene_send(scene, "{'action': 'move', 'units': [2], 'target': %d}", scene_first(scene, "unit", "born player=2"));
    scene_run_until(scene, 2000, "completed unit=2 reason=arrived");
}

TEST_EACH(the_shipped_maps_give_all_players_the_same_income, which, 2) {
    Scene *scene = scene_create("%s", which ? "{'map': 'duel'}" : "{'map': 'crossroads', 'players': [{}, {}, {}, {}]}");
    scene_check_every(scene, 100);
    scene_run(scene, 1000);
    int32_t loads = scene_count(scene, "deposited player=1");
    ck_assert_int_gt(loads, 8);
    for (int32_t player = 2; player <= game_facts(scene_game(scene)).players; player++)
        ck_assert_int_eq(scene_count(scene, "deposited player=%d", player), loads);
}

TEST(listed_units_replace_the_maps_and_start_idle) {
    Scene *scene = scene_create("{'map': 'duel', 'units': 'worker 2 12.5 12.5; minerals 0 14.5 12.5 40'}");
    scene_run(scene, 5);
    ck_assert_str_eq(scene_list(scene, "detail", "unit>0"), "worker minerals");
    ck_assert_int_eq(scene_unit(scene, 2)->amount, 40);
}

TEST(at_the_limit_of_units_a_spawn_is_refused_and_training_waits) {
    Scene *scene = scene_create("{'map': {'width': 256, 'height': 256}, 'players': [{'bank': {'minerals': 9999}}],"
                                " 'units': 'base 1 250.5 250.5; %d worker 1 0.5 0.5',"
                                " 'rules': {'extends': 'skirmish', 'units': {'worker': {'time': 1}}}}",
                                LIMIT_UNITS - 1);
    scene_check_every(scene, 100);
    scene_send(scene, "{'action': 'train', 'units': [1], 'type': 'worker'}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'spawn', 'type': 'worker', 'x': 1, 'y': 1}"), "too_many_units");
    scene_order(scene, "{'action': 'destroy', 'units': [2]}");
    ck_assert_str_eq(scene_list(scene, "tick", "born other=1"), "2");
}
