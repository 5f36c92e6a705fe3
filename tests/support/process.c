#include "support/process.h"

#include "debrief/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, SIGNALLED = 128 };

static char binary[PATH_MAX];

const char *debrief_path(void) {
    const char *given = getenv("DEBRIEF");
    ck_assert_msg(*binary || (given && realpath(given, binary)), "$DEBRIEF must name the binary under test");
    return binary;
}

void sanitize_only_if(bool is_sanitized) {
    const char *given = getenv("DEBRIEF_OPTIMISED");
    if (given && !is_sanitized) ck_assert_msg(realpath(given, binary), "$DEBRIEF_OPTIMISED names no file");
}

char *test_read(const char *path, size_t *size) {
    struct stat status = {0};
    FILE *file = fopen(path, "rbe");
    ck_assert_msg(file && fstat(fileno(file), &status) == 0, "cannot read %s", path);
    char *bytes = test_keep(memory_alloc((size_t)status.st_size + 1, 1));
    size_t length = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    if (size) *size = length;
    return bytes;
}

static bool redirect(int descriptor, const char *path, int mode) {
    return dup2(open(path, mode | O_CLOEXEC), descriptor) == descriptor;
}

Process process_start(const char *const *words) {
    static int started;
    Process process;
    const char *folder = scratch_path(".");
    started++;
    snprintf(process.out_path, sizeof process.out_path, "%s", scratch_write(test_format(".out-%d", started), ""));
    snprintf(process.err_path, sizeof process.err_path, "%s", scratch_write(test_format(".err-%d", started), ""));

    pid_t parent = getpid();
    process.id = fork();
    if (process.id == 0) {
        signal(SIGPIPE, SIG_DFL);
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && chdir(folder) == 0 &&
            redirect(STDIN_FILENO, "/dev/null", O_RDONLY) && redirect(STDOUT_FILENO, process.out_path, O_WRONLY) &&
            redirect(STDERR_FILENO, process.err_path, O_WRONLY))
            execvp(words[0], (char *const *)words);
        perror(words[0]);
        _exit(CANNOT_RUN);
    }
    ck_assert_int_gt(process.id, 0);
    return process;
}

bool process_has_ended(const Process *process) {
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)process->id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid;
}

Outcome process_wait(const Process *process) {
    int status = 0;
    ck_assert_int_eq(waitpid(process->id, &status, 0), process->id);
    Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status),
                       test_read(process->out_path, NULL), test_read(process->err_path, NULL)};
    const char *report = strstr(outcome.err, "runtime error: ");
    if (!report) report = strstr(outcome.err, "Sanitizer: ");
    while (report && report > outcome.err && report[-1] != '\n') report--;
    ck_assert_msg(!report, "%.8000s", report ? report : "");
    return outcome;
}

Outcome process_run(const char *const *words) {
    Process process = process_start(words);
    return process_wait(&process);
}

Outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = test_format_list(format, arguments);
    va_end(arguments);
    return process_run(ARGV("env", test_format("DEBRIEF=%s", debrief_path()), "sh", "-c", line));
}

Outcome expect_exit_at(const char *file, int line, Outcome outcome, int status) {
    size_t length = strlen(outcome.err);
    ck_assert_msg(outcome.status == status, "%s:%d: exit status %d, not %d\nstdout: %.2000s\nstderr: %s", file, line,
                  outcome.status, status, outcome.out, outcome.err + length - MIN_OF(length, 4000));
    return outcome;
}
