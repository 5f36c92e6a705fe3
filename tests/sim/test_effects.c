/* Effects at their bounds, and where they meet one another. examples/mechanics has the ordinary cases. */
#include "debrief/limits.h"
#include "support/scene.h"

/* An `imp` has these triggers, and a `post` does nothing. */
static Scene *imps(const char *units, const char *triggers, const char *more) {
    return scene_create("{'units': '%s', 'map': {'width': 256, 'height': 256}, 'rules': {'extends': 'skirmish',"
                        "'stats': {'heat': {'for': ['unit'], 'min': -2000000}}, 'units': {"
                        "'post': {'hp': 1000000}, 'imp': {'hp': 1000, 'speed': 0.1, 'triggers': [%s]}}%s}}",
                        units, triggers, more);
}

#define ON(moment, effects) "{'on': '" moment "', 'effects': [" effects "]}"
#define AT_TICK_1(effects) "{'on': 'every', 'if': 'tick == 1', 'effects': [" effects "]}"

static int32_t rows(const Scene *scene, TableId table) {
    return scene_state(scene)->tables[table].live;
}

TEST(triggers_that_feed_each_other_stop_after_so_many_rounds) {
    Scene *scene = imps("imp 1 2 2", AT_TICK_1("{'harm': 1}") "," ON("hurt", "{'harm': 1}"), "");
    scene_run(scene, 3);
    ck_assert_int_eq(scene_unit(scene, 1)->hp, 1000 - LIMIT_CHAIN);
    ck_assert_str_eq(scene_list(scene, "detail", "fizzled unit=1 tick=1"), "chain_too_long");
    ck_assert_int_eq(scene_count(scene, "damaged tick>1"), 0);
}

TEST(a_status_that_renews_itself_stops_too) {
    Scene *scene = imps("imp 1 2 2", AT_TICK_1("{'apply': 'flicker'}"),
                        ", 'statuses': {'flicker': {'triggers': [" ON("gained", "{'clear': 'flicker'}") "," ON(
                            "shed", "{'apply': 'flicker'}") "]}}");
    scene_run(scene, 2);
    ck_assert_int_eq(scene_count(scene, "gained") + scene_count(scene, "shed"), LIMIT_CHAIN);
    ck_assert_int_eq(scene_count(scene, "fizzled detail=chain_too_long"), 1);
}

TEST(one_that_is_revived_and_killed_without_end_is_dead_or_whole_at_the_end_of_the_tick) {
    Scene *scene = imps("imp 1 2 2", AT_TICK_1("{'harm': 1000}") "," ON("dying", "{'revive': 1}, {'harm': 1}"), "");
    scene_run(scene, 1);
    ck_assert_int_eq(scene_count(scene, "healed"), LIMIT_CHAIN - 1);
    ck_assert_int_eq(scene_count(scene, "died unit=1 detail=killed"), 1);
}

TEST(effects_that_fan_out_meet_the_budget_of_a_tick_and_have_it_afresh_in_the_next) {
    Scene *scene = imps("600 imp 1 2 2", ON("every", "{'change': {'heat': 1}, 'within': 99, 'if': 'it == self'}"), "");
    scene_run(scene, 2);
    ck_assert_str_eq(scene_list(scene, "tick", "fizzled detail=too_many_effects"), "1 2");
    ck_assert_int_eq(scene_count(scene, "changed tick=1"), LIMIT_EFFECTS / 602);
    ck_assert_int_eq(scene_count(scene, "changed tick=2"), LIMIT_EFFECTS / 602);
}

TEST(spawns_that_multiply_stop_at_the_most_units) {
    Scene *scene = imps("imp 1 128 128", ON("born", "{'spawn': 'imp', 'count': 3, 'at': 'random_point'}"), "");
    scene_run(scene, 1);
    ck_assert_int_eq(rows(scene, TABLE_UNITS), LIMIT_UNITS);
    ck_assert_int_gt(scene_count(scene, "fizzled detail=too_many_units"), 0);
}

TEST(a_horde_spawned_on_one_spot_can_be_played_on) {
    Scene *scene = imps("imp 1 128 128", AT_TICK_1("{'spawn': 'post', 'count': 1000000000}"), "");
    scene_run(scene, 3);
    ck_assert_int_eq(rows(scene, TABLE_UNITS), LIMIT_UNITS);
    ck_assert_str_eq(scene_list(scene, "detail", "fizzled"), "overflow too_many_units");
}

