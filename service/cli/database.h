/* What the subcommands that use --db share. */
#pragma once

#include "base/warnings.h"
#include "cli/print.h"
#include "store/store.h"

/* Opens --db, and for writing sweeps what crashed runs have left. Prints why not, and gives NULL. */
Store *cli_open(const Invocation *invocation, StoreUse use, bool sync_full);

/* One look at the database, as a CliRead sees it. */
typedef struct Reading {
    const Invocation *invocation;
    const void *subject; /* as given to cli_show */
    Db *db;
    Writer *writer;
    Error *error;
    Warnings warnings;
    bool differs; /* set it for a difference found, which makes the exit status 1 */
} Reading;

/* Writes what the matching route would reply. */
typedef bool CliRead(Reading *reading);

/* Reads a snapshot, prints the reply as cli_print does, and gives the exit status. */
int cli_show(const Invocation *invocation, Store *store, const void *subject, CliRead *read, CliPrint *print);
/* The same with no subject, for a subcommand that only reads and has not opened --db. */
int cli_read(const Invocation *invocation, CliRead *read, CliPrint *print);
/* Shows a match that was just made, and frees the warnings. */
int cli_show_match(const Invocation *invocation, Store *store, int64_t match, Warnings warnings);

/* Runs a subcommand that needs only documents. With no database, `db` is NULL, and none is made. */
int cli_with_library(const Invocation *invocation, int (*run)(const Invocation *invocation, Db *db));
