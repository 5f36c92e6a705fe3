/* What one seat may take of the service, and what is left for the others. */
#include "http/shares.h"
#include "support/live.h"
#include "support/query.h"

#include <poll.h>
#include <sqlite3.h>

static void expect_refusal(const Reply *reply, int status, const char *part) {
    assert_contains(text_at(expect(reply, status), "detail"), part);
}

static const char *repeated(const char *before, const char *item, int count, const char *after) {
    Text text = {0};
    text_add_string(&text, before);
    for (int i = 0; i < count; i++) text_format(&text, "%s%s", i ? "," : "", item);
    text_add_string(&text, after);
    return test_keep(text.bytes);
}

static Reply *command(Client *client, const char *body) {
    return client_api(client, "POST /matches/1/commands", "%s", body);
}

static const char *note_of_bytes(int bytes) {
    return test_format("{'player': 1, 'action': 'wait', 'note': '%*s'}", bytes, "");
}

TEST(a_seat_has_its_share_of_connections_and_streams) {
    Server *server = server_start_guarded("a.db");
    const cJSON *match = expect(api(server, "POST /matches", "{}"), 201);
    Client *last = NULL;
    for (int i = 0; i < 8; i++) expect(client_api(seat_of(server, match, 1), "GET /matches/1/stream", NULL), 200);
    for (int i = 0; i < 8; i++)
        expect_refusal(client_api(last = seat_of(server, match, 1), "GET /matches/1/stream", NULL), 503, "8 streams");
    expect_refusal(client_api(seat_of(server, match, 1), "GET /matches/1", NULL), 503, "16 connections");
    expect(client_api(last, "GET /matches/1", NULL), 200);
    expect(client_api(seat_of(server, match, 2), "GET /matches/1/stream", NULL), 200);

    /* Behind a proxy, one connection carries many callers. */
    last->token = OWNER_TOKEN;
    expect(client_api(last, "GET /matches/1", NULL), 200);
    expect(client_api(seat_of(server, match, 1), "GET /matches/1", NULL), 200);
}

TEST(all_seats_together_leave_room_for_the_owner) {
    Server *server = server_start("a.db", "--max-connections", "8", "--token-file", scratch_write("t", OWNER_TOKEN));
    Client *creator = client_of(server, OWNER_TOKEN);
    const cJSON *match = expect(client_api(creator, "POST /matches", "{}"), 201);
    for (int i = 0; i < 8; i++) {
        Reply *reply = client_api(seat_of(server, match, 1 + i % 2), "GET /matches/1%s", NULL, i < 4 ? "/stream" : "");
        if (i % 4 < 3) expect(reply, 200);
        if (i % 4 == 3) expect_refusal(reply, 503, i < 4 ? "3 streams for all seats" : "7 connections for all seats");
    }
    expect(client_api(creator, "GET /matches/1/stream", NULL), 200);
    expect(call(server->client, .route = "GET /healthz"), 200);
}