TEST(projectiles_that_multiply_stop_at_their_limit) {
    Scene *scene = imps("imp 1 2 2; 250 post 2 200 200", ON("every", "{'fire': 'dart', 'to': 'enemies'}"),
                        ", 'weapons': {'dart': {'damage': 1, 'projectile': {'speed': 0.01}}}");
    scene_check_every(scene, 100);
    scene_run(scene, LIMIT_UNITS / 250 + 1);
    ck_assert_int_eq(rows(scene, TABLE_PROJECTILES), LIMIT_UNITS);
    ck_assert_int_eq(scene_count(scene, "fizzled detail=too_many_units"), 250);
}

TEST(a_projectile_that_never_arrives_comes_down) {
    Scene *scene = imps("imp 1 2 2; post 2 200 200", AT_TICK_1("{'fire': 'dart', 'to': 'enemies'}"),
                        ", 'weapons': {'dart': {'damage': 1, 'projectile': {'speed': 0.01, 'homes': true}}}");
    scene_check_every(scene, 500);
    ck_assert_int_eq(scene_run_until(scene, 2 * LIMIT_FLIGHT_TICKS, "missed"), 1 + LIMIT_FLIGHT_TICKS);
    ck_assert_int_eq(rows(scene, TABLE_PROJECTILES), 0);
}

#define HUGE "'1000000000 * 1000000000'"

static const struct {
    const char *effect, *event;
    int32_t amount;
} huge[] = {
    {"{'harm': " HUGE ", 'to': 'enemies'}", "damaged", 1000000},
    {"{'change': {'heat': " HUGE "}}", "changed", LIMIT_STAT},
    {"{'set': {'heat': -1000000000}}", "changed", -LIMIT_STAT},
    {"{'pay': {'minerals': -1000000000}}", "paid", -LIMIT_STAT},
    {"{'apply': 'marked', 'ticks': " HUGE "}", "gained", 1},
};

TEST_EACH(an_amount_that_overflows_is_cut_and_the_record_says_so, i, COUNT_OF(huge)) {
    Scene *scene =
        imps("imp 1 2 2; post 2 9 9", test_format(AT_TICK_1("%s"), huge[i].effect), ", 'statuses': {'marked': {}}");
    scene_run(scene, 2);
    ck_assert_str_eq(scene_list(scene, "detail", "fizzled"), "overflow");
    ck_assert_int_eq(scene_sum(scene, "amount", "%s", huge[i].event), huge[i].amount);
}

TEST(bonuses_that_pile_up_stay_within_each_figure) {
    Scene *scene = imps("imp 1 2 2", ON("every", "{'apply': 'giant'}"),
                        ", 'statuses': {'giant': {'stacks': 100, 'factor': {'hp': 100, 'sight': 100},"
                        " 'bonus': {'hp': 1000000, 'heat': {'max': 2000000, 'rate': 2000000}}}}");
    scene_run(scene, 110);
    const Unit *imp = scene_unit(scene, 1);
    ck_assert_int_eq(imp->hp, 1000000);
    ck_assert_int_eq(imp->sight, 64 * ONE);
    ck_assert_int_eq(stat_at(state_stats(scene_state(scene), imp->stats), 110), LIMIT_STAT * ONE);
}

TEST(places_off_the_map_are_taken_at_its_edge) {
    Scene *scene =
        imps("imp 1 2 2",
             AT_TICK_1("{'move': 'at(-1000000000, 1000000000)'}, {'spawn': 'post', 'at': 'at(1000000000, -5)'},"
                       "{'harm': 1, 'within': " HUGE ", 'at': 'at(1000000000, 1000000000)'}"),
             "");
    scene_run(scene, 1);
    ck_assert_double_lt(scene_distance(scene, 1, 0, 256), 1);
    ck_assert_double_lt(scene_distance(scene, 2, 256, 0), 1);
    ck_assert_int_eq(scene_unit(scene, 1)->hp, 999);
}

