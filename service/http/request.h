/* What a client asked. It lasts until the reply has been sent, as do the strings that it gives. */
#pragma once

#include "base/text.h"
#include "debrief/memory.h"

typedef struct Parameter {
    const char *name;
    const char *value; /* "" for a bare name */
} Parameter;

typedef struct Request {
    const char *method;   /* "GET" for HEAD too */
    const char *path;     /* decoded, not normalised, and without its query */
    VEC(Parameter) query; /* decoded, in the order given */

    /* The screen may set these. */
    uint64_t body_limit; /* in bytes */
    bool spool;          /* whether the body goes to a temporary file */
    void *data;
    void (*release_data)(void *data);

    /* The handler gets one of these. */
    Text body;        /* its bytes are never NULL */
    char *spool_path; /* removed when the request ends */

    struct MHD_Connection *connection;
} Request;

/* Each gives the first value of that name, or NULL. Only headers ignore case. */
const char *request_header(const Request *request, const char *name);
const char *request_query(const Request *request, const char *name);

/* Whether the client has closed its end. It costs one system call. */
bool request_hung_up(const Request *request);
