/* The walk of a decision graph, seen through its trace. */
#include "support/scene.h"

#include <stdio.h>

#define WAIT "'do': {'action': 'wait'}"

/* Player 1 runs one graph at every tick. `heading` holds more keys of the bot, each with a comma after it. */
static Scene *play(const char *setup, const char *heading, const char *nodes) {
    return scene_create(
        "{%s, 'players': [{'bot': {'format': 1, %s 'graphs': {'main': {'every': 1, 'nodes': {%s}}}}}, {}]}", setup,
        heading, nodes);
}

static void print_value(const Scene *scene, FILE *out, ValueType type, Value value) {
    Point point = value_point(value);
    if (type == VALUE_NUMBER) fprintf(out, "%g", (double)value / ONE);
    if (type == VALUE_TRUTH || type == VALUE_UNIT) fprintf(out, "%d", (int)value);
    if (type == VALUE_NAME) fputs(scene_text(scene, (Name)value), out);
    if (type == VALUE_POINT) fprintf(out, "(%g %g)", (double)point.x / ONE, (double)point.y / ONE);
    for (int32_t i = 0; type == VALUE_GROUP && i < value_list_count(value); i++)
        fprintf(out, "%s%d", i ? "," : "", (int)scene_log(scene)->values.items[value_list_first(value) + i]);
}

/* The steps of a tick's decisions, each as "node+ $slot=value/bound reason", with "-" for one that failed. */
static const char *trace_at(const Scene *scene, int32_t tick) {
    const SceneLog *log = scene_log(scene);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (const Logged *row = log->events.items; row < log->events.items + log->events.count; row++) {
        if (row->tick != tick || row->event.kind != EVENT_DECISION) continue;
        for (int32_t i = 0; i < row->event.decision.step_count; i++) {
            const TraceStep *step = &log->steps.items[row->event.decision.first_step + i];
            fprintf(out, "%s%s%c", ftell(out) ? "; " : "", scene_text(scene, step->node), step->passed ? '+' : '-');
            if (step->has_value || step->wrote)
                fprintf(out, " %s%s", scene_text(scene, step->wrote), step->wrote && step->has_value ? "=" : "");
            if (step->has_value) print_value(scene, out, step->type, step->value);
            if (step->has_bound) fputc('/', out);
            if (step->has_bound) print_value(scene, out, step->type, step->bound);
            if (step->reason) fprintf(out, " %s", scene_text(scene, step->reason));
        }
    }
    fclose(out);
    return test_keep(text);
}

static const char *next_trace(Scene *scene) {
    scene_run(scene, 1);
    return trace_at(scene, scene_now(scene));
}

static const char *coin_tosses(int seed) {
    Scene *scene = play(test_format("'units': 'worker 1 5 5', 'seed': %d", seed), "",
                        "'toss': {'then': ['h', 't']}, 'h': {'if': 'chance(50)', " WAIT "}, 't': {" WAIT "}");
    scene_run(scene, 200);
    int32_t heads = scene_count(scene, "decision action_node=h");
    ck_assert(heads > 70 && heads < 130);
    return scene_list(scene, "action_node", "decision");
}

TEST(chance_repeats_for_one_seed_and_differs_over_seeds) {
    ck_assert_str_eq(coin_tosses(1), coin_tosses(1));
    ck_assert_str_ne(coin_tosses(1), coin_tosses(2));
    ck_assert_str_ne(coin_tosses(2), coin_tosses(3));
}

TEST(conditions_stop_at_the_first_that_fails_and_the_walk_at_the_first_action) {
    Scene *scene = play("'units': '2 worker 1 5 5'", "",
                        "'root': {'then': ['a', 'b', 'c']}, 'b': {" WAIT "}, 'c': {" WAIT "},"
                        "'a': {'if': ['tick > 0', 'count(worker) >= 3', 'tick < 9'], " WAIT "}");
    ck_assert_str_eq(next_trace(scene), "root+; a+ 1/0; a- 2/3; b+");
    ck_assert_int_eq(scene_count(scene, "command"), 0);
}

TEST(a_sibling_sees_the_focus_from_before_a_failed_branch) {
    Scene *scene =
        play("'units': '2 worker 1 5 5'", "",
             "'root': {'pick': {'who': {'from': 'units', 'min': 'x(it)'}}, 'then': ['branch', 'sibling']},"
             "'branch': {'pick': {'who': {'from': 'units', 'max': 'x(it)'}}, 'then': ['never']},"
             "'never': {'if': 'x($who) < 0', " WAIT "},"
             "'sibling': {'if': 'x($who) > 0', 'do': {'action': 'move', 'units': '$who', 'point': 'centre'}}");
    ck_assert_str_eq(next_trace(scene),
                     "root+ $who=1; branch+ $who=2; never- 6/0; branch- $who=1 undone; sibling+ 5/0; sibling+ 1");
    ck_assert_str_eq(scene_list(scene, "unit", "answer"), "1");
    ck_assert_int_eq(scene_first(scene, "decision", "command"), scene_first(scene, "id", "decision"));
}

