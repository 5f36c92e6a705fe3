/* `debrief test`, and `shrink`, which writes its scenarios. */
#include "support/follow.h"
#include "support/query.h"

#include <unistd.h>

#define WALK                                                                                                          \
    "'setup': {'map': {'width': 30, 'height': 9}, 'victory': 'none', 'units': [{'type': 'worker', 'player': 1, 'x': " \
    "2, 'y': 4},"                                                                                                     \
    " {'type': 'worker', 'player': 1, 'x': 2, 'y': 7, 'hp': 9}]}, 'ticks': 100,"                                      \
    " 'inputs': [{'player': 1, 'action': 'move', 'units': [1], 'x': 12, 'y': 4}"

static void write_json(const char *name, const char *text) {
    scratch_write(name, json_quotes(text));
}

static const struct {
    const char *expectation, *failure; /* the failure is NULL if it holds */
} expectations[] = {
    {"{'always': {'for': 'worker', 'if': 'x < 13'}, 'count': 2}"},
    {"{'always': {'for': 'worker', 'if': 'x < 13'}, 'count': 3}", "it needs 3 such units, and there were 2"},
    {"{'always': {'for': 'worker', 'if': 'hp > 9'}}", "tick 0: expectation 1 fails"},
    {"{'always': {'for': 'soldier', 'if': 'hp > 9'}}", "there were 0"},
    {"{'always': {'unit': 1, 'if': 'x > 5'}, 'from': 30}"},
    {"{'finally': {'for': 'worker', 'if': 'is_idle'}}"},
    {"{'finally': {'for': 'worker', 'if': 'x > 11'}}", "for worker 2 (x = 2)"},
    {"{'finally': {'unit': 1, 'if': 'x < 5'}, 'to': 10}"},
    {"{'eventually': {'for': 'worker', 'if': 'x > 11'}}"},
    {"{'eventually': {'for': 'worker', 'if': 'x > 11'}, 'to': 20}", "it never held"},
    {"{'eventually': {'event': 'pop', 'reason': 'arrived'}}"},
    {"{'never': {'event': 'pop', 'reason': 'arrived'}}",
     "such an event for worker 1 (event = pop, reason = arrived, action = move, "},
    {"{'never': {'unit': 1, 'if': 'is_idle', 'lasting': 60}}"},
    {"{'never': {'for': 'worker', 'if': 'is_idle', 'lasting': 60}}", "it has held since tick 0 for worker 2"},
    {"{'sql': 'SELECT count(*) = 1 FROM commands WHERE match_id = :match'}"},
    {"{'sql': 'SELECT 0, count(*) AS n FROM units_at(:match, :to)'}", "n = 2"},
    {"{'sql': 'SELECT 1 WHERE 0'}", "no row"},
};

TEST_EACH(an_expectation_holds_or_says_why_not, i, COUNT_OF(expectations)) {
    const char *failure = expectations[i].failure;
    write_json("a.json", test_format("{" WALK "], 'expect': [%s]}", expectations[i].expectation));
    assert_contains(expect_exit(cli("test", "a.json"), failure != NULL).out, failure ? failure : "1 passed");
    ck_assert_int_eq(access(scratch_path("debrief.db"), F_OK) == 0, failure != NULL);
}

TEST(the_service_judges_a_scenario_alike_but_runs_no_sql_and_stores_nothing) {
    Server *server = server_start("a.db");
    for (int i = 0; i < COUNT_OF(expectations); i++) {
        const char *expectation = expectations[i].expectation;
        bool is_sql = strstr(expectation, "'sql'");
        const cJSON *reply =
            expect(api(server, "POST /test", "{" WALK "], 'expect': [%s]}", expectation), is_sql ? 422 : 200);
        if (is_sql) assert_json(reply, "pointer", "'/expect/0/sql'");
        if (!is_sql) assert_json(reply, "ok", expectations[i].failure ? "false" : "true");
        if (!is_sql) ck_assert_int_eq(count_at(reply, "failures"), expectations[i].failure != NULL);
    }
    assert_json(api_get(server, "/matches"), "matches", "[]");
}

