/* What several subcommands need: the database, documents named by arguments, and printing. */
#pragma once

#include "cli/subcommands.h"
#include "store/library.h"

#include <stdatomic.h>

/* Opens --db, and for writing sweeps what crashed runs have left. Prints why not, and gives NULL. */
Store *cli_open(const Invocation *invocation, StoreUse use, bool sync_full);

/* Writes what the matching route would reply. Sets `status` to 1 for a difference found. */
typedef bool CliRead(const Invocation *invocation, Db *db, Writer *writer, int *status, Error *error);

/* Prints such a reply for people. */
typedef void CliPrint(const cJSON *reply);

/* Runs a subcommand that only reads: prints the JSON with --json, and otherwise passes it to `print`. */
int cli_read(const Invocation *invocation, CliRead *read, CliPrint *print);
void cli_print(const Invocation *invocation, const Text *json, CliPrint *print);

/* Runs a subcommand that needs only documents. With no database, `db` is NULL, and none is made. */
int cli_with_library(const Invocation *invocation, int (*run)(const Invocation *invocation, Db *db));

/* Prints a match as it is committed now, and gives the exit status. */
int cli_show_match(const Invocation *invocation, Store *store, int64_t match);

/* A positional as an id. A wrong one ends the program as wrong usage. */
int64_t cli_id(const Invocation *invocation, int32_t index, const char *what);

/* Reads a JSON file, or a Moving AI one for a map. Prints why not, and gives NULL. */
cJSON *cli_read_file(const char *path, DocumentKind kind);

/* What a setup holds for an argument: the document, if it names a file, and otherwise that name. */
cJSON *cli_document(const char *argument, DocumentKind kind);

/* One of those for each item of a list such as "rush,mine.json". NULL after a printed error. */
cJSON *cli_documents(const char *list, DocumentKind kind);

/* A setup from --setup, with --rules in it if that is given. */
cJSON *cli_setup(const Invocation *invocation);

/* Prints an error in a setup, under the name of the file that it came from, if the flags tell. Gives 1. */
int cli_fail_setup(const Invocation *invocation, const Error *error);

/* From now on, SIGINT and SIGTERM set the flag; a second one ends the program. */
const atomic_bool *cli_catch_stop(void);

/* A member as a table shows it: text as it is, and anything else as JSON. Null and absent are "". */
const char *cli_cell(const cJSON *object, const char *key, Text *scratch);

/* A table of a list of objects. `keys` are separated by |, and are its headings too. */
void cli_print_table(const cJSON *list, const char *keys);

/* The divergence of a verify or a diff, whose sides have these titles. */
void cli_print_divergence(const cJSON *divergence, const char *a, const char *b);
