/* Shared lists of orders: the three modes, resends and cancelling. */
#include "support/scene.h"

static int32_t move(Scene *scene, const char *units, double x, double y, const char *mode) {
    return scene_order(scene, "{'action': 'move', 'units': %s, 'x': %g, 'y': %g, 'mode': '%s'}", units, x, y, mode).id;
}

TEST(a_fast_unit_does_not_complete_an_order_for_a_slow_one) {
    Scene *scene = scene_create("{'units': 'worker 1 0.5 0.5; worker 1 5.5 5.5'}");
    move(scene, "[1, 2]", 10, 10, "replace");
    move(scene, "[1, 2]", 0, 0, "queue");
    scene_run_until(scene, 400, "processing unit=2 command=2");
    ck_assert_double_lt(scene_distance(scene, 2, 10, 10), 0.01);
    ck_assert_int_eq(scene_count(scene, "completed unit=1"), 0);
    scene_run_until(scene, 400, "completed unit=1 command=1 reason=arrived");
    ck_assert_double_lt(scene_distance(scene, 1, 10, 10), 0.01);
    scene_run_until_orders_end(scene, 400);
    ck_assert_str_eq(scene_list(scene, "event", "blob=1 unit=1"),
                     "joined queued processing queued completed processing completed left");
    ck_assert_str_eq(scene_list(scene, "reason", "dissolved"), "finished");
}

TEST(queueing_for_part_of_a_blob_splits_it_and_restarts_nothing) {
    Scene *scene = scene_create("{'units': '4 worker 1 2.5 2.5'}");
    move(scene, "'1-4'", 20, 3, "replace");
    scene_run(scene, 10);
    move(scene, "[1, 2]", 20, 20, "queue");
    ck_assert_int_eq(scene_count(scene, "tick>1 unit>2"), 0);
    ck_assert_str_eq(scene_list(scene, "unit", "joined blob=2 reason=split by_command=2"), "1 2");
    scene_run_until_orders_end(scene, 800);
    ck_assert_int_eq(scene_count(scene, "push command=1"), 4);
    ck_assert_int_eq(scene_count(scene, "completed command=1 reason=arrived"), 4);
    for (int unit = 1; unit <= 4; unit++) ck_assert_double_lt(scene_distance(scene, unit, 20, unit <= 2 ? 20 : 3), 2);
}

TEST(a_mixed_selection_splits_by_source_and_each_part_gets_the_order) {
    Scene *scene = scene_create("{'units': '6 worker 1 2.5 2.5'}");
    move(scene, "[1, 2]", 20, 3, "replace");
    move(scene, "[3, 4]", 3, 20, "replace");
    move(scene, "[2, 3, 4, 5, 6]", 20, 20, "queue");
    ck_assert_int_eq(scene_count(scene, "order_added command=3"), 3);
    ck_assert_int_eq(scene_count(scene, "created"), 4);
    scene_run_until_orders_end(scene, 900);
    const char *expected[] = {"1", "1 3", "2 3", "2 3", "3", "3"};
    for (int unit = 1; unit <= 6; unit++)
        ck_assert_str_eq(scene_list(scene, "command", "completed reason=arrived unit=%d", unit), expected[unit - 1]);
}

TEST(orders_whose_targets_have_died_are_passed_at_once) {
    Scene *scene = scene_create("{'units': 'worker 1 1.5 1.5; 5 worker 2 25.5 25.5'}");
    move(scene, "[1]", 10, 2, "replace");
    for (int target = 2; target <= 6; target++)
        scene_order(scene, "{'action': 'attack', 'units': [1], 'target': %d, 'mode': 'queue'}", target);
    int32_t last = move(scene, "[1]", 2, 10, "queue");
    scene_order(scene, "{'action': 'destroy', 'units': '2-6'}");
    int32_t arrival = scene_run_until(scene, 300, "pop command=1");
    ck_assert_int_eq(scene_run_until(scene, 1, "push command=%d", last), arrival + 1);
    ck_assert_int_eq(scene_count(scene, "completed reason=target_gone tick=%d", arrival), 5);
    ck_assert_int_eq(scene_count(scene, "push action=attack"), 0);
}

TEST(replacing_a_list_names_the_command_that_did_it) {
    Scene *scene = scene_create("{'units': '2 worker 1 1.5 1.5'}");
    for (int i = 1; i <= 3; i++) move(scene, "[1, 2]", 20, 5 * i, "queue");
    move(scene, "[1, 2]", 5, 5, "replace");
    ck_assert_str_eq(scene_list(scene, "command", "order_removed reason=replaced by_command=4"), "1 2 3");
    ck_assert_int_eq(scene_count(scene, "created"), 1);
    ck_assert_int_eq(scene_count(scene, "pop reason=replaced"), 2);
}

