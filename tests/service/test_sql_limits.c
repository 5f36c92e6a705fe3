/* POST /sql: its parameters, what it refuses, its limits, and the life of its process. */
#include "sql/sandbox.h"
#include "store/db.h"
#include "support/server.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define COUNTING "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
#define ENDLESS "{'sql': '" COUNTING "SELECT count(*) FROM r'}"

static const char *refusal(const Server *server, const char *sql, const char *code) {
    return text_at(expect_problem(api(server, "POST /sql", "{'sql': '%s'}", sql), 422, code), "detail");
}

TEST(parameters_are_bound_by_place_or_by_name) {
    Server *server = server_start("a.db");
    assert_json(
        expect(api(server, "POST /sql",
                   "{'sql': 'SELECT typeof(?) AS t, ? a, ? b, ? c, ? d', 'params': [7, 1.5, '`; --', null, true]}"),
               200),
        "", "{'columns': ['t', 'a', 'b', 'c', 'd'], 'rows': [['integer', 1.5, '`; --', null, 1]], 'truncated': false}");
    assert_json(expect(api(server, "POST /sql",
                           "{'sql': 'SELECT :a + :a, @b, $c', 'params': {'a': 2, '@b': 'x', 'c': null, 'spare': 1}}"),
                       200),
                "rows", "[[4, 'x', null]]");
}

TEST(a_wrong_request_is_pointed_at) {
    Server *server = server_start("a.db");
    const char *const cases[][3] = {
        {"{}", "", "sql"},
        {"{'sql': 5}", "/sql", "string"},
        {"{'sql': 'SELECT 1', 'params': 5}", "/params", "a list"},
        {"{'sql': 'SELECT :tick'}", "/params", ":tick has no value"},
        {"{'sql': 'SELECT ?', 'params': [1, 2]}", "/params", "has 1 parameters, and the list has 2"},
        {"{'sql': 'SELECT :a', 'params': {'a': [1]}}", "/params/a", "must be a number"},
        {"{'sql': ' -- nothing'}", "/sql", "empty"},
        {"{'sql': 'SELECT 1; SELECT 2'}", "/sql", "one statement"},
        {"{'sql': 'SELECT 1,\\n 2 FORM x'}", "/sql",
         SQLITE_VERSION_NUMBER < 3038000 ? "near \"x\": syntax error" : "line 2: near \"x\": syntax error"},
        {"{'sql': 'SELECT * FROM unit_event'}", "/sql", "the nearest known is \"unit_events\""},
        {"{'sql': 'SELECT u.activty FROM units_at(1, 1) u'}", "/sql", "the nearest known is \"activity\""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const cJSON *problem = expect(api(server, "POST /sql", "%s", cases[i][0]), 422);
        ck_assert_str_eq(text_at(problem, "pointer"), cases[i][1]);
        assert_contains(text_at(problem, "detail"), cases[i][2]);
    }
}

TEST(any_value_comes_back_as_valid_json) {
    Reply *reply =
        api(server_start("a.db"), "POST /sql",
            "{'sql': 'SELECT 9007199254740993, 0.1 + 0.2, 1e999, x`00ff`, x``, ``, CAST(x`61ff` AS TEXT); -- end'}");
    assert_contains(reply->body, "[[9007199254740993,0.30000000000000004,null,\"00ff\",\"\",\"\",\"a\xef\xbf\xbd\"]]");
}

TEST(a_query_can_only_read_its_own_database) {
    cli_ok("run", "--db", "a.db", "--ticks", "1");
    Server *server = server_start("a.db");
    const char *const refused[] = {"DELETE FROM match_row RETURNING 1",
                                   "UPDATE sqlite_master SET sql = `` RETURNING 1",
                                   "CREATE TEMP VIEW matches AS SELECT 1",
                                   "ATTACH `made.db` AS other",
                                   "VACUUM INTO `made.db`",
                                   "BEGIN",
                                   "PRAGMA hard_heap_limit = 0",
                                   "SELECT * FROM pragma_database_list",
                                   "SELECT * FROM dbstat",
                                   "SELECT load_extension(`made`)",
                                   "SELECT fts3_tokenizer(`simple`)"};
    for (int i = 0; i < COUNT_OF(refused); i++) refusal(server, refused[i], "bad_sql");
    assert_contains(refusal(server, "DROP TABLE tape_row", "bad_sql"), "may only read");
    ck_assert_int_ne(access(scratch_path("made.db"), F_OK), 0);
    assert_json(expect(api(server, "POST /sql",
                           "{'sql': 'SELECT count(*) FROM matches, json_each(`[1, 2]`) WHERE rules LIKE `s%%`'}"),
                       200),
                "rows", "[[2]]");
    expect(api(server, "POST /sql", "{'sql': 'EXPLAIN QUERY PLAN SELECT * FROM units'}"), 200);
}

TEST(rows_past_the_limits_are_cut_and_the_reply_says_so) {
    Server *server = server_start("a.db");
    for (int extra = 0; extra < 2; extra++) {
        const cJSON *reply = expect(
            api(server, "POST /sql", "{'sql': '" COUNTING "SELECT n FROM r LIMIT %d'}", SQL_MOST_ROWS + extra), 200);
        ck_assert_int_eq(count_at(reply, "rows"), SQL_MOST_ROWS);
        ck_assert_int_eq(bool_at(reply, "truncated"), extra);
    }
    const cJSON *wide = expect(
        api(server, "POST /sql", "{'sql': '" COUNTING "SELECT hex(zeroblob(iif(n < 3, 1, 17e6))) FROM r'}"), 200);
    assert_json(wide, "rows", "[['00'], ['00']]");
    ck_assert(bool_at(wide, "truncated"));
}

TEST(memory_and_length_have_limits) {
    Server *server = server_start("a.db");
    assert_contains(refusal(server, COUNTING "SELECT zeroblob(8e6 + n) FROM r ORDER BY 1", "over_limit"), "512 MiB");
    assert_contains(refusal(server, "SELECT zeroblob(1e8)", "bad_sql"), "longer than the limit of 67108864 bytes");
    Reply *reply = api(server, "POST /sql", "{'sql': 'SELECT 1%*s'}", SQL_MOST_TEXT_BYTES, "");
    assert_contains(text_at(expect(reply, 422), "detail"), "1048576");
    expect(api(server, "POST /sql", "{'sql': 'SELECT 1'}"), 200);
}

/* The server's one child, or 0. */
static pid_t child_of(const Server *server) {
    const char *found = shell("grep -ls '^PPid:.%d$' /proc/[0-9]*/status | cut -d/ -f3", server->process.id).out;
    return (pid_t)strtol(found, NULL, 10);
}

static bool is_running(pid_t id) {
    return shell("grep -qs '^State:.[^Z]' /proc/%d/status", id).status == 0;
}

/* Returns once the query has the database open. */
static pid_t start_endless(const Server *server, Client *client) {
    client_send(client, api_call("POST /sql", ENDLESS));
    pid_t child;
    while (!(child = child_of(server)) ||
           shell("grep -q debrief-query /proc/%d/comm && ls -l /proc/%d/fd | grep -q 'a.db$'", child, child).status)
        usleep(10000);
    return child;
}

TEST(a_runaway_query_is_cut_off) {
    Server *server = server_start("a.db", "--sql-timeout-ms", "200");
    assert_contains(text_at(expect_problem(api(server, "POST /sql", ENDLESS), 422, "over_limit"), "detail"),
                    "time limit of 0.2 s");
    ck_assert_int_eq(child_of(server), 0);
}

TEST(a_match_steps_on_beside_a_query_that_holds_none_of_the_services_descriptors) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    Client *client = client_create(server->port);
    pid_t child = start_endless(server, client);
    ck_assert_str_eq(shell("ls -l /proc/%d/fd | grep -E 'socket:|eventfd|db-lock'", child).out, "");
    ck_assert_int_eq(int_at(expect(api(server, "POST /matches/1/step", "{'ticks': 10}"), 200), "tick"), 10);
    ck_assert(is_running(child));
    kill(child, SIGKILL);
    assert_contains(text_at(expect_problem(client_receive(client), 500, "system"), "detail"), "signal 9");
    expect(api(server, "POST /sql", "{'sql': 'SELECT 1'}"), 200);
}

