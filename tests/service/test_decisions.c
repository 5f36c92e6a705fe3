/* Decisions that programs send as inputs. */
#include "store/outside.h"
#include "support/follow.h"
#include "support/live.h"
#include "support/query.h"

#define WALKER "{'graphs': {'own': {'every': 3, 'nodes': {'rest': {'if': 'tick > 4', 'do': {'action': 'wait'}}}}}}"
#define FIELD                                                                                                      \
    "'seed': 1, 'map': {'width': 32, 'height': 32}, 'victory': 'none', 'units': [{'type': 'worker', 'player': 1, " \
    "'x': 2,"                                                                                                      \
    " 'y': 2}, {'type': 'worker', 'player': 1, 'x': 4, 'y': 2}, {'type': 'worker', 'player': 2, 'x': 29, 'y': 29}]"
#define NORTH "{'action': 'move', 'units': [1], 'x': 20, 'y': 2}"
#define SOUTH "{'action': 'move', 'units': 'unit(2)', 'x': 4, 'y': 20}"
#define NODES "'nodes': {'army': ['retreat', 'north', 'south'], 'retreat': ['build_barracks']}"
#define ARMY                                                                                                          \
    "{'player': 1, 'note': 'first', 'decision': {'graph': 'army', " NODES ", 'steps': ["                              \
    "{'node': 'army', 'depth': 0, 'condition': 'soldiers > 0', 'passed': true, 'value': 8, 'bound': 0},"              \
    "{'node': 'retreat', 'depth': 1, 'condition': 'threat > power', 'passed': false, 'value': 3.5, 'bound': 9},"      \
    "{'node': 'north', 'depth': 1, 'wrote': 'goal', 'value': [20, 2]}, {'node': 'north', 'depth': 1, 'do': " NORTH    \
    "},"                                                                                                              \
    "{'node': 'south', 'depth': 1, 'condition': 'mood', 'value': 'bold'}, {'node': 'south', 'depth': 1, 'do': " SOUTH \
    "}]}}"
#define DECISION(steps) "{'player': 1, 'decision': {'graph': 'g', 'steps': [" steps "]}}"

static Server *start(void) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{" FIELD ", 'players': [{}, {'bot': " WALKER "}]}"), 201);
    return server;
}

static const cJSON *step(Server *server, int match, int ticks, const char *commands) {
    return expect(api(server, "POST /matches/%d/step", "{'ticks': %d, 'commands': [%s]}", match, ticks, commands), 200);
}

static void assert_verifies(Server *server, int match) {
    assert_json(expect(api(server, "POST /matches/%d/verify", NULL, match), 200), "divergence", "null");
}

TEST(a_decision_becomes_the_rows_that_a_built_in_walk_does) {
    Server *server = start();
    step(server, 1, 5, "");
    const cJSON *reply = step(server, 1, 5, ARMY);
    assert_json(reply, "results/1",
                "{'input': 1, 'command': 2, 'tick': 6, 'status': 'applied', 'reason': null, 'created': null}");
    ck_assert_str_eq(query_rows("a.db", "SELECT decision_id, tick, player, graph, action_node FROM decisions"),
                     "1|1|2|own|\n2|4|2|own|\n3|6|1|army|south\n4|7|2|own|rest\n5|10|2|own|rest");
    ck_assert_str_eq(
        query_rows(
            "a.db",
            "SELECT node, kind, condition, passed, value, bound, wrote, enters FROM decision_steps WHERE player = 1"),
        "army|condition|soldiers > 0|1|8|0||1\nretreat|condition|threat > "
        "power|0|3.5|9||1\nnorth|pick||1|[20,2]||goal|1\n"
        "north|action|move|1|1|||0\nsouth|condition|mood|1|bold|||1\nsouth|action|move|1|2|||0");
    ck_assert_str_eq(query_rows("a.db", "SELECT input_id, decision_id FROM commands"), "1|3\n1|3");
    ck_assert_str_eq(
        query_rows("a.db", "SELECT node, parent_node, position FROM bot_nodes WHERE player = 1 ORDER BY 1"),
        "army||0\nbuild_barracks|retreat|0\nnorth|army|1\nretreat|army|0\nsouth|army|2");
    assert_contains(cli_ok("sql", "--db", "a.db", "never_built", "--param", "match=1", "--format", "csv"),
                    "1,army,retreat,1,threat > power,,1,build_barracks");
    assert_verifies(server, 1);
}

