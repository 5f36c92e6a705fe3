/* Factions and families, under village. */
#include "support/scene.h"

/* Nobody eats here, so that only the jobs under test are dealt. */
static Scene *hamlet(const char *units, int wood) {
    return scene_create("{'units': '%s', 'players': [{'bank': {'wood': %d}}], 'rules': {'extends': 'village',"
                        " 'families': {'reflexes': []}, 'units': {'villager': {'carry': 10},"
                        " 'tree': {'mining_time': 10, 'amount': 500},"
                        " 'storehouse': {'capacity': 25, 'cost': {'wood': 30}, 'time': 400}}}}",
                        units, wood);
}

#define STOCKPILE(amount) "{'action': 'stockpile', 'faction': true, 'type': 'wood', 'amount': " #amount "}"
#define STOREHOUSE "{'action': 'erect', 'faction': true, 'type': 'storehouse', 'x': 12, 'y': 8}"

TEST(a_villager_sent_to_fell_a_tree_goes_back_to_the_same_walk) {
    Scene *scene = hamlet("villager 1 5.5 2.5; hall 1 2.5 2.5; tree 0 28.5 2.5", 0);
    scene_order(scene, STOCKPILE(10));
    scene_run(scene, 30);
    int32_t walk = scene_last(scene, "id", "push action=go_to");
    scene_order(scene, "{'action': 'spawn', 'type': 'tree', 'x': 9.5, 'y': 9.5, 'amount': 20}");
    scene_order(scene, "{'action': 'fell', 'units': [1], 'target': 4}");
    scene_run_until(scene, 900, "completed reason=felled");
    Point stood = unit_position(scene_unit(scene, 1));
    scene_run_until(scene, 1, "resume action=harvest");
    ck_assert_int_eq(state_frames(scene_state(scene), scene_unit(scene, 1)->body)->id, walk);
    ck_assert_double_lt(scene_distance(scene, 1, stood.x / 1000.0, stood.y / 1000.0), 0.41);
    scene_run_until(scene, 900, "pop action=stockpile family=0 reason=stocked");
    ck_assert_int_eq(scene_count(scene, "pop id=%d reason=arrived", walk), 1);
    ck_assert_int_eq(scene_bank(scene, 1, "wood"), 30);
}

TEST(stop_does_not_end_a_dealt_job) {
    Scene *scene = hamlet("villager 1 5.5 2.5; hall 1 2.5 2.5; tree 0 28.5 2.5", 0);
    scene_order(scene, STOCKPILE(10));
    scene_order(scene, "{'action': 'stop', 'family': 1}");
    ck_assert_str_eq(scene_stack(scene, 1), "harvest collect go_to");
}

TEST(work_is_withdrawn_when_the_goal_is_met) {
    Scene *scene = hamlet("villager 1 5.5 2.5 1; villager 1 25.5 28.5 2; hall 1 2.5 2.5; tree 0 8.5 2.5", 0);
    scene_send(scene, STOCKPILE(10));
    scene_run_until(scene, 200, "pop family=0 reason=stocked");
    ck_assert_int_eq(scene_count(scene, "pop unit=2 action=harvest reason=withdrawn"), 1);
    ck_assert_str_eq(scene_activity(scene, 2), "idle");
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_JOBS].live, 0);
}

TEST(cancel_withdraws_work_even_from_beneath_an_order) {
    Scene *scene = hamlet("2 villager 1 5.5 2.5; hall 1 2.5 2.5; tree 0 28.5 2.5", 0);
    scene_order(scene, STOCKPILE(100));
    scene_run(scene, 5);
    scene_order(scene, "{'action': 'move', 'units': [2], 'x': 9, 'y': 9}");
    scene_order(scene, "{'action': 'cancel', 'input': 1}");
    ck_assert_str_eq(scene_list(scene, "unit", "pop action=harvest reason=withdrawn"), "1");
    ck_assert_str_eq(scene_activity(scene, 2), "moving");
    scene_run_until_orders_end(scene, 200);
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_FRAMES].live, 0);
}

/* The one hand is killed, and then ordered away. */
TEST_EACH(work_is_dealt_again_on_a_loss, ordered_away, 2) {
    Scene *scene = scene_create("{'units': '2 villager 1 5.5 2.5; hall 1 2.5 2.5; tree 0 12.5 2.5', 'rules': {"
                                "'extends': 'village', 'actions': {'stockpile': {'deal': {'count': 1}}}}}");
    scene_order(scene, STOCKPILE(5));
    scene_run(scene, 5);
    ck_assert_str_eq(scene_list(scene, "unit", "push action=harvest"), "1");
    scene_order(scene, "{'units': [1], 'action': %s}", ordered_away ? "'move', 'x': 30, 'y': 30" : "'destroy'");
    ck_assert_str_eq(scene_list(scene, "unit", "push action=harvest reason=dealt"), "1 2");
    scene_run_until(scene, 600, "pop family=0 reason=stocked");
}