TEST(a_refused_command_fails_its_node_with_the_reason) {
    Scene *scene = play("'units': 'base 1 5.5 5.5'", "",
                        "'root': {'then': ['buy', 'rest']}, 'rest': {" WAIT "},"
                        "'buy': {'do': {'action': 'train', 'type': 'worker', 'units': 'units(base)'}}");
    ck_assert_str_eq(next_trace(scene), test_format("root+; buy- 1 %s; rest+", scene_text(scene, WORD_TOO_POOR)));
}

TEST(a_late_decision_that_did_nothing_shows_what_held_it_back) {
    Scene *scene = play("'units': 'base 1 5.5 5.5'", "", "'buy': {'if': 'bank(minerals) >= tick / 100', " WAIT "}");
    scene_check_every(scene, 1000);
    scene_run(scene, 10000);
    ck_assert_str_eq(trace_at(scene, 9950), "buy- 0/99.5");
    ck_assert_int_eq(scene_count(scene, "decision action_node=0"), 10000);
}

TEST(a_walk_that_explodes_stops_at_the_visit_limit_and_writes_nothing) {
    const char *nodes = "'root': {'set': {'@runs': '@runs + 1'}, 'then': ['n0', 'rest']}, 'rest': {" WAIT "},"
                        "'n40': {'if': 'false', " WAIT "}";
    for (int i = 0; i < 40; i++) nodes = test_format("%s, 'n%d': {'then': ['n%d', 'n%d']}", nodes, i, i + 1, i + 1);
    Scene *scene = play("'units': 'worker 1 5 5'", "'memory': {'runs': 0},", nodes);
    scene_run(scene, 1);
    const SceneLog *log = scene_log(scene);
    ck_assert_int_eq(log->steps.count, LIMIT_BOT_VISITS + 1);
    ck_assert_str_eq(scene_text(scene, log->steps.items[LIMIT_BOT_VISITS].reason), "visit_limit");
    ck_assert_int_eq(scene_first(scene, "action_node", "decision"), 0);
    assert_contains(next_trace(scene), "root+ @runs=1;");
}

TEST(memory_is_written_only_along_the_path_that_succeeds) {
    Scene *scene = play("'units': 'worker 1 5 5'", "'memory': {'n': 10},",
                        "'root': {'set': {'@n': '@n + 1'}, 'then': ['detour', 'act']},"
                        "'detour': {'if': 'tick == 2', 'set': {'@n': 99}, 'then': ['never']},"
                        "'never': {'if': 'false', " WAIT "}, 'act': {'if': 'tick >= 2', " WAIT "}");
    ck_assert_str_eq(next_trace(scene), "root+ @n=11; detour- 1/2; act- 1/2; root- @n undone");
    ck_assert_str_eq(next_trace(scene),
                     "root+ @n=11; detour+ 2/2; detour+ @n=99; never-; detour- @n undone; act+ 2/2; act+");
    assert_contains(next_trace(scene), "root+ @n=12;");
}

TEST(memory_keeps_words_points_and_negative_numbers) {
    Scene *scene = play("'units': 'worker 1 5 5'", "'memory': {'plan': '`wait`', 'spot': 'nowhere', 'debt': 0},",
                        "'root': {'then': ['write', 'read']},"
                        "'write': {'if': '@plan == `wait`', 'set': {'@plan': '`go`', '@spot': 'at(30, 7.5)',"
                        "  '@debt': '-5000000'}, " WAIT "}, 'read': {'pick': {'p': '@spot', 'd': '@debt'}, " WAIT "}");
    scene_run(scene, 1);
    ck_assert_str_eq(next_trace(scene), "root+; write- go/wait; read+ $p=(30 7.5); read+ $d=-5e+06; read+");
}

TEST(unit_memory_is_written_to_each_own_unit_of_a_group) {
    Scene *scene = play("'units': '3 worker 1 5 5; worker 2 9 9'", "'unit_memory': {'squad': 0},",
                        "'tag': {'pick': {'some': {'from': 'units', 'where': '@squad(it) == 0', 'limit': 2},"
                        "                 'foe': {'from': 'enemies', 'where': '@squad(it) == 0'}},"
                        "        'set': {'@squad($some)': 'tick', '@squad($foe)': 7}, " WAIT "}");
    assert_contains(next_trace(scene), "tag+ $some=1,2; tag+ $foe=4;");
    assert_contains(next_trace(scene), "tag+ $some=3; tag+ $foe=4;");
    ck_assert_str_eq(next_trace(scene), "tag- empty");
}

