/* The subcommands, in the order that help lists them. Each is one file, which defines
 * `const Subcommand NAME_subcommand`. */
#pragma once

#include "cli/options.h"
#include "debrief/warning.h"

/* clang-format off */
#define SUBCOMMANDS(X) \
    X(serve) \
    X(run) \
    X(tournament) \
    X(standings) \
    X(compare) \
    X(arena) \
    X(matches) \
    X(state) \
    X(why) \
    X(eval)            \
    X(find)            \
    X(odds)            \
    X(shrink)          \
    X(test)            \
    X(report) \
    X(sql) \
    X(verify) \
    X(fork) \
    X(diff) \
    X(rerun) \
    X(export) \
    X(import) \
    X(unpack) \
    X(delete) \
    X(compact) \
    X(check) \
    X(show) \
    X(help)
/* clang-format on */

#define X(name) extern const Subcommand name##_subcommand;
SUBCOMMANDS(X)
#undef X

/* NULL, and the nearest name in the error, if there is none. */
const Subcommand *subcommand_find(const char *name, Error *error);

/* The help for the program as a whole. */
void subcommands_print(FILE *stream);
void subcommand_print_help(const Subcommand *subcommand);

/* Prints the error to standard error, with its pointer and with `file` unless that is NULL. Gives 1. */
int cli_fail(const char *file, const Error *error);

/* The same for each warning. */
void cli_warn(const char *file, const Warnings *warnings);

/* Prints the error and how to get help. Gives EXIT_USAGE. `subcommand` may be NULL. */
int cli_misuse(const Subcommand *subcommand, const Error *error);
/* A positional as an id. A wrong one ends the program as wrong usage. */
int64_t cli_id(const Invocation *invocation, int32_t index, const char *what);
