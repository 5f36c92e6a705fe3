/* Mining, delivering, building and training under skirmish. */
#include "support/scene.h"

#include <math.h>

static Scene *camp(const char *units, int minerals) {
    return scene_create("{'units': '%s', 'players': [{'bank': {'minerals': %d}}, {}], 'rules': {'extends': 'skirmish',"
                        " 'units': {'worker': {'carry': 5, 'cost': {'minerals': 50}, 'time': 20},"
                        " 'minerals': {'mining_time': 30, 'seats': 2, 'amount': 1000},"
                        " 'barracks': {'cost': {'minerals': 100}, 'time': 100}}}}",
                        units, minerals);
}

TEST(a_worker_gathers_mines_and_returns) {
    Scene *scene = camp("worker 1 5.5 2.5; minerals 0 9.5 2.5; base 1 2.5 2.5", 0);
    scene_send(scene, "{'action': 'gather', 'units': [1]}");
    scene_run_until(scene, 300, "deposited amount=5");
    ck_assert_str_eq(scene_list(scene, "detail", "activity"), "gathering mining returning gathering");
    ck_assert_int_eq(scene_first(scene, "tick", "mined") - scene_first(scene, "tick", "push action=mine"), 30);
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 5);
}

TEST(gas_is_banked_apart_and_a_load_is_delivered_first) {
    Scene *scene = camp("worker 1 5.5 2.5; minerals 0 7.5 2.5; geyser 0 7.5 4.5; base 1 2.5 2.5", 0);
    scene_send(scene, "{'action': 'gather', 'units': [1], 'target': 2}");
    scene_run_until(scene, 100, "mined");
    scene_send(scene, "{'action': 'gather', 'units': [1], 'target': 3}");
    scene_run_until(scene, 500, "deposited resource=gas");
    ck_assert(scene_bank(scene, 1, "minerals") == 5 && scene_bank(scene, 1, "gas") == 5);
}

TEST(two_workers_that_finish_on_the_last_load_bank_it_once) {
    Scene *scene = camp("worker 1 8.7 2.5; worker 1 10.3 2.5; minerals 0 9.5 2.5 5; base 1 2.5 2.5", 0);
    scene_order(scene, "{'action': 'gather', 'units': [1, 2], 'target': 3}");
    ck_assert_int_eq(scene_unit(scene, 3)->miners, 2);
    scene_run_until_orders_end(scene, 300);
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 5);
    ck_assert_str_eq(scene_list(scene, "reason", "completed"), "exhausted exhausted");
    ck_assert_str_eq(scene_list(scene, "detail", "died"), "depleted");
}

TEST(with_no_depot_a_worker_stops_and_keeps_its_load) {
    Scene *scene = camp("worker 1 5.5 2.5; minerals 0 9.5 2.5", 0);
    scene_send(scene, "{'action': 'gather', 'units': [1], 'target': 2}");
    scene_run(scene, 200);
    ck_assert_str_eq(scene_list(scene, "action", "push"), "gather go_to_patch mine");
    ck_assert_str_eq(scene_list(scene, "reason", "completed"), "no_depot");
    ck_assert_int_eq(scene_unit(scene, 1)->load, 5);
}

TEST(loads_go_to_the_other_base_when_the_nearer_falls) {
    Scene *scene = camp("4 worker 1 8.5 2.5; 2 minerals 0 11.5 2.5; base 1 2.5 2.5; base 1 12.5 16.5", 0);
    scene_send(scene, "{'action': 'gather', 'units': '1-4'}");
    while (scene_count(scene, "mined") < 4) scene_run_until(scene, 100, "mined");
    ck_assert_int_eq(scene_count(scene, "push action=deliver target=7"), 4);
    scene_order(scene, "{'action': 'destroy', 'units': [7]}");
    while (scene_count(scene, "deposited") < 4) scene_run_until(scene, 400, "deposited");
    for (int unit = 1; unit <= 4; unit++) ck_assert_str_eq(scene_list(scene, "other", "deposited unit=%d", unit), "8");
}

TEST(a_load_goes_to_a_nearer_base_that_is_new) {
    Scene *scene = camp("worker 1 28.5 2.5; minerals 0 30.5 2.5; base 1 2.5 28.5", 0);
    scene_send(scene, "{'action': 'gather', 'units': [1]}");
    scene_run_until(scene, 100, "push action=deliver target=3");
    scene_order(scene, "{'action': 'spawn', 'type': 'base', 'x': 28.5, 'y': 12.5}");
    scene_run_until(scene, 200, "deposited other=4");
}