TEST(a_failure_is_kept_and_its_command_opens_it) {
    write_json("a b.json", "{" WALK "], 'seeds': '3-4', 'expect': [{'never': {'for': 'worker', 'if': 'x > 5'}}]}");
    const cJSON *reply =
        json_of(expect_exit(cli("test", ".", "--db", "it's.db", "--json", "--junit", "out.xml"), 1).out);
    const cJSON *failure = json_at(reply, "scenarios/0/failures/1");
    assert_json(failure, "seed", "4");
    assert_contains(expect_exit(shell("\"$DEBRIEF\" %s", text_at(failure, "command") + strlen("debrief")), 0).out,
                    "Worker 1 of player 1 is running move");
    cli_ok("verify", "--all", "--db", "it's.db");
    ck_assert_str_eq(
        shell(
            "python3 -c 'import xml.etree.ElementTree as t; print(len(t.parse(\"out.xml\").findall(\".//failure\")))'")
            .out,
        "2\n");
}

TEST(an_input_may_wait_for_a_condition_and_must_be_sent) {
    const char *format = "{" WALK ", {'when': 'x(unit(1)) > %d', 'player': 1, 'action': 'stop', 'units': 'units'}], "
                         "'expect': [{'always': 'x(unit(1)) < 13'}, {'finally': 'x(unit(1)) < %d'}]}";
    write_json("a.json", test_format(format, 6, 7));
    cli_ok("test", "a.json");
    write_json("a.json", test_format(format, 20, 21));
    assert_contains(expect_exit(cli("test", "a.json"), 1).out, "never sent");
}

TEST(what_would_pass_only_by_a_slip_is_warned_of) {
    static const char *const slips[][3] = {
        {"", "{'event': 'died', 'type': 'worker'}",
         "\"died\" is an event of unit_events, which has no column \"type\""},
        {"", "{'event': 'died', 'unit_id': 3}", "there has never been a unit 3"},
        {", {'player': 1, 'action': 'stop', 'units': [3], 'tick': 7}", "'false'",
         "at /inputs/1: warning: it was refused at tick 7"},
        {"", "{'event': 'died', 'unit_id': 2}"},
    };
    for (int i = 0; i < COUNT_OF(slips); i++) {
        write_json("a.json", test_format("{" WALK "%s], 'expect': [{'never': %s}]}", slips[i][0], slips[i][1]));
        const char *told = expect_exit(cli("test", "a.json"), 0).err;
        if (slips[i][2]) assert_contains(told, slips[i][2]);
        if (!slips[i][2]) ck_assert_str_eq(told, "");
    }
}

TEST(a_scenario_names_files_beside_itself) {
    expect_exit(shell("mkdir -p game/tests"), 0);
    write_json("game/base.json", "{'extends': 'skirmish', 'units': {'worker': {'hp': 77}}}");
    write_json("game/rules.json", "{'extends': './base.json'}");
    write_json("game/tests/a.json", "{'setup': {'rules': '../rules.json'}, 'ticks': 1, 'expect': [{'finally': {'for': "
                                    "'worker', 'if': 'hp == 77'}}]}");
    assert_contains(cli_ok("test", "game"), "1 passed");
    assert_contains(cli_ok("check", "game/tests/a.json"), "scenario");
    write_json("game/tests/a.json", "{'setup': {'rules': 'rules.json'}, 'expect': [{'never': 'over'}]}");
    assert_contains(expect_exit(cli("test", "game"), 1).err, "as ./FILE");
    write_json("game/tests/a.json", "{'setup': {}, 'expect': []}");
    assert_contains(expect_exit(cli("test", "game"), 1).err, "expects nothing");
}

static const struct Bug {
    const char *flag, *value, *planted, *mended, *when;
} bugs[] = {
    {"--rules", "mine.json",
     "{'extends': 'skirmish', 'units': {'minerals': {'amount': 500}},"
     " 'actions': {'gather': {'exit': [{'if': ['carried == 0', 'elapsed > 0', 'left(target) == 0'], 'reason': "
     "'exhausted'}]}}}",
     "{'extends': 'skirmish', 'units': {'minerals': {'amount': 500}}}",
     "{'event': {'event': 'pop', 'action': 'gather', 'reason': 'exhausted'}, 'if': 'field_left > 20'}"},
    {"--rules", "mine.json",
     "{'extends': 'skirmish', 'units': {'grenadier': {'reflexes': ['engage', 'leash']}}, 'reflexes': {'leash':"
     " {'every': 10, 'priority': 'urgent', 'if': 'distance(self, home) > 25', 'do': 'move', 'with': {'point': "
     "'home'}}}}",
     "{'extends': 'skirmish', 'units': {'grenadier': {'reflexes': ['engage', 'leash']}}, 'reflexes': {'leash':"
     " {'every': 10, 'priority': 'idle', 'if': 'distance(self, home) > 25', 'do': 'move', 'with': {'point': 'home'}}}}",
     "{'for': 'grenadier', 'if': 'doing(self, move) and doing(self, attack_move)'}"},
    {"--bots", "mine.json,macro",
     "{'extends': 'macro', 'graphs': {'labour': {'nodes': {'mining': {'if': ['finished(base) > 0', 'finished(weapons) "
     "== 0']}}}}}",
     "{'extends': 'macro'}", "{'for': 'worker', 'player': 1, 'if': 'is_idle', 'lasting': 200}"},
};

