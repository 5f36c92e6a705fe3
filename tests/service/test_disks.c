/* Disks that fail or fill up. Each operation meets a fault at its first call, then at its second,
 * and so on until it has no more calls to make. */
#include "base/clock.h"
#include "live/pool.h"
#include "play/batch_run.h"
#include "play/verify.h"
#include "store/library.h"
#include "support/disk.h"
#include "support/server.h"
#include "support/wholeness.h"
#include "transfer/export.h"
#include "transfer/import.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

/* Small documents keep the hundreds of attempts quick. The bot gives every history table its rows. */
#define RULES                                                                        \
    "{'format': 1, 'resources': ['ore'], 'units': {'ant': {'hp': 5, 'speed': 0.2}}," \
    " 'actions': {'move': {'order': [['point']], 'step': 'walk'}}}"
#define BOT                                                                                 \
    "{'format': 1, 'graphs': {'roam': {'every': 10, 'for': ['ant'], 'nodes': {'go': {'if':" \
    " ['chance(50)'], 'do': {'action': 'move', 'point': 'random_point'}}}}}}"
#define SETUP_WITH(more)                                                                                 \
    "{" more "'seed': 1, 'rules': " RULES ", 'map': {'width': 16, 'height': 16}, 'victory': 'none',"     \
    " 'max_ticks': 100000000, 'players': [{}, {'bot': " BOT "}], 'units': [{'type': 'ant', 'player': 1," \
    " 'x': 1, 'y': 1}, {'type': 'ant', 'player': 2, 'x': 14, 'y': 14}]}"
#define ORDER "{'player': 1, 'action': 'move', 'units': [1], 'x': 12, 'y': 3}"

