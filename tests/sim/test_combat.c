/* Fighting, the orders that lead to it, and how a match ends. */
#include "support/scene.h"

/* Figures of the test's own. A `post` does nothing. */
static Scene *field(const char *units, const char *more) {
    return scene_create(
        "{'units': '%s'%s, 'rules': {'extends': 'skirmish', 'units': {"
        "'post': {'hp': 100, 'speed': 0.1}, 'plated': {'hp': 100, 'armour': 4}, 'walled': {'hp': 100, 'armour': 50},"
        "'archer': {'hp': 30, 'speed': 0.2, 'damage': 10, 'range': 4, 'cooldown': 10, 'sight': 6,"
        " 'tags': ['fighter'], 'reflexes': ['engage'], 'abilities': ['rage']},"
        "'bomber': {'hp': 30, 'damage': 10, 'range': 9, 'cooldown': 50, 'splash': 1},"
        "'forge': {'kind': 'building', 'hp': 100, 'makes': ['edge']}},"
        "'upgrades': {'edge': {'time': 5, 'for': ['archer'], 'bonus': {'damage': 3}}},"
        "'abilities': {'rage': {'duration': 20, 'cooldown': 60, 'bonus': {'damage': 5}}}}}",
        units, more);
}

TEST(a_unit_closes_to_its_range_and_strikes_at_its_cooldown) {
    Scene *scene = field("archer 1 2.5 2.5; post 2 20.5 2.5", "");
    scene_order(scene, "{'action': 'attack', 'units': [1], 'target': 2}");
    int32_t first = scene_run_until(scene, 100, "damaged");
    ck_assert_double_eq_tol(scene_distance(scene, 1, 20.5, 2.5), 4.6, 0.11);
    ck_assert_int_eq(scene_run_until(scene, 100, "died unit=2 other=1 detail=killed"), first + 90);
    scene_run(scene, 1);
    ck_assert_str_eq(scene_list(scene, "reason", "pop"), "parent_ended target_gone");
}

TEST(armour_lessens_a_blow_but_never_stops_it) {
    Scene *scene = field("archer 1 2.5 2.5; plated 2 4.5 2.5; archer 1 2.5 22.5; walled 2 4.5 22.5", "");
    scene_run(scene, 8);
    ck_assert_int_eq(scene_unit(scene, 2)->hp, 94);
    ck_assert_int_eq(scene_unit(scene, 4)->hp, 99);
}

TEST(splash_hits_the_enemies_round_the_target_and_no_friend) {
    Scene *scene = field("bomber 1 2.5 2.5; post 2 9.5 2.5; post 2 10.5 2.5; post 2 11.5 2.5; post 1 9.5 3.5", "");
    scene_order(scene, "{'action': 'attack', 'units': [1], 'target': 2}");
    ck_assert_str_eq(scene_list(scene, "unit", "damaged amount=10"), "2 3");
}

TEST(an_upgrade_strengthens_its_types_and_is_researched_once) {
    Scene *scene = field("archer 1 2.5 2.5; bomber 1 2.5 3.5; forge 1 1.5 9.5; post 2 10.5 2.5", "");
    scene_order(scene, "{'action': 'research', 'units': [3], 'type': 'edge'}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'research', 'units': [3], 'type': 'edge'}"),
                     "already_researched");
    ck_assert_int_eq(scene_run_until(scene, 9, "researched detail=edge"), 5);
    scene_send(scene, "{'action': 'attack', 'units': [1, 2], 'target': 4}");
    scene_run_until(scene, 40, "damaged other=1");
    ck_assert_str_eq(scene_list(scene, "amount", "damaged"), "10 13");
}

TEST(a_buff_lasts_for_its_duration_and_then_cools_down) {
    Scene *scene = field("archer 1 2.5 2.5; post 2 5.5 2.5", "");
    scene_order(scene, "{'action': 'attack', 'units': [1], 'target': 2}");
    scene_order(scene, "{'action': 'cast', 'units': [1], 'type': 'rage'}");
    scene_run(scene, 58);
    ck_assert_str_eq(scene_list(scene, "amount", "damaged"), "10 15 15 10 10 10");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'cast', 'units': [1], 'type': 'rage'}"), "not_ready");
    scene_order(scene, "{'action': 'cast', 'units': [1], 'type': 'rage'}");
}

