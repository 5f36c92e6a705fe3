/* Setups, commands and steps over REST, with their errors. */
#include "support/query.h"
#include "support/server.h"

#define FIELD                                                                                                   \
    "'map': {'width': 32, 'height': 32}, 'victory': 'none', 'units': ["                                         \
    "{'type': 'worker', 'player': 1, 'x': 2.5, 'y': 2.5}, {'type': 'worker', 'player': 1, 'x': 4.5, 'y': 2.5}," \
    "{'type': 'worker', 'player': 2, 'x': 28.5, 'y': 28.5}, {'type': 'base', 'player': 1, 'x': 9.5, 'y': 20.5}]"
#define MOVE "'player': 1, 'action': 'move', 'units': [1], 'x': 10, 'y': 10"

static Server *staged(void) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{" FIELD "}"), 201);
    return server;
}

TEST(an_empty_setup_is_a_duel_of_two_remote_players) {
    Server *server = server_start("a.db");
    Reply *reply = api(server, "POST /matches", "{}");
    const cJSON *match = expect(reply, 201);
    ck_assert_str_eq(reply_header(reply, "Location"), "/api/v1/matches/1");
    assert_json(match, "players",
                "[{'id':1,'name':null,'bot':null,'bot_hash':null},{'id':2,'name':null,'bot':null,'bot_hash':null}]");
    ck_assert_str_eq(query_rows("a.db", "SELECT status, tick, rules, map, clock, engine > 0 FROM matches"),
                     "running|0|skirmish|duel|step|1");
    const cJSON *setup = api_get(server, "/matches/1/setup");
    ck_assert_int_eq(int_at(setup, "seed"), int_at(match, "seed"));
    ck_assert_int_eq(count_at(setup, "map/rows"), 64);
    ck_assert_str_eq(text_at(api_get(server, "/matches/1/state"), "hash"), text_at(match, "hash"));

    const cJSON *again =
        expect(call(server->client, .route = "POST /api/v1/matches", .body = json_printed(setup)), 201);
    ck_assert_str_eq(text_at(again, "hash"), text_at(match, "hash"));
    ck_assert_str_ne(text_at(again, "uid"), text_at(match, "uid"));
}

typedef struct Refusal {
    const char *route, *body;
    int status;
    const char *code, *pointer, *detail;
} Refusal;

