#include "support/live.h"
#include "support/query.h"

#include <stdlib.h>

#define BOTS "'seed': 3, 'players': [{'bot': 'rush'}, {'bot': 'macro'}]"

static Client *open_stream(const Server *server, const char *query, const char *last_id) {
    Client *client = client_of(server, NULL);
    Reply *reply = call(client, .route = test_format("GET /api/v1/matches/1/stream%s", query),
                        .headers = last_id ? test_format("Last-Event-ID: %s\r\n", last_id) : NULL);
    expect(reply, 200);
    ck_assert_str_eq(reply_header(reply, "Content-Type"), "text/event-stream");
    return client;
}

/* The data of the next event of that name. */
static const cJSON *next_event(Client *stream, const char *name) {
    ck_assert_msg(client_line(stream, test_format("event: %s", name)), "the stream ended with no %s event", name);
    return json_of(client_line(stream, "data: "));
}

/* Reads up to `most` events of history as "seq|tick" lines. False once the stream has ended. */
static bool read_some(Client *stream, int most, const char **last_id, Text *rows) {
    for (const char *name; most && (name = client_line(stream, "event: "));) {
        if (!strcmp(name, "end")) return false;
        if (strcmp(name, "history") != 0) continue;
        *last_id = client_line(stream, "id: ");
        for (const char *line; *(line = client_line(stream, ""));) {
            const cJSON *row = json_of(line + strlen("data: "));
            text_format(rows, "%s%s|%d", rows->length ? "\n" : "", *last_id, (int)int_at(row, "tick"));
            if (int_at(row, "seq") != strtoll(*last_id, NULL, 10)) ck_abort_msg("the id is not the seq: %s", line);
        }
        most--;
    }
    ck_assert_msg(!most, "the stream broke off");
    return true;
}

/* The match runs meanwhile, and the service is restarted under it. */
TEST_EACH(a_stream_that_is_cut_again_and_again_gives_the_rows_of_sql, index, 3) {
    static const struct {
        const char *query, *sql;
        int most;
    } readings[] = {
        {"",
         "SELECT seq, tick FROM commands UNION ALL SELECT seq, tick FROM blob_events UNION ALL SELECT seq, tick FROM"
         " action_events UNION ALL SELECT seq, tick FROM unit_events UNION ALL SELECT seq, tick FROM decisions",
         80},
        {"?view=decision_steps&player=1", "SELECT seq, tick FROM decision_steps WHERE player = 1", 4},
        {"?event=pop&from=90&to=500",
         "SELECT seq, tick FROM action_events WHERE event = 'pop' AND tick BETWEEN 90 AND 500", 6},
    };
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{" BOTS ", 'clock': 'realtime', 'speed': 30, 'max_ticks': 600}"), 201);
    Text rows = {0};
    const char *last_id = NULL;
    int cuts = 0;
    for (bool more = true; more; cuts++) {
        if (cuts == 5) server_restart(server);
        Client *stream = open_stream(server, readings[index].query, last_id);
        more = read_some(stream, 1 + cuts * 37 % readings[index].most, &last_id, &rows);
        client_close(stream);
    }
    ck_assert_int_ge(cuts, 15);
    ck_assert(!strcmp(test_keep(rows.bytes), query_rows("a.db", "%s ORDER BY 1", readings[index].sql)));
}

TEST(a_stream_follows_steps_and_ends_with_its_match) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    Client *stream = open_stream(server, "?history=false", NULL);
    assert_json(next_event(stream, "tick"), "", "{'tick': 0, 'recorded': 0, 'status': 'running'}");
    expect(api(server, "POST /matches/1/step", "{'ticks': 3}"), 200);
    while (int_at(next_event(stream, "tick"), "recorded") < 3) continue;
    expect(api(server, "PATCH /matches/1", "{'paused': true}"), 200);
    assert_json(next_event(stream, "tick"), "", "{'tick': 3, 'recorded': 3, 'status': 'paused'}");
    expect(api(server, "PATCH /matches/1", "{'paused': false}"), 200);
    expect(api(server, "POST /matches/1/step", "{'commands': [{'player': 1, 'action': 'resign'}]}"), 200);
    assert_json(next_event(stream, "end"), "",
                "{'reason': 'finished', 'status': 'finished', 'tick': 4, 'winner': 2, 'end_reason': 'conquest'}");
    ck_assert_ptr_null(client_line(stream, "event"));

    ck_assert_ptr_null(client_line(open_stream(server, "?history=false", NULL), "id: "));
    ck_assert_str_eq(client_line(open_stream(server, "?after=7", NULL), "id: "), "8");
    ck_assert_str_eq(client_line(open_stream(server, "?after=7", "11"), "id: "), "12");
}

