/* What a client asked. It lasts until the reply has been sent, as do the strings that it gives. */
#pragma once

#include "base/text.h"
#include "debrief/memory.h"
#include "http/shares.h"

typedef struct Parameter {
    const char *name;
    const char *value; /* "" for a bare name */
} Parameter;

typedef struct Request {
    const char *method;   /* "GET" for HEAD too */
    const char *path;     /* decoded, not normalised, and without its query */
    char *host;           /* from the request's line if it is in absolute form, or else its header; may be NULL */
    VEC(Parameter) query; /* decoded, in the order given */

    /* The screen may set these. */
    int64_t party;       /* whose share it counts against; a stranger's body is thrown away */
    uint64_t body_limit; /* in bytes */
    bool spool;          /* whether the body goes to a temporary file */
    void *data;
    void (*release_data)(void *data);

    /* The handler gets one of these. */
    Text body;              /* its bytes are never NULL */
    const char *spool_path; /* of a Draft, which goes when the request ends */

    struct MHD_Connection *connection;
    Peer *peer;
} Request;

/* Each gives the first value of that name, or NULL. Only headers ignore case. */
const char *request_header(const Request *request, const char *name);
const char *request_query(const Request *request, const char *name);

static inline bool request_hung_up(const Request *request) {
    return peer_hung_up(request->peer);
}
