/* One request, as a route's handler sees it. A handler writes its reply and returns true, or fills
 * the error and returns false; the dispatcher does the rest. */
#pragma once

#include "api/tokens.h"
#include "base/warnings.h"
#include "debrief/json.h"
#include "http/http.h"
#include "live/pool.h"
#include "replay/events.h"
#include "sql/sandbox.h"

/* What all requests share. */
typedef struct Service {
    Store *store;
    Pool *pool;
    EventCache *events;
    Sandbox sandbox;
    Tokens tokens;
    bool is_private;          /* it serves one match to its programs, and its stopping is no news */
    atomic_int long_work[2];  /* how many questions are under way: the owner's, and all seats' */
    const Http *_Atomic http; /* NULL for a moment as it starts */
} Service;

enum { MOST_PATH_VALUES = 2 };

typedef struct Call {
    Service *service;
    const struct Route *route;
    Request *request;
    Response *response;
    Writer *writer; /* of the response's body */
    Error *error;
    Warnings warnings; /* they join a reply that is a JSON object */

    const char *values[MOST_PATH_VALUES]; /* what stood in the path for each {...} */
    int64_t match;                        /* that of {match} */
    int32_t seat;                         /* the player whose token it bears; 0 for the owner */
    cJSON *body;                          /* with TAKES_JSON; an empty body is {} */
    Db *db;                               /* with READS: a snapshot, in which the match exists */
} Call;

/* A whole number from the query; `fallback` if it is not there. */
bool call_number(const Call *call, const char *name, int64_t low, int64_t high, int64_t fallback, int64_t *value);
bool call_flag(const Call *call, const char *name, bool *value);

/* Refuses a JSON body that would take too much memory to parse, and charges the rest to the caller's share. */
bool call_weigh_body(const Call *call);

/* The id that stood in the path at `index`. What is not one names nothing, and so is a 404. */
bool call_id(const Call *call, int index, int64_t *id);

/* Replies with a document, and deletes it. */
bool call_reply_json(const Call *call, cJSON *json);

/* Replies with a match as it is committed now, less what a seat may not know. */
bool call_reply_match(const Call *call, int64_t match);

/* The same, as a 201 with its address and the tokens of its remote players. */
bool call_reply_created(const Call *call, int64_t match);
