/* A busy machine makes a clock slow and never fast, so these tests bound a clock's pace from above alone. */
#include "base/clock.h"
#include "support/live.h"
#include "support/query.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_US = 50000, MILLION = 1000000 };

static int64_t tick_of(Server *server, int match) {
    return int_at(api_get(server, "/matches/%d", match), "tick");
}

static const cJSON *patch(Server *server, int match, const char *change) {
    return expect(api(server, "PATCH /matches/%d", "%s", match, change), 200);
}

static void assert_verifies(Server *server, int match) {
    ck_assert(bool_at(expect(api(server, "POST /matches/%d/verify", NULL, match), 200), "ok"));
}

/* Sends a step of match 1, whose reply is still to be received. */
static Client *begin_step(const Server *server, const char *body) {
    Client *client = client_of(server, NULL);
    client_send(client, api_call("POST /matches/1/step", "%s", body));
    return client;
}

static const cJSON *end_step(Client *client) {
    return expect(client_receive(client), 200);
}

static bool is_waiting(const Client *client) {
    return !poll(&(struct pollfd){.fd = fileno(client->connection), .events = POLLIN}, 1, 50);
}

TEST(a_realtime_match_keeps_its_pace_and_pauses) {
    Server *server = server_start("a.db");
    int64_t start_us = clock_now_us();
    expect(api(server, "POST /matches", "{'clock': 'realtime', " TWO_WORKERS "}"), 201);
    expect_problem(api(server, "POST /matches/1/step", "{}"), 409, "wrong_clock");
    const cJSON *receipt = expect(
        api(server, "POST /matches/1/commands", "{'player': 1, 'action': 'move', 'units': [1], 'x': 9, 'y': 9}"), 201);
    await_tick(server, 1, int_at(receipt, "inputs/0/tick") + 4);
    ck_assert_int_eq(query_int("a.db", "SELECT tick FROM commands"), int_at(receipt, "inputs/0/tick"));

    const cJSON *paused = patch(server, 1, "{'paused': true}");
    int64_t tick = int_at(paused, "tick");
    ck_assert_int_le(tick, (clock_now_us() - start_us) / TICK_US);
    ck_assert_str_eq(text_at(paused, "status"), "paused");
    usleep(4 * TICK_US);
    ck_assert_int_eq(tick_of(server, 1), tick);

    start_us = clock_now_us();
    patch(server, 1, "{'paused': false}");
    int64_t resumed = await_tick(server, 1, tick + 2);
    ck_assert_int_le(resumed - tick, (clock_now_us() - start_us) / TICK_US);
    expect(api(server, "DELETE /matches/1", NULL), 200);
    await_metric(server, "debrief_live_matches", 0);
}

/* At its first speed the match would take hours. */
TEST(a_new_speed_holds_from_then_on) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{'clock': 'realtime', 'speed': 0.01, 'max_ticks': 1000}"), 201);
    usleep(3 * TICK_US);
    int64_t before = tick_of(server, 1), start_us = clock_now_us();
    ck_assert_double_eq(real_at(patch(server, 1, "{'speed': 10}"), "speed"), 10);
    int64_t tick = await_tick(server, 1, 10);
    ck_assert_int_le(tick - before, 2 + (clock_now_us() - start_us) / (TICK_US / 10));
    patch(server, 1, "{'speed': 1000}");
    await_tick(server, 1, 1000);
    ck_assert_str_eq(text_at(api_get(server, "/matches/1"), "end_reason"), "max_ticks");
    expect_problem(api(server, "PATCH /matches/1", "{'speed': 1}"), 409, "match_finished");
    assert_verifies(server, 1);
}

TEST_EACH(after_a_restart_a_realtime_match_goes_on_without_racing, is_killed, 2) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{'clock': 'realtime', 'speed': 5, 'players': [{'bot': 'rush'}, {}]}"), 201);
    expect(api(server, "POST /matches", "{'clock': 'realtime', 'paused': true}"), 201);
    int64_t seen = await_tick(server, 1, 10);
    if (is_killed)
        server_kill(server);
    else
        server_stop(server);
    int64_t kept = query_int("a.db", "SELECT tick FROM matches WHERE match_id = 1");
    ck_assert_int_ge(kept, seen);
    usleep(10 * TICK_US);
    int64_t start_us = clock_now_us();
    server_restart(server);
    int64_t tick = await_tick(server, 1, kept + 5);
    ck_assert_int_le(tick - kept, (clock_now_us() - start_us) / (TICK_US / 5));
    ck_assert_int_eq(tick_of(server, 2), 0);
    assert_verifies(server, 1);
}

