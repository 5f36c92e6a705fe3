#include "debrief/memory.h"
#include "support/live.h"
#include "support/query.h"

#include <sys/stat.h>

static int status_with(Server *server, const char *headers) {
    return call(server->client, .route = "POST /api/v1/matches", .headers = headers, .body = "{}")->status;
}

TEST(a_target_is_read_whole_or_refused) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    expect_problem(call(server->client, .route = "DELETE /api/v1/matches/1%00zzz"), 400, "bad_query");
    expect_problem(call(server->client, .route = "DELETE http://localhost/api/v1/matches/1%00"), 400, "bad_query");
    expect_problem(call(server->client, .route = "GET /api/v1/matches/1%2500"), 404, "not_found");
    expect(call(server->client, .route = "GET http://localhost:1/api/v1/matches/1/state?tick=0"), 200);
    expect(call(server->client, .route = "GET HTTP://[::1]/healthz", .headers = "Host: other.test\r\n"), 200);
    expect_problem(call(server->client, .route = "GET http://other.test/healthz"), 403, "forbidden");
}

TEST(without_tokens_no_web_page_can_command_the_service) {
    static const char *const foreign[] = {
        "Host: example.com",
        "Host: 127.0.0.1.example.com:8080",
        "Host: localhost.example.com",
        "Host: [::1].example.com",
        "Host: [",
        "Host: 192.0.2.1:8080",
        "Origin: null",
        "Origin: http://example.com",
        "Host: localhost:8080\r\nOrigin: http://localhost:3000",
        "Host: example.com\r\nOrigin: http://example.com",
    };
    static const char *const own[] = {"Host: LocalHost", "Host: [::1]:9", "Host: 127.0.0.2:80",
                                      "Host: localhost:8080\r\nOrigin: http://localhost:8080"};
    Server *server = server_start("a.db", "--sync", "normal");
    for (int i = 0; i < COUNT_OF(foreign); i++)
        ck_assert_msg(status_with(server, test_format("%s\r\n", foreign[i])) == 403, "%s", foreign[i]);
    ck_assert_int_eq(query_int("a.db", "SELECT count(*) FROM matches"), 0);
    for (int i = 0; i < COUNT_OF(own); i++)
        ck_assert_msg(status_with(server, test_format("%s\r\n", own[i])) == 201, "%s", own[i]);
    expect_problem(call(server->client, .route = "GET /healthz", .headers = "Host: example.com\r\n"), 403, "forbidden");
    ck_assert_ptr_null(json_find(expect(api(server, "POST /matches", "{}"), 201), "players/0/token"));
}

TEST(with_tokens_any_host_will_do) {
    Server *server = server_start_guarded("a.db");
    ck_assert_int_eq(status_with(server, "Host: example.com\r\nOrigin: https://example.com\r\n"), 201);
    server->client->token = NULL;
    ck_assert_int_eq(status_with(server, "Authorization: bearer  " OWNER_TOKEN "\r\n"), 201);
    ck_assert_int_eq(status_with(server, "Authorization: Basic " OWNER_TOKEN "\r\n"), 401);
    ck_assert_int_eq(status_with(server, "Authorization: Bearer " OWNER_TOKEN "x\r\n"), 401);
    ck_assert_str_eq(reply_header(api(server, "GET /matches", NULL), "WWW-Authenticate"), "Bearer");
}

TEST(an_open_address_needs_a_token_file) {
    assert_contains(expect_exit(cli("serve", "--listen", "192.0.2.1:8080"), 2).err, "--token-file");
    assert_contains(expect_exit(cli("serve", "--listen", "[2001:db8::1]:8080"), 2).err, "--token-file");
    expect_exit(shell("test -e debrief.db"), 1);
}

TEST(a_missing_token_file_is_made_once) {
    const char *path = scratch_path("fresh");
    Server *server = server_start("a.db", "--token-file", path);
    struct stat file;
    ck_assert(stat(path, &file) == 0 && (file.st_mode & 0777) == 0600);
    char *token = test_read(path, NULL);
    token[strcspn(token, "\n")] = '\0';
    ck_assert_uint_eq(strlen(token), 64);
    const char *log = server_stop(server).err;
    assert_contains(log, "fresh token");
    ck_assert_ptr_null(strstr(log, token));

    server_restart(server);
    server->client->token = token;
    api_get(server, "/matches");
    ck_assert_ptr_null(strstr(server_stop(server).err, "fresh token"));
}

