/* The manager and the stack, with rules made for the purpose. */
#include "support/scene.h"

/* Unit 1 is a soldier with these reflexes, under skirmish with these further actions. */
static Scene *soldier_with(const char *reflex, const char *actions) {
    return scene_create("{'units': 'soldier 1 2.5 2.5', 'rules': {'extends': 'skirmish', 'reflexes': {'own': %s},"
                        " 'units': {'soldier': {'reflexes': ['own']}}, 'actions': {%s}}}",
                        reflex ? reflex : "{'if': 'false', 'do': 'hold'}", actions);
}

#define NAP(name, fields) "'" name "': {'order': [['amount']], 'step': 'wait'" fields "}"
#define WALK "{'action': 'move', 'units': [1], 'x': 28.5, 'y': 2.5}"

TEST(a_walking_soldier_drinks_a_potion_without_breaking_step) {
    const char *setup = "{'units': 'soldier 1 2.5 2.5; worker 2 3.3 2.5', 'rules': {'extends': 'skirmish', 'units':"
                        " {'worker': {'damage': 20}, 'soldier': {'hp': 50, 'armour': 0, 'damage': 0}},"
                        " 'abilities': {'potion': {'heal': 15, 'time': 10, 'charges': 1}}}}";
    Scene *scenes[] = {scene_create("%s", setup), scene_create("%s", setup)};
    for (int i = 0; i < 2; i++) {
        scene_send(scenes[i], "{'action': 'attack', 'units': [2], 'target': 1, 'player': 2}");
        scene_run_until(scenes[i], 20, "damaged");
        scene_send(scenes[i], "{'action': 'destroy', 'units': [2]}");
        scene_order(scenes[i], WALK);
        if (i) scene_send(scenes[i], "{'action': 'cast', 'units': [1], 'type': 'potion'}");
        scene_run(scenes[i], 30);
    }
    ck_assert_int_eq(scene_unit(scenes[1], 1)->x, scene_unit(scenes[0], 1)->x);
    ck_assert_int_eq(scene_unit(scenes[0], 1)->hp, 30);
    ck_assert_int_eq(scene_unit(scenes[1], 1)->hp, 45);
    ck_assert_str_eq(scene_list(scenes[1], "detail", "activity unit=1"), "moving");
    ck_assert_str_eq(scene_refusal(scenes[1], "{'action': 'cast', 'units': [1], 'type': 'potion'}"), "not_ready");
}

TEST(a_low_priority_waits_behind_a_high_one_and_then_expires) {
    Scene *scene =
        soldier_with("{'if': 'tick == 5', 'do': 'doze', 'with': {'amount': 3}}", NAP("doze", ", 'patience': 20"));
    scene_order(scene, WALK);
    ck_assert_int_eq(scene_run_until(scene, 40, "expired reason=outranked"), 25);
    ck_assert_str_eq(scene_list(scene, "event", "action=doze"), "scheduled expired");
}

TEST(a_duplicate_merges_with_its_twin_and_refreshes_the_expiry) {
    Scene *scene = soldier_with("{'if': 'tick == 5 or tick == 15', 'do': 'doze', 'with': {'amount': 3}}",
                                NAP("doze", ", 'patience': 20"));
    scene_order(scene, WALK);
    ck_assert_int_eq(scene_run_until(scene, 40, "expired"), 35);
    ck_assert_str_eq(scene_list(scene, "event", "action=doze"), "scheduled merged expired");
}

TEST(a_waiting_task_starts_when_its_channel_is_free) {
    Scene *scene = soldier_with("{'if': 'tick == 2', 'do': 'doze', 'with': {'amount': 3}}",
                                NAP("doze", ", 'patience': 20") ", " NAP("nap", ""));
    scene_order(scene, "{'action': 'nap', 'units': [1], 'amount': 10}");
    ck_assert_int_eq(scene_run_until(scene, 40, "push action=doze"), 11);
}

TEST(tasks_start_by_priority_and_then_by_arrival) {
    Scene *scene =
        soldier_with(NULL, NAP("low", ", 'channel': 'aux', 'priority': 5") ", " NAP("high", ", 'channel': 'aux'"));
    const char *actions[] = {"low", "high", "low", "high"};
    for (int i = 0; i < 4; i++) scene_send(scene, "{'action': '%s', 'units': [1], 'amount': %d}", actions[i], i + 1);
    scene_run(scene, 20);
    ck_assert_str_eq(scene_list(scene, "amount", "push"), "2 4 1 3");
}

TEST(a_full_queue_drops_its_lowest) {
    Scene *scene =
        soldier_with(NULL, NAP("low", ", 'channel': 'aux', 'priority': 5") ", " NAP("high", ", 'channel': 'aux'"));
    scene_send(scene, "{'action': 'low', 'units': [1], 'amount': 99}");
    for (int i = 1; i <= LIMIT_PENDING + 1; i++) scene_send(scene, "{'action': 'high', 'units': [1], 'amount': %d}", i);
    scene_run(scene, 1);
    ck_assert_str_eq(scene_list(scene, "amount", "dropped reason=queue_full"), "99 17");
}

