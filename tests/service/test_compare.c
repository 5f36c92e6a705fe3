/* `compare`, and the first decision that differs, which it shares with `diff`. */
#include "support/query.h"
#include "support/server.h"
#include "tournament/compare.h"

#define SMALL                                                                                                         \
    "'map': {'width': 12, 'height': 12}, 'max_ticks': 30, 'units': [{'type': 'worker', 'player': 1, 'x': 1, 'y': 1}," \
    " {'type': 'worker', 'player': 2, 'x': 10, 'y': 10}]"
#define GRAPH(nodes) "{'name': 'mine', 'graphs': {'g': {'every': 1, 'nodes': {" nodes "}}}}"
#define MOVE(x) "'do': {'action': 'move', 'units': 'units', 'point': 'at(" #x ", 5)'}"
#define WAIT "'do': {'action': 'wait'}"
#define GO "'go': {'if': 'tick == 9', " MOVE(5) "}"

/* Two bots, and the tick and the node at which they part. */
static const char *const edits[][4] = {
    {GRAPH("'r': {'then': ['go']}, " GO), GRAPH("'r': {'then': ['go']}, 'go': {'if': 'tick == 7', " MOVE(5) "}"), "7",
     "'go'"},
    {GRAPH("'r': {'then': ['go']}, " GO), GRAPH("'r': {'then': ['go']}, 'go': {'if': 'tick == 9', " MOVE(6) "}"), "9",
     "'go'"},
    {GRAPH("'r': {'then': ['go']}, " GO), GRAPH("'r': {'if': 'tick < 5', 'then': ['go']}, " GO), "9", "'r'"},
    {GRAPH("'r': {'then': ['go']}, " GO),
     GRAPH("'r': {'then': ['new', 'go']}, 'new': {'if': 'tick > 3', " WAIT "}, " GO), "9", "'new'"},
    {GRAPH("'r': {'then': ['a', 'b']}, 'a': {'if': 'tick > 3', " WAIT "}, 'b': {" WAIT "}"),
     GRAPH("'r': {'then': ['a', 'b']}, 'a': {'if': 'tick > 5', " WAIT "}, 'b': {" WAIT "}"), "4", "'a'"},
    {GRAPH("'r': {'then': ['go']}, " GO),
     GRAPH("'r': {'then': ['renamed']}, 'renamed': {'if': '9 == tick', " MOVE(5) "}")},
};

TEST_EACH(diff_names_the_node_at_which_an_edit_first_has_an_effect, index, COUNT_OF(edits)) {
    Server *server = server_start("debrief.db", "--sync", "normal");
    for (int side = 0; side < 2; side++) {
        expect(api(server, "POST /matches", "{'seed': 1, " SMALL ", 'players': [{}, {'bot': %s}]}", edits[index][side]),
               201);
        expect(api(server, "POST /matches/%d/step", "{'ticks': 20}", side + 1), 200);
    }
    for (int first = 1; first <= 2; first++) {
        const cJSON *diff = api_get(server, "/matches/%d/diff/%d", first, 3 - first);
        assert_json(diff, edits[index][2] ? "decision/tick" : "decision", edits[index][2] ? edits[index][2] : "null");
        if (!edits[index][2]) continue;
        assert_json(diff, "decision/node", edits[index][3]);
        assert_json(diff, "decision/player", "2");
        assert_json(diff, "decision/a/decision_id", edits[index][2]);
        assert_json(diff, "decision/b/decision_id", edits[index][2]);
    }
    assert_json(api_get(server, "/matches/1/diff/1"), "decision", "null");
    assert_json(api_get(server, "/matches/1/diff/2?tick=2"), "decision", "null");
    if (index) return;
    const char *shown = expect_exit(cli("diff", "1", "2"), 1).out;
    assert_contains(shown, "player 2's play first parts at tick 7, at the node go of the graph g");
    assert_contains(shown, "`tick == 9` failed");
}

