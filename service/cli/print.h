/* Prints the API's replies for people. */
#pragma once

#include "cli/subcommands.h"
#include "debrief/json.h"

typedef void CliPrint(const cJSON *reply);

/* Prints the JSON itself with --json, and otherwise passes it to `print`. */
void cli_print(const Invocation *invocation, const Text *json, CliPrint *print);

/* Text as it is, and anything else as JSON. */
const char *cli_value(const cJSON *value, Text *scratch);

/* The same of a member. Null and absent are "". */
const char *cli_cell(const cJSON *object, const char *key, Text *scratch);
/* A table of a list of objects. `keys` are separated by |, and are its headings too. */
void cli_print_table(const cJSON *list, const char *keys);
/* The divergence of a verify or a diff, whose sides have these titles. */
void cli_print_divergence(const cJSON *divergence, const char *a, const char *b);
/* In one line. */
void cli_print_match(const cJSON *match);
/* A line such as "imported 2 matches: 4, 5". */
void cli_print_ids(const char *title, const cJSON *matches);
