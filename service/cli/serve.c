#include "api/routes.h"
#include "base/log.h"
#include "cli/shared.h"
#include "match/batch_run.h"

#include <signal.h>

static bool record_demo(Store *store, Error *error) {
    Db *db = store_read(store, error);
    if (!db) return false;
    bool is_empty = !db_int(db, "SELECT count(*) FROM matches", "");
    if (!store_release(store, db, true, error) || !is_empty) return !is_empty;
    const char *text =
        "{\"name\": \"demo\", \"seed\": 1, \"players\": [{\"bot\": \"tactician\"}, {\"bot\": \"macro\"}]}";
    cJSON *setup = plan_complete(NULL, cJSON_Parse(text), error);
    Committer *committer = committer_start(store);
    int64_t match;
    bool ok = setup && batch_run(committer, setup, LIMIT_MATCH_TICKS, NULL, &match, error);
    committer_stop(committer);
    cJSON_Delete(setup);
    return ok;
}

static int serve(const Invocation *invocation, Store *store, const sigset_t *stops) {
    Error error;
    if (option_given(invocation, "--demo") && !record_demo(store, &error)) return cli_fail(invocation->db, &error);
    Service service = {.store = store};
    service.hall = hall_open(store, (int32_t)option_int(invocation, "--max-live", DEFAULT_MOST_LIVE),
                             (int32_t)option_int(invocation, "--idle-ms", DEFAULT_IDLE_MS));
    HttpOptions options = {.listen = option_text(invocation, "--listen"), .quiet = option_given(invocation, "--quiet")};
    api_attach(&service, &options);
    Http *http = http_start(&options, &error);
    if (http) {
        int signal;
        printf("listening on http://%s\n", http_listener(http)->address);
        fflush(stdout);
        sigwait(stops, &signal);
        log_line("stopping");
        hall_interrupt(service.hall);
        http_stop(http);
    }
    hall_close(service.hall);
    return http ? 0 : error.code == ERROR_INVALID ? cli_misuse(invocation->subcommand, &error) : cli_fail(NULL, &error);
}

/* The signals are blocked before any thread starts, so that only this one hears them. */
static int run(const Invocation *invocation) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    Store *store = cli_open(invocation, STORE_SERVE, !strcmp(option_text(invocation, "--sync"), "full"));
    int status = store ? serve(invocation, store, &stops) : 1;
    store_close(store);
    return status;
}

const Subcommand serve_subcommand = {
    .name = "serve",
    .summary = "Serve the API and the debugger",
    .options =
        (const Option[]){
            {"--listen", "HOST:PORT", "Where to listen; port 0 picks one", "127.0.0.1:8080"},
            {"--demo", NULL, "Record a bot match if the database is empty"},
            {"--sync", "full|normal", "With normal, a power cut may lose the last inputs", "full"},
            {"--max-live", "N", "Matches in memory at once (default: 1024)", .low = 1, .high = 100000},
            {"--idle-ms", "N", "How long an idle match stays in memory (default: 60000)", .high = INT32_MAX},
            {"--quiet", NULL, "Log errors only, and not each request"},
            {0}},
    .run = run,
};