/* Gives the one of three workers that found the only patch full. */
static int32_t crowd_one_patch(Scene *scene) {
    scene_order(scene, "{'action': 'gather', 'units': '1-3', 'target': 4}");
    scene_run(scene, 3);
    ck_assert_int_eq(scene_count(scene, "push action=mine"), 2);
    return 6 - (int32_t)scene_sum(scene, "unit", "push action=mine");
}

#define ONE_PATCH "worker 1 8.7 2.5; worker 1 10.3 2.5; worker 1 9.5 3.3; minerals 0 9.5 2.5; base 1 2.5 2.5"

TEST(a_worker_waiting_at_a_full_patch_obeys_a_move_at_once) {
    Scene *scene = camp(ONE_PATCH, 0);
    int32_t waiter = crowd_one_patch(scene), y = scene_unit(scene, waiter)->y;
    scene_order(scene, "{'action': 'move', 'units': [%d], 'x': 9.5, 'y': 20}", waiter);
    ck_assert_str_eq(scene_stack(scene, waiter), "move");
    ck_assert_int_gt(scene_unit(scene, waiter)->y, y);
}

TEST(a_miners_death_frees_its_place) {
    Scene *scene = camp(ONE_PATCH, 0);
    int32_t waiter = crowd_one_patch(scene);
    scene_order(scene, "{'action': 'destroy', 'units': [%d]}", waiter % 3 + 1);
    ck_assert_str_eq(scene_activity(scene, waiter), "mining");
}

TEST(an_interrupted_miner_starts_its_load_again) {
    Scene *scene = camp("worker 1 8.7 2.5; minerals 0 9.5 2.5; base 1 2.5 2.5", 0);
    scene_order(scene, "{'action': 'gather', 'units': [1]}");
    scene_run(scene, 20);
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 6, 'y': 6, 'mode': 'interrupt'}");
    ck_assert_int_eq(scene_unit(scene, 2)->miners, 0);
    int32_t mined = scene_run_until(scene, 300, "mined");
    ck_assert_int_eq(mined - scene_last(scene, "tick", "push action=mine"), 30);
}

TEST(queued_moves_come_before_a_gather_which_yields_after_a_delivery) {
    Scene *scene = camp("worker 1 5.5 2.5; minerals 0 9.5 2.5; base 1 2.5 2.5", 0);
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 6, 'y': 9, 'mode': 'queue'}");
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 12, 'y': 9, 'mode': 'queue'}");
    scene_send(scene, "{'action': 'gather', 'units': [1], 'target': 2, 'mode': 'queue'}");
    scene_send(scene, "{'action': 'hold', 'units': [1], 'mode': 'queue'}");
    for (int i = 1; i <= 2; i++) {
        scene_run_until(scene, 200, "completed");
        ck_assert_double_lt(scene_distance(scene, 1, 6 * i, 9), 0.01);
    }
    scene_run_until(scene, 400, "completed command=3 reason=yielded");
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 5);
}

TEST(gather_on_what_is_no_node_is_refused_and_changes_nothing) {
    Scene *scene = camp("worker 1 5.5 2.5; soldier 1 9.5 9.5; base 1 2.5 2.5; minerals 0 9.5 2.5", 0);
    scene_order(scene, "{'action': 'destroy', 'units': [4]}");
    scene_order(scene, "{'action': 'hold', 'units': [1]}");
    for (int target = 2; target <= 4; target++)
        scene_send(scene, "{'action': 'gather', 'units': [1], 'target': %d}", target);
    scene_run(scene, 1);
    ck_assert_str_eq(scene_list(scene, "reason", "status=refused"), "cannot cannot target_gone");
    ck_assert_int_eq(scene_count(scene, "tick=3"), 3 + scene_count(scene, "answer tick=3"));
    ck_assert_str_eq(scene_stack(scene, 1), "hold");
}

TEST(a_node_between_two_fields_makes_them_one) {
    Scene *scene = camp("worker 1 5.5 2.5; minerals 0 7.5 2.5 5; minerals 0 7.5 8.5 5; base 1 2.5 2.5", 0);
    scene_order(scene, "{'action': 'gather', 'units': [1], 'target': 3}");
    scene_order(scene, "{'action': 'spawn', 'type': 'minerals', 'x': 7.5, 'y': 5.5, 'amount': 5}");
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_FIELDS].live, 1);
    scene_run_until(scene, 900, "completed reason=exhausted");
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 15);
}

