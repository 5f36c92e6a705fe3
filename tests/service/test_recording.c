/* What the record promises: any tick as it was seen, whole commits, and a replay that agrees. */
#include "support/query.h"
#include "support/server.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

#define DUEL "{'seed': 5, 'players': [{'bot': 'tactician'}, {'bot': 'rush'}]}"

/* A soldier who patrols for ever keeps every tick different at little cost. */
#define PATROL                                                                                                      \
    "{'seed': 1, 'map': {'width': 16, 'height': 16}, 'victory': 'none', 'max_ticks': 100000000, 'players': [{}],"   \
    " 'units': [{'type': 'soldier', 'player': 1, 'x': 1.5, 'y': 1.5}, {'type': 'brute', 'player': 1, 'x': 3, 'y': " \
    "1}]}"
#define PATROL_ORDER "{'player': 1, 'action': 'patrol', 'units': [1, 2], 'x': 14, 'y': 11}"

static const char *const history_views[] = {"units",          "commands",     "command_units", "blob_events",
                                            "action_events",  "action_spans", "unit_events",   "decisions",
                                            "decision_steps", "bot_nodes",    "node_coverage"};

/* Every row of one match's view is also the other's, and the other way round. */
static void assert_same_history(const char *db, int a, int b) {
    for (int i = 0; i < COUNT_OF(history_views); i++) {
        const char *view = history_views[i];
        const char *columns =
            query_rows(db, "SELECT group_concat(name) FROM pragma_table_info('%s') WHERE name != 'match_id'", view);
        const char *rows = test_format("SELECT %s FROM %s WHERE match_id =", columns, view);
        ck_assert_int_eq(query_int(db, "SELECT count(*) FROM (%s %d)", rows, a),
                         query_int(db, "SELECT count(*) FROM (%s %d)", rows, b));
        ck_assert_str_eq(query_rows(db, "%s %d EXCEPT %s %d LIMIT 3", rows, a, rows, b), "");
    }
}

static void tamper(const char *db, const char *sql) {
    sqlite3 *handle;
    ck_assert_int_eq(sqlite3_open(scratch_path(db), &handle), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(handle, sql, NULL, NULL, NULL), SQLITE_OK);
    ck_assert_int_gt(sqlite3_total_changes(handle), 0);
    sqlite3_close(handle);
}

static bool verifies(Server *server, int match) {
    return bool_at(expect(api(server, "POST /matches/%d/verify", NULL, match), 200), "ok");
}

TEST(ticks_read_in_any_order_equal_what_was_seen_live) {
    Server *server = server_start("a.db");
    const int ticks[] = {10, 511, 512, 513, 8999, 9000}, order[] = {5, 0, 4, 5, 2, 1, 3};
    const char *seen[COUNT_OF(ticks)];
    expect(
        api(server, "POST /matches", "{'seed': 5, 'victory': 'none', 'players': [{'bot': 'random'}, {'bot': 'rush'}]}"),
        201);
    for (int i = 0; i < COUNT_OF(ticks); i++)
        seen[i] = print_at(expect(api(server, "POST /matches/1/step", "{'to': %d, 'observe': true}", ticks[i]), 200),
                           "state");
    for (int round = 0; round < 2; round++, server_restart(server))
        for (int i = 0; i < COUNT_OF(order); i++)
            ck_assert(
                !strcmp(json_printed(api_get(server, "/matches/1/state?tick=%d", ticks[order[i]])), seen[order[i]]));
    ck_assert(
        !strcmp(json_printed(json_of(cli_ok("state", "1", "--tick", "8999", "--json", "--db", "a.db"))), seen[4]));
}