TEST(a_long_record_is_streamed_whole) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{" TWO_WORKERS "}"), 201);
    for (int tick = 16384; tick <= 16386; tick++)
        expect(api(server, "POST /matches/1/commands", "{'player': 1, 'action': 'wait', 'tick': %d}", tick), 201);
    expect(api(server, "POST /matches/1/step", "{'to': 16400}"), 200);
    Client *stream = open_stream(server, "?view=commands&to=16400", NULL);
    for (int tick = 16384; tick <= 16386; tick++) ck_assert_int_eq(int_at(next_event(stream, "history"), "tick"), tick);
    ck_assert_str_eq(text_at(next_event(stream, "end"), "reason"), "to");
}

TEST(a_quiet_stream_beats_and_ends_when_its_match_is_deleted) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    Client *stream = open_stream(server, "", NULL);
    ck_assert_str_eq(client_line(stream, ": "), "alive");
    expect(api(server, "DELETE /matches/1", NULL), 200);
    assert_json(next_event(stream, "end"), "", "{'reason': 'deleted'}");
}

TEST(a_stream_refuses_what_it_cannot_follow) {
    Server *server = server_start("a.db");
    expect_problem(api(server, "GET /matches/1/stream", NULL), 404, "not_found");
    expect(api(server, "POST /matches", "{}"), 201);
    expect_problem(api(server, "GET /matches/1/stream?limit=3", NULL), 400, "bad_query");
    expect_problem(api(server, "GET /matches/1/stream?history=maybe", NULL), 400, "bad_query");
    expect_problem(api(server, "GET /matches/1/stream?view=units", NULL), 422, "invalid");
    expect_problem(api(server, "GET /matches/1/stream?evnt=died", NULL), 422, "unknown_field");
    expect_problem(call(server->client, .route = "GET /api/v1/matches/1/stream", .headers = "Last-Event-ID: x\r\n"),
                   400, "bad_query");
    expect(api(server, "HEAD /matches/1/stream", NULL), 200);
    ck_assert_int_eq(metric(server, "debrief_streams"), 0);
}

TEST(streams_and_connections_have_limits) {
    assert_contains(expect_exit(cli("serve", "--max-streams", "4", "--max-connections", "4"), 2).err, "below");
    Server *server = server_start("a.db", "--max-connections", "4");
    expect(api(server, "POST /matches", "{}"), 201);
    Client *first = open_stream(server, "", NULL);
    open_stream(server, "", NULL);
    assert_contains(text_at(expect_problem(api(server, "GET /matches/1/stream", NULL), 503, "busy"), "detail"),
                    "limit of 2 streams");
    expect(client_api(client_of(server, NULL), "GET /matches/1", NULL), 200);
    assert_contains(
        text_at(expect_problem(client_api(client_of(server, NULL), "GET /matches/1", NULL), 503, "busy"), "detail"),
        "limit of 4 connections");
    client_close(first);
    await_metric(server, "debrief_connections", 3);
    expect(api(server, "GET /matches/1/stream", NULL), 200);
    server_stop(server);
}

/* The traces come to some 30 MB, more than sockets hold. A checkpoint that truncates the log gets
 * through only when no reader has a snapshot. */
TEST(a_reader_that_stalls_holds_up_nothing) {
    Server *server = server_start("a.db", "--sync", "normal");
    const char *conditions = "'tick > 0'";
    for (int i = 1; i < 100; i++) conditions = test_format("%s, 'tick > -%d'", conditions, i);
    expect(api(server, "POST /matches",
               "{'players': [{}, {'bot': {'graphs': {'g': {'every': 1, 'nodes': {'n': {'if': [%s], 'do': {'action': "
               "'wait'}}}}}}}]}",
               conditions),
           201);
    open_stream(server, "?view=decision_steps", NULL);
    for (int tick = 100; tick <= 1000; tick += 100)
        expect(api(server, "POST /matches/1/step", "{'to': %d}", tick), 200);
    ck_assert_int_ge(query_int("a.db", "SELECT count(*) FROM decision_steps"), 100000);
    Client *prompt = open_stream(server, "?history=false&to=1001", NULL);
    expect(api(server, "POST /matches/1/step", "{}"), 200);
    ck_assert_int_eq(int_at(next_event(prompt, "end"), "tick"), 1001);
    assert_contains(shell("sqlite3 -cmd '.timeout 60000' a.db 'PRAGMA wal_checkpoint(TRUNCATE)'").out, "0|0|0");
    await_metric(server, "debrief_streams", 1);
    server_stop(server);
}
