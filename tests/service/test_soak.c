/* Several clients at once, on the same few matches. All that the service has acknowledged goes in a
 * ledger, which the record must bear out. ROUNDS and SEED in the environment change the soak. */
#include "base/clock.h"
#include "support/server.h"
#include "support/wholeness.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { CLIENTS = 5, MOST_MATCHES = 5, ROUNDS_PER_DATABASE = 20, DEFAULT_ROUNDS = 6, REPLY_BYTES = 16384 };
enum { LONGEST_ROUND_US = 600000 };

#define SETUP                                                                                                  \
    "{'clock': '%s', 'speed': 20, 'seed': %d, 'max_ticks': 1500, 'map': {'width': 32, 'height': 32, 'starts':" \
    " [{'x': 7.5, 'y': 7.5}, {'x': 24.5, 'y': 24.5}]}, 'players': [{'bot': 'random'}, {'bot': 'rush'}]}"
#define ORDER "{'player': 1, 'key': 'k%d', 'action': 'spawn', 'type': 'soldier', 'x': 16, 'y': 16}"

typedef enum Deed { CREATE, COMMAND, STEP, FORK, DELETE, PAUSE, READ } Deed;

typedef struct Errand {
    Client *client;
    bool is_out;
    Deed deed;
    int match, key;
} Errand;

/* A condition on one match's record, in SQL. */
typedef struct Promise {
    int match;
    const char *condition;
} Promise;

typedef struct Soak {
    Server *server;
    unsigned short random[3];
    Errand errands[CLIENTS];
    Ints matches; /* to send requests to */
    Ints doomed;  /* a delete has been sent, so they may be gone */
    Ints deleted;
    VEC(Promise) promises;
    int last_key, acknowledged[READ + 1];
} Soak;

static int setting(const char *name, int fallback) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

static int draw(Soak *soak, int bound) {
    return (int)(nrand48(soak->random) % bound);
}

static bool has(const Ints *list, int value) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == value) return true;
    return false;
}

static void forget(Ints *list, int value) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == value) list->items[i] = list->items[--list->count];
}

static Call call_for(Soak *soak, const Errand *errand) {
    int match = errand->match;
    switch (errand->deed) {
    case CREATE: return api_call("POST /matches", SETUP, draw(soak, 3) ? "step" : "realtime", draw(soak, 1000));
    case COMMAND: return api_call("POST /matches/%d/commands", ORDER, match, errand->key);
    case STEP:
        return api_call("POST /matches/%d/step", "{'ticks': %d, 'commands': [" ORDER "]}", match,
                        1 + draw(soak, draw(soak, 4) ? 20 : 600), errand->key);
    case FORK: return api_call("POST /matches/%d/fork", "{}", match);
    case DELETE: return api_call("DELETE /matches/%d", NULL, match);
    case PAUSE: return api_call("PATCH /matches/%d", "{'paused': %s}", match, draw(soak, 4) ? "false" : "true");
    default: return api_call("GET /matches/%d/state?fields=x", NULL, match);
    }
}

static void send_errand(Soak *soak, Errand *errand) {
    static const Deed deeds[] = {CREATE, COMMAND, COMMAND, COMMAND, COMMAND, STEP, STEP, STEP, STEP, FORK, PAUSE, READ};
    int count = soak->matches.count;
    errand->deed = !count ? CREATE : deeds[draw(soak, COUNT_OF(deeds))];
    if (count >= MOST_MATCHES && (errand->deed == CREATE || errand->deed == FORK)) errand->deed = DELETE;
    errand->match = count ? soak->matches.items[draw(soak, count)] : 0;
    errand->key = ++soak->last_key;
    errand->is_out = true;
    if (errand->deed == DELETE) VEC_PUSH(&soak->doomed, errand->match);
    client_send(errand->client, call_for(soak, errand));
}

static void promise_tick(Soak *soak, int match, const cJSON *reply) {
    int tick = (int)int_at(reply, "tick");
    VEC_PUSH(&soak->promises, (Promise){match, test_format("tick > %1$d OR tick = %1$d AND hash = '%2$s'", tick,
                                                           text_at(reply, "hash"))});
}

