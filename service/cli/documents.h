/* The rules, maps, bots and setups that arguments name. What gives NULL has printed why. */
#pragma once

#include "cli/subcommands.h"
#include "store/library.h"

/* Reads a JSON file, or a Moving AI one for a map. */
cJSON *cli_read_file(const char *path, DocumentKind kind);
/* What a setup holds for an argument: the document, if it names a file, and otherwise that name. */
cJSON *cli_document(const char *argument, DocumentKind kind);
/* One of those for each item of a list such as "rush,mine.json". */
cJSON *cli_documents(const char *list, DocumentKind kind);
/* The item of such a list at an index; NULL past its end. The caller frees it. */
char *cli_list_item(const char *list, long index);

/* In a list of bots, - leaves a seat as it is. */
static inline bool cli_is_dash(const cJSON *given) {
    return cJSON_IsString(given) && !strcmp(given->valuestring, "-");
}

/* The command in NAME=exec:COMMAND; NULL for any other argument. */
const char *cli_command_in(const char *argument);

/* A setup from --setup, with --rules in it if that is given. */
cJSON *cli_setup(const Invocation *invocation);
/* Prints an error in a setup, under the name of the file that it came from, if the flags tell. Gives 1. */
int cli_fail_setup(const Invocation *invocation, const Error *error);
