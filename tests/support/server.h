/* `debrief serve` on a free loopback port. One that still runs when the test ends is stopped as
 * server_stop does it. */
#pragma once

#include "support/client.h"
#include "support/process.h"

typedef struct Server {
    const char *db; /* an absolute path */
    int port;
    Client *client;  /* the one that api() uses */
    Process process; /* its id is 0 while the server is down */
    const char **words;
} Server;

/* server_start("a.db", "--sync", "normal"). A relative path is in the scratch folder. */
#define server_start(...) server_start_words(ARGV(__VA_ARGS__))
Server *server_start_words(const char *const *words);

/* Sends SIGTERM, and checks that the exit status is 0. The outcome's `err` is the log. */
Outcome server_stop(Server *server);

/* Sends SIGKILL. */
void server_kill(Server *server);

/* Stops the server if it runs, and starts it with the same database and flags, on a new port. */
void server_restart(Server *server);

/* api(server, "POST /matches/%d/step", "{'ticks': %d}", match, 5); see api_call. */
#define api(server, ...) client_api((server)->client, __VA_ARGS__)

/* api_get(server, "/matches/%d", match) checks for a 200, and gives the JSON. */
#define api_get(server, ...) expect(api(server, "GET %s", NULL, test_format(__VA_ARGS__)), 200)
