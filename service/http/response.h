/* What a client is told. It starts as a 200 of JSON with an empty body, and owns all that it is
 * given. Its content is the first that is set of `stream`, `file`, `constant` and `body`. */
#pragma once

#include "base/text.h"
#include "debrief/memory.h"

typedef struct Stream {
    /* Appends what comes next, and returns false if that is the last. With nothing to send it must
     * block, for well under a second; the transport then ends the stream if the client has gone or
     * the server is stopping. Send a heartbeat well within HTTP_IDLE_TIMEOUT_S. */
    bool (*read)(void *state, Text *out);
    /* Called once, however the reply ends, even if `read` never was. May be NULL. */
    void (*close)(void *state);
    void *state;
} Stream;

typedef struct Header {
    const char *name;
    char *value;
} Header;

typedef struct Response {
    int status;
    const char *content_type; /* not copied */
    VEC(Header) headers;

    Stream stream;
    int file;             /* a regular file's descriptor, sent from its start; -1 for none */
    const void *constant; /* bytes that outlive the server */
    size_t constant_size;
    Text body;
} Response;

#define RESPONSE_EMPTY ((Response){.status = 200, .content_type = "application/json", .file = -1})

/* `name` is not copied. A value that holds a line break is not sent. */
void response_header(Response *response, const char *name, const char *format, ...) PRINTF_LIKE(3);

/* Replaces the status and content with an RFC 9457 problem. Headers stay; a 401 gains
 * WWW-Authenticate, and a 503 Retry-After. */
void http_problem(Response *response, const Error *error);

void response_free(Response *response);