TEST(a_query_ends_when_its_client_hangs_up) {
    Server *server = server_start("a.db");
    Client *client = client_create(server->port);
    start_endless(server, client);
    client_close(client);
    while (child_of(server)) usleep(10000);
    assert_contains(server_stop(server).err, "POST /api/v1/sql 499");
}

TEST_EACH(a_query_ends_with_the_service, is_killed, 2) {
    Server *server = server_start("a.db");
    pid_t child = start_endless(server, client_create(server->port));
    if (is_killed)
        server_kill(server);
    else
        assert_contains(server_stop(server).err, "the service is stopping, and has ended the query");
    while (is_running(child)) usleep(10000);
    server_restart(server);
}

TEST(one_query_too_many_is_refused) {
    Server *server = server_start("a.db");
    Client *clients[SQL_MOST_AT_ONCE + 1];
    struct pollfd replies[COUNT_OF(clients)];
    for (int i = 0; i < COUNT_OF(clients); i++) {
        client_send(clients[i] = client_create(server->port), api_call("POST /sql", ENDLESS));
        replies[i] = (struct pollfd){.fd = fileno(clients[i]->connection), .events = POLLIN};
    }
    ck_assert_int_eq(poll(replies, COUNT_OF(replies), -1), 1);
    for (int i = 0; i < COUNT_OF(clients); i++)
        if (replies[i].revents)
            assert_contains(text_at(expect_problem(client_receive(clients[i]), 503, "busy"), "detail"), "8 queries");
}

static int64_t ticks_run(const Server *server) {
    const char *line = strstr(call(server->client, .route = "GET /metrics")->body, "\ndebrief_ticks_total ");
    ck_assert(line);
    return strtoll(strchr(line, ' '), NULL, 10);
}

TEST(a_query_that_names_its_match_sees_all_that_the_clock_has_run) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{'clock': 'realtime'}"), 201);
    int64_t ticks;
    while ((ticks = ticks_run(server)) < 2) usleep(10000);
    Reply *reply =
        api(server, "POST /sql", "{'sql': 'SELECT tick FROM matches WHERE match_id = :match', 'params': {'match': 1}}");
    ck_assert_int_ge(int_at(expect(reply, 200), "rows/0/0"), ticks);
}