static const Refusal refusals[] = {
    {"POST /matches", "{'seed': 1", 400, "bad_json", NULL, "ends too early"},
    {"POST /matches", "{'sead': 1}", 422, "unknown_field", "/sead", "\"seed\""},
    {"POST /matches", "[]", 422, "invalid", "", "an object"},
    {"POST /matches", "{'seed': 4294967296}", 422, "invalid", "/seed", "4294967295"},
    {"POST /matches", "{'map': 'dual'}", 422, "unknown_name", "/map", "\"duel\""},
    {"POST /matches", "{'clock': 'real'}", 422, "unknown_name", "/clock", "realtime"},
    {"POST /matches", "{'players': [{}, {'bot': 'rusk'}]}", 422, "unknown_name", "/players/1/bot", "\"rush\""},
    {"POST /matches", "{'rules': {'extends': 'skirmish', 'units': {'worker': {'hp': 0}}}}", 422, "invalid",
     "/rules/units/worker/hp", "range"},
    {"POST /matches", "{'units': [{'type': 'base', 'player': 1, 'x': 0.5, 'y': 30}]}", 422, "invalid", "/units/0",
     "edge"},
    {"POST /matches/1/commands", "{'player': 1, 'action': 'mvoe', 'units': [1]}", 422, "unknown_name", "/action",
     "\"move\""},
    {"POST /matches/1/commands", "{'player': 1, 'action': 'move', 'units': [1]}", 422, "invalid", "", "x, y"},
    {"POST /matches/1/commands", "[{" MOVE "}, {'player': 1, 'action': 'move', 'units': [1], 'x': 32, 'y': 1}]", 422,
     "off_map", "/1/x", "32x32"},
    {"POST /matches/1/commands", "{'player': 1, 'action': 'stop', 'units': [1, 3]}", 422, "not_your_unit", "/units/1",
     "never"},
    {"POST /matches/1/commands", "{'player': 1, 'action': 'stop', 'units': [99]}", 422, "not_your_unit", "/units/0",
     "never"},
    {"POST /matches/1/commands", "{" MOVE ", 'tick': 0}", 422, "past_tick", "/tick", "stands at tick 0"},
    {"POST /matches/1/step", "{'commands': [{" MOVE "}, 7]}", 422, "invalid", "/commands/1", "an object"},
    {"POST /matches/1/step", "{'commands': [{" MOVE "}], 'ticks': 1000001}", 422, "over_limit", "/ticks", "1000000"},
    {"POST /matches/1/step", "{'commands': [{" MOVE "}], 'until': {'view': 'unit_event'}}", 422, "unknown_name",
     "/until/view", "unit_events"},
    {"POST /matches/1/step", "{'ticks': 1, 'to': 1}", 422, "invalid", "/to", "not both"},
    {"POST /matches/1/step", "{'until': {'event': 'dyed'}}", 422, "unknown_name", "/until/event", "\"died\""},
    {"POST /matches", "{'seed': 1,}", 400, "bad_json", NULL, "column 11: JSON has no comma"},
    {"POST /matches", "{'units': [1, ], 'seed': 1}", 400, "bad_json", NULL, "column 13: JSON has no comma"},
    {"POST /matches", "{'rules': {'extend': 'skirmish'}}", 422, "unknown_field", "/rules/extend", "\"extends\""},
    {"POST /matches", "{'rules': {'extends': 'mine.json'}}", 422, "unknown_name", "/rules/extends", "not a file"},
    {"POST /matches", "{'rules': 'skirmish', 'map': 'valley'}", 422, "unknown_name", NULL, "for the rules \"village\""},
    {"POST /matches", "{'players': [{'bot': 'elder'}, {'bot': 'rush'}]}", 422, "unknown_name", NULL,
     "for the rules \"skirmish\""},
    {"POST /matches", "{'players': [{'bot': {'extends': 'idle', 'memory': {'m': 'calm'}}}]}", 422, "unknown_name", NULL,
     "single quotes"},
    {"POST /matches",
     "{'players': [{'bot': {'memory': {'m': 0}, 'graphs': {'g': {'nodes': {'n': {'if': 'm > 0'}}}}}}]}", 422, "invalid",
     NULL, "write @m"},
    {"POST /sql", "{'sql': 'SELECT * FROM commands WHERE action = \\'train\\''}", 422, "bad_sql", NULL,
     "single quotes"},
    {"POST /matches/9/step", "{}", 404, "not_found", NULL, "match 9"},
    {"GET /matches/one", NULL, 404, "not_found", NULL, "whole numbers"},
    {"GET /matches/1/state?tick=1", NULL, 404, "not_found", NULL, "from 0 to 0"},
    {"GET /matches/1/state?tick=-1", NULL, 400, "bad_query", NULL, "tick"},
    {"GET /matches/1/state?tik=0", NULL, 400, "bad_query", NULL, "tick player fields"},
    {"GET /matches/1/state?fields=x,hpp", NULL, 422, "unknown_field", NULL, "\"hp\""},
    {"GET /matches/1/state?player=3", NULL, 422, "invalid", NULL, "no player 3"},
    {"GET /matches/1/events?view=commands&unit=1", NULL, 422, "unknown_field", NULL, "unknown column"},
    {"PUT /matches/1", "{}", 405, "wrong_method", NULL, "GET, PATCH, DELETE"},
    {"PATCH /matches/1", "{'name': 'x', 'speed': 0}", 422, "invalid", "/speed", "range"},
    {"POST /matches/1/fork", "{'tick': 5}", 422, "invalid", "/tick", "range"},
    {"POST /matches/1/fork", "{'players': [{}]}", 422, "invalid", "/players", "2 players"},
};

TEST(a_refusal_names_its_cause_and_changes_nothing) {
    Server *server = staged();
    for (const Refusal *refusal = refusals; refusal < refusals + COUNT_OF(refusals); refusal++) {
        const cJSON *problem =
            expect_problem(api(server, refusal->route, refusal->body), refusal->status, refusal->code);
        assert_contains(text_at(problem, "detail"), refusal->detail);
        if (refusal->pointer) ck_assert_str_eq(text_at(problem, "pointer"), refusal->pointer);
    }
    ck_assert_str_eq(
        query_rows("a.db", "SELECT count(*), max(tick), max(name), (SELECT count(*) FROM inputs) FROM match_row"),
        "1|0||0");
    assert_json(expect(api(server, "POST /matches/1/step", "{}"), 200), "results", "[]");
}

