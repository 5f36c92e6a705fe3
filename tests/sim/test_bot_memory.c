/* Groups, lists, what a player last saw, and the mode that switches interrupts. */
#include "support/scene.h"

#define WAIT "'do': {'action': 'wait'}"

/* Player 1 runs one node at every tick. `heading` holds more keys of the bot, each with a comma after it. */
static const char *setup_of(const char *setup, const char *heading, const char *node) {
    return test_format("{%s, 'players': [{'bot': {%s 'graphs': {'main': {'every': 1, 'nodes': {'n': {%s}}}}}}, {}]}",
                       setup, heading, node);
}

static Scene *watch(const char *setup, const char *heading, const char *expression) {
    return scene_create("%s", setup_of(setup, heading, test_format("'pick': {'it_is': '%s'}, " WAIT, expression)));
}

/* The value of the latest pick or write, as text. */
static const char *latest(const Scene *scene) {
    const SceneLog *log = scene_log(scene);
    const TraceStep *step = log->steps.items + log->steps.count - 1;
    while (step->kind != WORD_PICK) step--;
    Point point = value_point(step->value);
    if (!step->has_value) return "none";
    if (step->type == VALUE_NAME) return scene_text(scene, (Name)step->value);
    if (step->type == VALUE_POINT) return test_format("%g %g", (double)point.x / ONE, (double)point.y / ONE);
    if (step->type != VALUE_GROUP)
        return test_format("%.10g", (double)step->value / (step->type == VALUE_NUMBER ? ONE : 1));
    const char *ids = "";
    for (int32_t i = 0; i < value_list_count(step->value); i++)
        ids = test_format("%s%s%d", ids, i ? " " : "", (int)log->values.items[value_list_first(step->value) + i]);
    return ids;
}

static const char *after(Scene *scene, int32_t ticks) {
    scene_run(scene, ticks);
    return latest(scene);
}

TEST(a_group_keeps_its_members_until_they_die_or_it_is_written_anew) {
    Scene *scene = scene_create(
        "%s", setup_of("'units': '3 soldier 1 5 5; brute 1 9 9; worker 2 30 30'", "'memory': {'squad': []},",
                       "'set': {'@squad': 'if(tick == 1, union(units(soldier), enemies), if(tick == 5, "
                       "union(except(@squad, unit(1)), unit(4)), @squad))'}, " WAIT));
    ck_assert_str_eq(after(scene, 1), "1 2 3 5");
    ck_assert_str_eq(after(scene, 1), "1 2 3");
    scene_order(scene, "{'action': 'destroy', 'units': [2]}");
    ck_assert_str_eq(after(scene, 1), "1 3");
    ck_assert_str_eq(after(scene, 2), "3 4");
}

static const char *const lists =
    "'parameters': {'plan': ['worker', 'barracks'], 'waves': [4, 6.5], 'posts': [[3, 4], [99, 8]]},";

static const char *const readings[][2] = {
    {"plan(1)", "barracks"},        {"plan(2)", "none"},        {"plan(0 - 1)", "none"},
    {"cost(plan(tick - 1))", "50"}, {"waves(1.9)", "6.5"},      {"size(waves) + size(units)", "3"},
    {"posts(1)", "31.999 8"},       {"place_of(posts)", "3 4"}, {"among(unit(1), units)", "1"},
    {"among(unit(2), units)", "0"}, {"owner(unit(2))", "2"},    {"since_scouted(centre)", "0"},
};

TEST_EACH(lists_and_sets_read_as_they_should, row, COUNT_OF(readings)) {
    ck_assert_str_eq(after(watch("'units': 'worker 1 5 5; worker 2 20 20'", lists, readings[row][0]), 1),
                     readings[row][1]);
}

static const char *const faults[][3] = {
    {"'parameters': {'plan': ['worker', 2]},", "tick", "the first of the list is a name"},
    {"'parameters': {'plan': ['nobody']},", "tick", "a list holds"},
    {"'parameters': {'plan': [[1]]},", "tick", "as [x, y]"},
    {"'parameters': {'plan': ['worker']},", "plan", "write plan(0)"},
    {"'memory': {'squad': [1]},", "tick", "as []"},
    {"'unit_memory': {'squad': []},", "tick", "as []"},
};

TEST_EACH(a_wrong_list_is_refused_with_its_cause, row, COUNT_OF(faults)) {
    Error error = {0};
    const char *node = test_format("'pick': {'it_is': '%s'}, " WAIT, faults[row][1]);
    ck_assert_ptr_null(game_create(scene_setup("%s", setup_of("'seed': 1", faults[row][0], node)), NULL, &error));
    assert_contains(error.detail, faults[row][2]);
}