TEST(smart_does_what_its_target_calls_for) {
    Scene *scene =
        camp("worker 1 5.5 2.5; minerals 0 7.5 2.5; base 1 2.5 2.5; worker 2 20.5 2.5; worker 1 9.5 20.5", 0);
    scene_send(scene, "{'action': 'smart', 'units': [1], 'target': 2}");
    scene_run_until(scene, 100, "mined");
    for (int target = 3; target <= 5; target++)
        scene_order(scene, "{'action': 'smart', 'units': [1], 'target': %d}", target);
    scene_order(scene, "{'action': 'smart', 'units': [1], 'x': 9, 'y': 9}");
    scene_run_until_orders_end(scene, 200);
    ck_assert_str_eq(scene_list(scene, "action", "push depth=1"), "gather return attack follow move");
}

TEST(sixteen_workers_on_eight_patches_mine_at_nine_tenths_of_the_best_rate) {
    enum { WARM_UP = 600, SPAN = 3000, BASE = 17 };
    Scene *scene = scene_create("{'units': '16 worker 1 14.5 14.5; base 1 10.5 10.5; minerals 0 4.5 12.5;"
                                "minerals 0 4.5 10.5; minerals 0 4.5 8.5; minerals 0 5.5 6.5; minerals 0 6.5 5.5;"
                                "minerals 0 8.5 4.5; minerals 0 10.5 4.5; minerals 0 12.5 4.5'}");
    scene_check_every(scene, 50);
    scene_send(scene, "{'action': 'gather', 'units': '1-16', 'target': 18}");
    scene_run(scene, WARM_UP + SPAN);
    const Unit *base = scene_unit(scene, BASE);
    double best = 0, reach = 0.25 + (double)scene_unit(scene, 1)->radius / ONE;
    for (int id = BASE + 1; id <= BASE + 8; id++) {
        const Unit *patch = scene_unit(scene, id);
        double sides = base->radius + patch->radius;
        double gap =
            hypot(fmax(fabs((double)patch->x - base->x) - sides, 0), fmax(fabs((double)patch->y - base->y) - sides, 0));
        double walking = 2 * (gap / ONE - 2 * reach) / scene_figure(scene, "units/worker/speed");
        best += 2 * SPAN / (walking + scene_figure(scene, "units/minerals/mining_time"));
        ck_assert_int_eq(patch->claims, 2);
    }
    ck_assert_double_ge(scene_count(scene, "deposited tick>%d", WARM_UP), 0.9 * best);
    ck_assert_int_eq(scene_count(scene, "activity detail=idle"), 0);
}

TEST(too_many_workers_wait_without_changing_their_minds_at_every_tick) {
    Scene *scene = camp("12 worker 1 6.5 5.5; minerals 0 7.5 1.5; minerals 0 7.5 3.5; base 1 2.5 2.5", 0);
    scene_check_every(scene, 20);
    scene_send(scene, "{'action': 'gather', 'units': '1-12'}");
    scene_run(scene, 900);
    ck_assert_int_gt(scene_count(scene, "mined"), 100);
    ck_assert_int_lt(scene_count(scene, "picked"), scene_count(scene, "mined"));
    for (int unit = 1; unit <= 12; unit++) ck_assert_int_gt(scene_count(scene, "mined unit=%d", unit), 0);
}

TEST(of_two_orders_that_the_bank_covers_once_the_second_is_refused) {
    Scene *scene = camp("base 1 2.5 2.5", 50);
    scene_send(scene, "{'action': 'train', 'units': [1], 'type': 'worker'}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'train', 'units': [1], 'type': 'worker'}"), "too_poor");
    ck_assert_str_eq(scene_list(scene, "status", "command"), "applied refused");
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 0);
    ck_assert_int_eq(scene_run_until(scene, 30, "born detail=worker other=1"), 20);
}

TEST(work_goes_to_the_shortest_queue_and_only_cancel_refunds_it) {
    Scene *scene = camp("base 1 2.5 2.5; base 1 12.5 2.5", 200);
    for (int i = 0; i < 4; i++) scene_order(scene, "{'action': 'train', 'units': [1, 2], 'type': 'worker'}");
    ck_assert_str_eq(scene_list(scene, "unit", "scheduled"), "1 2 1 2");
    scene_order(scene, "{'action': 'stop', 'units': [1, 2]}");
    scene_order(scene, "{'action': 'cancel', 'command': 1}");
    scene_order(scene, "{'action': 'cancel', 'command': 4}");
    scene_order(scene, "{'action': 'destroy', 'units': [2]}");
    scene_run(scene, 60);
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 100);
    ck_assert_str_eq(scene_list(scene, "other", "born detail=worker"), "1");
}