TEST(a_token_file_is_read_as_people_save_it) {
    Server *server = server_start("a.db", "--token-file", scratch_write("t", "\xef\xbb\xbf" OWNER_TOKEN " \r\n\r\n"));
    server->client->token = OWNER_TOKEN;
    api_get(server, "/matches");
    static const char *const bad[][2] = {{"", "has 0 characters"},
                                         {"hunter2\n", "has 7 characters"},
                                         {OWNER_TOKEN "\n" OWNER_TOKEN, "one word"},
                                         {"\xff\xfe" OWNER_TOKEN, "UTF-8"}};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        Outcome refusal = cli("serve", "--listen", "127.0.0.1:0", "--token-file", scratch_write("bad", bad[i][0]));
        assert_contains(expect_exit(refusal, 1).err, bad[i][1]);
    }
    assert_contains(expect_exit(cli("serve", "--listen", "127.0.0.1:0", "--token-file", "no/such"), 1).err, "no/such");
}

TEST(only_the_reply_that_creates_a_match_has_its_tokens) {
    Server *server = server_start_guarded("a.db");
    const cJSON *match = expect(api(server, "POST /matches", "{'players': [{}, {'bot': 'idle'}]}"), 201);
    ck_assert_ptr_null(json_find(match, "players/1/token"));
    Client *seat = seat_of(server, match, 1);
    expect(client_api(seat, "POST /matches/1/step", "{'commands': [{'action': 'wait'}]}"), 200);
    const cJSON *fork = expect(api(server, "POST /matches/1/fork", "{'players': [{'bot': 'idle'}, {}]}"), 201);
    ck_assert_ptr_null(json_find(fork, "players/0/token"));
    expect(client_api(seat_of(server, fork, 2), "GET /matches/2/state", NULL), 200);

    static const char *const others[] = {"GET /matches", "GET /matches/1", "PATCH /matches/1", "GET /matches/1/setup"};
    for (int i = 0; i < COUNT_OF(others); i++)
        ck_assert_ptr_null(strstr(json_printed(expect(api(server, others[i], NULL), 200)), "token"));
    const char *log = server_stop(server).err, *secret = strrchr(seat->token, '-') + 1;
    assert_contains(log, "POST /api/v1/matches/1/step 200");
    ck_assert(!strstr(log, secret) && !strstr(log, OWNER_TOKEN));
    expect_exit(shell("sqlite3 a.db .dump > dump && grep -q skirmish dump"), 0);
    expect_exit(shell("grep -e %s -e " OWNER_TOKEN " dump", secret), 1);
}

TEST(a_seat_learns_nothing_of_other_matches) {
    Server *server = server_start_guarded("a.db");
    Client *seat = seat_of(server, expect(api(server, "POST /matches", "{}"), 201), 1);
    expect(api(server, "POST /matches", "{}"), 201);
    Reply *present = client_api(seat, "GET /matches/2", NULL);
    expect_problem(present, 403, "forbidden");
    ck_assert_str_eq(present->body, client_api(seat, "GET /matches/3", NULL)->body);
    ck_assert_str_eq(present->body, client_api(seat, "GET /matches/x", NULL)->body);
    expect_problem(client_api(seat, "GET /matches/1x", NULL), 404, "not_found");

    const char *hash = strrchr(seat->token, '-') + 1, *answer = NULL;
    static const char *const claims[] = {"1-2", "2-1", "3-1", "01-1", "1-99", "99999999999999999999-1", "-"};
    for (int i = 0; i < COUNT_OF(claims); i++) {
        Client *other = client_of(server, test_format("seat-%s-%s", claims[i], hash));
        Reply *reply = client_api(other, "GET /matches/%c", NULL, claims[i][0] == '2' ? '2' : '1');
        expect_problem(reply, 401, "unauthorized");
        ck_assert_str_eq(reply->body, answer ? answer : reply->body);
        answer = reply->body;
    }
}

