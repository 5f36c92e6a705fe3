/* The matches that a subcommand is asked about: its positionals, or those with its --label. */
#pragma once

#include "cli/subcommands.h"
#include "store/db.h"

/* The caller frees the items. */
typedef VEC(int64_t) MatchIds;

/* Ends the program as wrong usage unless just one of the two is given, and every positional is an id. */
void cli_check_selection(const Invocation *invocation);

/* In the order given, each once. A match that is not there, and a label that none has, are errors. */
bool cli_select_matches(const Invocation *invocation, Db *db, MatchIds *matches, Error *error);