TEST(why_and_the_report_tell_of_a_decision) {
    Server *server = start();
    step(server, 1, 5, ARMY);
    const char *why = cli_ok("why", "--db", "a.db", "1", "1");
    assert_contains(why, "ordered by its bot at the node north");
    assert_contains(why, "The decision came from outside, as input 1. Its note says: \"first\"");
    assert_contains(
        json_printed(api_get(server, "/matches/1/units/1/why")),
        "took army > north. At army, `soldiers > 0` held (it was 8). At north, goal became (20, 2); it issued"
        " move as command 1. In all, the walk gave 2 commands.");
    const cJSON *decision = api_get(server, "/matches/1/decisions/1?parts=true");
    ck_assert(!json_find(decision, "warnings"));
    ck_assert(!bool_at(decision, "visits/0/children/0/succeeded"));
    ck_assert(bool_at(decision, "visits/0/children/1/succeeded") && bool_at(decision, "visits/0/children/2/succeeded"));
    assert_json(decision, "visits/0/children/2/steps/0/text", "\"\\u0060mood\\u0060 held (it was bold)\"");
    assert_contains(json_printed(api_get(server, "/matches/1/report")),
                    "never reached build_barracks: retreat let none of its 1 visit through");
    assert_contains(
        text_at(api_get(server, "/matches/1/players/1/why?not=build&type=barracks"), "summary"),
        "node retreat, of the graph army, in 1 run, the last at tick 1, `threat > power` failed (3.5 against 9)");
    assert_contains(text_at(api_get(server, "/matches/1/players/1/why?not=move"), "summary"),
                    "gave the order move 2 times");
    assert_contains(text_at(api_get(server, "/matches/1/players/1/why?not=train"), "summary"),
                    "No node of its program");
}

/* A program need not try its children in order, nor stop at the first that acts. */
TEST(a_node_that_a_program_skipped_in_silence_is_not_blamed_on_a_sibling) {
    Server *server = start();
    step(server, 1, 5,
         "{'player': 1, 'decision': {'graph': 'g', 'nodes': {'turn': ['scout', 'build_barracks']}, 'steps': ["
         "{'node': 'turn', 'depth': 0}, {'node': 'scout', 'depth': 1, 'do': " NORTH "}]}}");
    assert_contains(text_at(api_get(server, "/matches/1/players/1/why?not=build&type=barracks"), "summary"),
                    "ended at scout without coming there, and the program told of no test that kept it out");
    assert_contains(json_printed(api_get(server, "/matches/1/report")),
                    "never reached build_barracks: whenever turn let the walk through, the program did not go there");
}

/* The fork's new rules bring names, whose codes end up in its state. */
TEST(tracing_changes_no_hash_even_in_a_fork_with_new_names) {
    Server *server = start();
    expect(api(server, "POST /matches", "{" FIELD ", 'players': [{}, {'bot': " WALKER "}]}"), 201);
    const char *plain =
        text_at(step(server, 1, 9, "{'player': 1, 'action': 'move', 'units': [1], 'x': 20, 'y': 2}"), "hash");
    ck_assert_str_eq(text_at(step(server, 2, 9, DECISION("{'node': 'scout', 'do': " NORTH "}")), "hash"), plain);
    const char *hashes[2];
    for (int i = 0; i < 2; i++) {
        expect(api(server, "POST /matches/%d/fork", "{'rules': {'units': {'scout': {'hp': 5, 'speed': 0.2}}}}", i + 1),
               201);
        hashes[i] = text_at(step(server, 3 + i, 9, "{'player': 1, 'action': 'spawn', 'type': 'scout', 'x': 9, 'y': 9}"),
                            "hash");
    }
    ck_assert_str_eq(hashes[0], hashes[1]);
}

TEST(decisions_survive_restarts_forks_and_exports) {
    Server *server = start();
    step(server, 1, 4, DECISION("{'node': 'early'}"));
    expect(api(server, "POST /matches/1/commands",
               "{'player': 1, 'tick': 12, 'decision': {'graph': 'g', 'steps': [{'node': 'late'}]}}"),
           201);
    server_restart(server);
    step(server, 1, 12, ARMY);
    expect(api(server, "POST /matches/1/fork", "{'tick': 4, 'inputs': 'drop'}"), 201);
    expect(api(server, "POST /matches/1/fork", "{'tick': 4, 'players': [null, {}]}"), 201);
    step(server, 2, 12, DECISION("{'node': 'other'}, {'node': 'early'}"));
    step(server, 3, 12, "{'player': 2, 'decision': {'graph': 'own', 'unit_id': 3, 'steps': [{'node': 'rest'}]}}");
    ck_assert_str_eq(
        query_rows("a.db", "SELECT node, reached FROM node_coverage WHERE match_id = 2 AND player = 1 ORDER BY 1"),
        "early|2\nother|1");
    ck_assert_str_eq(
        query_rows("a.db", "SELECT bot_tick, reached FROM all_node_coverage WHERE match_id = 3 AND player = 2"),
        "0|2\n5|1");
    for (int match = 1; match <= 3; match++) assert_verifies(server, match);
    const cJSON *events = api_get(server, "/matches/1/events?view=decisions&from=12&action_node=rest");
    assert_json(events, "events/0/decision_id", "8");
    ck_assert(!json_find(api_get(server, "/matches/1/events?view=decision_steps&node=late"), "warnings"));
    assert_json(api_get(server, "/matches/1/decisions/8?parts=true"), "visits/0/steps/0/parts/0/value", "13");
    assert_json(
        expect(api(server, "POST /matches/1/find", "{'when': {'view': 'decision_steps', 'node': 'late'}}"), 200),
        "found/0/tick", "12");

    cli_ok("export", "--db", "a.db", "--all", "-o", "out.db");
    cli_ok("import", "--db", "b.db", "out.db");
    cli_ok("verify", "--db", "b.db", "--all");
    const char *steps = "SELECT * FROM decision_steps ORDER BY match_id, seq, step";
    ck_assert_str_eq(query_rows("b.db", "%s", steps), query_rows("a.db", "%s", steps));
}