TEST(a_command_waits_for_its_tick_and_keeps_its_note) {
    Server *server = staged();
    assert_json(expect(api(server, "POST /matches/1/commands",
                           "[{" MOVE ", 'tick': 5, 'note': {'why': [1, 'é']}}, {'player': 2, 'action': 'wait'}]"),
                       201),
                "inputs", "[{'id': 1, 'tick': 5}, {'id': 2, 'tick': 1}]");
    ck_assert_int_eq(count_at(expect(api(server, "POST /matches/1/step", "{'ticks': 4}"), 200), "results"), 1);
    const cJSON *pending = api_get(server, "/matches/1/inputs?pending=true");
    ck_assert_int_eq(count_at(pending, "inputs"), 1);
    assert_json(pending, "inputs/0/note", "{'why': [1, 'é']}");
    server_restart(server);
    const cJSON *step = expect(api(server, "POST /matches/1/step", "{'observe': true}"), 200);
    assert_json(step, "results",
                "[{'input': 1, 'command': 2, 'tick': 5, 'status': 'applied', 'reason': null, 'created': null}]");
    assert_json(step, "state/blobs/0/orders/0/processing", "[1]");
    ck_assert_int_eq(count_at(api_get(server, "/matches/1/inputs?pending=true"), "inputs"), 0);
    ck_assert_int_eq(int_at(api_get(server, "/matches/1/inputs?limit=1"), "next"), 1);
}

TEST(a_resent_key_gets_its_first_receipt_and_acts_once) {
    Server *server = staged();
    const char *receipts = "[{'id': 1, 'tick': 1}, {'id': 1, 'tick': 1}]";
    for (int round = 0; round < 3; round++) {
        assert_json(
            expect(api(server, "POST /matches/1/commands", "[{" MOVE ", 'key': 'k'}, {'key': 'k', " MOVE "}]"), 201),
            "inputs", receipts);
        expect(api(server, "POST /matches/1/step", "{}"), 200);
        if (round) server_restart(server);
    }
    expect_problem(api(server, "POST /matches/1/commands", "{" MOVE ", 'mode': 'queue', 'key': 'k'}"), 409,
                   "key_reused");
    expect(api(server, "POST /matches/1/commands", "{'player': 2, 'action': 'wait', 'key': 'k'}"), 201);
    ck_assert_str_eq(query_rows("a.db", "SELECT count(*), (SELECT count(*) FROM commands) FROM inputs"), "2|1");
}

TEST(an_input_can_be_cancelled_before_its_tick) {
    Server *server = staged();
    const cJSON *step =
        expect(api(server, "POST /matches/1/step",
                   "{'ticks': 20, 'commands': [{" MOVE ", 'tick': 10}, {'player': 2, 'action': 'cancel', 'input': 1},"
                   " {'player': 1, 'action': 'cancel', 'input': 1}, {'player': 1, 'action': 'cancel', 'input': 5}]}"),
               200);
    ck_assert_int_eq(count_at(step, "results"), 4);
    expect(api(server, "POST /matches/1/step", "{'commands': {" MOVE "}}"), 200);
    ck_assert_str_eq(
        query_rows("a.db", "SELECT input_id, status, reason FROM commands ORDER BY input_id"),
        "1|refused|cancelled\n2|refused|nothing_to_cancel\n3|applied|\n4|refused|nothing_to_cancel\n5|applied|");
    ck_assert(bool_at(expect(api(server, "POST /matches/1/verify", NULL), 200), "ok"));
}