static void promise_input(Soak *soak, const Errand *errand, const cJSON *reply) {
    VEC_PUSH(&soak->promises,
             (Promise){errand->match, test_format("EXISTS (SELECT 1 FROM inputs i WHERE i.match_id = m.match_id AND"
                                                  " key = 'k%d' AND input_id = %d AND i.tick = %d)",
                                                  errand->key, (int)int_at(reply, "inputs/0/id"),
                                                  (int)int_at(reply, "inputs/0/tick"))});
}

static bool is_fair_refusal(const Soak *soak, const Errand *errand, const Reply *reply) {
    return reply->status == 409 || !strcmp(text_at(reply->json, "code"), "busy") ||
           (reply->status == 404 && has(&soak->doomed, errand->match));
}

static void receive(Soak *soak, Errand *errand) {
    const Reply *reply = client_receive(errand->client);
    Deed deed = errand->deed;
    errand->is_out = false;
    if (reply->status >= 300) {
        ck_assert_msg(is_fair_refusal(soak, errand, reply), "%s gave %s", reply->route, reply->body);
        return;
    }
    soak->acknowledged[deed]++;
    int match = deed == CREATE || deed == FORK ? (int)int_at(reply->json, "id") : errand->match;
    if (deed == CREATE || deed == FORK) VEC_PUSH(&soak->matches, match);
    if (deed == COMMAND || deed == STEP) promise_input(soak, errand, reply->json);
    if (deed != COMMAND && deed != DELETE) promise_tick(soak, match, reply->json);
    if (deed == DELETE) VEC_PUSH(&soak->deleted, match);
    if (deed == DELETE) forget(&soak->matches, match);
}

/* Keeps every client busy for a time, and leaves the last requests out. */
static void press(Soak *soak, int64_t span_us) {
    for (int64_t end_us = clock_now_us() + span_us, left_us = span_us; left_us > 0; left_us = end_us - clock_now_us()) {
        struct pollfd sockets[CLIENTS];
        for (int i = 0; i < CLIENTS; i++) {
            if (!soak->errands[i].is_out) send_errand(soak, &soak->errands[i]);
            sockets[i] = (struct pollfd){fileno(soak->errands[i].client->connection), POLLIN};
        }
        ppoll(sockets, CLIENTS, &(struct timespec){left_us / 1000000, left_us % 1000000 * 1000}, NULL);
        for (int i = 0; i < CLIENTS; i++)
            if (sockets[i].revents) receive(soak, &soak->errands[i]);
    }
}

static void drain(Soak *soak) {
    for (Errand *errand = soak->errands; errand < soak->errands + CLIENTS; errand++)
        if (errand->is_out) receive(soak, errand);
}

/* A whole reply that left before the kill counts as any other. */
static bool has_whole_reply(const Client *client) {
    char bytes[REPLY_BYTES] = "";
    ssize_t size = recv(fileno(client->connection), bytes, sizeof bytes - 1, MSG_PEEK | MSG_DONTWAIT);
    const char *body = strstr(bytes, "\r\n\r\n");
    return body && body[4] && bytes[size - 1] == '\n';
}

static void crash(Soak *soak) {
    server_kill(soak->server);
    for (Errand *errand = soak->errands; errand < soak->errands + CLIENTS; errand++) {
        if (errand->is_out && has_whole_reply(errand->client)) receive(soak, errand);
        client_close(errand->client);
    }
}

/* A client that got no reply to a command sends it again, under the same key. */
static void resend(Soak *soak) {
    for (Errand *errand = soak->errands; errand < soak->errands + CLIENTS; errand++) {
        errand->client->port = soak->server->port;
        errand->is_out &= errand->deed == COMMAND || errand->deed == STEP;
        errand->deed = COMMAND;
        if (errand->is_out) client_send(errand->client, call_for(soak, errand));
    }
    drain(soak);
}