TEST(verify_finds_a_text_that_was_changed) {
    Server *server = start();
    step(server, 1, 4, ARMY);
    server_stop(server);
    expect_exit(shell("sqlite3 a.db \"UPDATE name_row SET text = 'threat < power' WHERE text = 'threat > power'\""), 0);
    expect_exit(cli("verify", "--db", "a.db", "1"), 1);
}

TEST(a_visit_is_stopped_only_by_a_step_that_ends_it) {
    Server *server = start();
#define FAILS "'condition': 'no', 'passed': false"
    step(server, 1, 1,
         DECISION("{'node': 'a', " FAILS "}, {'node': 'a', " FAILS "}, {'node': 'a', 'enters': true, " FAILS "},"
                  " {'node': 'b', 'depth': 1, 'wrote': 'prey', 'passed': false}, {'node': 'a', 'wrote': 'squad', "
                  "'value': [1, 2], 'type': 'group'}"));
    ck_assert_str_eq(
        query_rows(
            "a.db",
            "SELECT node, reached, passed, stopped_by, stop_reason FROM node_coverage WHERE player = 1 ORDER BY 1"),
        "a|2|1|no|\nb|1|0|prey|empty");
    assert_contains(json_printed(api_get(server, "/matches/1/decisions/1")), "squad became worker 1 and worker 2");
}

TEST(cancelling_an_input_withdraws_all_of_its_decision) {
    Server *server = start();
#define QUEUED "{'node': 'a', 'do': {'action': 'move', 'units': [1], 'x': 9, 'y': 20, 'mode': 'queue'}}"
    step(server, 1, 2,
         DECISION(QUEUED "," QUEUED) ", {'player': 1, 'tick': 9, 'decision': {'graph': 'g', 'steps': [" QUEUED
                                     "," QUEUED "]}}");
    step(server, 1, 9,
         DECISION("{'node': 'b', 'do': {'action': 'cancel', 'input': 1}}, {'node': 'b', 'do': {'action': 'cancel', "
                  "'input': 2}}"));
    ck_assert_str_eq(query_rows("a.db", "SELECT input_id, reason FROM commands WHERE command_id > 2"),
                     "3|\n3|\n2|cancelled\n2|cancelled");
    assert_json(api_get(server, "/matches/1/state?fields=activity"), "units/0/activity", "'idle'");
    assert_verifies(server, 1);
}

TEST(diff_names_the_node_at_which_two_programs_part) {
    Server *server = start();
    expect(api(server, "POST /matches", "{" FIELD ", 'players': [{}, {'bot': " WALKER "}]}"), 201);
    step(server, 1, 3, ARMY);
    step(server, 2, 3,
         "{'player': 1, 'decision': {'graph': 'army', 'steps': [{'node': 'army'}, {'node': 'north', 'depth': 1, " FAILS
         "},"
         " {'node': 'south', 'depth': 1, 'do': " SOUTH "}]}}");
    const cJSON *diff = api_get(server, "/matches/1/diff/2");
    assert_json(diff, "decision/node", "'north'");
    assert_json(diff, "decision/a/command_id", "1");
    assert_json(diff, "decision/b/command_id", "null");
}