TEST(a_per_unit_graph_has_its_own_memory_and_interrupts) {
    Scene *scene = scene_create(
        "{'units': '2 soldier 1 5 5; worker 1 9 9', 'players': [{'bot': {'format': 1, 'unit_memory': {'done': false},"
        " 'graphs': {'each': {'for': ['fighter'], 'every': 5, 'nodes': {'step': {'if': 'not @done',"
        "   'set': {'@done': true}, 'do': {'action': 'move', 'point': 'at(x, 9)'}}}}}}}]}");
    scene_order(scene, "{'action': 'move', 'units': [1, 2], 'x': 25, 'y': 5}");
    scene_run(scene, 19);
    for (int unit = 1; unit <= 3; unit++) {
        ck_assert_int_eq(scene_count(scene, "decision unit=%d", unit), unit < 3 ? 4 : 0);
        ck_assert_int_eq(scene_count(scene, "decision unit=%d action_node=step", unit), unit < 3);
    }
    ck_assert_str_eq(scene_list(scene, "mode", "command decision>0"), "interrupt interrupt");
    scene_run_until_orders_end(scene, 400);
    ck_assert(scene_distance(scene, 1, 25, 5) < 2 && scene_distance(scene, 2, 25, 5) < 2);
}

TEST(parameters_tune_one_graph_into_several_bots) {
    const char *nodes = "'enough': {'if': 'count(sort) >= wanted', " WAIT "}",
               *units = "'units': '2 worker 1 5 5; soldier 1 9 9'";
    ck_assert_str_eq(next_trace(play(units, "'parameters': {'sort': 'worker', 'wanted': 2},", nodes)),
                     "enough+ 2/2; enough+");
    ck_assert_str_eq(next_trace(play(units, "'parameters': {'sort': 'soldier', 'wanted': 1.5},", nodes)),
                     "enough- 1/1.5");
}

/* Player 1 owns 1 to 5. Enemy 6 is in sight, and 7 is not. */
static const struct {
    const char *pick, *in_the_open, *under_fog;
} picks[] = {
    {"'units(worker)'", "1,2,3,4", NULL},
    {"{'from': 'units', 'where': ['x(it) > 3', 'is(it, worker)']}", "1,3,4", NULL},
    {"{'from': 'units(worker)', 'min': 'x(it)'}", "2", NULL},
    {"{'from': 'units(worker)', 'max': 'x(it)'}", "1", NULL},
    {"{'from': 'units(worker)', 'max': ['x(it)', 'y(it)']}", "4", NULL},
    {"{'from': 'units(worker)', 'limit': 2}", "1,2", NULL},
    {"{'from': 'units(worker)', 'min': 'x(it)', 'limit': 3}", "2,3,1", NULL},
    {"{'from': 'units(worker)', 'where': 'y(it) < 5', 'max': 'x(it)', 'limit': 9}", "1,3,2", NULL},
    {"{'from': 'units', 'where': 'x(it) > 99'}", "", NULL},
    {"{'from': 'units', 'limit': 0}", "", NULL},
    {"'units(soldier)'", "", NULL},
    {"'count(soldier)'", "0", NULL},
    {"'place_of(units(worker))'", "(5.5 3)", NULL},
    {"'nearest_enemy_start(home)'", "(12 2)", NULL},
    {"'nodes(minerals)'", "8", NULL},
    {"'enemies'", "6,7", "6"},
    {"'enemies_near(50, home)'", "6,7", "6"},
    {"'enemies_near(5, at(29, 29))'", "7", ""},
    {"{'from': 'enemies', 'max': 'hp(it)'}", "7", "6"},
    {"'is_idle(enemies(worker))'", "1", "0"},
};

TEST_EACH(a_pick_finds_the_same_or_less_under_fog, row, COUNT_OF(picks)) {
    for (int fog = 0; fog <= 1; fog++) {
        Scene *scene = play(test_format("'fog': %s, 'units': 'worker 1 8 2; worker 1 2 2; worker 1 4 2; worker 1 8 6;"
                                        "base 1 4.5 10.5; worker 2 12 2; base 2 28.5 28.5; minerals 0 28.5 20.5'",
                                        fog ? "true" : "false"),
                            "", test_format("'n': {'pick': {'found': %s}, " WAIT "}", picks[row].pick));
        const char *found = fog && picks[row].under_fog ? picks[row].under_fog : picks[row].in_the_open;
        ck_assert_str_eq(next_trace(scene), *found ? test_format("n+ $found=%s; n+", found) : "n- empty");
    }
}