TEST(two_that_take_each_other_over_change_places) {
    Scene *scene = imps("imp 1 2 2; imp 2 9 9", AT_TICK_1("{'give': 'self', 'to': 'enemies'}"), "");
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 2, 'y': 90}");
    ck_assert_str_eq(scene_list(scene, "unit", "died detail=given"), "2 1");
    ck_assert_str_eq(scene_list(scene, "other", "born tick=1"), "2 1");
    ck_assert_str_eq(scene_list(scene, "player", "born tick=1"), "1 2");
    ck_assert_str_eq(scene_stack(scene, 4), "");
}

TEST(a_building_is_given_where_it_stands_and_the_dead_are_not) {
    Scene *scene = imps("imp 1 2 2; base 2 20.5 20.5; worker 2 9 9; worker 0 9 12",
                        AT_TICK_1("{'give': 'self', 'to': 'enemies'}, {'harm': 99, 'to': 'unit(3)'}"), "");
    scene_run(scene, 2);
    ck_assert_str_eq(scene_list(scene, "unit", "died detail=killed"), "3");
    ck_assert_int_eq(scene_count(scene, "born tick=1 player=1"), 2);
    ck_assert_double_eq(scene_distance(scene, scene_first(scene, "unit", "born tick=1 detail=base"), 20.5, 20.5), 0);
}

TEST(one_that_is_revived_and_killed_again_is_credited_to_the_second_killer) {
    Scene *scene =
        imps("imp 1 2 2; imp 2 9 9",
             AT_TICK_1("{'harm': 1000, 'to': 'enemies', 'if': 'x > 5'}") ","
                                                                         "{'on': 'dying', 'if': 'target != self', "
                                                                         "'effects': [{'revive': 5}, {'harm': 9}]}",
             "");
    scene_run(scene, 1);
    ck_assert_str_eq(scene_list(scene, "other", "damaged unit=1"), "2 1");
    ck_assert_str_eq(scene_list(scene, "other", "died"), "1");
}

TEST(units_that_take_root_are_among_the_buildings_and_leave_them_again) {
    Scene *scene =
        imps("imp 1 5.5 5.5; base 1 20.5 20.5; imp 1 40.5 5.5; worker 1 5 9", AT_TICK_1("{'morph': 'base'}"),
             ", 'statuses': {'rooted': {'for': ['base'], 'while': 'tick == 3 and y < 9',"
             " 'triggers': [" ON(
                 "gained",
                 "{'morph': 'imp'}") "]}}, 'actions': {'ask': {'order': [[]],"
                                     " 'step': 'apply', 'effects': [{'harm': 1, 'to': 'nearest_depot(minerals)'}]}}");
    scene_run(scene, 1);
    scene_order(scene, "{'action': 'ask', 'units': [4]}");
    scene_run(scene, 1);
    scene_order(scene, "{'action': 'ask', 'units': [4]}");
    ck_assert_str_eq(scene_list(scene, "unit", "damaged"), "1 2");
}

TEST(a_morph_keeps_the_share_of_health_under_a_bonus) {
    Scene *scene = imps("imp 1 2 2", AT_TICK_1("{'harm': 1500}") "," ON("hurt", "{'morph': 'worker'}"),
                        ", 'statuses': {'hale': {'for': ['unit'], 'factor': {'hp': 2}}}");
    scene_run(scene, 1);
    ck_assert_int_eq(scene_unit(scene, 1)->hp, (int32_t)scene_figure(scene, "units/worker/hp") * 2 / 4);
}

TEST(labour_gives_a_site_no_more_hit_points_than_a_status_leaves_it) {
    Scene *scene = imps("worker 1 2 2; base 1 20.5 20.5; imp 1 9 9", AT_TICK_1("{'pay': {'minerals': -999}}"),
                        ", 'statuses': {'frail': {'factor': {'hp': 0.5}}},"
                        " 'actions': {'curse': {'order': [[]], 'channel': 'aux', 'step': 'apply',"
                        " 'effects': [{'apply': 'frail', 'to': 'units(barracks)'}]}}");
    scene_run(scene, 1);
    scene_order(scene, "{'action': 'build', 'units': [1], 'type': 'barracks', 'x': 4.5, 'y': 2.5}");
    scene_run(scene, 30);
    scene_order(scene, "{'action': 'curse', 'units': [1]}");
    scene_run(scene, (int32_t)scene_figure(scene, "units/barracks/time"));
    ck_assert_int_eq(scene_unit(scene, 4)->hp, (int32_t)scene_figure(scene, "units/barracks/hp") / 2);
}
