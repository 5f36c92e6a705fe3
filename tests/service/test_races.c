/* Requests that meet at a bad moment. */
#include "live/pool.h"
#include "play/batch_run.h"
#include "store/bulk.h"
#include "support/server.h"
#include "support/wholeness.h"

#include <unistd.h>

#define SMALL "'map': {'width': 16, 'height': 16}, 'units': [], 'victory': 'none', 'players': [{}]"

TEST(a_delete_cannot_reach_a_match_that_is_still_being_made) {
    Error error;
    Lane lane = {0};
    Store *store = store_open(scratch_path("a.db"), STORE_SERVE, false, &error);
    Pool *hall = pool_open(store, DEFAULT_MOST_LIVE, DEFAULT_IDLE_MS);
    Committer *committer = committer_start(store);
    cJSON *setup = plan_complete(NULL, cJSON_Parse(json_quotes("{" SMALL "}")), &error);
    Play *play = play_create(committer, &lane, setup, true, &error);
    ck_assert(!pool_delete(hall, 1, &error) && error.code == ERROR_NOT_FOUND);
    cli_ok("run", "--db", "a.db", "--ticks", "1"); /* which sweeps what nobody has claimed */
    ck_assert(batch_finish(play, 10, NULL, &error));
    ck_assert_str_eq(query_rows("a.db", "SELECT match_id, tick FROM matches ORDER BY 1"), "1|10\n2|1");
    assert_record_is_whole("a.db");
    cJSON_Delete(setup);
    committer_stop(committer);
    pool_close(hall);
    store_close(store);
}

TEST(a_match_on_its_way_out_of_memory_makes_no_request_busy) {
    Server *server = server_start("a.db", "--quiet", "--max-live", "1", "--idle-ms", "0");
    for (int match = 1; match <= 2; match++) expect(api(server, "POST /matches", "{" SMALL "}"), 201);
    expect(api(server, "POST /matches/1/step", "{}"), 200);
    /* The eviction's commit waits for this lock, and the step meets it half done. */
    sqlite3 *blocker;
    sqlite3_open(server->db, &blocker);
    sqlite3_busy_timeout(blocker, 60000);
    ck_assert_int_eq(sqlite3_exec(blocker, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    usleep(400000);
    client_send(server->client, api_call("POST /matches/2/step", "{}"));
    usleep(50000);
    sqlite3_close(blocker);
    expect(client_receive(server->client), 200);
}

TEST(a_clock_that_found_no_room_starts_when_there_is_some) {
    Server *server = server_start("a.db", "--quiet");
    for (int match = 1; match <= 2; match++)
        expect(api(server, "POST /matches", "{'clock': 'realtime', " SMALL "}"), 201);
    server_stop(server);
    int64_t tick = query_int("a.db", "SELECT tick FROM matches WHERE match_id = 2");
    server = server_start("a.db", "--quiet", "--max-live", "1");
    expect(api(server, "PATCH /matches/1", "{'paused': true}"), 200);
    for (int polls = 0; int_at(api_get(server, "/matches/2"), "tick") == tick; polls++) {
        ck_assert_msg(polls < 3000, "the clock never started");
        usleep(10000);
    }
}