TEST(what_depends_on_the_game_is_judged_in_its_tick) {
    Server *server = staged();
    const cJSON *step = expect(
        api(server, "POST /matches/1/step",
            "{'commands': [{'action': 'destroy', 'units': [2]}, {'player': 1, 'action': 'stop', 'units': [1, 2]},"
            " {'player': 1, 'action': 'train', 'units': [4], 'type': 'worker'},"
            " {'player': 2, 'action': 'spawn', 'type': 'soldier', 'x': 25, 'y': 25}]}"),
        200);
    assert_json(step, "results/1/status", "'partial'");
    assert_json(step, "results/2/reason", "'too_poor'");
    assert_json(step, "results/3/created", "5");
    ck_assert_str_eq(query_rows("a.db", "SELECT unit_id, status, reason FROM command_units WHERE command_id = 2"),
                     "1|applied|\n2|refused|unit_gone");
    ck_assert_str_eq(
        query_rows("a.db", "SELECT unit_id, type, born_tick, died_tick FROM units WHERE unit_id IN (2, 5)"),
        "2|worker|0|1\n5|soldier|1|");
    expect(api(server, "POST /matches/1/commands", "{'player': 2, 'action': 'stop', 'units': [5]}"), 201);
}

TEST(a_finished_match_takes_nothing_more) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    const cJSON *step = expect(
        api(server, "POST /matches/1/step", "{'to': 50, 'commands': [{'player': 1, 'action': 'resign', 'tick': 7}]}"),
        200);
    ck_assert_str_eq(
        test_format("%s %d %d", text_at(step, "status"), (int)int_at(step, "tick"), (int)int_at(step, "winner")),
        "finished 7 2");
    ck_assert_int_eq(int_at(expect(api(server, "POST /matches/1/step", "{'to': 50}"), 200), "tick"), 7);
    expect_problem(api(server, "POST /matches/1/step", "{}"), 409, "match_finished");
    expect_problem(api(server, "POST /matches/1/commands", "{'player': 2, 'action': 'wait'}"), 409, "match_finished");
    expect_problem(api(server, "PATCH /matches/1", "{'paused': true}"), 409, "match_finished");
    assert_json(expect(api(server, "PATCH /matches/1", "{'name': 'short'}"), 200), "name", "'short'");
}

TEST(matches_are_listed_in_pages_and_a_deleted_id_is_never_reused) {
    Server *server = server_start("a.db");
    for (int i = 1; i <= 4; i++)
        expect(api(server, "POST /matches", "{'label': '%s', 'max_ticks': %d}", i % 2 ? "odd" : "even", i), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 5}"), 200);
    assert_json(api_get(server, "/matches?limit=3"), "next", "3");
    assert_json(api_get(server, "/matches?after=3&limit=1"), "next", "null");
    assert_json(api_get(server, "/matches?label=odd&status=running"), "matches/0/id", "3");
    assert_json(api_get(server, "/matches?status=finished"), "matches/0/end_reason", "'max_ticks'");
    for (int i = 1; i <= 4; i++) expect(api(server, "DELETE /matches/%d", NULL, i), 200);
    expect_problem(api(server, "DELETE /matches/4", NULL), 404, "not_found");
    expect_problem(api(server, "POST /matches/1/step", "{}"), 404, "not_found");
    for (char *table = strtok(
             test_format("%s", query_rows("a.db", "SELECT name FROM sqlite_schema WHERE name GLOB '*_row'")), "\n");
         table; table = strtok(NULL, "\n"))
        ck_assert_msg(!query_int("a.db", "SELECT count(*) FROM %s", table), "%s keeps rows", table);
    assert_json(expect(api(server, "POST /matches", "{}"), 201), "id", "5");
}

TEST(a_state_can_be_cut_down_to_some_fields) {
    assert_json(api_get(staged(), "/matches/1/state?fields=x,hp"), "units/1", "{'id': 2, 'x': 4.5, 'hp': 40}");
}

TEST(a_bot_brings_the_rules_that_it_was_written_for) {
    assert_json(json_of(cli_ok("run", "--bots", "elder", "--map", "valley", "--ticks", "1", "--json")), "rules",
                "'village'");
    assert_contains(expect_exit(cli("run", "--bots", "elder", "--rules", "skirmish"), 1).err, "elder");
    cli_ok("tournament", "--bots", "elder,idle", "--seeds", "1", "--ticks", "5");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT DISTINCT rules FROM matches"), "village");
    assert_json(json_of(cli_ok("fork", "2", "--tick", "1", "--bots", "-,remote", "--json")), "players/1/bot", "null");
}
