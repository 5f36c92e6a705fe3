#include "http/http.h"

#include "base/clock.h"
#include "http/exchange.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    STACK_BYTES = 4 << 20,
    /* The library drops a connection past its own limit without a word. So that limit leaves room
     * for the strangers, and for those that are being closed. */
    SPARE_CONNECTIONS = 2 * MOST_STRANGERS,
    STOP_GRACE_US = 2000000,
    STOP_POLL_US = 1000,
};

struct Http {
    HttpOptions options;
    Listener listener;
    struct MHD_Daemon *daemon;
    Shares *shares;
    atomic_int exchanges;
    atomic_bool stopping;
};

/* Of the request in hand. Each connection has a thread. */
static _Thread_local bool path_holds_nul;

static void on_connection(void *state, struct MHD_Connection *connection, void **peer,
                          enum MHD_ConnectionNotificationCode change) {
    const Http *http = state;
    if (change == MHD_CONNECTION_NOTIFY_CLOSED)
        shares_disconnect(*peer);
    else
        *peer = shares_connect(http->shares,
                               MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
}

/* Called with the target as it was sent, since the decoded path ends at a NUL. */
static void *on_target(void *state, const char *target, struct MHD_Connection *connection) {
    (void)state, (void)connection;
    const char *nul = target ? strstr(target, "%00") : NULL;
    path_holds_nul = nul && nul < strchrnul(target, '?');
    return NULL;
}

/* Called for the headers, then for each piece of the body, then once more. */
static enum MHD_Result on_request(void *state, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *piece, size_t *piece_size, void **exchange) {
    (void)version;
    Http *http = state;
    bool goes_on;
    if (!*exchange) {
        http->exchanges++;
        *exchange = exchange_create(&http->options, &http->stopping, connection, method, path);
        goes_on = exchange_begin(*exchange, path_holds_nul);
    } else if (*piece_size) {
        goes_on = exchange_take(*exchange, piece, *piece_size);
        *piece_size = 0;
    } else {
        goes_on = exchange_answer(*exchange);
    }
    return goes_on ? MHD_YES : MHD_NO;
}

static void on_completed(void *state, struct MHD_Connection *connection, void **exchange,
                         enum MHD_RequestTerminationCode reason) {
    (void)connection, (void)reason;
    Http *http = state;
    if (!*exchange) return;
    exchange_end(*exchange);
    *exchange = NULL;
    http->exchanges--;
}

static struct MHD_Daemon *start_daemon(Http *http) {
    struct MHD_OptionItem settings[] = {
        {MHD_OPTION_LISTEN_SOCKET, http->listener.socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, http->options.max_connections + SPARE_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, HTTP_IDLE_TIMEOUT_S, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_BYTES, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, http},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_target, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, http},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL | MHD_USE_ITC;
    return MHD_start_daemon(flags, 0, NULL, NULL, on_request, http, MHD_OPTION_ARRAY, settings, MHD_OPTION_END);
}

Http *http_start(const HttpOptions *options, Error *error) {
    Http *http = memory_alloc(1, sizeof *http);
    const char *temporary = getenv("TMPDIR");
    http->options = *options;
    if (!options->max_connections) http->options.max_connections = HTTP_MAX_CONNECTIONS;
    if (!options->spool_folder) http->options.spool_folder = temporary && *temporary ? temporary : "/tmp";
    http->shares = shares_create(http->options.max_connections, options->max_streams);
    if (listener_open(&http->listener, options->listen, error)) {
        http->daemon = start_daemon(http);
        if (http->daemon) return http;
        error_format(error, ERROR_SYSTEM, "cannot start the HTTP server on %s", options->listen);
    }
    shares_free(http->shares);
    free(http);
    return NULL;
}

const Listener *http_listener(const Http *http) {
    return &http->listener;
}

int http_port(const Http *http) {
    return http->listener.port;
}

int http_connections(const Http *http) {
    return shares_held(http->shares, HOLDING_CONNECTIONS);
}

int http_streams(const Http *http) {
    return shares_held(http->shares, HOLDING_STREAMS);
}

void http_stop(Http *http) {
    http->stopping = true;
    int64_t deadline_us = clock_now_us() + STOP_GRACE_US;
    while (http->exchanges && clock_now_us() < deadline_us) usleep(STOP_POLL_US);
    MHD_stop_daemon(http->daemon);
    shares_free(http->shares);
    free(http);
}