TEST(attack_move_fights_on_the_way_and_then_walks_on) {
    Scene *scene = field("archer 1 2.5 2.5; post 2 15.5 6.5", "");
    scene_send(scene, "{'action': 'attack_move', 'units': [1], 'x': 28.5, 'y': 2.5}");
    scene_run_until(scene, 100, "damaged");
    ck_assert_str_eq(scene_stack(scene, 1), "attack_move attack strike");
    scene_run_until(scene, 300, "completed reason=arrived");
    ck_assert_ptr_null(scene_find_unit(scene, 2));
}

TEST(a_plain_move_and_an_idle_worker_attack_nobody) {
    Scene *scene = field("archer 1 2.5 2.5; post 2 15.5 4.5; worker 1 15.5 5.3", "");
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 28.5, 'y': 2.5}");
    scene_run(scene, 200);
    ck_assert_int_eq(scene_count(scene, "damaged"), 0);
}

TEST(hold_strikes_what_is_in_range_never_chases_and_yields_at_once) {
    Scene *scene = field("archer 1 2.5 2.5; post 2 6.5 2.5", "");
    scene_order(scene, "{'action': 'hold', 'units': [1]}");
    scene_order(scene, "{'action': 'move', 'units': [2], 'x': 8.5, 'y': 2.5, 'player': 2}");
    scene_run(scene, 60);
    ck_assert_int_eq(scene_count(scene, "damaged"), 1);
    ck_assert_double_lt(scene_distance(scene, 1, 2.5, 2.5), 0.001);
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 2.5, 'y': 20, 'mode': 'queue'}");
    ck_assert_str_eq(scene_list(scene, "reason", "completed unit=1"), "yielded");
}

TEST(a_patrol_goes_to_and_fro_and_yields_at_the_end_of_a_round) {
    Scene *scene = field("archer 1 2.5 2.5", "");
    scene_order(scene, "{'action': 'patrol', 'units': [1], 'x': 8.5, 'y': 2.5}");
    scene_run(scene, 70);
    scene_order(scene, "{'action': 'hold', 'units': [1], 'mode': 'queue'}");
    scene_run_until(scene, 100, "completed reason=yielded");
    ck_assert_str_eq(scene_list(scene, "x", "pop action=attack_move"), "8500 2500 8500 2500");
}

TEST(a_patrol_on_the_spot_stands_guard_and_still_yields) {
    Scene *scene = field("archer 1 2.5 2.5", "");
    scene_order(scene, "{'action': 'patrol', 'units': [1], 'x': 2.6, 'y': 2.5}");
    scene_run(scene, 20);
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 9, 'y': 9, 'mode': 'queue'}");
    scene_run_until_orders_end(scene, 100);
    ck_assert_str_eq(scene_list(scene, "action", "push"), "patrol hold move");
}

TEST(follow_keeps_close_until_the_leader_dies) {
    Scene *scene = field("archer 1 2.5 2.5; post 1 6.5 2.5", "");
    scene_order(scene, "{'action': 'follow', 'units': [1], 'target': 2}");
    scene_order(scene, "{'action': 'move', 'units': [2], 'x': 20, 'y': 12}");
    scene_run(scene, 250);
    ck_assert_double_lt(scene_distance(scene, 1, 20, 12), 3.8);
    ck_assert_str_eq(scene_activity(scene, 1), "following");
    scene_order(scene, "{'action': 'destroy', 'units': [2]}");
    ck_assert_str_eq(scene_list(scene, "reason", "completed unit=1"), "target_gone");
}

TEST(follow_yields_at_once) {
    Scene *scene = field("archer 1 2.5 2.5; post 1 26.5 2.5", "");
    scene_order(scene, "{'action': 'follow', 'units': [1], 'target': 2}");
    scene_order(scene, "{'action': 'hold', 'units': [1], 'mode': 'queue'}");
    ck_assert_str_eq(scene_list(scene, "reason", "completed"), "yielded");
}

TEST(a_fighter_ignores_an_enemy_that_it_cannot_get_at) {
    Scene *scene = scene_create("{'legend': {'b': 'brute 1', 'w': 'worker 2'}, 'map': {'rows': ['b.#.w']}}");
    scene_run(scene, 50);
    ck_assert_int_eq(scene_count(scene, "push"), 0);
    scene_send(scene, "{'action': 'attack', 'units': [1], 'target': 2}");
    scene_run_until(scene, 50, "completed reason=unreachable");
}