TEST(lockstep_runs_to_the_lowest_tick_asked_for) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches",
               "{'clock': 'lockstep', 'fog': true, 'players': [{}, {}, {'bot': 'idle'}], "
               "'turn_timeout_ms': 3600000, " TWO_WORKERS "}"),
           201);
    expect_problem(api(server, "POST /matches/1/step", "{}"), 422, "invalid");
    expect_problem(api(server, "POST /matches/1/step", "{'player': 3}"), 422, "invalid");
    expect_problem(api(server, "POST /matches/1/step", "{'player': 1, 'until': {}}"), 409, "wrong_clock");

    Client *first =
        begin_step(server, "{'player': 1, 'to': 10, 'observe': true, 'commands': [{'player': 1, 'action': 'wait'}]}");
    await_metric(server, "debrief_inputs_total", 1);
    ck_assert(is_waiting(first));
    ck_assert_int_eq(tick_of(server, 1), 0);
    const cJSON *part =
        end_step(begin_step(server, "{'player': 2, 'ticks': 4, 'commands': [{'player': 2, 'action': 'wait'}]}"));
    ck_assert_int_eq(int_at(part, "tick"), 4);
    ck_assert(count_at(part, "results") == 1 && int_at(part, "results/0/input") == 2);
    ck_assert(is_waiting(first));

    Client *second = begin_step(server, "{'player': 2, 'to': 12}");
    const cJSON *whole = end_step(first);
    ck_assert_int_eq(int_at(whole, "state/tick"), 10);
    ck_assert(count_at(whole, "results") == 1 && int_at(whole, "results/0/input") == 1);
    ck_assert(is_waiting(second));
    ck_assert_int_eq(int_at(end_step(begin_step(server, "{'player': 1, 'to': 10}")), "tick"), 10);
    end_step(begin_step(server, "{'player': 1, 'to': 12, 'commands': [{'player': 1, 'action': 'resign'}]}"));
    ck_assert_int_eq(int_at(end_step(second), "tick"), 12);
    ck_assert_int_eq(int_at(end_step(begin_step(server, "{'player': 2, 'to': 30}")), "tick"), 30);
    assert_verifies(server, 1);
}

/* Whether the clock moves again or is paused first. The stall is the test's own, so load only adds to what it cost. */
TEST_EACH(a_stall_counts_as_all_the_ticks_that_were_due, moves_again, 2) {
    enum { STALL_TICKS = 20 };
    Server *server = server_start("a.db");
    int64_t start_us = clock_now_us();
    expect(api(server, "POST /matches", "{'clock': 'realtime', " TWO_WORKERS "}"), 201);
    int64_t tick = await_tick(server, 1, 2);
    ck_assert_int_eq(kill(server->process.id, SIGSTOP), 0);
    ck_assert_int_eq(waitpid(server->process.id, NULL, WUNTRACED), server->process.id);
    if (!moves_again) client_send(server->client, api_call("PATCH /matches/1", "{'paused': true}"));
    usleep(STALL_TICKS * TICK_US);
    ck_assert_int_eq(kill(server->process.id, SIGCONT), 0);
    if (moves_again)
        await_tick(server, 1, tick + 5);
    else
        expect(client_receive(server->client), 200);
    tick = int_at(patch(server, 1, "{'paused': true}"), "tick");

    int64_t due = metric(server, "debrief_due_ticks_total"), late = metric(server, "debrief_late_ticks_total");
    ck_assert_int_eq(metric(server, "debrief_clock_ticks_total"), tick);
    ck_assert_int_ge(due - (tick - late), STALL_TICKS - 2);
    ck_assert_int_le(due, (clock_now_us() - start_us) / TICK_US);
}

TEST(lockstep_goes_on_without_a_late_player) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{'clock': 'lockstep', 'turn_timeout_ms': 200, " TWO_WORKERS "}"), 201);
    int64_t start_us = clock_now_us();
    ck_assert_int_eq(int_at(end_step(begin_step(server, "{'player': 1, 'ticks': 10}")), "tick"), 10);
    ck_assert_int_ge(clock_now_us() - start_us, 200000);
}