/* Worker 1 sees a barracks and a worker, and walks away. */
static Scene *scout_and_leave(const char *expression) {
    Scene *scene =
        watch("'fog': true, 'units': 'worker 1 22 22; barracks 2 26.5 22.5; worker 2 22 26; base 2 28.5 3.5'", "",
              expression);
    scene_run(scene, 8);
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 2, 'y': 2}");
    scene_run_until_orders_end(scene, 400);
    return scene;
}

static const char *const recalled[][2] = {
    {"known_enemies", "2 3"},
    {"known_enemies(building)", "2"},
    {"enemies", "none"},
    {"seen_at(unit(2))", "26.5 22.5"},
    {"seen_type(known_enemies(unit))", "worker"},
    {"seen_hp(unit(2)) + seen_hp(unit(4))", "600"},
    {"since_seen(unit(3)) > 100 and since_seen(unit(3)) < tick", "1"},
    {"since_seen(unit(4))", "1000000000"},
    {"since_scouted(at(22, 22)) > 100 and since_scouted(at(22, 22)) < tick", "1"},
    {"since_scouted(at(2, 2)) + since_scouted(at(28, 3))", "1000000000"},
    {"since_scouted(at(2, 2))", "0"},
    {"in_sight(at(6, 6)) and not in_sight(at(22, 22))", "1"},
    {"threat(at(22, 22))", "2.449"},
    {"threat(at(22, 22), 3)", "0"},
};

TEST_EACH(a_player_remembers_what_it_saw_and_no_more, row, COUNT_OF(recalled)) {
    ck_assert_str_eq(latest(scout_and_leave(recalled[row][0])), recalled[row][1]);
}

TEST(a_building_is_forgotten_once_its_place_is_seen_empty_and_a_unit_only_if_it_is_seen_to_die) {
    Scene *scene = scout_and_leave("known_enemies");
    scene_order(scene, "{'player': 2, 'action': 'destroy', 'units': [2, 3]}");
    ck_assert_str_eq(after(scene, 10), "2 3");
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 22, 'y': 22}");
    ck_assert_str_eq(after(scene, 400), "3");
    scene_order(scene, "{'player': 2, 'action': 'spawn', 'type': 'worker', 'x': 20, 'y': 20}");
    ck_assert_str_eq(after(scene, 10), "3 5");
    scene_order(scene, "{'player': 2, 'action': 'destroy', 'units': [5]}");
    ck_assert_str_eq(after(scene, 10), "3");
}

TEST(a_player_remembers_what_its_team_mate_saw) {
    Scene *scene = scene_create("{'fog': true, 'players': [{'team': 1, 'last_seen': true}, {'team': 1}, {}],"
                                " 'units': 'worker 1 2 2; worker 2 26 26; worker 3 29 29'}");
    scene_run(scene, 4);
    const State *state = scene_state(scene);
    ck_assert_int_eq(state->tables[TABLE_SIGHTINGS].live, 1);
    ck_assert_int_eq(state_sightings(state, state_players(state, 1)->sightings)->unit, 3);
    ck_assert(state_lookouts(state, 6 * 8 + 6 + 1)->watched);
}

TEST(a_player_that_does_not_ask_keeps_nothing) {
    const State *state = scene_state(scout_and_leave("enemies"));
    ck_assert_int_eq(state->tables[TABLE_SIGHTINGS].live + state->tables[TABLE_LOOKOUTS].live, 0);
}

TEST(switch_takes_the_place_of_the_running_interrupt_and_spares_the_order_beneath) {
    Scene *scene = scene_create("{'units': 'worker 1 2 2'}");
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 30, 'y': 2}");
    for (int i = 0; i < 40; i++) {
        scene_send(scene, "{'action': 'move', 'units': [1], 'x': %d, 'y': 30, 'mode': 'switch'}", 1 + i % 2);
        scene_order(scene, "{'action': 'move', 'units': [1], 'x': %d, 'y': 30, 'mode': 'switch'}", 3 + i % 2);
        ck_assert_str_eq(scene_stack(scene, 1), "move move");
    }
    scene_order(scene, "{'action': 'move', 'units': [1], 'x': 4, 'y': 30, 'mode': 'switch'}");
    ck_assert_int_eq(scene_count(scene, "merged"), 1);
    scene_run_until_orders_end(scene, 600);
    ck_assert_int_eq(scene_count(scene, "pop reason=arrived"), 2);
    ck_assert(scene_distance(scene, 1, 30, 2) < 1);
}