TEST(a_job_that_cannot_be_done_fails_with_the_reason) {
    Scene *scene = hamlet("2 villager 1 5.5 2.5; hall 1 2.5 2.5", 0);
    scene_check_every(scene, 10);
    scene_send(scene, STOCKPILE(10));
    scene_run_until(scene, 3000, "pop family=0 reason=exhausted");
}

/* The one who is walled in is of the other's family, and then of its own. */
TEST_EACH(one_who_cannot_do_the_work_neither_ends_nor_slows_it, apart, 2) {
    const char *setup = "{'units': 'villager 1 0.5 0.5 1; villager 1 6.5 2.5 %d; hall 1 4.5 1.5; tree 0 10.5 2.5',"
                        " 'map': {'rows': ['.#..........', '##..........', '............', '............']},"
                        " 'rules': {'extends': 'village', 'families': {'reflexes': []}, 'units': {"
                        "'villager': {'carry': 10, 'reflexes': []}, 'tree': {'mining_time': 900, 'amount': 99}}}}";
    Scene *scenes[] = {scene_create(setup, 1 + apart), scene_create(setup, 1 + apart)};
    scene_send(scenes[0], "{'action': 'destroy', 'units': [1]}");
    for (int i = 0; i < 2; i++) {
        scene_check_every(scenes[i], 50);
        scene_send(scenes[i], STOCKPILE(30));
        scene_run_until(scenes[i], 4000, "pop family=0");
        ck_assert_str_eq(scene_list(scenes[i], "reason", "pop family=0"), "stocked");
    }
    ck_assert_int_le(scene_now(scenes[1]), scene_now(scenes[0]) + 1);
    ck_assert_int_lt(scene_count(scenes[1], "push unit=1 depth=0"), 30);
}

TEST(a_faction_runs_its_jobs_side_by_side_up_to_the_limit) {
    Scene *scene = hamlet("villager 1 5.5 2.5; hall 1 2.5 2.5; tree 0 28.5 2.5", 0);
    for (int i = 0; i < LIMIT_JOBS; i++) scene_send(scene, STOCKPILE(10));
    ck_assert_str_eq(scene_refusal(scene, STOCKPILE(10)), "queue_full");
    ck_assert_str_eq(scene_refusal(scene, "{'action': 'stockpile', 'family': 7, 'type': 'wood', 'amount': 1}"),
                     "no_units");
    scene_order(scene, "{'action': 'resign'}");
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_FRAMES].live, 0);
}

TEST(a_storehouse_takes_what_fits_and_loses_it_if_it_falls) {
    Scene *scene = hamlet("villager 1 12.5 2.5; hall 1 2.5 2.5; storehouse 1 15 3; tree 0 18.5 2.5", 0);
    scene_send(scene, "{'action': 'gather', 'units': [1]}");
    scene_run_until(scene, 900, "deposited other=2");
    ck_assert_str_eq(scene_list(scene, "amount", "deposited"), "10 10 5 5");
    ck_assert_int_eq(scene_bank(scene, 1, "wood"), 30);
    scene_order(scene, "{'action': 'destroy', 'units': [3]}");
    ck_assert_int_eq(scene_bank(scene, 1, "wood"), 5);
}

TEST(builders_carry_the_materials_from_a_store) {
    Scene *scene = hamlet("villager 1 5.5 2.5; hall 1 2.5 2.5", 45);
    scene_check_every(scene, 10);
    scene_order(scene, STOREHOUSE);
    ck_assert_int_eq(scene_bank(scene, 1, "wood"), 45);
    scene_run_until(scene, 2000, "built");
    ck_assert_str_eq(scene_list(scene, "amount", "supplied"), "10 10 10");
    ck_assert_int_eq(scene_bank(scene, 1, "wood"), 15);
}

TEST(nothing_is_fetched_for_a_site_that_cannot_be_reached) {
    Scene *scene =
        scene_create("{'rules': 'village', 'units': 'villager 1 3.5 1.5; hall 1 1.5 1.5',"
                     " 'players': [{'bank': {'wood': 999}}], 'map': {'rows': ['....#...', '....#...', '....#...']}}");
    scene_order(scene, "{'action': 'build', 'units': [1], 'type': 'storehouse', 'x': 6.5, 'y': 1.5}");
    ck_assert_str_eq(scene_list(scene, "reason", "completed"), "unreachable");
    ck_assert_int_eq(scene_bank(scene, 1, "wood"), 999);
}

TEST(builders_that_crowd_a_site_do_not_keep_pushing_each_other_off_it) {
    Scene *scene = hamlet("16 villager 1 5.5 2.5; hall 1 2.5 2.5", 30);
    scene_check_every(scene, 10);
    scene_send(scene, STOREHOUSE);
    scene_run_until(scene, 2000, "built");
    for (int unit = 1; unit <= 16; unit++)
        ck_assert_int_le(scene_count(scene, "pop action=labour failed=1 unit=%d", unit), 1);
}

