/* For tests of a service that several clients share, and of matches that run on their own. */
#pragma once

#include "support/server.h"

#define OWNER_TOKEN "the-owners-own-token"

/* Two workers, 1 and 2, far apart on open ground, in a match that does not end. It goes inside a setup's braces. */
#define TWO_WORKERS                                                                      \
    "'map': {'width': 32, 'height': 32}, 'victory': 'none', 'max_ticks': 100000000, "    \
    "'units': [{'type': 'worker', 'player': 1, 'x': 2.5, 'y': 2.5}, {'type': 'worker', " \
    "'player': 2, 'x': 29.5, 'y': 29.5}]"

/* A server with a token file, whose own client is the owner. */
Server *server_start_guarded(const char *db);

/* One more client. `token` may be NULL. */
Client *client_of(const Server *server, const char *token);

/* A client with a player's token, from the reply that created its match. */
Client *seat_of(const Server *server, const cJSON *match, int player);

/* Each polls until it is so, and fails the test after a minute. await_tick gives the tick that it saw. */
int64_t await_tick(Server *server, int match, int64_t least);
void await_metric(Server *server, const char *name, int64_t value);

/* A sample of /metrics, by its name and labels. */
int64_t metric(Server *server, const char *name);
