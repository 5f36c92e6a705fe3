/* Who waits for whom: at a turnstile, at the committer, and among a seat's requests. */
#include "base/clock.h"
#include "base/turnstile.h"
#include "store/committer.h"
#include "support/live.h"
#include "support/query.h"

#include <poll.h>
#include <unistd.h>

static void *pass_through(void *turnstile) {
    turnstile_enter(turnstile);
    turnstile_leave(turnstile);
    return NULL;
}

TEST(one_who_gives_up_at_a_turnstile_leaves_the_queue_as_it_was) {
    Turnstile turnstile = TURNSTILE_OPEN;
    pthread_t patient;
    ck_assert(turnstile_enter_by(&turnstile, 0));
    ck_assert(!turnstile_enter_by(&turnstile, clock_now_us() + 1000));
    ck_assert(!turnstile_has_queue(&turnstile));
    pthread_create(&patient, NULL, pass_through, &turnstile);
    while (!turnstile_has_queue(&turnstile)) usleep(1000);
    ck_assert(!turnstile_enter_by(&turnstile, clock_now_us() + 1000));
    ck_assert(turnstile_has_queue(&turnstile));
    turnstile_leave(&turnstile);
    pthread_join(patient, NULL);
    ck_assert(turnstile_enter_by(&turnstile, 0));
}

/* A batch of so many rows, which brings its match to the tick. */
static void submit(Committer *committer, Lane *lanes, int match, int32_t tick, int32_t rows) {
    Batch *batch = batch_create(match);
    batch->tick = tick;
    for (int32_t unit = 1; unit <= rows; unit++) BATCH_ADD(batch, ANSWER, .command_id = tick, .unit_id = unit);
    committer_submit(committer, &lanes[match], batch, false);
}

TEST(light_batches_pass_the_heavy_ones_of_other_matches_and_never_their_own) {
    Error error;
    Lane lanes[3] = {0};
    for (int match = 1; match <= 2; match++) cli_ok("run", "--db", "a.db", "--ticks", "1");
    Store *store = store_open(scratch_path("a.db"), STORE_SERVE, false, &error);
    Committer *committer = committer_start(store);
    db_script(store_begin(store, false),
              "CREATE TABLE written (tick); CREATE TRIGGER note AFTER UPDATE OF tick ON match_row"
              " BEGIN INSERT INTO written VALUES (new.tick); END");
    submit(committer, lanes, 2, 21, 1);
    submit(committer, lanes, 1, 11, 20000);
    submit(committer, lanes, 1, 12, 20000);
    submit(committer, lanes, 1, 13, 1);
    submit(committer, lanes, 2, 22, 1);
    ck_assert(committer_has_room(committer, &lanes[1]));
    submit(committer, lanes, 1, 14, 20000);
    ck_assert(!committer_has_room(committer, &lanes[1]));
    ck_assert(store_end(store, true, &error));
    ck_assert(committer_wait(committer, &lanes[1], 4, &error) && committer_wait(committer, &lanes[2], 2, &error));
    ck_assert_str_eq(query_rows("a.db", "SELECT group_concat(tick, ' ') FROM written"), "21 22 11 12 13 14");
    committer_stop(committer);
    store_close(store);
}

TEST(a_seat_reads_while_its_step_and_its_command_wait) {
    Server *server = server_start_guarded("a.db");
    const cJSON *match = expect(api(server, "POST /matches", "{'clock': 'lockstep', 'turn_timeout_ms': 3600000}"), 201);
    Client *stepping = seat_of(server, match, 1), *commanding = seat_of(server, match, 1);
    client_send(stepping, api_call("POST /matches/1/step", "{'commands': {'action': 'wait'}}"));
    await_metric(server, "debrief_inputs_total", 1);
    expect(client_api(commanding, "POST /matches/1/commands", "{'action': 'wait'}"), 201);
    sqlite3 *user;
    sqlite3_open(server->db, &user);
    sqlite3_busy_timeout(user, 60000);
    ck_assert_int_eq(sqlite3_exec(user, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    client_send(commanding, api_call("POST /matches/1/commands", "{'action': 'wait'}"));
    await_metric(server, "debrief_inputs_total", 3);
    expect(client_api(seat_of(server, match, 1), "GET /matches/1/state", NULL), 200);
    ck_assert(!poll(&(struct pollfd){.fd = fileno(commanding->connection), .events = POLLIN}, 1, 0));
    sqlite3_close(user);
    expect(client_receive(commanding), 201);
    expect(client_api(seat_of(server, match, 2), "POST /matches/1/step", "{}"), 200);
    expect(client_receive(stepping), 200);
}
