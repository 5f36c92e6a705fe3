/* The table functions, in the service, in the extension and on a connection that stays open. */
#include "sql/vtable.h"
#include "support/query.h"
#include "support/server.h"

#include <stdlib.h>

static const cJSON *rows_of(const Server *server, const char *sql) {
    return json_at(expect(api(server, "POST /sql", "{'sql': '%s'}", sql), 200), "rows");
}

#define expect_rows(server, sql, expected) assert_json(rows_of(server, sql), "", expected)

/* Worker 1 arrives at once, and worker 2 has far to go. Both then owe a second move. Worker 4 dies in tick 11. */
static Server *staged(void) {
    Server *server = server_start("a.db");
    expect(
        api(server, "POST /matches",
            "{'map': {'width': 64, 'height': 64}, 'victory': 'none', 'rules': {'extends': 'skirmish', 'units': {"
            "'worker': {'hp': 40, 'speed': 0.25}}}, 'players': [{'bank': {'minerals': 70, 'gas': 3}}], 'units': ["
            "{'type': 'worker', 'player': 1, 'x': 2.5, 'y': 2.5}, {'type': 'worker', 'player': 1, 'x': 60.5, 'y': 2.5},"
            "{'type': 'minerals', 'x': 9.5, 'y': 9.5, 'amount': 30}, {'type': 'worker', 'player': 1, 'x': 5, 'y': "
            "20}]}"),
        201);
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 20, 'commands': [{'player': 1, 'action': 'move', 'units': [2], 'x': 2.5, 'y': 2.5},"
               "{'player': 1, 'action': 'move', 'units': [2], 'x': 9, 'y': 30, 'mode': 'queue'},"
               "{'player': 1, 'action': 'hold', 'units': [2], 'mode': 'interrupt', 'tick': 15},"
               "{'player': 1, 'action': 'destroy', 'units': [4], 'tick': 11}]}"),
           200);
    return server;
}

TEST(each_function_shows_a_staged_tick) {
    Server *server = staged();
    expect_rows(server, "SELECT unit_id, type, player, x, y, hp, activity, kind, amount, task FROM units_at(1, 12)",
                "[[1, 'worker', 1, 2.5, 2.5, 40, 'idle', 'unit', null, null],"
                " [2, 'worker', 1, 57.5, 2.5, 40, 'moving', 'unit', null, 'move'],"
                " [3, 'minerals', 0, 9.5, 9.5, null, null, 'resource', 30, null]]");
    expect_rows(server, "SELECT unit_id, action, status, pushed_tick, command_id FROM stacks_at(1, 16)",
                "[[2, 'move', 'suspended', 1, 1], [2, 'hold', 'running', 15, 4]]");
    expect_rows(server, "SELECT unit_id, size, position, action, status, x FROM blobs_at(1, 16)",
                "[[2, 1, 0, 'move', 'processing', 2.5], [2, 1, 1, 'move', 'queued', 9],"
                " [2, 1, null, 'hold', 'processing', null]]");
    expect_rows(
        server,
        "SELECT tick, player, json_extract(bank, `$.minerals`), upgrades, units, buildings FROM players_at(1, 10)",
        "[[10, 1, 70, '[]', 3, 0]]");
    expect_rows(server, "SELECT tick, x FROM unit_track(1, 2) WHERE tick < 3", "[[0, 60.5], [1, 60.25], [2, 60]]");
    expect_rows(server, "SELECT min(tick), max(tick), count(*) FROM unit_track(1, 4)", "[[0, 10, 11]]");
}