TEST(a_remembered_enemy_that_enters_the_fog_reads_as_a_dead_one) {
    for (int dies = 0; dies <= 1; dies++) {
        Scene *scene = play("'fog': true, 'units': 'worker 1 2 2; worker 2 6 2'", "'memory': {'foe': 'nobody'},",
                            "'root': {'then': ['spot', 'look']}, 'spot': {'pick': {'seen': 'enemies'},"
                            " 'set': {'@foe': '$seen'}, " WAIT "}, 'look': {'if': ['@foe != nobody', 'hp(@foe) == 0',"
                            " 'place_of(@foe) == nowhere', 'not exists(@foe)'],"
                            " 'do': {'action': 'attack', 'units': 'units', 'target': '@foe'}}");
        scene_order(scene, "{'player': 2, 'action': 'move', 'units': [2], 'x': 30, 'y': 2}");
        if (dies) scene_order(scene, "{'action': 'destroy', 'units': [2]}");
        scene_run_until(scene, 100, "command action=attack");
        assert_contains(trace_at(scene, scene_now(scene)), "look+ 2/0; look+ 0/0; look+ (0 0)/(0 0); look+; look-");
        ck_assert_str_eq(scene_text(scene, scene_first(scene, "reason", "command action=attack")), "target_gone");
    }
}

TEST(assigned_lists_those_at_work_on_a_thing) {
    Scene *scene = play("'units': '3 worker 1 5 5; base 1 10.5 10.5; minerals 0 2.5 2.5'", "",
                        "'n': {'pick': {'miners': 'assigned(nodes)'}, " WAIT "}");
    ck_assert_str_eq(next_trace(scene), "n- empty");
    scene_order(scene, "{'action': 'gather', 'units': [1, 3], 'target': 5}");
    ck_assert_str_eq(trace_at(scene, 2), "n+ $miners=1,3; n+");
}

TEST(jobs_counts_for_the_faction_or_for_one_family) {
    Scene *scene = play("'rules': 'village', 'units': 'villager 1 5 5 1; villager 1 6 5 2; hall 1 10.5 10.5;"
                        "tree 0 2.5 2.5'",
                        "",
                        "'n': {'pick': {'all': 'jobs(stockpile)', 'one': 'jobs(stockpile, wood, 1)',"
                        " 'two': 'jobs(stockpile, wood, 2)', 'none': 'jobs(stockpile, wood, 9)'}, " WAIT "}");
    scene_order(scene, "{'action': 'stockpile', 'family': 2, 'type': 'wood', 'amount': 50}");
    ck_assert_str_eq(next_trace(scene), "n+ $all=0; n+ $one=0; n+ $two=1; n+ $none=0; n+");
}

TEST(under_fog_a_bot_counts_no_hidden_claims_or_miners) {
    Scene *scene = scene_create(
        "{'fog': true, 'map': {'width': 64, 'height': 16}, 'units': 'base 1 3.5 3.5; minerals 0 55.5 8.5; worker 2 "
        "54.6 8.5; worker 2 56.4 8.5',"
        " 'players': [{'bot': {'graphs': {'g': {'every': 1, 'nodes': {'n': {'pick': {'patch': 'nearest_node(minerals, "
        "centre)'}, 'then': ['leak']},"
        " 'leak': {'if': 'claims($patch) > 0 or not has_room($patch)', 'do': {'action': 'wait'}}}}}}}, {}]}");
    scene_order(scene, "{'player': 2, 'action': 'gather', 'units': [3, 4], 'target': 2}");
    scene_run(scene, 20);
    ck_assert(scene_unit(scene, 2)->claims == 2 && scene_unit(scene, 2)->miners == 2);
    ck_assert_int_eq(scene_count(scene, "decision action_node=leak"), 0);
}

TEST(a_write_to_an_enemys_memory_shows_as_failed) {
    Scene *scene = scene_create("{'units': 'worker 1 3 5; worker 2 6 5', 'players': [{'bot': {'unit_memory': {'last': "
                                "'nowhere'}, 'graphs': {'g':"
                                " {'nodes': {'n': {'set': {'@last(enemies)': 'centre', '@last(units)': 'centre'}, "
                                "'do': {'action': 'wait'}}}}}}}, {}]}");
    scene_run(scene, 1);
    const TraceStep *steps = scene_log(scene)->steps.items;
    ck_assert(!steps[0].passed && steps[0].reason == WORD_NOT_OWN && steps[1].passed && steps[2].passed);
}
