/* Realtime matches that were running when the service died. */
#include "live/pool.h"
#include "support/live.h"
#include "support/query.h"

static void kill_and_restart(Server *server) {
    server_kill(server);
    server_restart(server);
}

static void assert_pace(Server *server, int match, const char *status, const char *reason) {
    const cJSON *json = api_get(server, "/matches/%d", match);
    ck_assert_str_eq(text_at(json, "status"), status);
    assert_json(json, "pause_reason", reason);
}

/* Matches 1 and 2 were running, 3 was paused, and 4 is on the step clock. */
static Server *after_two_deaths(void) {
    Server *server = server_start("a.db");
    static const char *const paces[] = {"'clock': 'realtime'", "'clock': 'realtime'",
                                        "'clock': 'realtime', 'paused': true", "'clock': 'step'"};
    for (int i = 0; i < COUNT_OF(paces); i++)
        expect(api(server, "POST /matches", "{%s, " TWO_WORKERS "}", paces[i]), 201);
    kill_and_restart(server);
    assert_pace(server, 1, "running", "null");
    kill_and_restart(server);
    return server;
}

/* As a service does once it has lived long enough. */
static void acquit(Server *server) {
    Error error;
    Store *store = store_open(server->db, STORE_SERVE, false, &error);
    Pool *pool = pool_open(store, DEFAULT_MOST_LIVE, DEFAULT_IDLE_MS);
    pool_acquit(pool);
    pool_close(pool);
    store_close(store);
}

TEST(a_match_that_saw_two_deaths_comes_back_paused_and_says_why) {
    Server *server = after_two_deaths();
    assert_pace(server, 1, "paused", "'service_died'");
    assert_pace(server, 3, "paused", "null");
    assert_pace(server, 4, "running", "null");
    ck_assert_int_eq(metric(server, "debrief_live_matches"), 0);
    assert_contains(server_stop(server).err, "match 2 is paused, since the service died twice while it ran");

    server_restart(server);
    assert_pace(server, 1, "paused", "'service_died'");
    int64_t tick = int_at(expect(api(server, "PATCH /matches/1", "{'paused': false}"), 200), "tick");
    kill_and_restart(server);
    assert_pace(server, 1, "running", "null");
    await_tick(server, 1, tick + 1);
}

TEST(a_clean_stop_starts_the_count_of_deaths_anew) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{'clock': 'realtime', " TWO_WORKERS "}"), 201);
    for (int round = 0; round < 2; round++) {
        kill_and_restart(server);
        server_restart(server);
    }
    server_restart(server);
    assert_pace(server, 1, "running", "null");
}

TEST(an_innocent_match_goes_on_by_itself_unless_its_owner_has_paused_it) {
    Server *server = after_two_deaths();
    expect(api(server, "PATCH /matches/2", "{'paused': true}"), 200);
    int64_t tick = int_at(api_get(server, "/matches/1"), "tick");
    server_stop(server);
    acquit(server);
    ck_assert_str_eq(query_rows("a.db", "SELECT status FROM matches"), "running\npaused\npaused\nrunning");
    server_restart(server);
    assert_pace(server, 1, "running", "null");
    await_tick(server, 1, tick + 1);
    ck_assert(bool_at(expect(api(server, "POST /matches/1/verify", NULL), 200), "ok"));
}

TEST(a_match_that_killed_the_service_in_its_trial_stays_paused) {
    Server *server = after_two_deaths();
    server_stop(server);
    expect_exit(shell("sqlite3 a.db 'UPDATE match_row SET deaths = 3 WHERE match_id = 1'"), 0);
    acquit(server);
    server_restart(server);
    assert_pace(server, 1, "paused", "'killed_service'");
    assert_pace(server, 2, "running", "null");
}
