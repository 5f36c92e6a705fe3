/* Walking, alone and in crowds. */
#include "support/scene.h"

/* The text of a map's rows, with a wall down column `x` that is `thickness` wide and open on one row. */
static const char *wall_with_gap(int width, int height, int x, int thickness, int gap) {
    const char *rows = "";
    for (int y = 0; y < height; y++) {
        char *row = test_format("%*s", width, "");
        for (int i = 0; i < width; i++) row[i] = y != gap && i >= x && i < x + thickness ? '#' : '.';
        rows = test_format("%s%s'%s'", rows, y ? ", " : "", row);
    }
    return test_format("{'rows': [%s]}", rows);
}

static void assert_all_stand_still(Scene *scene) {
    scene_run(scene, 60);
    State *before = state_create();
    state_copy(before, scene_state(scene));
    scene_run(scene, 21);
    state_globals(before, 1)->tick = scene_now(scene);
    ck_assert(state_hash(before) == state_hash(scene_state(scene)));
    state_destroy(before);
}

TEST_EACH(fifty_units_pass_three_waypoints_through_a_gap_and_then_stand_still, seed, 3) {
    Scene *scene = scene_create("{'map': %s, 'units': '50 soldier 1 2.5 6.5', 'seed': %d}",
                                wall_with_gap(36, 22, 16, 1, 10), seed);
    scene_check_every(scene, 16);
    const int goals[][2] = {{27, 5}, {27, 16}, {6, 11}};
    for (int i = 0; i < 3; i++)
        scene_send(scene, "{'action': 'move', 'units': '1-50', 'x': %d, 'y': %d, 'mode': 'queue'}", goals[i][0],
                   goals[i][1]);
    while (scene_count(scene, "completed") < 150) {
        int32_t tick = scene_run_until(scene, 600, "completed");
        int32_t unit = scene_last(scene, "unit", "completed tick=%d", tick);
        const int *goal = goals[scene_last(scene, "command", "completed tick=%d", tick) - 1];
        ck_assert_double_lt(scene_distance(scene, unit, goal[0], goal[1]), 5);
    }
    ck_assert_int_eq(scene_count(scene, "completed reason=arrived"), 150);
    assert_all_stand_still(scene);
}

/* Friends, and then enemies. */
TEST_EACH(two_groups_that_meet_in_a_corridor_both_get_through, enemies, 2) {
    Scene *scene = scene_create("{'map': %s, 'units': '9 worker 1 2.5 3.5; 9 worker %d 25.5 3.5'}",
                                wall_with_gap(30, 9, 9, 12, 4), 1 + enemies);
    scene_send(scene, "{'action': 'move', 'units': '1-9', 'x': 26.5, 'y': 4.5}");
    scene_send(scene, "{'action': 'move', 'units': '10-18', 'x': 3.5, 'y': 4.5, 'player': %d}", 1 + enemies);
    scene_run_until_orders_end(scene, 1200);
    ck_assert_int_eq(scene_count(scene, "completed reason=arrived"), 18);
    for (int unit = 1; unit <= 18; unit++)
        ck_assert_double_lt(scene_distance(scene, unit, unit <= 9 ? 26.5 : 3.5, 4.5), 2.5);
    assert_all_stand_still(scene);
}

#define SEALED_ROOM                                                 \
    "{'legend': {'w': 'worker 1'}, 'map': {'rows': ['...........'," \
    "'......###..', 'w.....#.#..', '......###..', '...........']}}"

TEST(a_goal_in_a_sealed_room_ends_once_as_unreachable) {
    Scene *scene = scene_create(SEALED_ROOM);
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 7.5, 'y': 2.5}");
    scene_run(scene, 200);
    ck_assert_str_eq(scene_list(scene, "event", "action=move unit=1"), "scheduled push pop");
    ck_assert_str_eq(scene_list(scene, "reason", "completed"), "unreachable");
    ck_assert_double_lt(scene_distance(scene, 1, 5.5, 2.5), 0.01);
}

TEST(a_crowd_sent_into_a_sealed_room_gives_up_once_each) {
    Scene *scene = scene_create("{'legend': {'w': 'worker 1'}, 'map': {'rows': ['ww.........',"
                                "'ww....###..', 'ww....#.#..', 'ww....###..', 'ww.........']}}");
    scene_order(scene, "{'action': 'move', 'units': '1-10', 'x': 7.5, 'y': 2.5}");
    scene_run_until_orders_end(scene, 400);
    ck_assert_int_eq(scene_count(scene, "pop reason=unreachable"), 10);
    assert_all_stand_still(scene);
}

TEST(units_find_another_route_when_a_building_closes_theirs) {
    Scene *scene = scene_create("{'legend': {'w': 'worker 1'}, 'map': {'rows': ["
                                "'ww....................', 'ww....................', '......................',"
                                "'.....############.....', '.....############.....', '......................']}}");
    scene_order(scene, "{'action': 'move', 'units': '1-4', 'x': 20.5, 'y': 1.5}");
    scene_run(scene, 20);
    scene_order(scene, "{'action': 'spawn', 'type': 'barracks', 'x': 13.5, 'y': 1.5}");
    scene_run_until_orders_end(scene, 700);
    ck_assert_int_eq(scene_count(scene, "completed reason=arrived"), 4);
    ck_assert_int_eq(scene_count(scene, "push"), 4);
    for (int unit = 1; unit <= 4; unit++) ck_assert_double_lt(scene_distance(scene, unit, 20.5, 1.5), 1.5);
}

