/* Turns flags into the body that a question's route takes. */
#pragma once

#include "cli/database.h"
#include "debrief/json.h"

// clang-format off
#define CONDITION_OPTIONS \
    {"--if", "EXPR", "The condition: an expression about the state, such as 'count(worker) > 9'"}, \
    {"--for", "TYPE", "Ask it of each unit of this type, kind or tag"}, \
    {"--unit", "U", "Ask it of this unit", .low = 1, .high = INT32_MAX}, \
    {"--player", "P", "Whose units, bank and enemies are meant", .low = 1, .high = LIMIT_PLAYERS}, \
    {"--lasting", "N", "It counts once it has held so many ticks in a row", .low = 1, .high = INT32_MAX}, \
    {"--fog", NULL, "Let it see only what the player sees"}, \
    {"--when", "JSON", "The condition in full, such as an event: '{\"event\": \"died\"}'"}
// clang-format on

/* Adds each of these flags that is given, under its name less the dashes. The list ends with NULL. */
void request_add_flags(cJSON *request, const Invocation *invocation, const char *const *flags);
#define REQUEST_FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A request whose `when` is from those options. Wrong ones end the program as wrong usage. */
cJSON *request_with_condition(const Invocation *invocation, bool is_needed);

/* Points an error in such a request at the flag that it came from. Gives `ok`. */
bool request_blame_flag(const Invocation *invocation, bool ok, Error *error);
