/* Runs a query in a process of its own. SQLite cannot be stopped inside one call, and its memory limit
 * is shared by all of a process, so only this keeps a query from harming the service.
 *
 * The child is this program again. It reads the request on its standard input, and writes one byte,
 * an ErrorCode, followed by the reply or by the Error. */
#pragma once

#include "base/text.h"

#include <stdatomic.h>

enum {
    SQL_MOST_MS = 10000,
    SQL_MOST_MEMORY_MIB = 512,
    SQL_MOST_ROWS = 100000,
    SQL_MOST_REPLY_BYTES = 32 << 20,
    SQL_MOST_TEXT_BYTES = 1 << 20,
    SQL_MOST_AT_ONCE = 8,
};

/* The first argument of the child. It is no subcommand for users. */
#define SANDBOX_WORD "query-process"

typedef struct Sandbox {
    int32_t timeout_ms; /* 0 for SQL_MOST_MS */
    atomic_int running;
} Sandbox;

typedef struct SandboxJob {
    const char *database;
    const Text *request; /* {"sql", "params"}, whose shape has been checked */

    /* Asked many times a second. It ends the query by filling the error and returning false. */
    bool (*is_wanted)(void *context, Error *error);
    void *context;
} SandboxJob;

/* Fills an empty `reply` as statement_write does. The child has ended by the time this returns. */
bool sandbox_run(Sandbox *sandbox, const SandboxJob *job, Text *reply, Error *error);

/* The child's side. Gives the exit status. */
int sandbox_child(const char *database);

/* The error for a query that needs too much. Returns false. */
bool sandbox_out_of_memory(Error *error);