/* The third match leaves memory between its steps, and so goes on from its tape each time. */
TEST(one_long_step_and_many_short_ones_leave_the_same_record) {
    Server *server = server_start("a.db", "--sync", "normal", "--max-live", "1");
    for (int match = 1; match <= 3; match++) expect(api(server, "POST /matches", DUEL), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 300}"), 200);
    for (int tick = 1; tick <= 300; tick++) {
        const cJSON *step = expect(api(server, "POST /matches/2/step", "{}"), 200);
        if (tick % 20) continue;
        ck_assert_str_eq(text_at(expect(api(server, "POST /matches/3/step", "{'to': %d}", tick), 200), "hash"),
                         text_at(step, "hash"));
    }
    for (int match = 2; match <= 3; match++) {
        assert_same_history("a.db", 1, match);
        assert_json(api_get(server, "/matches/1/diff/%d", match), "",
                    "{'divergence': null, 'compared_to': 300, 'decision': null}");
        ck_assert(verifies(server, match));
    }
}

TEST(stacks_rebuilt_from_sql_equal_those_on_the_tape) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", DUEL), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 4000}"), 200);
    for (int tick = 1; tick <= 4000; tick += 571) {
        Text on_tape = {0};
        const cJSON *unit, *frame;
        cJSON_ArrayForEach (unit, json_at(api_get(server, "/matches/1/state?tick=%d", tick), "units"))
            cJSON_ArrayForEach (frame, json_find(unit, "stack"))
                text_format(&on_tape, "%s%d|%d|%s", on_tape.length ? "\n" : "", (int)int_at(unit, "id"),
                            (int)int_at(frame, "id"), text_at(frame, "action"));
        const char *from_rows =
            query_rows("a.db",
                       "SELECT unit_id, action_id, action FROM action_events WHERE match_id = 1 AND tick <= %d"
                       " AND event IN ('push', 'pop') GROUP BY action_id HAVING count(*) = 1"
                       " ORDER BY unit_id, instr('body aux work', channel), depth",
                       tick);
        ck_assert(on_tape.length && !strcmp(test_keep(on_tape.bytes), from_rows));
    }
    ck_assert_str_eq(
        query_rows("a.db",
                   "SELECT count(*) = max(seq), count(DISTINCT seq) = max(seq), min(seq) FROM (SELECT seq FROM commands"
                   " UNION ALL SELECT seq FROM blob_events UNION ALL SELECT seq FROM action_events"
                   " UNION ALL SELECT seq FROM unit_events UNION ALL SELECT seq FROM decisions)"),
        "1|1|1");
}

TEST(pages_of_events_are_the_rows_that_sql_shows) {
    static const char *const cases[][2] = {
        {"view=action_events&event=pop&from=700&to=2500",
         "SELECT seq FROM action_events WHERE event = 'pop' AND tick BETWEEN 700 AND 2500"},
        {"view=action_spans&action=gather&pop_reason=null",
         "SELECT push_seq AS seq FROM action_spans WHERE action = 'gather' AND pop_seq ISNULL"},
        {"view=decision_steps&passed=true&to=1200", "SELECT seq FROM decision_steps WHERE passed AND tick <= 1200"},
        {"view=commands&player=2", "SELECT seq FROM commands WHERE player = 2"},
        {"unit_id=3",
         "SELECT seq FROM action_events WHERE unit_id = 3 UNION ALL SELECT seq FROM unit_events WHERE unit_id = 3"
         " UNION ALL SELECT seq FROM blob_events WHERE unit_id = 3 UNION ALL SELECT seq FROM decisions WHERE unit_id = "
         "3"},
    };
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", DUEL), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 3000}"), 200);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Text paged = {0};
        for (int64_t after = 0; after >= 0;) {
            const cJSON *page = api_get(server, "/matches/1/events?%s&limit=%d&after=%lld", cases[i][0],
                                        i == 1 ? 3 : 97, (long long)after),
                        *event;
            cJSON_ArrayForEach (event, json_at(page, "events"))
                text_format(&paged, "%s%lld", paged.length ? "\n" : "",
                            (long long)int_at(event, i == 1 ? "push_seq" : "seq"));
            after = cJSON_IsNull(json_at(page, "next")) ? -1 : int_at(page, "next");
        }
        ck_assert_msg(paged.length && !strcmp(test_keep(paged.bytes),
                                              query_rows("a.db", "SELECT seq FROM (%s) ORDER BY seq", cases[i][1])),
                      "%s", cases[i][0]);
    }
}