TEST(a_seats_token_lasts_as_long_as_its_match_and_the_owners_token) {
    Server *server = server_start_guarded("a.db");
    const cJSON *match = expect(api(server, "POST /matches", "{}"), 201);
    server_restart(server);
    expect(client_api(seat_of(server, match, 1), "GET /matches/1", NULL), 200);

    Server *elsewhere = server_start_guarded("b.db");
    const cJSON *namesake = expect(api(elsewhere, "POST /matches", "{}"), 201);
    expect(client_api(seat_of(elsewhere, match, 1), "GET /matches/1", NULL), 401);
    expect(api(elsewhere, "DELETE /matches/1", NULL), 200);
    expect(client_api(seat_of(elsewhere, namesake, 1), "GET /matches/1", NULL), 401);

    scratch_write("token", "another-token-altogether");
    server_restart(server);
    expect(client_api(seat_of(server, match, 1), "GET /matches/1", NULL), 401);
}

TEST(a_seat_acts_as_its_own_player_alone) {
    Server *server = server_start_guarded("a.db");
    Client *seat = seat_of(server, expect(api(server, "POST /matches", "{" TWO_WORKERS "}"), 201), 1);
    static const char *const refused[][2] = {
        {"POST /matches/1/commands", "{'player': 2, 'action': 'resign'}"},
        {"POST /matches/1/commands", "[{'action': 'wait'}, {'player': 2, 'action': 'stop', 'units': [2]}]"},
        {"POST /matches/1/commands", "{'action': 'spawn', 'type': 'worker', 'x': 5, 'y': 5}"},
        {"POST /matches/1/commands", "{'player': 0, 'action': 'destroy', 'units': [2]}"},
        {"POST /matches/1/commands", "{'action': 'destroy', 'units': [99]}"},
        {"POST /matches/1/step", "{'commands': [{'player': 2, 'action': 'resign'}]}"},
        {"POST /matches/1/step", "{'player': 2, 'observe': true}"},
        {"POST /matches/1/step", "{'until': {'event': 'born'}}"},
        {"GET /matches/1/state?player=2"},
        {"GET /matches/1/events?as=2"},
        {"GET /matches/1/stream?as=2"},
    };
    for (int i = 0; i < COUNT_OF(refused); i++)
        expect_problem(client_api(seat, refused[i][0], refused[i][1]), 403, "forbidden");
    ck_assert_str_eq(query_rows("a.db", "SELECT tick, (SELECT count(*) FROM inputs) FROM matches"), "0|0");

    expect(api(server, "POST /matches/1/commands", "{'player': 2, 'action': 'wait', 'tick': 2, 'key': 'k'}"), 201);
    const cJSON *step = expect(client_api(seat, "POST /matches/1/step",
                                          "{'ticks': 2, 'commands': [{'action': 'cancel', 'input': 1, 'key': 'k'}]}"),
                               200);
    ck_assert_int_eq(count_at(step, "results"), 1);
    ck_assert_str_eq(query_rows("a.db", "SELECT player, status FROM commands ORDER BY seq"), "1|refused\n2|applied");
}

TEST(metrics_count_requests_ticks_and_inputs) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 7, 'commands': [{'player': 1, 'action': 'wait'}]}"), 200);
    for (int match = 2; match <= 3; match++) expect(api(server, "GET /matches/%d", NULL, match), 404);
    expect(api(server, "GET /no\"where", NULL), 404);
    const char *requests = "debrief_http_requests_total{method=\"%s\",route=\"%s\",status=\"404\"}";
    ck_assert_int_eq(metric(server, test_format(requests, "GET", "/api/v1/matches/{match}")), 2);
    ck_assert_int_eq(metric(server, test_format(requests, "other", "other")), 1);
    ck_assert_int_eq(metric(server, "debrief_ticks_total"), 7);
    ck_assert_int_eq(metric(server, "debrief_inputs_total"), 1);
    ck_assert_int_eq(metric(server, "debrief_live_matches"), 1);
    ck_assert_int_eq(metric(server, "debrief_connections"), 1);
}