TEST(a_full_production_queue_refuses_and_takes_no_payment) {
    Scene *scene = camp("base 1 2.5 2.5", 5000);
    for (int i = 0; i <= LIMIT_PENDING; i++) scene_order(scene, "{'action': 'train', 'units': [1], 'type': 'worker'}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'train', 'units': [1], 'type': 'worker'}"), "queue_full");
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 5000 - 50 * (LIMIT_PENDING + 1));
}

#define BARRACKS "'action': 'build', 'type': 'barracks', 'x': 12.5, 'y': 5.5"

TEST(a_second_builder_finishes_a_site_with_no_second_payment) {
    Scene *scene = camp("2 worker 1 8.5 5.5; base 1 2.5 2.5", 150);
    int32_t site = scene_order(scene, "{" BARRACKS ", 'units': [1]}").created;
    while (scene_unit(scene, site)->progress < 50) scene_run(scene, 1);
    scene_order(scene, "{'action': 'destroy', 'units': [1]}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'train', 'units': [%d], 'type': 'soldier'}", site), "unfinished");
    scene_send(scene, "{'action': 'build', 'units': [2], 'target': %d}", site);
    int32_t built = scene_run_until(scene, 200, "built other=2");
    ck_assert_int_le(built - scene_first(scene, "tick", "push action=labour unit=2"), 50);
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 50);
    ck_assert_int_eq(scene_unit(scene, site)->hp, (int)scene_figure(scene, "units/barracks/hp"));
}

TEST(a_destroyed_site_loses_its_materials) {
    Scene *scene = camp("worker 1 8.5 5.5; base 1 2.5 2.5", 150);
    scene_order(scene, "{" BARRACKS ", 'units': [1]}");
    scene_order(scene, "{" BARRACKS ", 'units': [1]}");
    scene_order(scene, "{'action': 'destroy', 'units': [3]}");
    ck_assert_str_eq(scene_list(scene, "reason", "pop action=build"), "target_gone");
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 50);
    ck_assert_int_eq(state_stock(scene_state(scene), state_globals(scene_state(scene), 1)->lost, 0), 100);
}

TEST(building_needs_money_ground_and_prerequisites) {
    Scene *scene = camp("worker 1 8.5 5.5; base 1 2.5 2.5; soldier 1 9.5 9.5", 100);
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'build', 'type': 'barracks', 'x': 4.5, 'y': 4.5, 'units': [1]}"),
                     "blocked");
    ck_assert_str_eq(scene_refusal(scene, "{" BARRACKS ", 'units': [3]}"), "cannot");
    scene_order(scene, "{'action': 'train', 'units': [2], 'type': 'worker'}");
    ck_assert_str_eq(scene_refusal(scene, "{" BARRACKS ", 'units': [1]}"), "too_poor");
    scene_order(scene, "{'action': 'destroy', 'units': [2]}");
    ck_assert_str_eq(scene_refusal(scene, "{" BARRACKS ", 'units': [1]}"), "locked");
}

TEST_EACH(cancel_refunds_a_site_until_labour_goes_into_it, has_begun, 2) {
    Scene *scene = scene_create("{'players': [{'bank': {'minerals': 1000}}], 'units': 'worker 1 2.5 2.5'}");
    int32_t site = scene_order(scene, "{'action': 'build', 'units': [1], 'type': 'base', 'x': 12, 'y': 3}").created;
    scene_run(scene, has_begun ? 100 : 5);
    scene_order(scene, "{'action': 'cancel', 'command': 1}");
    ck_assert_int_eq(scene_find_unit(scene, site) != NULL, has_begun);
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"),
                     1000 - has_begun * (int)scene_figure(scene, "units/base/cost/minerals"));
}

TEST(a_building_cannot_train_a_building) {
    Scene *scene = scene_create("{'rules': {'extends': 'skirmish', 'units': {'base': {'makes': ['barracks']}}},"
                                " 'players': [{'bank': {'minerals': 150}}], 'units': 'base 1 5.5 5.5'}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'train', 'units': [1], 'type': 'barracks'}"), "cannot");
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 150);
}