/* However far player 1 asks to go, each of player 2's turns costs it a whole timeout. */
TEST_EACH(a_late_player_loses_one_turn_and_is_waited_for_again, has_played, 2) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{'clock': 'lockstep', 'turn_timeout_ms': 300, " TWO_WORKERS "}"), 201);
    int64_t start_us = clock_now_us(), turn = has_played ? 50 : 20;
    Client *ahead = begin_step(server, "{'player': 1, 'to': 36000}");
    int64_t last = has_played ? int_at(end_step(begin_step(server, "{'player': 2, 'ticks': 50}")), "tick") : 0;
    await_tick(server, 1, last + 2 * turn);
    int64_t tick = int_at(patch(server, 1, "{'paused': true}"), "tick");
    ck_assert_int_le(tick - last, turn * ((clock_now_us() - start_us) / 300000));
    ck_assert_str_eq(text_at(end_step(ahead), "status"), "paused");
}

TEST(steps_whose_clients_hang_up_are_ended_and_speak_for_nobody) {
    Server *server = server_start("a.db", "--sync", "normal", "--max-connections", "4");
    expect(api(server, "POST /matches", "{'clock': 'lockstep', 'turn_timeout_ms': 3600000}"), 201);
    Client *clients[3];
    for (int i = 0; i < COUNT_OF(clients); i++)
        clients[i] = begin_step(server, "{'player': 1, 'to': 9, 'commands': {'player': 1, 'action': 'wait'}}");
    await_metric(server, "debrief_inputs_total", 3);
    expect(call(client_of(server, NULL), .route = "GET /healthz"), 200);
    for (int i = 0; i < COUNT_OF(clients); i++) client_close(clients[i]);
    await_metric(server, "debrief_connections", 1);
    ck_assert_int_eq(query_int("a.db", "SELECT count(*) FROM inputs"), 3);
    Client *second = begin_step(server, "{'player': 2, 'to': 9, 'commands': {'player': 2, 'action': 'wait'}}");
    await_metric(server, "debrief_inputs_total", 4);
    ck_assert(is_waiting(second));
    ck_assert_int_eq(tick_of(server, 1), 0);
}

TEST(a_turn_that_a_pause_cuts_short_must_be_asked_for_again) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{'clock': 'lockstep', 'turn_timeout_ms': 3600000}"), 201);
    Client *first = begin_step(server, "{'player': 1, 'ticks': 10, 'commands': [{'player': 1, 'action': 'wait'}]}");
    await_metric(server, "debrief_inputs_total", 1);
    patch(server, 1, "{'paused': true}");
    ck_assert_str_eq(text_at(end_step(first), "status"), "paused");
    patch(server, 1, "{'paused': false}");
    Client *second = begin_step(server, "{'player': 2, 'ticks': 10, 'commands': [{'player': 2, 'action': 'wait'}]}");
    await_metric(server, "debrief_inputs_total", 2);
    ck_assert(is_waiting(second));
    server_stop(server);
    expect_problem(client_receive(second), 503, "stopping");
    ck_assert_str_eq(query_rows("a.db", "SELECT tick, (SELECT count(*) FROM inputs) FROM matches"), "0|2");
}

/* Forty patrols make a million ticks last for minutes. */
static Client *begin_long_step(Server *server, const char *clock) {
    const char *units = "{'type': 'base', 'player': 2, 'x': 60.5, 'y': 60.5}";
    for (int i = 0; i < 40; i++)
        units = test_format("%s,{'type': 'soldier', 'player': 1, 'x': %d.5, 'y': %d.5}", units, i % 8, i / 8);
    expect(api(server, "POST /matches",
               "{'map': {'width': 64, 'height': 64}, 'max_ticks': 2000000, 'clock': '%s', 'turn_timeout_ms': 1500, "
               "'units': [%s]}",
               clock, units),
           201);
    Client *client = begin_step(server, "{'player': 1, 'ticks': 1000000, 'commands':"
                                        " [{'player': 1, 'action': 'patrol', 'faction': true, 'x': 25, 'y': 25}]}");
    await_tick(server, 1, 1);
    return client;
}

TEST(a_late_player_who_is_back_counts_again) {
    Server *server = server_start("a.db", "--sync", "normal");
    Client *ahead = begin_long_step(server, "lockstep");
    const cJSON *back =
        end_step(begin_step(server, "{'player': 2, 'ticks': 5, 'commands': [{'player': 2, 'action': 'wait'}]}"));
    ck_assert_int_eq(int_at(back, "tick"), int_at(back, "inputs/0/tick") + 4);
    patch(server, 1, "{'paused': true}");
    ck_assert_str_eq(text_at(end_step(ahead), "status"), "paused");
}