/* The rows of all pages, one to a line. */
static const char *paged_rows(Server *server, const char *query) {
    Text rows = {0};
    for (int64_t after = 0; after >= 0;) {
        const cJSON *page = api_get(server, "/matches/1/events?%s&after=%lld", query, (long long)after), *event;
        cJSON_ArrayForEach (event, json_at(page, "events"))
            text_format(&rows, "%s%s", rows.length ? "\n" : "", json_printed(event));
        after = cJSON_IsNull(json_at(page, "next")) ? -1 : int_at(page, "next");
    }
    return test_keep(rows.bytes);
}

TEST(events_have_every_cell_of_their_views) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", DUEL), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 3000}"), 200);
    static const char *const views[] = {"unit_events", "action_events"};
    for (int i = 0; i < COUNT_OF(views); i++) {
        const char *members = query_rows(
            "a.db", "SELECT group_concat(quote(name) || ', ' || name) FROM pragma_table_info('%s')", views[i]);
        const cJSON *rows = json_of(query_rows(
            "a.db", "SELECT json_group_array(json_object('view', '%s', %s)) FROM (SELECT * FROM %s ORDER BY seq)",
            views[i], members, views[i]));
        const cJSON *page = api_get(server, "/matches/1/events?view=%s&limit=100000", views[i]);
        ck_assert_int_gt(count_at(page, "events"), 500);
        ck_assert_msg(!strcmp(print_at(page, "events"), json_printed(rows)), "%s", views[i]);
    }
}

TEST(what_is_kept_for_one_reader_misleads_no_other) {
    static const char *const questions[] = {"to=300",
                                            "from=650&to=900",
                                            "from=100",
                                            "unit_id=3",
                                            "unit_id=4",
                                            "as=1",
                                            "view=action_spans&pop_reason=null",
                                            "view=action_spans&failed=0&to=700",
                                            "view=decision_steps&passed=0&to=99"};
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", DUEL), 201);
    for (int turn = 0; turn < 2; turn++) {
        expect(api(server, "POST /matches/1/step", "{'ticks': 700}"), 200);
        const char *paged[COUNT_OF(questions)];
        for (int i = 0; i < COUNT_OF(questions); i++)
            paged[i] = paged_rows(server, test_format("%s&limit=%d", questions[i], turn ? 29 : 7));
        if (!turn) continue;
        server_restart(server);
        for (int i = 0; i < COUNT_OF(questions); i++)
            ck_assert_msg(!strcmp(paged[i], paged_rows(server, test_format("%s&limit=100000", questions[i]))), "%s",
                          questions[i]);
    }
}

TEST(until_stops_at_the_first_tick_with_a_matching_event) {
    static const char *const cases[][2] = {
        {"'view': 'unit_events', 'event': 'deposited', 'player': 2",
         "unit_events WHERE event = 'deposited' AND player = 2"},
        {"'view': 'action_events', 'action': 'train', 'failed': false",
         "action_events WHERE action = 'train' AND failed = 0"},
        {"'view': 'decision_steps', 'kind': 'action', 'condition': 'build'",
         "decision_steps WHERE kind = 'action' AND condition = 'build'"},
        {"'event': 'died'", "unit_events WHERE event = 'died'"},
    };
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", DUEL), 201);
    int64_t tick = 0;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const cJSON *step =
            expect(api(server, "POST /matches/1/step", "{'ticks': 9000, 'until': {%s}}", cases[i][0]), 200);
        ck_assert_int_eq(int_at(step, "stopped_by/seq"),
                         query_int("a.db", "SELECT min(seq) FROM %s AND tick > %d", cases[i][1], (int)tick));
        ck_assert_int_eq(tick = int_at(step, "tick"), int_at(step, "stopped_by/tick"));
    }
    assert_json(expect(api(server, "POST /matches/1/step", "{'ticks': 3, 'until': {'event': 'starved'}}"), 200),
                "stopped_by", "null");
}

