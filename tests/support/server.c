#include "support/server.h"

#include "debrief/memory.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { POLL_US = 2000, MOST_POLLS = 60000 };

static int await_port(const Process *process) {
    static const char greeting[] = "listening on http://127.0.0.1:";
    for (int polls = 0; polls < MOST_POLLS; polls++) {
        const char *line = strstr(test_read(process->out_path, NULL), greeting);
        if (line && strchr(line, '\n')) return (int)strtol(line + strlen(greeting), NULL, 10);
        if (process_has_ended(process)) ck_abort_msg("the server did not start: %.4000s", process_wait(process).err);
        usleep(POLL_US);
    }
    ck_abort_msg("the server never said where it listens");
    return 0;
}

static Outcome end_with(Server *server, int signal_number) {
    ck_assert_msg(server->process.id > 0, "the server is not running");
    kill(server->process.id, signal_number);
    Outcome outcome = process_wait(&server->process);
    server->process.id = 0;
    client_close(server->client);
    return outcome;
}

Outcome server_stop(Server *server) {
    return expect_exit(end_with(server, SIGTERM), 0);
}

void server_kill(Server *server) {
    expect_exit(end_with(server, SIGKILL), 128 + SIGKILL);
}

static void stop_if_running(void *thing) {
    Server *server = thing;
    if (server->process.id) server_stop(server);
}

void server_restart(Server *server) {
    stop_if_running(server);
    server->process = process_start(server->words);
    server->port = server->client->port = await_port(&server->process);
}

Server *server_start_words(const char *const *words) {
    Server *server = test_keep(memory_alloc(1, sizeof *server));
    server->db = *words[0] == '/' ? test_format("%s", words[0]) : scratch_path(words[0]);
    server->client = client_create(0);

    VEC(const char *) all = {0};
    const char *const *first = ARGV(debrief_path(), "serve", "--db", server->db, "--listen", "127.0.0.1:0");
    while (*first) VEC_PUSH(&all, *first++);
    while (*++words) VEC_PUSH(&all, test_format("%s", *words));
    VEC_PUSH(&all, NULL);
    server->words = test_keep(all.items);

    test_defer(stop_if_running, server);
    server_restart(server);
    return server;
}