TEST(a_goal_that_opens_during_the_walk_is_reached) {
    Scene *scene =
        scene_create("{'map': %s, 'units': 'worker 1 1.5 1.5; minerals 0 10.5 4.5'}", wall_with_gap(20, 9, 10, 1, 4));
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 18.5, 'y': 1.5}");
    scene_order(scene, "{'action': 'destroy', 'units': [2]}");
    scene_run_until(scene, 400, "completed reason=arrived");
    ck_assert_double_lt(scene_distance(scene, 1, 18.5, 1.5), 0.01);
}

TEST(a_building_moves_those_under_it_aside) {
    Scene *scene = scene_create("{'units': '9 worker 1 4.5 4.5'}");
    scene_order(scene, "{'action': 'spawn', 'type': 'base', 'x': 5.5, 'y': 5.5}");
    for (int unit = 1; unit <= 9; unit++) ck_assert_double_gt(scene_distance(scene, unit, 5.5, 5.5), 1.5);
    assert_all_stand_still(scene);
}

TEST(a_building_does_not_move_a_unit_through_a_wall) {
    Scene *scene = scene_create("{'legend': {'w': 'worker 1'}, 'map': {'rows': ["
                                "'.#######', '.#......', '.#w.....', '.#......', '.#######']}}");
    scene_order(scene, "{'action': 'spawn', 'type': 'base', 'x': 3.5, 'y': 2.5}");
    ck_assert_double_lt(scene_distance(scene, 1, 5.5, 2.5), 0.01);
}

TEST(a_building_may_not_take_the_last_ground_from_under_a_unit) {
    Scene *scene = scene_create("{'map': {'width': 3, 'height': 3}, 'units': 'worker 1 1.5 1.5'}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'spawn', 'type': 'base', 'x': 1.5, 'y': 1.5}"), "blocked");
}

TEST(a_walk_in_the_open_is_straight_and_at_full_speed) {
    Scene *scene = scene_create("{'units': 'worker 1 1 1', 'rules': {'extends': 'skirmish',"
                                " 'units': {'worker': {'speed': 0.25}}}}");
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 13, 'y': 17}");
    ck_assert_int_eq(scene_run_until_orders_end(scene, 200), 80);
}

TEST(a_unit_at_rest_steps_aside_for_a_walker_and_is_not_driven_along) {
    Scene *scene = scene_create("{'units': 'worker 1 1.5 5.5; worker 1 5.5 5.5'}");
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 28.5, 'y': 5.5}");
    scene_run_until_orders_end(scene, 600);
    ck_assert_double_lt(scene_distance(scene, 2, 5.5, 5.5), 1);
}

TEST(no_corner_is_cut) {
    Scene *scene = scene_create("{'legend': {'w': 'worker 1'}, 'map': {'rows': ['w#', '#.']}}");
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 1.5, 'y': 1.5}");
    scene_run_until(scene, 20, "completed reason=unreachable");
}

TEST(a_walker_that_an_enemy_holds_up_for_good_fails_as_stuck) {
    Scene *scene = scene_create("{'map': {'rows': ['............']}, 'units': 'worker 1 1.5 0.5; post 2 5.5 0.5',"
                                " 'rules': {'extends': 'skirmish', 'units': {'post': {'hp': 1, 'radius': 1}}}}");
    scene_order(scene, "{'action': 'hold', 'units': [2], 'player': 2}");
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 10.5, 'y': 0.5}");
    scene_run_until(scene, 600, "completed reason=stuck");
    ck_assert_double_lt(scene_distance(scene, 2, 5.5, 0.5), 0.01);
}

TEST(a_move_to_a_unit_tracks_it_and_fails_when_it_is_gone) {
    Scene *scene = scene_create("{'units': 'worker 1 1.5 1.5; worker 1 12.5 1.5; worker 1 30.5 30.5'}");
    scene_send(scene, "{'action': 'move', 'units': [2], 'x': 12.5, 'y': 12.5}");
    scene_send(scene, "{'action': 'move', 'units': [1], 'target': 2}");
    scene_run_until_orders_end(scene, 400);
    ck_assert_double_lt(scene_distance(scene, 1, 12.5, 12.5), 1.2);
    scene_order(scene, "{'action': 'move', 'units': [1], 'target': 3}");
    scene_order(scene, "{'action': 'destroy', 'units': [3]}");
    ck_assert_str_eq(scene_list(scene, "reason", "pop unit=1"), "arrived target_gone");
}

TEST(mirrored_walks_end_in_mirrored_places) {
    Scene *scene = scene_create("{'map': 'duel', 'units': 'brute 1 12.5 14.5; brute 2 51.5 49.5',"
                                " 'rules': {'extends': 'skirmish', 'units': {'brute': {'reflexes': []}}}}");
    scene_check_every(scene, 16);
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 50.5, 'y': 12.5}");
    scene_send(scene, "{'action': 'move', 'units': [2], 'x': 13.5, 'y': 51.5, 'player': 2}");
    scene_run_until_orders_end(scene, 2000);
    ck_assert_int_le(scene_last(scene, "tick", "pop") - scene_first(scene, "tick", "pop"), 2);
    ck_assert_int_eq(scene_unit(scene, 1)->x + scene_unit(scene, 2)->x, 64 * ONE);
}

/* The twin, whose grid lists them in another order, must agree. */
TEST(a_throng_on_one_spot_spreads_out) {
    cJSON *setup = scene_setup("{'units': '600 soldier 1 1 1'}");
    for (cJSON *unit = json_get(setup, "units")->child; unit; unit = unit->next) {
        cJSON_SetNumberValue(cJSON_GetObjectItem(unit, "x"), 16);
        cJSON_SetNumberValue(cJSON_GetObjectItem(unit, "y"), 16);
    }
    Scene *scene = scene_open(setup);
    scene_run(scene, 30);
    int32_t moved = 0;
    for (int32_t id = 1; id <= 600; id++) moved += scene_distance(scene, id, 16, 16) > 1;
    ck_assert_int_gt(moved, 400);
}