TEST(a_kill_in_mid_step_loses_nothing_that_was_acknowledged) {
    Server *server = server_start("a.db");
    for (int match = 1; match <= 2; match++) {
        expect(api(server, "POST /matches", PATROL), 201);
        expect(api(server, "POST /matches/%d/step", "{'ticks': 40, 'commands': [" PATROL_ORDER "]}", match), 200);
        expect(api(server, "POST /matches/%d/commands",
                   "{'player': 1, 'action': 'cast', 'type': 'haste', 'units': [1], 'tick': 100}", match),
               201);
    }
    client_send(server->client, api_call("POST /matches/1/step", "{'ticks': 1000000}"));
    while (query_int("a.db", "SELECT tick FROM matches WHERE match_id = 1") == 40) usleep(1000);
    server_kill(server);
    server_restart(server);

    int tick = (int)int_at(api_get(server, "/matches/1"), "tick");
    ck_assert_int_eq(query_int("a.db", "SELECT max(last_tick) FROM tape_row WHERE match_id = 1"), tick);
    ck_assert_int_le(query_int("a.db", "SELECT max(tick) FROM action_events WHERE match_id = 1"), tick);
    const cJSON *resumed = expect(api(server, "POST /matches/1/step", "{'to': %d}", tick + 200), 200);
    ck_assert_str_eq(text_at(expect(api(server, "POST /matches/2/step", "{'to': %d}", tick + 200), 200), "hash"),
                     text_at(resumed, "hash"));
    assert_same_history("a.db", 1, 2);
    ck_assert(verifies(server, 1));
}

TEST(a_batch_run_shows_whole_or_not_at_all) {
    Server *server = server_start("a.db");
    expect_exit(cli("serve", "--db", "a.db", "--listen", "127.0.0.1:0"), 1);
    Process run = process_start(
        ARGV(debrief_path(), "run", "--db", "a.db", "--setup", scratch_write("long.json", json_quotes(PATROL))));
    while (!query_int("a.db", "SELECT count(*) FROM tape_row")) usleep(1000);
    assert_json(api_get(server, "/matches"), "matches", "[]");
    expect_problem(api(server, "POST /matches/1/step", "{}"), 404, "not_found");
    cli_ok("run", "--db", "a.db", "--ticks", "50");
    ck_assert_str_eq(query_rows("a.db", "SELECT match_id, hidden FROM match_row"), "1|1\n2|0");
    kill(run.id, SIGKILL);
    process_wait(&run);
    ck_assert_int_eq(int_at(expect(api(server, "POST /matches/2/step", "{}"), 200), "tick"), 51);
    server_restart(server);
    ck_assert_str_eq(query_rows("a.db", "SELECT DISTINCT match_id FROM tape_row UNION SELECT match_id FROM match_row"),
                     "2");
}

TEST(a_match_outlives_its_rules_map_and_bots) {
    Server *server = server_start("a.db");
    expect(api(server, "PUT /rules/mine", "{'extends': 'skirmish', 'units': {'worker': {'speed': 0.2}}}"), 201);
    expect(api(server, "PUT /maps/mine", "{'width': 50, 'height': 40}"), 201);
    expect(api(server, "PUT /bots/mine", "{'extends': 'rush'}"), 201);
    expect(api(server, "POST /matches", "{'rules': 'mine', 'map': 'mine', 'players': [{'bot': 'mine'}, {}]}"), 201);
    const char *seen =
        print_at(expect(api(server, "POST /matches/1/step", "{'ticks': 400, 'observe': true}"), 200), "state");
    expect(api(server, "PUT /rules/mine", "{'extends': 'village'}"), 200);
    expect(api(server, "DELETE /maps/mine", NULL), 200);
    expect(api(server, "DELETE /bots/mine", NULL), 200);
    server_restart(server);
    expect(api(server, "POST /matches/1/step", "{'ticks': 100}"), 200);
    ck_assert(!strcmp(json_printed(api_get(server, "/matches/1/state?tick=400")), seen));
    ck_assert(verifies(server, 1));
}

