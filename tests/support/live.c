#include "support/live.h"

#include "base/clock.h"

#include <stdlib.h>
#include <unistd.h>

enum { POLL_US = 5000, PATIENCE_US = 60000000 };

Server *server_start_guarded(const char *db) {
    Server *server = server_start(db, "--sync", "normal", "--token-file", scratch_write("token", OWNER_TOKEN "\n"));
    server->client->token = OWNER_TOKEN;
    return server;
}

Client *client_of(const Server *server, const char *token) {
    Client *client = client_create(server->port);
    client->token = token;
    return client;
}

Client *seat_of(const Server *server, const cJSON *match, int player) {
    return client_of(server, text_at(match, test_format("players/%d/token", player - 1)));
}

int64_t await_tick(Server *server, int match, int64_t least) {
    for (int64_t start_us = clock_now_us();; usleep(POLL_US)) {
        int64_t tick = int_at(api_get(server, "/matches/%d", match), "tick");
        if (tick >= least) return tick;
        ck_assert_msg(clock_now_us() - start_us < PATIENCE_US, "match %d stays at tick %lld", match, (long long)tick);
    }
}

int64_t metric(Server *server, const char *name) {
    const char *text = call(server->client, .route = "GET /metrics")->body, *label = test_format("\n%s ", name);
    assert_contains(text, label);
    return strtoll(strstr(text, label) + strlen(label), NULL, 10);
}

void await_metric(Server *server, const char *name, int64_t value) {
    for (int64_t start_us = clock_now_us(); metric(server, name) != value; usleep(POLL_US))
        ck_assert_msg(clock_now_us() - start_us < PATIENCE_US, "%s never came to %lld", name, (long long)value);
}