#define AWAIT(condition)                                                          \
    for (int64_t end_us = clock_now_us() + 60000000; !(condition); usleep(10000)) \
    ck_assert_msg(clock_now_us() < end_us, "never came true: %s", #condition)

static const Ailment bad_write = {false, false, SQLITE_IOERR_WRITE, EIO}, full = {false, true, SQLITE_FULL, 0},
                     bad_sync = {true, false, SQLITE_IOERR_FSYNC, EIO},
                     full_at_sync = {true, true, SQLITE_IOERR_FSYNC, ENOSPC};
static const Ailment *const ailments[] = {&bad_write, &full, &bad_sync, &full_at_sync};

static Store *store;
static Pool *pool;
static int64_t spare; /* the latest fork */
static Error error;

static bool open_service(const char *name, bool sync_full) {
    store = store_open(scratch_path(name), STORE_SERVE, sync_full, &error);
    pool = store ? pool_open(store, DEFAULT_MOST_LIVE, DEFAULT_IDLE_MS) : NULL;
    return store;
}

static void close_service(void) {
    if (pool) pool_close(pool);
    store_close(store);
    pool = NULL;
    store = NULL;
}

static cJSON *json(const char *text) {
    return (cJSON *)json_of(json_quotes(text));
}

static bool create_from(const char *setup) {
    int64_t match;
    return pool_create(pool, cJSON_Duplicate(json(setup), true), &match, NULL, &error);
}

static bool request(bool (*serve)(Pool *, int64_t, cJSON *, Caller, Writer *, Error *), const char *body) {
    Text reply = {0};
    bool ok = serve(pool, 1, json(body), (Caller){0}, &(Writer){.text = &reply}, &error);
    text_free(&reply);
    return ok;
}

static bool create(void) {
    return create_from(SETUP_WITH(""));
}

static bool command(void) {
    return request(pool_command, ORDER);
}

static bool step_with_command(void) {
    return request(pool_step, "{'commands': [" ORDER "]}");
}

static bool step(void) {
    return request(pool_step, "{'ticks': 30}");
}

static bool change_pace(void) {
    static int speed = 1;
    return pool_patch(pool, 1, json(test_format("{'speed': %d}", ++speed)), &error);
}

static bool fork_first(void) {
    return pool_fork(pool, 1, json("{'tick': 20}"), &spare, NULL, &error);
}

static bool delete_spare(void) {
    return pool_delete(pool, spare, &error);
}

static bool put_document(void) {
    static int width = 16;
    bool is_new;
    return library_put(store, DOCUMENT_MAP, "mine", json(test_format("{'width': %d, 'height': 16}", ++width)), &is_new,
                       NULL, &error);
}

static bool run_batch(void) {
    int64_t match;
    Committer *committer = committer_start(store);
    cJSON *setup = plan_complete(NULL, cJSON_Duplicate(json(SETUP_WITH("")), true), &error);
    bool ok = batch_run(committer, setup, 40, NULL, &match, NULL, &error);
    cJSON_Delete(setup);
    committer_stop(committer);
    return ok;
}

/* Leaves a file with a match that the database does not have. */
static bool export_spare(void) {
    Db *db = fork_first() ? store_read(store, &error) : NULL;
    return db && store_release(store, db, export_match(db, spare, scratch_write("spare.db", ""), &error), &error) &&
           delete_spare();
}

static bool import_spare(void) {
    ImportFile incoming = {.allowance_us = IMPORT_ALLOWANCE_US};
    Imported imported = {0};
    bool ok = import_file_open(&incoming, scratch_path("spare.db"), &error) &&
              import_matches(store, &incoming, &imported, &error);
    import_file_close(&incoming);
    imported_free(&imported);
    return ok;
}

/* Closing moves the WAL into the database. */
static bool restart(void) {
    close_service();
    return open_service("a.db", true);
}

static const char *visible(const char *database) {
    return query_rows(database, "SELECT match_id, tick, hash, speed FROM match_row WHERE NOT hidden UNION ALL"
                                " SELECT match_id, input_id, tick, body FROM inputs UNION ALL"
                                " SELECT kind, name, body, 0 FROM library_row");
}

/* What a restart would find if the process were killed now. */
static const char *visible_after_a_crash(void) {
    expect_exit(shell("rm -f crash.db* && cp a.db crash.db && cp a.db-wal crash.db-wal"), 0);
    return visible("crash.db");
}

static void assert_clear_error(const Ailment *ailment) {
    ck_assert_msg(error_specs[error.code].status == (ailment->cause == EIO ? 503 : 507), "%s: %s",
                  error_specs[error.code].code, error.detail);
    assert_contains(error.detail, "disk");
}

typedef struct Operation {
    const char *name;
    bool (*attempt)(void);
    bool (*prepare)(void); /* before the first attempt, and after each that succeeds */
} Operation;

/* Gives how many attempts were refused. A step may have committed some ticks by then, and says how many. */
static int torment(const Operation *operation, const Ailment *ailment) {
    int refusals = 0;
    bool ok = true;
    const char *before = NULL;
    for (int sound_calls = 0, failures = 1; failures; sound_calls++) {
        if (ok && operation->prepare) ck_assert_msg(operation->prepare(), "%s", error.detail);
        if (ok) before = visible("a.db");
        disk_fail(ailment, sound_calls);
        ok = operation->attempt();
        failures = disk_heal();
        ck_assert_msg(ok || failures, "%s on a sound disk: %s", operation->name, error.detail);
        if (!ok) assert_clear_error(ailment);
        if (!store) ck_assert_msg(open_service("a.db", true), "%s", error.detail);
        refusals += !ok;

        const char *after = visible("a.db");
        if (!ok && operation->attempt == step)
            assert_contains(error.detail, test_format("stands at tick %s:", query_rows("a.db", "SELECT tick FROM "
                                                                                               "matches LIMIT 1")));
        else
            ck_assert_msg((strcmp(before, after) != 0) == (ok && operation->attempt != restart),
                          "%s %s at call %d, and\n%s\nbecame\n%s", operation->name, ok ? "succeeded" : "failed",
                          sound_calls + 1, before, after);
        if (ailment->in_sync)
            ck_assert_msg(!strcmp(visible_after_a_crash(), after), "a crash changes the outcome of %s, at sync %d",
                          operation->name, sound_calls + 1);
    }
    assert_record_is_whole("a.db");
    return refusals;
}

static void assert_all_is_sound(void) {
    AWAIT(!query_int("a.db", "SELECT count(*) FROM match_row WHERE hidden"));
    assert_record_is_whole("a.db");
    ck_assert_str_eq(query_rows("a.db", "PRAGMA integrity_check"), "ok");
    Db *db = store_read(store, &error);
    for (Query *matches = db_query(db, "SELECT match_id FROM matches", ""); db_next(db, matches);) {
        Text verdict = {0};
        bool agrees = false;
        verify_match(db, query_int32(matches, 0), NULL, &(Writer){.text = &verdict}, &agrees, &error);
        ck_assert_msg(agrees, "%s", verdict.length ? verdict.bytes : error.detail);
        text_free(&verdict);
    }
    ck_assert(store_release(store, db, true, &error));
}

TEST_EACH(a_fault_at_any_call_is_named_and_changes_nothing, index, COUNT_OF(ailments)) {
    static const Operation operations[] = {
        {"create", create},
        {"restart", restart, command},
        {"command", command},
        {"step with a command", step_with_command},
        {"step", step},
        {"change of pace", change_pace},
        {"fork", fork_first},
        {"put", put_document},
        {"delete", delete_spare, fork_first},
        {"batch run", run_batch},
        {"import", import_spare, export_spare},
    };
    disk_install();
    ck_assert(open_service("a.db", true));
    for (const Operation *operation = operations; operation < operations + COUNT_OF(operations); operation++) {
        bool can_be_refused =
            operation->attempt != restart && !(ailments[index]->in_sync && operation->attempt == step);
        ck_assert_msg(torment(operation, ailments[index]) || !can_be_refused, "%s never failed", operation->name);
    }
    assert_all_is_sound();
    ck_assert_int_gt(query_int("a.db", "SELECT count(*) FROM decision_steps"), 0);
    close_service();
}

TEST_EACH(a_database_whose_making_failed_is_made_next_time, index, 2) {
    const Ailment *ailment = index ? &bad_sync : &full;
    disk_install();
    for (int sound_calls = 0, failures = 1; failures; sound_calls += 1 + sound_calls / 8) {
        const char *name = test_format("%d.db", sound_calls);
        disk_fail(ailment, sound_calls);
        bool ok = open_service(name, true);
        failures = disk_heal();
        if (!ok) assert_clear_error(ailment);
        ck_assert_msg((ok || open_service(name, true)) && create(), "call %d: %s", sound_calls + 1, error.detail);
        close_service();
    }
}

TEST_EACH(only_sync_full_waits_for_the_disk_and_not_for_ticks_alone, sync_full, 2) {
    bool (*const durable[])(void) = {create,     command,      step_with_command, change_pace,
                                     fork_first, put_document, delete_spare,      run_batch};
    disk_install();
    ck_assert(open_service("a.db", sync_full) && create());
    int syncs = disk_syncs();
    ck_assert(step() && disk_syncs() == syncs);
    for (int i = 0; i < COUNT_OF(durable); i++) ck_assert(durable[i]() && disk_syncs() == (syncs += sync_full));
    close_service();
}

/* With a reader in it, the WAL cannot be emptied. */
TEST(a_commit_that_failed_at_its_sync_stays_undone_beside_a_reader) {
    disk_install();
    ck_assert(open_service("a.db", true) && create());
    const char *before = visible("a.db");
    Db *reader = store_read(store, &error);
    ck_assert_int_eq(db_int(reader, "SELECT count(*) FROM matches", ""), 1);
    disk_fail(&bad_sync, 0);
    ck_assert(!pool_delete(pool, 1, &error) && disk_heal() == 1);
    ck_assert_str_eq(visible_after_a_crash(), before);
    ck_assert(store_release(store, reader, true, &error));
    close_service();
}

TEST(a_delete_that_fails_leaves_its_match_in_play) {
    disk_install();
    ck_assert(open_service("a.db", true) && create() && step());
    disk_fail(&full, 0);
    ck_assert(!pool_delete(pool, 1, &error) && disk_heal());
    ck_assert_int_eq(pool_peek(pool, 1), 30);
    ck_assert(step());
    assert_all_is_sound();
    close_service();
}

static int64_t recorded_tick(void) {
    pool_settle(pool, 1);
    return query_int("a.db", "SELECT tick FROM matches WHERE match_id = 1");
}

TEST(a_realtime_match_waits_out_a_full_disk) {
    disk_install();
    ck_assert(open_service("a.db", true) && create_from(SETUP_WITH("'clock': 'realtime', 'speed': 50, ")) && command());
    AWAIT(recorded_tick() > 10);
    disk_fail(&full, 0);
    ck_assert(!command());
    assert_clear_error(&full);
    int64_t tick = recorded_tick();
    int failures = disk_failures();
    AWAIT(disk_failures() > failures);
    disk_heal();
    AWAIT(query_int("a.db", "SELECT tick FROM matches") > tick);
    ck_assert(command() && pool_patch(pool, 1, json("{'paused': true}"), &error));
    ck_assert_int_eq(query_int("a.db", "SELECT count(*) FROM inputs"), 2);
    assert_all_is_sound();
    close_service();
}

/* A limit on the size of files stands in for the end of the disk. */
TEST(the_service_answers_507_while_its_files_cannot_grow) {
    Server *server = server_start("a.db", "--quiet");
    expect(api(server, "POST /matches", SETUP_WITH("")), 201);
    struct rlimit roomy;
    ck_assert_int_eq(prlimit(server->process.id, RLIMIT_FSIZE, NULL, &roomy), 0);
    ck_assert_int_eq(prlimit(server->process.id, RLIMIT_FSIZE, &(struct rlimit){65536, roomy.rlim_max}, NULL), 0);
    expect_problem(api(server, "POST /matches/1/commands", ORDER), 507, "disk_full");
    assert_contains(text_at(expect_problem(api(server, "POST /matches/1/step", "{}"), 507, "disk_full"), "detail"),
                    "stands at tick 0");
    assert_json(api_get(server, "/matches/1/state"), "tick", "0");
    ck_assert_int_eq(prlimit(server->process.id, RLIMIT_FSIZE, &roomy, NULL), 0);
    assert_json(expect(api(server, "POST /matches/1/step", "{'commands': " ORDER "}"), 200), "inputs",
                "[{'id': 1, 'tick': 1}]");
}