TEST(verify_names_the_first_tick_unit_and_field_of_an_altered_input) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", PATROL), 201);
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 60, 'commands': {'player': 1, 'action': 'move', 'units': [2], 'x': 13, 'y': 1, 'tick': 21}}"),
           200);
    server_stop(server);
    assert_contains(cli_ok("verify", "--all", "--db", "a.db"), "match 1: ok, 60 ticks");
    tamper("a.db", "UPDATE input_row SET body = json_set(body, '$.x', 3, '$.y', 9)");
    const cJSON *verdict = json_of(expect_exit(cli("verify", "1", "--json", "--db", "a.db"), 1).out);
    assert_json(verdict, "divergence/tick", "21");
    assert_json(verdict, "divergence/fields/0", "{'table': 'units', 'id': 2, 'field': 'x', 'a': 3.16, 'b': 3}");
    assert_contains(expect_exit(cli("verify", "1", "--db", "a.db"), 1).out, "at tick 21");
}

TEST(a_damaged_chunk_is_named_and_leaves_the_rest_readable) {
    cli_ok("run", "--db", "a.db", "--ticks", "1500", "--seed", "1");
    cli_ok("run", "--db", "a.db", "--ticks", "700", "--seed", "1");
    tamper("a.db", "UPDATE tape_row SET bytes = CAST(substr(bytes, 1, 3000) || iif(substr(bytes, 3001, 1) = x'41', "
                   "'B', 'A') || substr(bytes, 3002) AS BLOB)"
                   " WHERE match_id = 1 AND first_tick = 512");
    Server *server = server_start("a.db");
    assert_contains(
        text_at(expect_problem(api(server, "GET /matches/1/state?tick=600", NULL), 500, "damaged"), "detail"),
        "starts at tick 512");
    expect_problem(api(server, "POST /matches/1/verify", NULL), 500, "damaged");
    api_get(server, "/matches/1/state?tick=511");
    api_get(server, "/matches/1/state?tick=1024");
    ck_assert_int_eq(
        count_at(api_get(server, "/matches/1/events?view=action_events&from=600&to=800"), "events"),
        query_int("a.db", "SELECT count(*) FROM action_events WHERE match_id = 1 AND tick BETWEEN 600 AND 800"));
    const char *out = expect_exit(cli("verify", "--all", "--db", "a.db"), 1).out;
    assert_contains(out, "starts at tick 512");
    assert_contains(out, "match 2: ok");
}

TEST_EACH(a_fork_with_nothing_changed_equals_its_parent_to_the_end, index, 2) {
    const char *const ticks[] = {"0", "1040"};
    const char *parent =
        cli_ok("run", "--db", "a.db", "--bots", "random,rush", "--seed", "3", "--ticks", "2500", "--json");
    cli_ok("fork", "1", "--db", "a.db", "--tick", ticks[index], "--to", "2500");
    ck_assert_int_gt(
        query_int(
            "a.db",
            "SELECT count(*) FROM decision_steps WHERE match_id = 1 AND tick = %s + 1 AND condition GLOB 'chance*'",
            ticks[index]),
        0);
    assert_contains(cli_ok("diff", "1", "2", "--db", "a.db"), "no difference, as far as tick 2500");
    assert_same_history("a.db", 1, 2);
    ck_assert_str_eq(query_rows("a.db", "SELECT DISTINCT hash FROM matches"), text_at(json_of(parent), "hash"));
    ck_assert_str_eq(query_rows("a.db", "SELECT parent_match_id, fork_tick FROM matches ORDER BY match_id"),
                     test_format("|\n1|%s", ticks[index]));
    cli_ok("verify", "--all", "--db", "a.db");
}