TEST(a_long_step_holds_up_nobody_and_a_pause_ends_it) {
    Server *server = server_start("a.db", "--sync", "normal");
    Client *stepping = begin_long_step(server, "step");
    expect(api(server, "POST /matches", "{}"), 201);
    ck_assert_int_eq(int_at(expect(api(server, "POST /matches/2/step", "{'ticks': 20}"), 200), "tick"), 20);
    ck_assert_int_eq(count_at(api_get(server, "/matches/1/state"), "units"), 41);
    expect(api(server, "POST /matches/1/commands", "{'player': 1, 'action': 'wait'}"), 201);
    await_tick(server, 1, tick_of(server, 1) + 1);
    ck_assert(is_waiting(stepping));

    int64_t tick = int_at(patch(server, 1, "{'paused': true}"), "tick");
    const cJSON *step = end_step(stepping);
    ck_assert_str_eq(text_at(step, "status"), "paused");
    ck_assert_int_eq(int_at(step, "tick"), tick);
    ck_assert_int_lt(tick, MILLION);
    assert_verifies(server, 1);
}

TEST(a_long_step_ends_with_its_client_and_so_does_one_that_waits_behind_it) {
    Server *server = server_start("a.db", "--sync", "normal");
    Client *stepping = begin_long_step(server, "step"), *queued = begin_step(server, "{}");
    await_metric(server, "debrief_connections", 3);
    client_close(queued);
    await_metric(server, "debrief_connections", 2);
    client_close(stepping);
    await_metric(server, "debrief_connections", 1);
    int64_t tick = tick_of(server, 1);
    ck_assert_int_lt(tick, MILLION);
    ck_assert_int_eq(int_at(end_step(begin_step(server, "{}")), "tick"), tick + 1);
}

TEST(deleting_a_match_ends_its_step) {
    Server *server = server_start("a.db", "--sync", "normal");
    Client *stepping = begin_long_step(server, "step"), *queued = begin_step(server, "{}");
    expect(api(server, "DELETE /matches/1", NULL), 200);
    assert_contains(text_at(expect_problem(client_receive(stepping), 404, "not_found"), "detail"), "deleted at tick");
    expect_problem(client_receive(queued), 404, "not_found");
    ck_assert_int_eq(query_int("a.db", "SELECT count(*) FROM tape_row"), 0);
}

TEST(sigterm_ends_a_step_and_commits_its_ticks) {
    Server *server = server_start("a.db", "--sync", "normal");
    Client *stepping = begin_long_step(server, "step");
    server_stop(server);
    int tick = (int)query_int("a.db", "SELECT tick FROM matches");
    ck_assert_int_lt(tick, MILLION);
    assert_contains(text_at(expect_problem(client_receive(stepping), 503, "stopping"), "detail"),
                    test_format("reached tick %d,", tick));
    server_restart(server);
    ck_assert_int_eq(int_at(expect(api(server, "POST /matches/1/step", "{}"), 200), "tick"), tick + 1);
    assert_verifies(server, 1);
}

TEST(only_matches_in_use_count_against_the_limit) {
    Server *server = server_start("a.db", "--max-live", "2", "--sync", "normal");
    for (int match = 1; match <= 3; match++) {
        expect(api(server, "POST /matches", "{}"), 201);
        expect(api(server, "POST /matches/%d/step", "{}", match), 200);
    }
    for (int i = 0; i < 2; i++) expect(api(server, "POST /matches", "{'clock': 'realtime'}"), 201);
    const cJSON *problem = expect_problem(api(server, "POST /matches", "{'clock': 'realtime'}"), 503, "busy");
    assert_contains(text_at(problem, "detail"), "limit of 2 matches");
    expect_problem(api(server, "POST /matches/1/fork", "{'clock': 'realtime'}"), 503, "busy");
    expect_problem(api(server, "POST /matches/1/step", "{}"), 503, "busy");
    ck_assert_int_eq(count_at(api_get(server, "/matches"), "matches"), 5);
    ck_assert_int_eq(int_at(api_get(server, "/matches/1/state"), "tick"), 1);

    patch(server, 4, "{'paused': true}");
    ck_assert_int_eq(int_at(expect(api(server, "POST /matches/1/step", "{}"), 200), "tick"), 2);
    expect(api(server, "POST /matches", "{'clock': 'realtime'}"), 201);
    expect_problem(api(server, "PATCH /matches/4", "{'paused': false}"), 503, "busy");
}
