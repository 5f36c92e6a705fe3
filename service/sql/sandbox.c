#include "sql/sandbox.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MS = 10, PIECE_BYTES = 1 << 16 };

typedef struct Child {
    pid_t id;
    int output;
} Child;

bool sandbox_out_of_memory(Error *error) {
    return error_set(
        error, ERROR_LIMIT,
        "the query needs more than the limit of %d MiB of memory; sort or group fewer rows, or use `debrief sql`",
        SQL_MOST_MEMORY_MIB);
}

/* The child gets these descriptors alone: a copy of the lock file's or a socket's would outlive the service's own. */
static bool spawn(const char *database, int input, int output, pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    char *const words[] = {"debrief", SANDBOX_WORD, (char *)database, NULL};
    errno = posix_spawn(id, "/proc/self/exe", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return !errno;
}

static bool start(const SandboxJob *job, Child *child, Error *error) {
    int ends[2] = {-1, -1}, input = memfd_create("query", MFD_CLOEXEC);
    bool ok = input >= 0 &&
              pwrite(input, job->request->bytes, job->request->length, 0) == (ssize_t)job->request->length &&
              !pipe2(ends, O_CLOEXEC) && spawn(job->database, input, ends[1], &child->id);
    if (!ok) {
        file_error(error, "start a process for the query");
        error->code = ERROR_BUSY;
    }
    if (input >= 0) close(input);
    if (ends[1] >= 0) close(ends[1]);
    if (ends[0] >= 0 && !ok) close(ends[0]);
    child->output = ends[0];
    return ok;
}

/* SQLite holds its own heap to the limit. This covers the rest, such as the tapes that a query has open. */
static bool fits_in_memory(pid_t id, Error *error) {
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/statm", id);
    Text sizes = {0};
    const char *resident = file_read(path, PIECE_BYTES, &sizes, error) ? strchr(sizes.bytes, ' ') : NULL;
    int64_t bytes = resident ? strtoll(resident, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
    text_free(&sizes);
    return bytes <= (int64_t)SQL_MOST_MEMORY_MIB << 20 || sandbox_out_of_memory(error);
}

/* Reads until the child closes its output. */
static bool watch(const Child *child, const SandboxJob *job, int32_t timeout_ms, Text *output, Error *error) {
    for (int64_t deadline_us = clock_now_us() + timeout_ms * 1000LL; clock_now_us() < deadline_us;) {
        if (!job->is_wanted(job->context, error)) return false;
        if (poll(&(struct pollfd){.fd = child->output, .events = POLLIN}, 1, WATCH_MS) <= 0) {
            if (!fits_in_memory(child->id, error)) return false;
            continue;
        }
        ssize_t size = read(child->output, text_reserve(output, PIECE_BYTES), PIECE_BYTES);
        if (size < 0) return file_error(error, "read the query's result");
        if (size == 0) return true;
        text_advance(output, (size_t)size);
    }
    return error_set(error, ERROR_LIMIT,
                     "the query ran past the time limit of %g s; filter on match_id, or use `debrief sql`",
                     timeout_ms / 1000.0);
}

static bool unpack(Text *output, int status, Error *error) {
    if (WIFSIGNALED(status))
        return error_set(error, ERROR_SYSTEM, "the query's process was ended by signal %d", WTERMSIG(status));
    if (status || !output->length || (output->bytes[0] && output->length != 1 + sizeof *error))
        return error_set(error, ERROR_SYSTEM, "the query's process failed, with status %d", WEXITSTATUS(status));
    if (output->bytes[0]) {
        memcpy(error, output->bytes + 1, sizeof *error);
        return false;
    }
    memmove(output->bytes, output->bytes + 1, output->length--);
    return true;
}

static bool run(const SandboxJob *job, int32_t timeout_ms, Text *reply, Error *error) {
    Child child = {0};
    if (!start(job, &child, error)) return false;
    bool has_ended = watch(&child, job, timeout_ms, reply, error);
    if (!has_ended) kill(child.id, SIGKILL);
    close(child.output);
    int status = 0;
    while (waitpid(child.id, &status, 0) < 0 && errno == EINTR) continue;
    return has_ended && unpack(reply, status, error);
}

bool sandbox_run(Sandbox *sandbox, const SandboxJob *job, Text *reply, Error *error) {
    int running = sandbox->running;
    do
        if (running == SQL_MOST_AT_ONCE)
            return error_set(error, ERROR_BUSY, "%d queries are running, which is the limit; try again", running);
    while (!atomic_compare_exchange_weak(&sandbox->running, &running, running + 1));
    bool ok = run(job, sandbox->timeout_ms ? sandbox->timeout_ms : SQL_MOST_MS, reply, error);
    sandbox->running--;
    return ok;
}