TEST(under_fog_a_hidden_target_is_as_one_that_never_was) {
    Scene *scene = field("archer 1 2.5 2.5; post 2 25.5 2.5", ", 'fog': true");
    for (int target = 2; target <= 3; target++)
        ck_assert_str_eq(scene_refusal(scene, "{'action': 'attack', 'units': [1], 'target': %d}", target),
                         "target_gone");
}

TEST(blows_land_together_so_equals_kill_each_other) {
    Scene *scene = field("archer 1 2.5 2.5; archer 2 5.5 2.5", ", 'victory': 'conquest'");
    scene_send(scene, "{'action': 'attack', 'units': [1], 'target': 2}");
    scene_send(scene, "{'action': 'attack', 'units': [2], 'target': 1, 'player': 2}");
    scene_run(scene, 100);
    const Globals *globals = state_globals(scene_state(scene), 1);
    ck_assert(globals->tick == 21 && globals->end_reason == WORD_ANNIHILATION && !globals->winner);
}

TEST(the_last_player_who_owns_anything_wins) {
    Scene *scene = field("post 1 2.5 2.5; forge 2 9.5 9.5; post 3 20.5 2.5; post 0 25.5 25.5",
                         ", 'victory': 'conquest', 'players': [{}, {}, {}, {}]");
    scene_order(scene, "{'action': 'resign', 'player': 3}");
    ck_assert_str_eq(scene_list(scene, "detail", "died"), "resigned");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'spawn', 'type': 'post', 'x': 1, 'y': 1, 'player': 3}"),
                     "player_out");
    scene_order(scene, "{'action': 'destroy', 'units': [1]}");
    const Globals *globals = state_globals(scene_state(scene), 1);
    ck_assert(globals->end_reason == WORD_CONQUEST && globals->winner == 2);
}

TEST(a_player_alone_plays_on_until_time_runs_out) {
    Scene *scene = field("post 1 2.5 2.5", ", 'victory': 'conquest', 'max_ticks': 30");
    scene_run(scene, 100);
    const Globals *globals = state_globals(scene_state(scene), 1);
    ck_assert(globals->tick == 30 && globals->end_reason == WORD_MAX_TICKS && !globals->winner);
}

TEST(an_ability_with_range_acts_on_its_target) {
    Scene *scene = scene_create(
        "{'rules': {'extends': 'skirmish', 'abilities': {'haste': {'range': 3, 'heal': 99, 'cooldown': 5}}},"
        " 'units': 'soldier 1 2.5 2.5; worker 1 5.5 2.5; worker 1 9.5 2.5; worker 2 5.5 20.5'}");
    scene_order(scene, "{'action': 'attack', 'units': [3], 'target': 2}");
    scene_run_until(scene, 100, "damaged unit=2");
    scene_order(scene, "{'action': 'move', 'units': [3], 'x': 20, 'y': 2}");
    scene_order(scene, "{'action': 'cast', 'units': [1], 'type': 'haste', 'target': 2}");
    ck_assert_int_eq(scene_unit(scene, 2)->hp, (int)scene_figure(scene, "units/worker/hp"));
    ck_assert_int_gt(state_effects(scene_state(scene), scene_unit(scene, 2)->effects)->value, scene_now(scene));
    ck_assert_int_eq(state_effects(scene_state(scene), scene_unit(scene, 1)->effects)->value, 0);
    scene_run(scene, 10);
    scene_order(scene, "{'action': 'cast', 'units': [1], 'type': 'haste', 'target': 4}");
    scene_order(scene, "{'action': 'cast', 'units': [1], 'type': 'potion', 'target': 2}");
    ck_assert_str_eq(scene_list(scene, "reason", "pop action=cast"), "done out_of_reach cannot");
}

TEST(a_task_names_the_reflex_that_set_it_off) {
    Scene *scene = scene_create("{'units': 'soldier 1 3 3; worker 2 6 3'}");
    scene_run_until(scene, 10, "push action=attack");
    const Frame *root = state_frames(scene_state(scene), scene_unit(scene, 1)->body);
    while (!root->is_root) root = state_frames(scene_state(scene), root->next);
    ck_assert_str_eq(scene_text(scene, root->reflex), "engage");
}