TEST(diff_names_an_outside_command_that_differs) {
    Server *server = server_start("debrief.db", "--sync", "normal");
    for (int match = 1; match <= 2; match++) {
        expect(api(server, "POST /matches",
                   "{'seed': 1, 'map': {'width': 12, 'height': 12}, 'victory': 'none',"
                   " 'units': [{'type': 'worker', 'player': 1, 'x': 1, 'y': 1}]}"),
               201);
        expect(api(server, "POST /matches/%d/step",
                   "{'ticks': 700, 'commands': [{'player': 1, 'action': 'wait', 'note': %d},"
                   " {'player': 1, 'action': 'move', 'units': [1], 'x': %d, 'y': 5, 'tick': 513}]}",
                   match, match, match),
               200);
    }
    assert_json(api_get(server, "/matches/1/diff/2"), "decision",
                "{'tick': 513, 'player': 1, 'graph': null, 'node': null,"
                " 'a': {'decision_id': null, 'action_node': null, 'command_id': 2, 'input_id': 2, 'text': 'Command 2 "
                "was move(1, 5), for worker 1.'},"
                " 'b': {'decision_id': null, 'action_node': null, 'command_id': 2, 'input_id': 2, 'text': 'Command 2 "
                "was move(2, 5), for worker 1.'}}");
}

/* 8 pairs better and 2 worse of 18 become 8.5 and 2.5 of 20: a mean of 0.3, with a variance of (11 - 36 / 20) / 400. */
TEST(the_interval_is_the_one_worked_out_by_hand) {
    Estimate interval = compare_interval(6, 10, 18);
    ck_assert_double_eq_tol(interval.low, 0.00276, 0.00001);
    ck_assert_double_eq_tol(interval.high, 0.59724, 0.00001);
    ck_assert_double_eq(compare_interval(5, 5, 5).high, 1);
}

#define RESIGNS(condition) GRAPH("'r': {'then': ['quit']}, 'quit': {'if': " condition ", 'do': {'action': 'resign'}}")

static Outcome compare(const char *old, const char *new, const char *against) {
    scratch_write("small.json", json_quotes("{" SMALL "}"));
    scratch_write("v1.json", json_quotes(RESIGNS("'tick == 5'")));
    scratch_write("v2.json", json_quotes(RESIGNS("['tick == 5', 'x(units) < 5']")));
    scratch_write("v3.json", json_quotes(RESIGNS("'tick == 99'")));
    scratch_write("bad.json", "{\"graphs\": 3}");
    return cli("compare", old, new, "--against", against, "--setup", "small.json", "--seeds", "1-3", "--json");
}

TEST(compare_pairs_the_matches_by_seed_and_seat) {
    Outcome outcome = expect_exit(compare("v1.json", "v2.json", "idle"), 0);
    ck_assert_str_eq(outcome.err, "played 12 of 12\n");
    const cJSON *reply = json_of(outcome.out);
    const char *const expected[][2] = {
        {"pairs", "6"},         {"better", "3"},       {"worse", "0"},
        {"unchanged", "3"},     {"old/losses", "6"},   {"old/score", "0"},
        {"new/draws", "3"},     {"new/score", "0.25"}, {"difference", "0.25"},
        {"low", "-0.109"},      {"high", "0.484"},     {"nodes/0/node", "'quit'"},
        {"nodes/0/pairs", "3"}, {"nodes/0/tick", "5"}, {"opponents/0/new_score", "0.25"}};
    for (int i = 0; i < COUNT_OF(expected); i++) assert_json(reply, expected[i][0], expected[i][1]);
    ck_assert_str_eq(
        query_rows(
            "debrief.db",
            "SELECT end_reason, player FROM matches JOIN players USING (match_id) WHERE match_id = %d AND bot = 'mine'",
            (int)int_at(reply, "nodes/0/new_match")),
        "max_ticks|2");
    outcome = expect_exit(compare("v3.json", "v1.json", "idle"), 0);
    ck_assert_str_eq(outcome.err, "played 6 of 12; 6 were there already\n");
    assert_json(json_of(outcome.out), "difference", "-0.5");
    assert_json(json_of(outcome.out), "nodes/0/worse", "6");
}

TEST(a_version_may_be_its_own_opponent_or_unchanged) {
    const cJSON *reply = json_of(expect_exit(compare("v1.json", "v3.json", "v1.json"), 0).out);
    assert_json(reply, "old/score", "0.5");
    assert_json(reply, "new/wins", "6");
    reply = json_of(expect_exit(compare("v1.json", "v1.json", "idle"), 0).out);
    assert_json(reply, "unchanged", "6");
    assert_json(reply, "nodes", "[]");
}

TEST(compare_names_the_file_at_fault) {
    assert_contains(expect_exit(compare("v1.json", "bad.json", "idle"), 1).err, "bad.json: at /graphs");
    assert_contains(expect_exit(compare("v1.json", "gone.json", "idle"), 1).err, "gone.json");
    assert_contains(expect_exit(compare("v1.json", "v2.json", "idel"), 1).err, "the nearest known is \"idle\"");
}
