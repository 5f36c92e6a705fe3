/* Runs programs in the test's scratch folder, with no input. They die with the test, and a
 * sanitizer's report from one fails it. */
#pragma once

#include "support/test.h"

#include <sys/types.h>

typedef struct Outcome {
    int status; /* 128 plus the signal's number, if one ended it */
    const char *out, *err;
} Outcome;

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The absolute path of the binary that $DEBRIEF names. */
const char *debrief_path(void);

/* For the costly variations of a test, which take the same paths: unless this is true, the rest of the test runs
 * $DEBRIEF_OPTIMISED, if that is set. */
void sanitize_only_if(bool is_sanitized);

Outcome process_run(const char *const *words);

/* cli("run", "--seed", "7") runs that binary. cli_ok also checks for status 0, and gives the output. */
#define cli(...) process_run(ARGV(debrief_path(), __VA_ARGS__))
#define cli_ok(...) outcome_text(expect_exit(cli(__VA_ARGS__), 0))

static inline const char *outcome_text(Outcome outcome) {
    return outcome.out;
}

/* Runs a line of sh, in which "$DEBRIEF" is that binary. */
Outcome shell(const char *format, ...) PRINTF_LIKE(1);

/* Checks the status, showing the output if it differs, and gives the outcome back. */
#define expect_exit(outcome, status) expect_exit_at(__FILE__, __LINE__, outcome, status)
Outcome expect_exit_at(const char *file, int line, Outcome outcome, int status);

/* For a program that runs beside the test. Its output goes to two files. */
typedef struct Process {
    pid_t id;
    char out_path[1100], err_path[1100];
} Process;

Process process_start(const char *const *words);
bool process_has_ended(const Process *process);
Outcome process_wait(const Process *process);

/* A whole file, which lasts until the test ends. `size` may be NULL. */
char *test_read(const char *path, size_t *size);