TEST(a_fork_knows_nothing_of_its_parents_future_and_outlives_it) {
    Server *server = server_start("a.db");
    for (int match = 1; match <= 2; match++) expect(api(server, "POST /matches", DUEL), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 5000}"), 200);
    expect(api(server, "POST /matches/2/step", "{'ticks': 2700}"), 200);
    assert_json(expect(api(server, "POST /matches/1/fork", "{'tick': 2700}"), 201), "hash",
                test_format("'%s'", text_at(api_get(server, "/matches/2"), "hash")));
    expect(api(server, "DELETE /matches/1", NULL), 200);
    assert_same_history("a.db", 2, 3);
    expect(api(server, "POST /matches/3/fork", "{'tick': 2000, 'players': [{'name': 'me'}, null]}"), 201);
    expect(api(server, "POST /matches/4/step", "{'ticks': 900}"), 200);
    ck_assert_str_eq(query_rows("a.db", "SELECT player, max(tick) > 2000 FROM decisions WHERE match_id = 4 GROUP BY 1"),
                     "1|0\n2|1");
    ck_assert(verifies(server, 4));
}

TEST(a_fork_may_change_the_rules_and_keep_or_drop_later_inputs) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", PATROL), 201);
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 90, 'commands': [" PATROL_ORDER
               ", {'player': 1, 'action': 'follow', 'units': [1], 'target': 2, 'tick': 50}]}"),
           200);
    expect(api(server, "POST /matches/1/fork", "{'tick': 10, 'rules': {'units': {'brute': {'speed': 0.3}}}}"), 201);
    expect(api(server, "POST /matches/1/fork", "{'tick': 10, 'inputs': 'drop'}"), 201);
    expect(api(server, "POST /matches/1/fork", "{'tick': 10, 'rules': {'actions': {'follow': {'order': null}}}}"), 201);
    for (int match = 2; match <= 4; match++) {
        expect(api(server, "POST /matches/%d/step", "{'to': 90}", match), 200);
        ck_assert(verifies(server, match));
    }
    ck_assert_str_eq(
        query_rows("a.db", "SELECT match_id, action, status, reason FROM commands WHERE tick = 50 ORDER BY 1"),
        "1|follow|applied|\n2|follow|applied|\n4|follow|refused|does_not_fit");
    const cJSON *divergence = json_at(api_get(server, "/matches/1/diff/2"), "divergence");
    assert_json(divergence, "tick", "11");
    assert_json(divergence, "fields/0/id", "2");
    assert_json(divergence, "fields/0/field", "'x'");
    const cJSON *rest = json_at(api_get(server, "/matches/1/diff/2?skip=1"), "divergence/fields");
    ck_assert_int_eq(cJSON_GetArraySize(rest), cJSON_GetArraySize(json_at(divergence, "fields")) - 1);
    const cJSON *problem = expect_problem(
        api(server, "POST /matches/1/fork", "{'tick': 10, 'rules': {'actions': {'patrol': null}}}"), 422, "invalid");
    assert_contains(text_at(problem, "detail"), "\"patrol\"");
}

TEST(a_reader_written_from_the_format_page_reads_the_tape) {
    cli_ok("run", "--db", "a.db", "--seed", "1", "--ticks", "4000");
    Server *server = server_start("a.db");
    for (int i = 0; i < 3; i++) expect(api(server, "POST /matches/1/step", "{'ticks': 7}"), 200);
    const char *reader = test_keep(realpath("tests/service/tape_reader.py", NULL));
    for (int tick = 0; tick <= 4020; tick += 1005) {
        const char *rows = cli_ok(
            "sql", "--db", "a.db", "--format", "csv",
            test_format("SELECT printf('%%d %%d %%d %%d', unit_id, round(x * 1000), round(y * 1000), coalesce(hp, 0))"
                        " FROM units_at(1, %d) ORDER BY unit_id",
                        tick));
        const char *expected = shell("tail -n +2 '%s' | tr -d '\\r'", scratch_write("rows.csv", rows)).out;
        ck_assert_int_gt((int)strlen(expected), 500);
        ck_assert_str_eq(expect_exit(shell("python3 '%s' a.db 1 %d", reader, tick), 0).out, expected);
    }
}
