/* A SQLite file that a subcommand writes from --db to --output, whole or not at all. */
#pragma once

#include "cli/database.h"

typedef struct Output {
    const char *title;        /* "export" */
    bool (*is_one)(Db *file); /* such a file is replaced without --force */
    bool (*write)(const Invocation *invocation, Store *store, const char *path, Error *error); /* fills an empty file */
} Output;

/* Gives the exit status. */
int cli_write_output(const Invocation *invocation, const Output *output);