TEST_EACH(a_late_bug_shrinks_to_a_scenario_that_passes_once_it_is_mended, i, COUNT_OF(bugs)) {
    sanitize_only_if(i == 0);
    const struct Bug *bug = &bugs[i];
    const char *when = json_quotes(bug->when);
    write_json("mine.json", bug->planted);
    write_json("duel.json", "{'seed': 2, 'victory': 'none', 'players': [{'bot': 'macro'}, {'bot': 'macro'}]}");
    cli_ok("run", "--setup", "duel.json", bug->flag, bug->value, "--ticks", "9000");
    ck_assert_int_gt(int_at(json_of(cli_ok("find", "1", "--when", when, "--json")), "found/0/tick"), 5000);
    const cJSON *reply =
        json_of(cli_ok("shrink", "1", "--when", when, "-o", "bug.json", bug->flag, bug->value, "--json"));
    ck_assert_int_le(int_at(reply, "units"), 10);
    ck_assert_uint_le(strlen(test_read(scratch_path("bug.json"), NULL)), 100000);
    expect_exit(cli("test", "bug.json"), 1);
    write_json("mine.json", bug->mended);
    cli_ok("test", "bug.json");
}

TEST(a_unit_that_should_not_be_made_shrinks_to_the_order_for_it) {
    cli_ok("run", "--bots", "rush,idle", "--seed", "1", "--ticks", "2500");
    const cJSON *reply =
        json_of(cli_ok("shrink", "1", "--for", "soldier", "--if", "hp > 0", "-o", "bug.json", "--json"));
    ck_assert_int_le(int_at(reply, "units"), 3);
    ck_assert_int_eq(int_at(reply, "from") + 1,
                     query_int("debrief.db", "SELECT min(tick) FROM commands WHERE type = 'soldier'"));
    expect_exit(cli("test", "bug.json"), 1);
    cli_ok("test", "bug.json", "--bots", "idle,-");
}

/* Without its unit, the first input would be refused too, but for another reason. */
TEST(an_event_shrinks_to_one_with_the_same_names) {
    write_json("a.json", "{" WALK ", {'player': 1, 'action': 'train', 'type': 'worker', 'units': [2], 'tick': 50}],"
                         " 'expect': [{'never': 'tick > 99'}]}");
    expect_exit(cli("test", "a.json"), 1);
    const char *when = json_quotes("{'view': 'commands', 'status': 'refused'}");
    const cJSON *reply = json_of(cli_ok("shrink", "1", "--when", when, "--from", "0", "-o", "bug.json", "--json"));
    assert_json(reply, "scenario/inputs/0/action", "'train'");
    assert_contains(text_at(reply, "scenario/about"), "reason = cannot");
    assert_json(json_of(cli_ok("shrink", "1", "--when", when, "-o", "bug.json", "--json")), "from", "49");
    assert_contains(expect_exit(cli("test", "bug.json"), 1).out, "reason = cannot");
    assert_contains(expect_exit(cli("shrink", "1", "--when", when, "--from", "60", "-o", "bug.json"), 1).err,
                    "never holds in match 1 after tick 60");

    /* A kept state keeps its tick numbers, so these would bound no tick at all. */
    expect_exit(shell("jq '.expect[0] += {from: 0, to: 5}' bug.json > early.json"), 0);
    assert_contains(expect_exit(cli("test", "early.json"), 1).err, "/expect/0/from: 0 is out of range");
}