TEST(an_urgent_reflex_suspends_an_order_and_outlives_a_replace) {
    Scene *scene = soldier_with("{'if': 'tick == 5', 'do': 'duck', 'with': {'amount': 10}, 'priority': 'urgent'}",
                                NAP("duck", ""));
    scene_order(scene, WALK);
    scene_run_until(scene, 10, "suspend reason=outranked");
    scene_order(scene, "{'action': 'hold', 'units': [1]}");
    ck_assert_str_eq(scene_stack(scene, 1), "move duck");
    ck_assert_str_eq(scene_activity(scene, 1), "duck");
    ck_assert_int_eq(scene_run_until(scene, 20, "pop action=move reason=replaced"), 14);
    scene_run(scene, 1);
    ck_assert_str_eq(scene_stack(scene, 1), "hold");
    ck_assert_int_eq(scene_count(scene, "resume"), 0);
}

TEST(activity_follows_the_task_that_a_cancel_uncovers) {
    Scene *scene = soldier_with(NULL, "");
    scene_order(scene, "{'action': 'hold', 'units': [1]}");
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 20, 'y': 2, 'mode': 'interrupt'}");
    scene_order(scene, "{'action': 'cancel', 'command': 2}");
    scene_order(scene, "{'action': 'cancel', 'command': 1}");
    ck_assert_str_eq(scene_list(scene, "detail", "activity"), "holding moving holding idle");
    ck_assert_str_eq(scene_list(scene, "tick", "activity"), "1 2 3 4");
}

TEST(an_order_ends_an_idle_reflex_but_a_queued_one_only_suspends_it) {
    Scene *scene = soldier_with("{'do': 'doze', 'with': {'amount': 900}}", NAP("doze", ""));
    scene_run(scene, 1);
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 4, 'y': 2, 'mode': 'queue'}");
    scene_run_until(scene, 60, "resume action=doze");
    scene_order(scene, WALK);
    ck_assert_str_eq(scene_list(scene, "reason", "pop action=doze"), "replaced");
}

TEST(an_action_that_runs_too_long_times_out) {
    Scene *scene = soldier_with(NULL, NAP("nap", ", 'timeout': 7"));
    scene_order(scene, "{'action': 'nap', 'units': [1], 'amount': 50}");
    ck_assert_int_eq(scene_run_until(scene, 20, "completed reason=timed_out"), 8);
}

TEST(an_exit_of_the_root_pops_all_above_it) {
    Scene *scene = soldier_with(NULL, NAP("nap", "") ", 'middle': {'stack': [{'push': 'nap'}]},"
                                                     "'root': {'order': true, 'stack': [{'push': 'middle'}],"
                                                     " 'exit': [{'if': 'elapsed == 4', 'reason': 'bored'}]}");
    scene_order(scene, "{'action': 'root', 'units': [1], 'amount': 50}");
    ck_assert_str_eq(scene_stack(scene, 1), "root middle nap");
    ck_assert_int_eq(scene_run_until_orders_end(scene, 20), 5);
    ck_assert_str_eq(scene_list(scene, "reason", "pop"), "parent_ended parent_ended bored");
}

TEST(a_parent_counts_its_successes) {
    Scene *scene = soldier_with(NULL, NAP("nap", "") ", 'thrice': {'order': true, 'stack': [{'push': 'nap'}],"
                                                     " 'exit': [{'if': 'succeeded == 3', 'reason': 'rested'}]}");
    scene_send(scene, "{'action': 'thrice', 'units': [1], 'amount': 2}");
    scene_run_until_orders_end(scene, 20);
    ck_assert_str_eq(scene_list(scene, "succeeded", "pop"), "0 0 0 3");
}

TEST(a_failed_child_fails_its_parent_once_the_retries_are_used) {
    Scene *scene = soldier_with(NULL, "'trip': {'exit': [{'reason': 'tripped', 'fail': true}]},"
                                      "'try': {'order': true, 'stack': [{'push': 'trip', 'retry': 2}]}");
    scene_send(scene, "{'action': 'try', 'units': [1]}");
    scene_run_until_orders_end(scene, 20);
    ck_assert_str_eq(scene_list(scene, "event", "reason=tripped"), "pop retried pop retried pop pop completed");
}

TEST(an_action_that_pushes_itself_is_bounded_in_pace_and_depth) {
    Scene *scene = soldier_with(NULL, "'again': {'order': true, 'stack': [{'push': 'again'}]}");
    scene_order(scene, "{'action': 'again', 'units': [1]}");
    ck_assert_int_eq(scene_count(scene, "push depth>0"), LIMIT_PUSHES_PER_TICK);
    scene_run_until(scene, 5, "completed reason=stack_full");
    ck_assert_int_eq(scene_count(scene, "push"), LIMIT_STACK_DEPTH);
}

TEST(a_death_pops_every_channel_and_drops_what_is_pending) {
    Scene *scene = soldier_with(NULL, NAP("hum", ", 'channel': 'aux'"));
    scene_send(scene, "{'action': 'hum', 'units': [1], 'amount': 50}");
    scene_send(scene, "{'action': 'hum', 'units': [1], 'amount': 60}");
    scene_order(scene, "{'action': 'patrol', 'units': [1], 'x': 20, 'y': 2}");
    scene_order(scene, "{'action': 'destroy', 'units': [1]}");
    ck_assert_str_eq(scene_list(scene, "action", "pop reason=died"), "attack_move patrol hum");
    ck_assert_str_eq(scene_list(scene, "amount", "dropped reason=died"), "60");
}
