#pragma once

#include "cli/database.h"

/* Prints the standings as they are committed now, and gives the exit status. `label` may be NULL. */
int cli_show_standings(const Invocation *invocation, Store *store, const char *label);
