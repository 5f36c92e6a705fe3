#include "api/routes.h"
#include "base/log.h"
#include "cli/database.h"
#include "debrief/limits.h"
#include "play/batch_run.h"

#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>

/* Each heap of malloc's keeps much of what its largest request took, and by default there are eight to a core. */
enum { MOST_HEAPS = 8 };

static bool record_demo(Store *store, Error *error) {
    Db *db = store_read(store, error);
    if (!db) return false;
    bool is_empty = !db_int(db, "SELECT count(*) FROM matches", "");
    if (!store_release(store, db, true, error)) return false;
    if (!is_empty) return true;
    const char *text =
        "{\"name\": \"demo\", \"seed\": 1, \"players\": [{\"bot\": \"tactician\"}, {\"bot\": \"macro\"}]}";
    cJSON *setup = plan_complete(NULL, cJSON_Parse(text), error);
    Committer *committer = committer_start(store);
    int64_t match;
    bool ok = setup && batch_run(committer, setup, LIMIT_MATCH_TICKS, NULL, &match, NULL, error);
    committer_stop(committer);
    cJSON_Delete(setup);
    return ok;
}

static bool read_options(const Invocation *invocation, HttpOptions *options, Error *error) {
    options->listen = option_text(invocation, "--listen");
    options->quiet = option_given(invocation, "--quiet");
    options->max_connections = (int)option_int(invocation, "--max-connections", HTTP_MAX_CONNECTIONS);
    options->max_streams = (int)option_int(invocation, "--max-streams", options->max_connections / 2);
    if (options->max_streams >= options->max_connections)
        return error_set(error, ERROR_INVALID, "--max-streams must be below --max-connections, which is %d",
                         options->max_connections);
    if (listener_reach(options->listen) == REACH_NETWORK && !option_given(invocation, "--token-file"))
        return error_set(error, ERROR_INVALID,
                         "other machines can reach %s, so add --token-file FILE; a missing file is made for you",
                         options->listen);
    return true;
}

static int serve(const Invocation *invocation, Service *service, HttpOptions *options, const sigset_t *stops) {
    Error error;
    if (option_given(invocation, "--demo") && !record_demo(service->store, &error))
        return cli_fail(invocation->db, &error);
    service->sandbox.timeout_ms = (int32_t)option_int(invocation, "--sql-timeout-ms", SQL_MOST_MS);
    service->pool = pool_open(service->store, (int32_t)option_int(invocation, "--max-live", DEFAULT_MOST_LIVE),
                              (int32_t)option_int(invocation, "--idle-ms", DEFAULT_IDLE_MS));
    service->events = event_cache_create();
    api_attach(service, options);
    Http *http = http_start(options, &error);
    if (http) {
        int signal;
        service->http = http;
        printf("listening on http://%s\n", http_listener(http)->address);
        fflush(stdout);
        sigwait(stops, &signal);
        log_line("stopping");
        pool_interrupt(service->pool);
        http_stop(http);
    }
    pool_close(service->pool);
    event_cache_free(service->events);
    if (http) return 0;
    return error.code == ERROR_INVALID ? cli_misuse(invocation->subcommand, &error) : cli_fail(NULL, &error);
}

/* Each connection takes a descriptor, and each reader of the database two. */
static void raise_file_limit(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* The signals are blocked before any thread starts, so that only this one hears them. */
static int run(const Invocation *invocation) {
    Error error;
    Service service = {0};
    HttpOptions options = {0};
    if (!read_options(invocation, &options, &error)) return cli_misuse(invocation->subcommand, &error);
    const char *token_file = option_text(invocation, "--token-file");
    bool is_new = false;
    if (token_file && !tokens_load(&service.tokens, token_file, &is_new, &error)) return cli_fail(token_file, &error);
    if (is_new) log_line("created %s with a fresh token for the owner", token_file);
    raise_file_limit();
    mallopt(M_ARENA_MAX, MOST_HEAPS);

    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    service.store = cli_open(invocation, STORE_SERVE, !strcmp(option_text(invocation, "--sync"), "full"));
    int status = service.store ? serve(invocation, &service, &options, &stops) : 1;
    store_close(service.store);
    return status;
}

const Subcommand serve_subcommand = {
    .name = "serve",
    .summary = "Serve the API and the debugger",
    .options =
        (const Option[]){
            {"--listen", "HOST:PORT", "Where to listen; port 0 picks one", "127.0.0.1:8080"},
            {"--token-file", "FILE", "The owner's token, needed beyond loopback; a missing file is made"},
            {"--demo", NULL, "Record a bot match if the database is empty"},
            {"--sync", "full|normal", "With normal, a power cut may lose the last inputs", "full"},
            {"--max-connections", "N", "Connections at once (default: 256)", .low = 2, .high = 100000},
            {"--max-streams", "N", "Event streams at once (default: half the connections)", .high = 100000},
            {"--max-live", "N", "Matches in memory at once (default: 1024)", .low = 1, .high = 100000},
            {"--idle-ms", "N", "How long an idle match stays in memory (default: 60000)", .high = INT32_MAX},
            {"--sql-timeout-ms", "N", "A lower time limit for a query (default: 10000)", .low = 1, .high = SQL_MOST_MS},
            {"--quiet", NULL, "Log errors only, and not each request"},
            {0}},
    .run = run,
};
