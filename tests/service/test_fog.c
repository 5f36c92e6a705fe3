#include "debrief/memory.h"
#include "support/live.h"
#include "support/query.h"

/* Player 1's soldier (1) is far from player 2's worker (2) and base (3). */
static const cJSON *stage(Server *server, const char *first_player) {
    return expect(api(server, "POST /matches",
                      "{'fog': true, 'seed': 987654321, 'victory': 'none', 'map': {'width': 40, 'height': 8},"
                      " 'players': [%s, {'bank': {'minerals': 4321}}],"
                      " 'units': [{'type': 'soldier', 'player': 1, 'x': 2.5, 'y': 2.5},"
                      "           {'type': 'worker', 'player': 2, 'x': 30.5, 'y': 2.5},"
                      "           {'type': 'base', 'player': 2, 'x': 36.5, 'y': 2.5}]}",
                      first_player),
                  201);
}

static const cJSON *get(Client *client, const char *path) {
    return expect(client_api(client, "GET /matches/1%s", NULL, path), 200);
}

TEST(a_player_sees_what_its_units_saw_at_any_tick) {
    Server *server = server_start_guarded("a.db");
    Client *seat = seat_of(server, stage(server, "{}"), 1);
    expect(api(server, "POST /matches/1/commands", "{'player': 2, 'action': 'move', 'units': [2], 'x': 3, 'y': 2.5}"),
           201);
    const cJSON *far = expect(client_api(seat, "POST /matches/1/step", "{'ticks': 9, 'observe': true}"), 200);
    ck_assert_int_eq(count_at(far, "state/units"), 1);
    ck_assert_int_eq(count_at(far, "results"), 0);
    assert_json(far, "state/players/1", "{'id': 2}");

    const cJSON *frames = get(seat, "/frames");
    ck_assert(!strstr(json_printed(frames), "4321") && !strstr(json_printed(frames), "worker"));
    assert_contains(json_printed(get(server->client, "/frames")), "worker");

    const cJSON *near = expect(client_api(seat, "POST /matches/1/step", "{'to': 145, 'observe': true}"), 200);
    ck_assert_int_eq(count_at(near, "state/units"), 2);
    ck_assert_str_eq(text_at(near, "state/units/1/activity"), "moving");
    ck_assert(!json_find(near, "state/units/1/stack") && !json_find(near, "state/units/1/blob"));
    ck_assert_int_eq(count_at(near, "state/blobs"), 0);
    ck_assert_ptr_null(json_find(get(seat, "/state?fields=stack,pending,blob"), "units/1/stack"));

    ck_assert_str_eq(print_at(near, "state"), json_printed(get(seat, "/state")));
    ck_assert_str_eq(print_at(far, "state"), json_printed(get(seat, "/state?tick=9")));
    ck_assert_str_eq(print_at(far, "state"), json_printed(get(server->client, "/state?tick=9&player=1")));
    ck_assert_int_eq(count_at(get(server->client, "/state?tick=9"), "units"), 3);
}

/* Two matches differ only in whether the order names a hidden unit or one that never was. */
TEST(a_hidden_unit_and_one_that_never_was_get_the_same_answer) {
    static const char *const orders[] = {"attack", "follow", "smart", "move", "gather", "build", "return"};
    Server *server = server_start_guarded("a.db");
    const char *answers[2] = {"", ""};
    for (int match = 1; match <= 2; match++) {
        Client *seat = seat_of(server, stage(server, "{}"), 1);
        int id = match == 1 ? 2 : 9;
        for (int i = 0; i < COUNT_OF(orders); i++) {
            const cJSON *step =
                expect(client_api(seat, "POST /matches/%d/step",
                                  "{'commands': [{'action': '%s', 'units': [1], 'target': %d}]}", match, orders[i], id),
                       200);
            ck_assert_str_eq(text_at(step, "results/0/reason"), "target_gone");
            answers[match - 1] = test_format("%s%s", answers[match - 1], json_printed(step));
        }
        const cJSON *problem = expect_problem(
            client_api(seat, "POST /matches/%d/commands", "{'action': 'stop', 'units': [%d]}", match, id), 422,
            "not_your_unit");
        ck_assert_str_eq(text_at(problem, "detail"),
                         test_format("player 1 has never had a unit %d; the state lists its units", id));
    }
    ck_assert_str_eq(answers[0], answers[1]);
}

TEST(a_seat_reads_no_secret_in_the_setup_or_the_match) {
    Server *server = server_start_guarded("a.db");
    Client *seat = seat_of(server, stage(server, "{'bot': 'rush', 'bank': {'minerals': 8765}}"), 2);
    const cJSON *setup = get(seat, "/setup"), *match = get(seat, "");
    assert_json(setup, "players", "[{}, {'bank': {'minerals': 4321}}]");
    ck_assert_int_eq(count_at(setup, "units"), 2);
    ck_assert_str_eq(text_at(setup, "units/0/type"), "worker");
    ck_assert_str_eq(text_at(setup, "rules/name"), "skirmish");
    assert_json(match, "players/0/bot_hash", "null");
    ck_assert(!strstr(json_printed(setup), "987654321") && !strstr(json_printed(match), "987654321"));
    ck_assert_int_eq(int_at(get(server->client, "/setup"), "seed"), 987654321);
    ck_assert_int_eq(int_at(get(server->client, ""), "seed"), 987654321);
}

