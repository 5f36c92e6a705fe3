/* Every route, declared once. To add one, give it a row and write its handler in its resource's file. */
#pragma once

#include "api/call.h"

/* Who may call a route. A seat's token is good for its own match alone. */
typedef enum Access { ACCESS_ANYONE = 1, ACCESS_SEAT, ACCESS_OWNER } Access;

/* What the dispatcher does before the handler runs. */
enum {
    TAKES_JSON = 1, /* parses the body */
    READS = 2,      /* commits what a clock has run of the match, and opens a snapshot */
    TAKES_FILE = 4, /* spools the body, which may be as large as an imported file */
    WAITS = 8,      /* lets it run beside a seat's other requests, since it may wait for long */
    ASKS = TAKES_JSON | READS,
};

/* X(method, path, handler, access, needs, query parameters or "*" for any) */
// clang-format off
#define ROUTES(X) \
    X(GET,    "/healthz",                              get_health,      ANYONE, READS,     "") \
    X(GET,    "/openapi.json",                         get_openapi,     ANYONE, 0,         "") \
    X(GET,    "/metrics",                              get_metrics,     OWNER, 0,          "") \
    X(GET,    "/",                                     get_page,        ANYONE, 0,         "*") \
    X(GET,    "/web/{name}",                           get_page_file,   ANYONE, 0,         "") \
    X(POST,   "/api/v1/matches",                       create_match,    OWNER, TAKES_JSON, "") \
    X(GET,    "/api/v1/matches",                       list_matches,    OWNER, READS,      "limit after status label") \
    X(GET,    "/api/v1/matches/{match}",               get_match,       SEAT,  READS,      "") \
    X(PATCH,  "/api/v1/matches/{match}",               patch_match,     OWNER, TAKES_JSON, "") \
    X(DELETE, "/api/v1/matches/{match}",               delete_match,    OWNER, 0,          "") \
    X(GET,    "/api/v1/matches/{match}/setup",         get_setup,       SEAT,  READS,      "tick") \
    X(POST,   "/api/v1/matches/{match}/commands",      post_commands,   SEAT,  TAKES_JSON, "") \
    X(GET,    "/api/v1/matches/{match}/inputs",        list_inputs,     SEAT,  READS,      "pending limit after") \
    X(POST,   "/api/v1/matches/{match}/step",          post_step,       SEAT,  TAKES_JSON | WAITS, "") \
    X(GET,    "/api/v1/matches/{match}/state",         get_state,       SEAT,  READS,      "tick player fields") \
    X(GET,    "/api/v1/matches/{match}/stream",        get_stream,      SEAT,  READS,      "*") \
    X(GET,    "/api/v1/matches/{match}/frames",        get_frames,      SEAT,  READS,      "from to every player totals") \
    X(GET,    "/api/v1/matches/{match}/events",        list_events,     SEAT,  READS,      "*") \
    X(GET,    "/api/v1/matches/{match}/units/{unit}/why", get_why,      OWNER, READS,      "tick not target type checks") \
    X(GET,    "/api/v1/matches/{match}/players/{player}/why", get_player_why, OWNER, READS, "not type tick from to") \
    X(GET,    "/api/v1/matches/{match}/decisions/{decision}", get_decision, OWNER, READS,  "parts") \
    X(POST,   "/api/v1/matches/{match}/eval",             post_eval,    SEAT,  ASKS,       "") \
    X(POST,   "/api/v1/matches/{match}/find",             post_find,    OWNER, ASKS,       "") \
    X(POST,   "/api/v1/matches/{match}/odds",             post_odds,    OWNER, ASKS,       "") \
    X(POST,   "/api/v1/matches/{match}/shrink",           post_shrink,  OWNER, ASKS,       "") \
    X(GET,    "/api/v1/matches/{match}/report",        get_report,      OWNER, READS,      "") \
    X(POST,   "/api/v1/matches/{match}/verify",        post_verify,     OWNER, READS,      "") \
    X(POST,   "/api/v1/matches/{match}/fork",          post_fork,       OWNER, TAKES_JSON, "") \
    X(GET,    "/api/v1/matches/{match}/diff/{other}",  get_diff,        OWNER, READS,      "tick skip") \
    X(GET,    "/api/v1/matches/{match}/export",        get_export,      OWNER, READS,      "") \
    X(POST,   "/api/v1/imports",                       post_import,     OWNER, TAKES_FILE, "") \
    X(GET,    "/api/v1/standings",                     get_standings,   OWNER, READS,      "label") \
    X(GET,    "/schema/{name}",                        get_schema,      ANYONE, 0,         "") \
    X(POST,   "/api/v1/sql",                           post_sql,        OWNER, TAKES_JSON, "") \
    X(GET,    "/api/v1/queries",                       list_queries,    OWNER, 0,          "") \
    X(POST,   "/api/v1/test",                          post_test,       OWNER, ASKS,       "") \
    X(GET,    "/api/v1/vocabulary",                    get_vocabulary,  OWNER, 0,          "") \
    X(GET,    "/api/v1/rules",                         list_documents,  OWNER, READS,      "after") \
    X(GET,    "/api/v1/rules/{name}",                  get_document,    OWNER, READS,      "resolved") \
    X(PUT,    "/api/v1/rules/{name}",                  put_document,    OWNER, 0,          "") \
    X(DELETE, "/api/v1/rules/{name}",                  delete_document, OWNER, READS,      "") \
    X(GET,    "/api/v1/maps",                          list_documents,  OWNER, READS,      "after") \
    X(GET,    "/api/v1/maps/{name}",                   get_document,    OWNER, READS,      "resolved") \
    X(PUT,    "/api/v1/maps/{name}",                   put_document,    OWNER, 0,          "") \
    X(DELETE, "/api/v1/maps/{name}",                   delete_document, OWNER, READS,      "") \
    X(GET,    "/api/v1/bots",                          list_documents,  OWNER, READS,      "after") \
    X(GET,    "/api/v1/bots/{name}",                   get_document,    OWNER, READS,      "resolved") \
    X(PUT,    "/api/v1/bots/{name}",                   put_document,    OWNER, 0,          "") \
    X(DELETE, "/api/v1/bots/{name}",                   delete_document, OWNER, READS,      "")
// clang-format on

typedef bool Handler(Call *call);

#define X(method, path, handler, access, needs, parameters) Handler api_##handler; /* NOLINT: some rows share one */
ROUTES(X)
#undef X

typedef struct Route {
    const char *method, *path;
    Handler *handle;
    Access access;
    int needs;
    const char *parameters;
} Route;

#define X(method, path, handler, access, needs, parameters) +1 /* NOLINT: a term of a sum */
enum { ROUTE_COUNT = ROUTES(X) };
#undef X

/* Ended by a NULL method. */
extern const Route routes[];

/* Fills in the options' callbacks and context. */
void api_attach(Service *service, HttpOptions *options);
