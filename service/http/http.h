/* The HTTP transport. It knows no route.
 *
 * Each connection has a thread of its own, so a callback may block, and callbacks run side by side. */
#pragma once

#include "http/listener.h"
#include "http/request.h"
#include "http/response.h"

enum { HTTP_BODY_LIMIT = 16 << 20, HTTP_MAX_CONNECTIONS = 256, HTTP_IDLE_TIMEOUT_S = 300 };

typedef struct HttpOptions {
    const char *listen;  /* as listener_open takes it */
    int max_connections; /* 0 for HTTP_MAX_CONNECTIONS; a client past it gets a 503 */
    int max_streams;
    const char *spool_folder; /* not copied; NULL for $TMPDIR, or else /tmp */
    bool quiet;               /* no log line for each request */

    void *context;
    /* Runs before any of the body is read. It may say in the request how the body is taken, add
     * headers to the response, and refuse. May be NULL. */
    bool (*screen)(void *context, Request *request, Response *response, Error *error);
    /* Runs once the whole body is in. */
    void (*handle)(void *context, Request *request, Response *response);
    /* Runs when any request has ended, screened or not. May be NULL. */
    void (*ended)(void *context, const Request *request, int status, int64_t duration_us);
} HttpOptions;

typedef struct Http Http;

/* Its threads inherit the caller's signal mask. */
Http *http_start(const HttpOptions *options, Error *error);

const Listener *http_listener(const Http *http);
int http_port(const Http *http);
int http_connections(const Http *http);
int http_streams(const Http *http);

/* Refuses new requests, gives those under way a moment to be answered, then closes every
 * connection and frees `http`. It waits for callbacks, so first wake those that block. */
void http_stop(Http *http);
