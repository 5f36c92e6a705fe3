#include "host/child.h"

#include "base/file.h"
#include "debrief/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TAIL_BYTES = 2048, PIECE_BYTES = 1 << 16 };

typedef struct Launch {
    char *const *words, *const *environment;
    int input, errors; /* -1 for /dev/null */
    pid_t group;       /* 0 for a new one */
} Launch;

static void redirect(posix_spawn_file_actions_t *actions, int from, int to) {
    if (from < 0)
        posix_spawn_file_actions_addopen(actions, to, "/dev/null", O_RDWR, 0);
    else
        posix_spawn_file_actions_adddup2(actions, from, to);
}

/* The signals that this process ignores are not ignored there. */
static bool launch(Launch how, pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, how.input, STDIN_FILENO);
    redirect(&actions, STDERR_FILENO, STDOUT_FILENO);
    redirect(&actions, how.errors, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setpgroup(&attributes, how.group);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    errno = posix_spawn(id, "/bin/sh", &actions, &attributes, how.words, how.environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return !errno;
}

static bool start_keeper(Child *child, const char *folder) {
    char *const words[] = {"sh", "-c", "trap '' TERM INT HUP; read -r _; rm -rf \"$0\"; kill -9 0", (char *)folder,
                           NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return false;
    child->lifeline = ends[1];
    bool ok = launch((Launch){words, environ, ends[0], -1}, &child->keeper);
    close(ends[0]);
    return ok;
}

static bool is_among(const char *variable, char *const *variables) {
    while (*variables && strncmp(variable, *variables, strcspn(*variables, "=") + 1) != 0) variables++;
    return *variables;
}

static bool start_command(Child *child, const char *command, char *const *variables) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return false;
    fcntl(child->errors = ends[0], F_SETFL, O_NONBLOCK);
    VEC(char *) environment = {0};
    for (char *const *each = environ; *each; each++)
        if (!is_among(*each, variables)) VEC_PUSH(&environment, *each);
    do VEC_PUSH(&environment, *variables);
    while (*variables++);
    char *const words[] = {"sh", "-c", (char *)command, NULL};
    bool ok = launch((Launch){words, environment.items, -1, ends[1], child->keeper}, &child->id);
    close(ends[1]);
    free(environment.items);
    return ok;
}

bool child_start(Child *child, const char *command, char *const *variables, const char *folder, Error *error) {
    return (start_keeper(child, folder) && start_command(child, command, variables)) ||
           file_error(error, "start a program");
}

/* One read empties a pipe, and so one that never stops writing cannot hold the caller. */
static void read_errors(Child *child) {
    Text *tail = &child->tail;
    ssize_t got = read(child->errors, text_reserve(tail, PIECE_BYTES), PIECE_BYTES);
    text_advance(tail, got > 0 ? (size_t)got : 0);
    if (tail->length <= TAIL_BYTES) return;
    memmove(tail->bytes, tail->bytes + tail->length - TAIL_BYTES, TAIL_BYTES);
    text_truncate(tail, TAIL_BYTES);
}

bool child_runs(Child *child) {
    if (child->id && waitpid(child->id, &child->status, WNOHANG)) child->id = 0;
    if (child->errors) read_errors(child);
    return child->id;
}

void child_signal(const Child *child, int signal) {
    if (child->keeper) kill(-child->keeper, signal);
}

/* The command's own process may have left the group. */
void child_end(Child *child) {
    child_signal(child, SIGKILL);
    if (child->id) kill(child->id, SIGKILL);
    if (child->id) waitpid(child->id, NULL, 0);
    if (child->keeper) waitpid(child->keeper, NULL, 0);
    if (child->lifeline) close(child->lifeline);
    if (child->errors) close(child->errors);
    text_free(&child->tail);
    *child = (Child){0};
}