static const char *seqs_of(const cJSON *page, int player) {
    Text seqs = {0};
    const cJSON *row;
    cJSON_ArrayForEach (row, json_at(page, "events")) {
        ck_assert_int_eq(int_at(row, "player"), player);
        if (json_find(row, "seq")) text_format(&seqs, "%s%d", seqs.length ? "\n" : "", (int)int_at(row, "seq"));
    }
    return seqs.bytes ? test_keep(seqs.bytes) : "";
}

/* In the fork, the seat's own past holds a bot's traces. */
TEST(a_player_reads_its_own_history_and_no_traces) {
    Server *server = server_start_guarded("a.db");
    expect(api(server, "POST /matches", "{'fog': true, 'players': [{'bot': 'rush'}, {'bot': 'rush'}]}"), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 100}"), 200);
    Client *seat = seat_of(server, expect(api(server, "POST /matches/1/fork", "{'players': [{}, {}]}"), 201), 1);
    expect(api(server, "POST /matches/2/step",
               "{'commands': [{'player': 2, 'action': 'wait', 'note': 'theirs'}, {'player': 1, 'action': 'wait', "
               "'note': 'ours'}]}"),
           200);
    ck_assert_int_gt(query_int("a.db", "SELECT count(*) FROM decisions WHERE match_id = 2 AND player = 1"), 0);

    const char *own = query_rows("a.db", "SELECT seq FROM (SELECT match_id, seq, player FROM commands"
                                         " UNION ALL SELECT match_id, seq, player FROM blob_events"
                                         " UNION ALL SELECT match_id, seq, player FROM action_events"
                                         " UNION ALL SELECT match_id, seq, player FROM unit_events)"
                                         " WHERE match_id = 2 AND player = 1 ORDER BY seq");
    ck_assert_str_eq(seqs_of(expect(client_api(seat, "GET /matches/2/events", NULL), 200), 1), own);
    ck_assert_str_eq(seqs_of(api_get(server, "/matches/2/events?as=1"), 1), own);
    expect(client_api(seat, "GET /matches/2/stream?to=101", NULL), 200);
    const char *streamed = "";
    for (const char *id; (id = client_line(seat, "id: "));) streamed = test_format("%s\n%s", streamed, id);
    ck_assert_str_eq(streamed + 1, own);

    static const char *const open[] = {"events?view=inputs", "events?view=units", "events?view=action_spans"};
    for (int i = 0; i < COUNT_OF(open); i++) {
        const cJSON *page = expect(client_api(seat, "GET /matches/2/%s", NULL, open[i]), 200);
        ck_assert_int_gt(count_at(page, "events"), 0);
        seqs_of(page, 1);
    }
    ck_assert_int_eq(count_at(expect(client_api(seat, "GET /matches/2/events?player=2", NULL), 200), "events"), 0);
    const char *inputs = client_api(seat, "GET /matches/2/inputs", NULL)->body;
    ck_assert(strstr(inputs, "ours") && !strstr(inputs, "theirs"));

    static const char *const closed[] = {"decisions",     "decision_steps", "bot_nodes",
                                         "node_coverage", "players",        "command_units"};
    for (int i = 0; i < COUNT_OF(closed); i++) {
        expect_problem(client_api(seat, "GET /matches/2/events?view=%s", NULL, closed[i]), 403, "forbidden");
        expect_problem(client_api(seat, "GET /matches/2/stream?view=%s", NULL, closed[i]), 403, "forbidden");
        expect_problem(api(server, "GET /matches/2/events?view=%s&as=1", NULL, closed[i]), 403, "forbidden");
    }
    expect_problem(client_api(seat, "GET /matches/2/events?graph=economy", NULL), 422, "unknown_field");
    expect_problem(api(server, "GET /matches/2/events?as=3", NULL), 422, "invalid");
}

/* The state that a player is shown and the sensors of its bot work out sight apart, and must agree. */
TEST(a_bots_sensors_see_what_its_state_shows) {
    Server *server = server_start("a.db", "--sync", "normal");
    stage(server, "{'bot': {'graphs': {'watch': {'every': 1, 'nodes': {'count':"
                  " {'if': 'size(enemies) + size(enemies_near(99, centre)) > 9', 'do': {'action': 'wait'}}}}}}}");
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 150, 'commands': [{'player': 2, 'action': 'move', 'units': [2], 'x': 3, 'y': 2.5}]}"),
           200);
    int sighted = (int)query_int("a.db", "SELECT min(tick) FROM decision_steps WHERE value > 0");
    ck_assert_int_gt(sighted, 100);
    ck_assert_int_eq(query_int("a.db", "SELECT max(value) FROM decision_steps"), 2);
    ck_assert_int_eq(count_at(api_get(server, "/matches/1/state?player=1&tick=%d", sighted - 2), "units"), 1);
    ck_assert_int_eq(count_at(api_get(server, "/matches/1/state?player=1&tick=%d", sighted - 1), "units"), 2);
}

TEST(a_plan_is_hidden_from_enemies_without_fog_too) {
    Server *open = server_start("plans.db");
    expect(api(open, "POST /matches", "{'players': [{'bank': {'minerals': 150}}, {}]}"), 201);
    expect(api(open, "POST /matches/1/step",
               "{'commands': {'player': 1, 'action': 'build', 'units': [2], 'type': 'barracks', 'x': 20, 'y': 14}}"),
           200);
    assert_json(api_get(open, "/matches/1/state?player=1"), "units/-1/plan", "1");
    ck_assert(!strstr(api(open, "GET /matches/1/state?player=2", NULL)->body, "\"plan\""));
    ck_assert_int_lt(count_at(api_get(open, "/matches/1/frames?player=2&from=1"), "frames/0/units"),
                     count_at(api_get(open, "/matches/1/frames?player=1&from=1"), "frames/0/units"));
}
