/* An HTTP/1.1 client for a server on 127.0.0.1. It keeps its connection between calls. Clients and
 * replies last until the test ends. A broken or silent connection fails the test. */
#pragma once

#include "base/text.h"
#include "support/json.h"

#include <stdio.h>

typedef struct Client {
    int port;
    const char *token; /* sent as a bearer token with every call; may be NULL */
    FILE *connection;  /* NULL until the next call opens it */
    const char *route; /* of the latest call */
    Text events;       /* what has come of an event stream and is not yet read */
} Client;

typedef struct Call {
    const char *route;   /* "GET /healthz" */
    const char *headers; /* more of them, each ended by \r\n; may replace Host and Content-Length */
    const char *token;   /* in place of the client's */
    const void *body;    /* sent as it is */
    size_t size;         /* 0 if the body is a string */
} Call;

typedef struct Reply {
    const char *route;
    int status;
    const char *headers;
    const char *body; /* followed by a NUL */
    size_t size;
    const cJSON *json; /* NULL unless the content type is JSON */
} Reply;

Client *client_create(int port);

/* Hangs up. The next call connects again. */
void client_close(Client *client);

/* call(client, .route = "POST /api/v1/imports", .body = bytes, .size = size) */
#define call(client, ...) client_call(client, (Call){__VA_ARGS__})
Reply *client_call(Client *client, Call request);

/* The two halves of a call, for requests that wait on each other, and raw bytes between them. */
void client_send(Client *client, Call request);
void client_write(Client *client, const void *bytes, size_t size);
Reply *client_receive(Client *client);

/* A call under /api/v1. The arguments fill the route and then the body, which may be NULL and is
 * written as json_quotes takes it: api_call("POST /matches/%d/step", "{'ticks': %d}", match, 5). */
Call api_call(const char *route, const char *body, ...);
#define client_api(client, ...) client_call(client, api_call(__VA_ARGS__))

/* A reply of server-sent events comes without its body. This gives the next line of it that starts
 * with `prefix`, less that prefix, or NULL when the stream has ended. */
const char *client_line(Client *client, const char *prefix);

/* NULL if there is none. */
const char *reply_header(const Reply *reply, const char *name);

/* Each checks the reply, showing its body if it differs, and gives its JSON. */
#define expect(reply, status) expect_at(__FILE__, __LINE__, reply, status, NULL)
#define expect_problem(reply, status, code) expect_at(__FILE__, __LINE__, reply, status, code)
const cJSON *expect_at(const char *file, int line, const Reply *reply, int status, const char *code);