TEST(replacing_for_another_selection_makes_one_new_blob) {
    Scene *scene = scene_create("{'units': '3 worker 1 1.5 1.5'}");
    move(scene, "[1, 2]", 20, 5, "replace");
    move(scene, "[3]", 20, 9, "replace");
    move(scene, "[2, 3]", 5, 20, "replace");
    ck_assert_str_eq(scene_list(scene, "unit", "joined blob=3"), "2 3");
    ck_assert_str_eq(scene_list(scene, "blob", "dissolved reason=empty"), "2");
    ck_assert_int_eq(scene_count(scene, "tick>1 unit=1"), 0);
}

/* With the commands in three ticks, and in one. */
TEST_EACH(interrupts_nest_and_unwind_newest_first, together, 2) {
    Scene *scene = scene_create("{'units': 'worker 1 5.5 5.5'}");
    const int goals[][2] = {{15, 5}, {5, 15}, {1, 1}};
    for (int i = 0; i < 3; i++) {
        scene_send(scene, "{'action': 'move', 'units': [1], 'x': %d, 'y': %d, 'mode': '%s'}", goals[i][0], goals[i][1],
                   i ? "interrupt" : "replace");
        scene_run(scene, together ? 0 : 5);
    }
    for (int i = 2; i >= 0; i--) {
        scene_run_until(scene, 400, "completed command=%d reason=arrived", i + 1);
        ck_assert_double_lt(scene_distance(scene, 1, goals[i][0], goals[i][1]), 0.01);
    }
    ck_assert_str_eq(scene_list(scene, "command", "suspend reason=interrupted"), "1 2");
    ck_assert_str_eq(scene_list(scene, "command", "resume"), "2 1");
    ck_assert_int_eq(scene_count(scene, "push"), 3);
}

TEST(an_interrupt_that_would_overflow_the_stack_is_refused) {
    Scene *scene = scene_create("{'units': 'worker 1 1.5 1.5'}");
    for (int i = 0; i < LIMIT_STACK_DEPTH; i++) move(scene, "[1]", 20, 1 + i / 10.0, "interrupt");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'move', 'units': [1], 'x': 9, 'y': 9, 'mode': 'interrupt'}"),
                     "stack_full");
    scene_run_until_orders_end(scene, 600);
    ck_assert_int_eq(scene_count(scene, "completed reason=arrived"), LIMIT_STACK_DEPTH);
}

TEST(a_full_list_refuses_one_more_order) {
    Scene *scene = scene_create("{'units': 'worker 1 1.5 1.5'}");
    for (int i = 0; i <= LIMIT_BLOB_ORDERS; i++)
        scene_send(scene, "{'action': 'move', 'units': [1], 'x': 20, 'y': 20, 'mode': 'queue'}");
    scene_run(scene, 1);
    ck_assert_int_eq(scene_count(scene, "status=applied"), LIMIT_BLOB_ORDERS);
    ck_assert_str_eq(scene_list(scene, "reason", "status=refused"), "too_many_orders");
    move(scene, "[1]", 3, 3, "replace");
}

TEST_EACH(an_order_resent_at_every_tick_does_as_much_as_one_sent_once, interrupting, 2) {
    const char *setup = "{'units': 'worker 1 5.5 2.5; minerals 0 7.5 2.5 5; minerals 0 7.5 4.5; base 1 2.5 2.5',"
                        " 'rules': {'extends': 'skirmish', 'units': {'minerals': {'mining_time': 20}}}}";
    Scene *once = scene_create("%s", setup), *often = scene_create("%s", setup);
    scene_order(once, "{'action': 'gather', 'units': [1], 'target': 3}");
    scene_run(once, 199);
    for (int i = 0; i < 200; i++) {
        scene_order(often, "{'action': 'gather', 'units': [1], 'target': 3, 'mode': '%s'}",
                    interrupting ? "interrupt" : "replace");
        ck_assert(!scene_unit(often, 1)->pending && scene_state(often)->tables[TABLE_LISTINGS].live == 1);
    }
    ck_assert_int_gt(scene_bank(once, 1, "minerals"), 0);
    ck_assert_int_eq(scene_bank(often, 1, "minerals"), scene_bank(once, 1, "minerals"));
    ck_assert_int_eq(scene_count(often, "push action=gather"), 1);
    ck_assert_int_gt(scene_last(often, "command", "push"), 100);
}

TEST(a_resend_is_compared_with_the_target_as_it_was_ordered) {
    Scene *scene = scene_create("{'units': '3 worker 1 5.5 2.5; 2 minerals 0 12.5 2.5; base 1 2.5 2.5'}");
    scene_order(scene, "{'action': 'gather', 'units': '1-3', 'target': 4}");
    ck_assert_str_eq(scene_list(scene, "target", "picked"), "5");
    scene_order(scene, "{'action': 'gather', 'units': '1-3', 'target': 4}");
    ck_assert_int_eq(scene_count(scene, "merged command=2"), 3);
    ck_assert_int_eq(scene_count(scene, "pop"), 0);
}