TEST(connections_that_show_no_token_lock_nobody_out) {
    Server *server = server_start_guarded("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    Client *first = client_of(server, NULL);
    expect(call(first, .route = "GET /healthz"), 200);
    for (int i = 0; i < MOST_STRANGERS; i++) client_write(client_of(server, NULL), "GET /", 5);
    expect(client_api(client_of(server, OWNER_TOKEN), "GET /matches/1", NULL), 200);
    expect(call(client_of(server, NULL), .route = "GET /healthz"), 200);
    ck_assert_int_eq(fgetc(first->connection), EOF);
    ck_assert_int_eq(metric(server, "debrief_connections"), 2);
}

TEST(a_seats_body_is_bounded_in_bytes_and_values) {
    Server *server = server_start_guarded("a.db");
    Client *seat = seat_of(server, expect(api(server, "POST /matches", "{}"), 201), 1);
    int most = (4 << 20) - (int)strlen(note_of_bytes(0));
    expect(command(seat, note_of_bytes(most)), 201);
    expect_refusal(command(seat, note_of_bytes(most + 1)), 413, "4 MiB");
    expect(command(server->client, note_of_bytes(most + 1)), 201);
    expect(command(seat, repeated("{'action': 'wait', 'note': [", "0", 249997, "]}")), 201);
    expect_refusal(command(seat, repeated("{'action': 'wait', 'note': [", "0", 249998, "]}")), 422, "limit of 250000");
    expect(command(seat, repeated("{'action': 'wait', 'note': '\\'", "[{", 250000, "'}")), 201);
}

TEST(a_seats_large_requests_under_way_share_a_budget) {
    Server *server = server_start_guarded("a.db");
    const cJSON *match = expect(api(server, "POST /matches", "{'clock': 'lockstep', 'turn_timeout_ms': 3600000}"), 201);
    const char *large = repeated("{'action': 'wait', 'note': [", "0", 249000, "]}");
    Client *waiting[2], *seat = seat_of(server, match, 1);
    for (int i = 0; i < COUNT_OF(waiting); i++)
        client_send(waiting[i] = seat_of(server, match, 1),
                    api_call("POST /matches/1/step", "{'to': 1, 'commands': %s}", large));
    await_metric(server, "debrief_inputs_total", 2);
    expect_refusal(command(seat, large), 503, "96 MiB");
    expect(command(seat, "{'action': 'wait'}"), 201);
    expect(client_api(seat_of(server, match, 2), "POST /matches/1/step", "{'commands': %s}", large), 200);
    for (int i = 0; i < COUNT_OF(waiting); i++) expect(client_receive(waiting[i]), 200);
    expect(command(seat, large), 201);
}

/* Follows `next` to the end, and gives how many items there were. */
static int count_in_pages(Server *server, const char *path, const char *list, int64_t after) {
    for (int count = 0;;) {
        Reply *reply = api(server, "GET %safter=%lld", NULL, path, (long long)after);
        ck_assert_uint_lt(reply->size, 11 << 19);
        count += count_at(expect(reply, 200), list);
        if (cJSON_IsNull(json_at(reply->json, "next"))) return count;
        after = int_at(reply->json, "next");
    }
}

TEST(pages_end_at_a_size_and_lose_nothing) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{}"), 201);
    for (int i = 0; i < 9; i++) expect(command(server->client, note_of_bytes(1 << 20)), 201);
    ck_assert_int_eq(count_in_pages(server, "/matches/1/inputs?", "inputs", 0), 9);
    ck_assert_int_eq(count_in_pages(server, "/matches/1/events?view=inputs&", "events", 0), 9);
}

static bool has_reply(const Client *client) {
    return poll(&(struct pollfd){.fd = fileno(client->connection), .events = POLLIN}, 1, 0);
}

TEST(while_another_program_holds_the_write_lock_reads_go_on_and_writers_wait_once) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{'clock': 'realtime', 'speed': 10, " TWO_WORKERS "}"), 201);
    expect(api(server, "POST /matches", "{}"), 201);
    sqlite3 *user;
    sqlite3_open(server->db, &user);
    sqlite3_busy_timeout(user, 60000);
    ck_assert_int_eq(sqlite3_exec(user, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);

    /* At 5 s each, these would outlast the test. */
    Client *writers[100];
    const Call writes[] = {api_call("POST /matches", "{}"), api_call("POST /matches/2/step", "{}"),
                           api_call("POST /matches/1/commands", "{'player': 1, 'action': 'wait'}"),
                           api_call("PATCH /matches/2", "{'name': 'x'}")};
    for (int i = 0; i < 10; i++) api_get(server, "/matches/1");
    for (int i = 0; i < COUNT_OF(writers); i++)
        client_send(writers[i] = client_of(server, NULL), writes[i % COUNT_OF(writes)]);
    api_get(server, "/matches/1/state");
    ck_assert_msg(!has_reply(writers[0]), "a read waited for as long as the writers");
    for (int i = 0; i < COUNT_OF(writers); i++) expect_refusal(client_receive(writers[i]), 503, "another program");

    sqlite3_close(user);
    expect(api(server, "POST /matches/2/step", "{}"), 200);
    await_tick(server, 1, query_int("a.db", "SELECT tick + 1 FROM matches WHERE match_id = 1"));
    ck_assert_int_eq(query_int("a.db", "SELECT count(*) FROM inputs"), 0);
}