TEST(wrong_arguments_are_named) {
    Server *server = staged();
    const char *const cases[][2] = {{"units_at(2, 0)", "units_at: there is no match 2"},
                                    {"stacks_at(1, 21)", "no tick 21; it runs from 0 to 20"},
                                    {"blobs_at(1, -1)", "no tick -1"},
                                    {"units_at(1, 4294967296)", "no tick 4294967296"},
                                    {"unit_track(1, 9)", "match 1 has no unit 9"},
                                    {"unit_track(1)", "as in unit_track(match, unit)"},
                                    {"players_at", "as in players_at(match, tick)"},
                                    {"units_at(1, 1.5)", "two whole numbers"},
                                    {"units_at(`one`, 1)", "two whole numbers"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Reply *reply = api(server, "POST /sql", "{'sql': 'SELECT * FROM %s'}", cases[i][0]);
        assert_contains(text_at(expect_problem(reply, 422, "bad_sql"), "detail"), cases[i][1]);
    }
    expect_rows(server, "SELECT count(*) FROM units_at(1, NULL)", "[[0]]");
    expect_rows(server, "SELECT count(*) FROM units_at(`1`, 2.0)", "[[4]]");
}

/* A unary plus hides a column from the planner. */
TEST(a_filter_that_narrows_the_walk_changes_no_answer) {
    Server *server = staged();
    const char *const tracks[] = {"tick > 3",       "tick <= 3.5", "tick BETWEEN 2.5 AND 7",
                                  "tick = 4",       "tick = 4.5",  "tick < 1 OR tick > 18",
                                  "tick IN (9, 2)", "tick > 1e30", "tick > -1e30",
                                  "tick < NULL",    "tick < x`00`"};
    for (int i = 0; i < COUNT_OF(tracks); i++)
        ck_assert_str_eq(
            json_printed(
                rows_of(server, test_format("SELECT tick, x FROM unit_track(1, 2) WHERE %s ORDER BY tick", tracks[i]))),
            json_printed(rows_of(
                server, test_format("SELECT tick, x FROM unit_track(1, 2) WHERE +(%s) ORDER BY tick", tracks[i]))));
    expect_rows(server, "SELECT unit_id FROM units_at(1, 5) WHERE unit_id IN (4, 0, 2, 99) ORDER BY 1", "[[2], [4]]");
    expect_rows(server, "SELECT unit_id FROM units_at(1, 5) WHERE unit_id = 1 OR x > 50 ORDER BY 1", "[[1], [2]]");
}

static const char *listed(const cJSON *list, const char *key) {
    const char *text = "";
    const cJSON *item;
    cJSON_ArrayForEach (item, list) text = test_format("%s %s", text, print_at(item, key));
    return text;
}

TEST_EACH(the_functions_agree_with_the_state_and_the_history, is_village, 2) {
    cli_ok("run", "--db", "a.db", "--seed", "3", "--ticks", "1100", "--rules", is_village ? "village" : "skirmish",
           "--map", is_village ? "valley" : "duel", "--bots", is_village ? "elder" : "rush,macro");
    Server *server = server_start("a.db");
    for (int tick = 0; tick <= 1100; tick += 550) {
        const cJSON *units = json_at(api_get(server, "/matches/1/state?tick=%d", tick), "units");
        const cJSON *rows = rows_of(server, test_format("SELECT unit_id, type, x, y FROM units_at(1, %d)", tick));
        for (int i = 0; i < 4; i++)
            ck_assert_str_eq(listed(rows, test_format("%d", i)), listed(units, ARGV("id", "type", "x", "y")[i]));
        const char *columns = "action_id, action, level, player, family_id, unit_id, channel, depth, pushed_tick,"
                              " push_reason, parent_action_id";
        const char *stacks = test_format("SELECT %s FROM stacks_at(1, %d) WHERE status <> `pending`", columns, tick);
        const char *spans = test_format("SELECT %s FROM action_spans WHERE match_id = 1 AND pushed_tick <= %d"
                                        " AND coalesce(popped_tick, 1e9) > %d",
                                        columns, tick, tick);
        expect_rows(server, test_format("%s EXCEPT %s", stacks, spans), "[]");
        expect_rows(server, test_format("%s EXCEPT %s", spans, stacks), "[]");
        ck_assert(!tick || count_at(rows_of(server, stacks), "") > 5);
    }
    expect_rows(server,
                "SELECT count(*) FROM unit_track(1, 2) t JOIN units_at(1, t.tick) u USING (unit_id, x, y, hp, activity)"
                " WHERE t.action_id IS u.action_id",
                "[[1101]]");
}

static Db connected(const char *name) {
    Db db;
    Error error;
    ck_assert(db_open(&db, scratch_path(name), SQLITE_OPEN_READWRITE, &error));
    ck_assert_int_eq(vtable_register(db.handle), SQLITE_OK);
    return db;
}

static int count_fetch(unsigned kind __attribute__((unused)), void *fetches, void *query,
                       void *text __attribute__((unused))) {
    *(int *)fetches += strstr(sqlite3_sql(query), "bytes FROM tape_row") != NULL;
    return 0;
}

TEST_EACH(rising_ticks_fetch_each_chunk_once, is_subquery, 2) {
    cli_ok("run", "--db", "a.db", "--ticks", "1100", "--bots", "idle,idle");
    Db db = connected("a.db");
    int fetches = 0;
    sqlite3_trace_v2(db.handle, SQLITE_TRACE_STMT, count_fetch, &fetches);
    const char *sql = test_format("WITH RECURSIVE t(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM t WHERE n < 1100) %s",
                                  is_subquery ? "SELECT sum((SELECT count(*) FROM players_at(1, n))) FROM t"
                                              : "SELECT count(*) FROM t, players_at(1, n)");
    ck_assert_int_eq(db_int(&db, sql, ""), 2202);
    ck_assert_int_eq(fetches, query_int("a.db", "SELECT count(DISTINCT chunk_tick) FROM tape_row"));
    db_close(&db);
}

TEST(an_open_connection_sees_new_ticks_and_no_deleted_match) {
    Server *server = staged();
    Db db = connected("a.db");
    const char *sql = "SELECT max(tick) FROM unit_track(1, 1)";
    ck_assert_int_eq(db_int(&db, sql, ""), 20);
    expect(api(server, "POST /matches/1/step", "{'ticks': 5}"), 200);
    ck_assert_int_eq(db_int(&db, sql, ""), 25);
    ck_assert_int_lt(api(server, "DELETE /matches/1", NULL)->status, 300);
    ck_assert_int_eq(db_int(&db, sql, ""), 0);
    assert_contains(db.error.detail, "there is no match 1");
    db_close(&db);
}

TEST(a_damaged_tape_is_reported) {
    cli_ok("run", "--db", "a.db", "--ticks", "5");
    expect_exit(shell("sqlite3 a.db \"UPDATE tape_row SET bytes = x'00'\""), 0);
    Reply *reply = api(server_start("a.db"), "POST /sql", "{'sql': 'SELECT * FROM units_at(1, 3)'}");
    assert_contains(text_at(expect_problem(reply, 500, "damaged"), "detail"), "tick 3 of match 1 cannot be read");
}

static Outcome in_stock_shell(const char *database, const char *sql) {
    const char *extension = getenv("DEBRIEF_EXTENSION");
    ck_assert_msg(extension, "set DEBRIEF_EXTENSION to the absolute path of debrief.so");
    return process_run(ARGV("sqlite3", "-bail", "-csv", database, test_format(".load \"%s\"", extension), sql));
}

TEST(the_extension_answers_in_the_stock_shell_while_the_service_runs) {
    staged();
    Outcome outcome =
        in_stock_shell("a.db", "SELECT t.x, s.action, b.status, p.units FROM unit_track(1, 2) t,"
                               " stacks_at(1, t.tick) s, blobs_at(1, t.tick) b, players_at(1, t.tick) p,"
                               " units_at(1, t.tick) u WHERE t.tick = 2 AND position = 1 AND u.unit_id = 3");
    assert_contains(expect_exit(outcome, 0).out, "60.0,move,queued,3");
    ck_assert_str_eq(outcome.err, "");
    ck_assert_str_eq(shell("nm -D --defined-only \"$DEBRIEF_EXTENSION\" | awk '$2 == \"T\" {print $3}'").out,
                     "sqlite3_debrief_init\n");
}

TEST(the_extension_refuses_what_it_cannot_read) {
    cli_ok("run", "--db", "new.db", "--ticks", "1");
    expect_exit(shell("sqlite3 new.db 'PRAGMA user_version = 99' && sqlite3 other.db 'CREATE TABLE t (x)'"), 0);
    assert_contains(in_stock_shell("new.db", "SELECT 1").err, "the file has format 99");
    assert_contains(in_stock_shell("other.db", "SELECT 1").err, "another program's database");
    assert_contains(in_stock_shell(":memory:", "SELECT 1").err, "the database is empty");
}