TEST(cancel_takes_one_order_out_wherever_it_is) {
    Scene *scene = scene_create("{'units': '2 worker 1 1.5 1.5'}");
    for (int i = 1; i <= 3; i++) move(scene, "[1, 2]", 12, 3 * i, "queue");
    move(scene, "[1]", 1, 20, "interrupt");
    scene_order(scene, "{'action': 'cancel', 'command': 2}");
    scene_order(scene, "{'action': 'cancel', 'input': 1}");
    ck_assert_str_eq(scene_list(scene, "unit", "pop reason=cancelled"), "2");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'cancel', 'command': 4, 'player': 2}"), "nothing_to_cancel");
    scene_order(scene, "{'action': 'cancel', 'command': 4}");
    scene_run_until_orders_end(scene, 400);
    ck_assert_str_eq(scene_list(scene, "command", "pop unit=1"), "4 1 3");
    ck_assert_str_eq(scene_list(scene, "command", "pop reason=arrived"), "3 3");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'cancel', 'command': 3}"), "nothing_to_cancel");
}

TEST(an_input_cancelled_before_its_tick_is_refused) {
    Scene *scene = scene_create("{'units': 'worker 1 1.5 1.5'}");
    scene_send(scene, "{'action': 'move', 'units': [1], 'x': 9, 'y': 9, 'tick': 5}");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'cancel', 'input': 1, 'player': 2}"), "nothing_to_cancel");
    scene_order(scene, "{'action': 'cancel', 'input': 1}");
    scene_run(scene, 3);
    ck_assert_str_eq(scene_list(scene, "reason", "command input=1"), "cancelled");
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_VOIDS].live, 0);
}

TEST(stop_ends_running_suspended_and_owed_orders) {
    Scene *scene = scene_create("{'units': 'worker 1 1.5 1.5'}");
    move(scene, "[1]", 20, 1, "replace");
    move(scene, "[1]", 20, 9, "queue");
    move(scene, "[1]", 1, 20, "interrupt");
    Point before = unit_position(scene_unit(scene, 1));
    scene_order(scene, "{'action': 'stop', 'units': [1]}");
    ck_assert_str_eq(scene_activity(scene, 1), "idle");
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_BLOBS].live, 0);
    scene_run(scene, 10);
    ck_assert_int_eq(value_of_point(unit_position(scene_unit(scene, 1))), value_of_point(before));
}

TEST(a_dead_member_leaves_its_blob_and_later_commands_are_partial) {
    Scene *scene = scene_create("{'units': '2 worker 1 1.5 1.5'}");
    move(scene, "[1, 2]", 20, 1, "replace");
    scene_order(scene, "{'action': 'destroy', 'units': [1]}");
    ck_assert_str_eq(scene_list(scene, "event", "unit=1 reason=died"), "completed left pop");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'hold', 'units': [1, 2]}"), "unit_gone");
    ck_assert_str_eq(scene_list(scene, "status", "command action=hold"), "partial");
    ck_assert_str_eq(scene_activity(scene, 2), "holding");
}

TEST(a_players_commands_may_ask_only_so_much_of_one_tick) {
    Scene *scene =
        scene_create("{'map': {'width': 64, 'height': 64}, 'units': '1000 worker 1 1.5 1.5; worker 2 60 60'}");
    for (int i = 0; i < LIMIT_SPARE_WORK / 1000 + 3; i++)
        scene_send(scene, "{'action': 'train', 'faction': true, 'type': 'worker'}");
    scene_send(scene, "{'player': 2, 'action': 'stop', 'faction': true}");
    scene_run(scene, 1);
    ck_assert_int_eq(scene_count(scene, "answer"), LIMIT_SPARE_WORK + 1000 + 1);
    ck_assert_str_eq(scene_list(scene, "input", "command reason=over_budget"), "12 13");
    scene_order(scene, "{'action': 'stop', 'faction': true}");
}

TEST(a_cancel_finds_what_was_ordered_after_an_earlier_cancel_of_the_same_tick) {
    Scene *scene =
        scene_create("{'players': [{'bank': {'minerals': 50}}], 'units': 'base 1 9.5 9.5; 2 worker 1 1.5 1.5'}");
    scene_send(scene, "{'action': 'cancel', 'command': 99}");
    scene_send(scene, "{'action': 'move', 'units': [2, 3], 'x': 20, 'y': 2}");
    scene_send(scene, "{'action': 'move', 'units': [3], 'x': 20, 'y': 20, 'mode': 'queue'}");
    scene_send(scene, "{'action': 'train', 'units': [1], 'type': 'worker'}");
    scene_send(scene, "{'action': 'cancel', 'command': 2}");
    scene_order(scene, "{'action': 'cancel', 'input': 4}");
    ck_assert_str_eq(scene_stack(scene, 2), "");
    ck_assert_str_eq(scene_list(scene, "command", "push"), "3");
    ck_assert_int_eq(scene_bank(scene, 1, "minerals"), 50);
}