/* A body, its code and its pointer. */
static const char *const faults[][3] = {
    {"{'player': 1, 'decision': []}", "invalid", "/decision"},
    {"{'player': 1, 'action': 'wait', 'decision': {}}", "unknown_field", "/action"},
    {"{'player': 1, 'decision': {'graph': 'g'}}", "invalid", "/decision"},
    {"{'player': 1, 'decision': {'graph': 'g', 'unit_id': 3, 'steps': []}}", "not_your_unit", "/decision/unit_id"},
    {"{'player': 1, 'decision': {'graph': 'g', 'nodes': {'a': [1]}, 'steps': []}}", "invalid", "/decision/nodes/a/0"},
    {DECISION("{'depth': 0}"), "invalid", "/decision/steps/0"},
    {DECISION("{'node': ''}"), "invalid", "/decision/steps/0/node"},
    {DECISION("{'node': 'a', 'depth': 1}"), "invalid", "/decision/steps/0/depth"},
    {DECISION("{'node': 'a', 'passed': false}"), "invalid", "/decision/steps/0"},
    {DECISION("{'node': 'a', 'wrote': 'w', 'value': {}}"), "invalid", "/decision/steps/0/value"},
    {DECISION("{'node': 'a', 'wrote': 'w', 'value': [[1, 2], [1]]}"), "invalid", "/decision/steps/0/value/1"},
    {DECISION("{'node': 'a', 'condition': 'c', 'value': 1, 'bound': 'x'}"), "invalid", "/decision/steps/0/bound"},
    {DECISION("{'node': 'a', 'passed': true, 'do': " NORTH "}"), "unknown_field", "/decision/steps/0/passed"},
    {DECISION("{'node': 'a', 'do': {'action': 'wait', 'tick': 9}}"), "unknown_field", "/decision/steps/0/do/tick"},
    {DECISION("{'node': 'a', 'do': {'action': 'resign', 'player': 2}}"), "invalid", "/decision/steps/0/do/player"},
    {DECISION("{'node': 'a', 'do': {'action': 'destroy', 'units': [3]}}"), "invalid", "/decision/steps/0/do/action"},
    {DECISION("{'node': 'a', 'do': {'action': 'stop', 'units': [1, 3]}}"), "not_your_unit",
     "/decision/steps/0/do/units/1"},
};

TEST(a_malformed_decision_refuses_the_request_with_a_pointer) {
    Server *server = start();
    for (int i = 0; i < COUNT_OF(faults); i++)
        ck_assert_str_eq(text_at(expect_problem(api(server, "POST /matches/1/commands", "[" ARMY ", %s]", faults[i][0]),
                                                422, faults[i][1]),
                                 "pointer"),
                         test_format("/1%s", faults[i][2]));
    step(server, 1, 1, "");
    ck_assert_int_eq(
        query_int("a.db", "SELECT (SELECT count(*) FROM inputs) + count(*) FROM name_row WHERE code > 1 << 30"), 0);
}

/* Each step is made from a format that takes its number. */
static Reply *send_steps(Client *client, const char *format, int first, int count) {
    Text steps = {0};
    for (int i = first; i < first + count; i++) {
        text_add_string(&steps, i > first ? "," : "");
        text_format(&steps, format, i);
    }
    return client_api(client, "POST /matches/1/commands", "{'decision': {'graph': 'g', 'steps': [%s]}}",
                      (char *)test_keep(steps.bytes));
}

TEST(a_seat_sends_decisions_within_limits_of_its_own) {
    Server *server = server_start_guarded("a.db");
    const cJSON *match = expect(api(server, "POST /matches", "{" FIELD ", 'fog': true}"), 201);
    Client *seat = seat_of(server, match, 1), *rival = seat_of(server, match, 2);
    expect_problem(client_api(rival, "POST /matches/1/commands", ARMY), 403, "forbidden");
    expect(send_steps(seat, "{'node': 'g', 'depth': %d}", 0, LIMIT_OUTSIDE_DEPTH), 201);
    expect_problem(send_steps(seat, "{'node': 'g', 'depth': %d}", 0, LIMIT_OUTSIDE_DEPTH + 1), 422, "over_limit");
    expect_problem(send_steps(seat, "{'node': 'n%d'}", 0, LIMIT_BOT_VISITS + 1), 422, "over_limit");
    expect(send_steps(seat, "{'node': 'n%d'}", 0, LIMIT_BOT_VISITS), 201);
    server_restart(server);
    seat = seat_of(server, match, 1), rival = seat_of(server, match, 2);
    expect_problem(send_steps(seat, "{'node': 'n%d'}", 9000, OUTSIDE_MOST_TEXTS - 9000), 422, "over_limit");
    expect(send_steps(seat, "{'node': 'n%d'}", 9000, OUTSIDE_MOST_TEXTS - 9001), 201);
    expect(send_steps(rival, "{'node': 'm%d'}", 0, 2), 201);
    step(server, 1, 1, "");
    ck_assert_int_eq(count_at(api_get(server, "/matches/1/events?view=decision_steps&player=2"), "events"), 2);
    assert_verifies(server, 1);
}

TEST(the_manual_of_programs_is_true) {
    follow_doc("docs/programs.md", server_start("debrief.db"));
}