static void check_ledger(Soak *soak) {
    const char *db = soak->server->db;
    assert_record_is_whole(db);
    soak->matches.count = 0;
    for (char *ids = (char *)query_rows(db, "SELECT match_id FROM matches"); *ids;)
        VEC_PUSH(&soak->matches, (int)strtol(ids, &ids, 10));
    for (int i = 0; i < soak->deleted.count; i++)
        ck_assert_msg(!has(&soak->matches, soak->deleted.items[i]), "match %d is back", soak->deleted.items[i]);
    Text checks = {0};
    for (int i = 0; i < soak->promises.count; i++) {
        const Promise *promise = &soak->promises.items[i];
        if (has(&soak->matches, promise->match))
            text_format(&checks, "SELECT %d FROM matches m WHERE match_id = %d AND NOT (%s);", i, promise->match,
                        promise->condition);
        else
            ck_assert_msg(has(&soak->doomed, promise->match), "match %d is lost", promise->match);
    }
    const char *broken = query_rows(db, "%s", text_string(&checks));
    if (*broken) {
        const Promise *promise = &soak->promises.items[strtol(broken, NULL, 10)];
        ck_abort_msg("acknowledged of match %d, but not so: %s", promise->match, promise->condition);
    }
    text_free(&checks);
    for (int i = 0; i < soak->matches.count; i++)
        assert_json(expect(api(soak->server, "POST /matches/%d/verify", NULL, soak->matches.items[i]), 200), "ok",
                    "true");
}

static Soak *soak_open(Server *server, int index) {
    Soak *soak = test_keep(memory_alloc(1, sizeof *soak));
    *soak = (Soak){.server = server, .random = {1, (unsigned short)setting("SEED", 1), (unsigned short)index}};
    for (int i = 0; i < CLIENTS; i++) soak->errands[i].client = client_create(server->port);
    return soak;
}

static void soak_close(Soak *soak) {
    ck_assert_str_eq(query_rows(soak->server->db, "PRAGMA integrity_check"), "ok");
    free(soak->matches.items);
    free(soak->doomed.items);
    free(soak->deleted.items);
    free(soak->promises.items);
}

/* The time that some work takes on this machine, so that kills fall among commits on a slow one too. */
static int64_t warm_up(Soak *soak) {
    int64_t start_us = clock_now_us();
    while (soak->acknowledged[STEP] < 5) press(soak, 1000);
    return MIN_OF(2 * (clock_now_us() - start_us), LONGEST_ROUND_US);
}

TEST_EACH(a_kill_at_any_moment_loses_nothing_that_was_acknowledged, index,
          (setting("ROUNDS", DEFAULT_ROUNDS) + ROUNDS_PER_DATABASE - 1) / ROUNDS_PER_DATABASE) {
    Soak *soak = soak_open(server_start("a.db", "--quiet", "--sync", index % 2 ? "normal" : "full"), index);
    const char *setup = scratch_write("setup.json", json_quotes(test_format(SETUP, "step", index)));
    int rounds = MIN_OF(setting("ROUNDS", DEFAULT_ROUNDS) - index * ROUNDS_PER_DATABASE, ROUNDS_PER_DATABASE);
    int longest_us = (int)warm_up(soak);
    for (int round = 0; round < rounds; round++) {
        Process run = process_start(ARGV(debrief_path(), "run", "--db", "a.db", "--setup", setup, "--json"));
        press(soak, 1 + draw(soak, longest_us));
        kill(run.id, SIGKILL);
        crash(soak);
        Outcome ran = process_wait(&run);
        if (ran.status != 128 + SIGKILL) {
            const cJSON *match = json_of(expect_exit(ran, 0).out);
            promise_tick(soak, (int)int_at(match, "id"), match);
        }
        server_restart(soak->server);
        ck_assert_int_eq(query_int("a.db", "SELECT count(*) FROM match_row WHERE hidden"), 0);
        resend(soak);
        check_ledger(soak);
    }
    soak_close(soak);
}

TEST(evictions_deletes_pauses_and_steps_race_on_the_same_matches) {
    Soak *soak = soak_open(server_start("a.db", "--quiet", "--max-live", "2", "--idle-ms", "0"), 0);
    while (soak->acknowledged[STEP] < 20 || soak->acknowledged[DELETE] < 10 || soak->acknowledged[PAUSE] < 10)
        press(soak, 10000);
    drain(soak);
    check_ledger(soak);
    server_restart(soak->server);
    check_ledger(soak);
    soak_close(soak);
}