TEST(a_family_that_runs_short_finds_food_and_one_that_cannot_starves) {
    const char *setup = "{'units': '2 villager 1 5.5 2.5; hall 1 2.5 2.5; %s', 'rules': {'extends': 'village',"
                        " 'families': {'larder': {'food': 0}, 'starvation_damage': 1000},"
                        " 'reflexes': {'mealtime': {'every': 400}}}}";
    Scene *fed = scene_create(setup, "bush 0 7.5 4.5"), *hungry = scene_create(setup, "");
    scene_run_until(fed, 400, "ate");
    ck_assert_int_gt(scene_count(fed, "push action=forage reason=dealt"), 0);
    scene_run_until(hungry, 400, "died detail=starved");
}

TEST(a_wolf_roams_only_to_where_it_can_stand) {
    Scene *scene = scene_create("{'rules': 'village', 'legend': {'w': 'wolf 0'}, 'map': {'rows': ["
                                "'#########', '###...###', '###.w.###', '###...###', '#########']}}");
    scene_check_every(scene, 20);
    scene_run(scene, 1500);
    ck_assert_int_gt(scene_count(scene, "pop action=roam reason=arrived"), 5);
    ck_assert_int_eq(scene_count(scene, "pop failed=1"), 0);
}

TEST(a_cornered_villager_cowers_and_does_not_keep_setting_off) {
    Scene *scene = scene_create("{'legend': {'v': 'villager 1', 'w': 'wolf 0'}, 'map': {'rows': ['#v.w']}, 'rules': {"
                                "'extends': 'village', 'units': {'wolf': {'reflexes': []}}}}");
    scene_run(scene, 100);
    ck_assert_str_eq(scene_stack(scene, 1), "flee cower");
    ck_assert_int_lt(scene_count(scene, "push unit=1"), 15);
}

TEST(one_command_puts_up_a_hall_while_families_eat_and_flee) {
    Scene *scene = scene_create("{'rules': 'village', 'map': 'valley', 'players': [{}]}");
    scene_check_every(scene, 50);
    CommandEvent erect =
        scene_order(scene, "{'action': 'erect', 'faction': true, 'type': 'hall', 'x': 30.5, 'y': 30.5}");
    scene_run_until(scene, 900, "push action=chop");
    int32_t chopper = scene_last(scene, "unit", "push action=chop");
    const Unit *unit = scene_unit(scene, chopper);
    scene_order(scene, "{'action': 'spawn', 'type': 'wolf', 'player': 0, 'x': %d, 'y': %d}", unit->x / ONE + 2,
                unit->y / ONE);
    int32_t wolf = scene_last(scene, "unit", "born");
    scene_run_until(scene, 600, "pop action=flee unit=%d", chopper);
    scene_send(scene, "{'action': 'destroy', 'units': [%d]}", wolf);
    scene_run_until(scene, 12000, "pop action=erect family=0 reason=built");

    ck_assert_int_eq(scene_unit(scene, erect.created)->site, 0);
    ck_assert_int_gt(scene_count(scene, "ate"), 0);
    ck_assert_int_eq(scene_count(scene, "starved"), 0);
    ck_assert_int_gt(scene_count(scene, "resume action=build unit=%d", chopper), 0);
    ck_assert_int_lt(scene_count(scene, "pop failed=1 command=%d", erect.id), 20);
    const char *chain = "";
    for (int32_t id = scene_last(scene, "id", "push action=chop"); id;
         id = scene_first(scene, "parent", "push id=%d", id))
        chain = test_format("%s%s ", chain, scene_list(scene, "action", "push id=%d command=%d", id, erect.id));
    ck_assert_str_eq(chain, "chop collect build erect erect ");
}

TEST(a_villager_leaves_a_tree_to_the_wolf_that_stays_by_it) {
    Scene *scene = scene_create(
        "{'rules': {'extends': 'village', 'units': {'wolf': {'reflexes': []}}}, 'players': [{}],"
        " 'units': 'villager 1 5.5 2.5; hall 1 2.5 2.5; tree 0 12.5 2.5; tree 0 2.5 20.5; wolf 0 13.5 3.5'}");
    scene_order(scene, STOCKPILE(10));
    scene_run_until(scene, 600, "mined other=4");
    ck_assert_str_eq(scene_list(scene, "unit", "push action=flee"), "");
}

TEST(a_newcomer_takes_the_place_in_a_family_that_a_death_left) {
    Scene *scene = scene_create("{'rules': 'village', 'units': '9 villager 1 5.5 5.5; villager 1 1.5 1.5 7'}");
    scene_order(scene, "{'action': 'destroy', 'units': [1, 4, 6]}");
    for (int i = 0; i < 10; i++) scene_order(scene, "{'action': 'spawn', 'type': 'villager', 'x': 20, 'y': 20}");
    ck_assert_str_eq(scene_list(scene, "family", "born tick>0"), "1 1 2 3 3 3 7 7 7 8");
}