TEST(a_reflex_alongside_the_body_shrinks_without_the_bodys_order) {
    const char *rules = "{'extends': 'skirmish', 'units': {'soldier': {'reflexes': ['drink']}}, 'reflexes':"
                        " {'drink': {'if': ['x > 9', 'health %s 50'], 'do': 'cast', 'with': {'type': 'potion'}}}}";
    write_json("mine.json", test_format(rules, ">"));
    write_json("a.json", "{'setup': {'rules': './mine.json', 'map': {'width': 30, 'height': 9}, 'victory': 'none',"
                         " 'units': [{'type': 'soldier', 'player': 1, 'x': 2, 'y': 4},"
                         " {'type': 'base', 'player': 1, 'x': 25.5, 'y': 4.5}]}, 'ticks': 150,"
                         " 'inputs': [{'player': 1, 'action': 'follow', 'units': [1], 'target': 2}],"
                         " 'expect': [{'never': 'tick > 149'}]}");
    expect_exit(cli("test", "a.json"), 1);
    const char *when = json_quotes("{'event': {'event': 'push', 'action': 'cast'}, 'if': 'health == 100'}");
    const cJSON *reply =
        json_of(cli_ok("shrink", "1", "--when", when, "--rules", "mine.json", "-o", "bug.json", "--json"));
    ck_assert(int_at(reply, "units") == 1 && int_at(reply, "inputs") == 0);
    assert_contains(text_at(reply, "scenario/about"), "from the reflex drink");
    expect_exit(cli("test", "bug.json"), 1);
    write_json("mine.json", test_format(rules, "<"));
    cli_ok("test", "bug.json");
}

TEST(inputs_shrink_too_and_a_match_from_a_kept_state_is_whole) {
    write_json("a.json", "{" WALK ", {'player': 1, 'action': 'hold', 'units': [2], 'tick': 80}, {'player': 1, "
                         "'action': 'move', 'units': [1], 'x': 20, 'y': 4, 'tick': 75}],"
                         " 'expect': [{'never': 'tick > 99'}]}");
    expect_exit(cli("test", "a.json"), 1);
    const cJSON *reply =
        json_of(cli_ok("shrink", "1", "--for", "worker", "--if", "x > 15", "-o", "bug.json", "--json"));
    ck_assert(int_at(reply, "units") == 1 && int_at(reply, "inputs") == 1 && int_at(reply, "from") == 74);
    expect_exit(cli("test", "bug.json"), 1);
    cli_ok("export", "2", "-o", "out.db");
    cli_ok("import", "out.db", "--db", "other.db");
    cli_ok("fork", "1", "--tick", "80", "--to", "90", "--db", "other.db");
    cli_ok("verify", "--all", "--db", "other.db");
    assert_contains(cli_ok("why", "1", "1", "--tick", "80", "--db", "other.db"), "input 1");
    cli_ok("report", "1", "--db", "other.db");
}

TEST(the_manual_on_scenarios_runs_as_it_is_written) {
    follow_doc("docs/scenarios.md", NULL);
}

TEST_EACH(units_do_as_a_player_would_expect_however_the_map_is_turned, i, 4) {
    sanitize_only_if(i == 0);
    static const char *const turns[] = {"plain", "mirrored", "quarter", "half"};
    const char *root = test_keep(getcwd(NULL, 0));
    expect_exit(shell("python3 '%s'/tests/scenarios/turn.py . '%s'/tests/scenarios/*.json && \"$DEBRIEF\" test --jobs "
                      "1 ./*.%s.json",
                      root, root, turns[i]),
                0);
}

TEST(old_patches_still_load_and_a_ranking_displaces_an_inherited_one) {
    const char *root = test_keep(getcwd(NULL, 0));
    expect_exit(shell("for file in '%s'/tests/fixtures/patches/rules/*; do \"$DEBRIEF\" run --rules \"$file\" --bots "
                      "idle,idle --ticks 50 || exit; done",
                      root),
                0);
    expect_exit(shell("for file in '%s'/tests/fixtures/patches/bots/*; do \"$DEBRIEF\" run --bots \"$file\",idle "
                      "--ticks 50 || exit; done",
                      root),
                0);
    write_json("a.json", "{'extends': 'skirmish', 'formulas': {'best_target': {'max': 'hp(it)'}}}");
    assert_json(json_of(cli_ok("show", "rules", "a.json", "--resolved")), "formulas/best_target",
                "{'from': 'targets', 'max': 'hp(it)'}");
}

TEST(every_recipe_holds_and_the_manual_lists_it) {
    const char *root = test_keep(getcwd(NULL, 0));
    ck_assert_str_eq(expect_exit(cli("test", test_format("%s/examples/mechanics", root)), 0).err, "");
    expect_exit(shell("cd '%s'/examples/mechanics && for file in *; do grep -q \"\\`${file%%.json}\\`\" "
                      "../../docs/mechanics.md || exit; done",
                      root),
                0);
}
