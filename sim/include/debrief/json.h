/* Strict reading of JSON documents.
 *
 * A Reader keeps the first fault, with a pointer to its value, and after that its getters give
 * their fallbacks. So a loader reads straight through and asks once whether all went well.
 * A member that is null counts as absent. */
#pragma once

#include "debrief/error.h"
#include "debrief/memory.h"

#include <cjson/cJSON.h>

/* `text[length]` must be NUL. Refuses what cJSON would misread: invalid UTF-8, NULs, trailing
 * text and repeated keys. Skips a byte-order mark. */
cJSON *json_parse(const char *text, size_t length, Error *error);

typedef struct Reader {
    const cJSON *root;
    Error *error;
    bool failed;
    int32_t expanded; /* bytes of formulas that have been read in place of their names */
} Reader;

/* Each records a fault at `node` unless there is one already. */
void json_fail(Reader *reader, const cJSON *node, ErrorCode code, const char *format, ...) PRINTF_LIKE(4);
void json_unknown(Reader *reader, const cJSON *node, const char *what, const Suggestion *suggestion);

/* Adopts the fault that some other function has just put in reader->error. */
void json_blame(Reader *reader, const cJSON *node);

const cJSON *json_get(const cJSON *object, const char *key);
const cJSON *json_need(Reader *reader, const cJSON *object, const char *key);

/* Whether `node` is an object with no key outside `keys`, which are separated by spaces. False,
 * with no fault, for NULL. */
bool json_object(Reader *reader, const cJSON *node, const char *keys);

/* How many items a list has, or members an object; 0 for NULL and after a fault. */
int32_t json_list(Reader *reader, const cJSON *node, int32_t most);
int32_t json_table(Reader *reader, const cJSON *node, int32_t most);

/* Visits items or members until the first fault. */
#define JSON_EACH(item, reader, node) \
    for (const cJSON *item = (node) ? (node)->child : NULL; (item) && !(reader)->failed; (item) = (item)->next)

/* Each gives `fallback` for NULL. */
int64_t json_integer(Reader *reader, const cJSON *node, int64_t low, int64_t high, int64_t fallback);
int32_t json_int(Reader *reader, const cJSON *node, int32_t low, int32_t high, int32_t fallback);
bool json_bool(Reader *reader, const cJSON *node, bool fallback);
const char *json_text(Reader *reader, const cJSON *node, size_t most_bytes, const char *fallback);

/* A decimal, as thousandths. The bounds and the fallback are thousandths too. */
int64_t json_fixed(Reader *reader, const cJSON *node, int64_t low, int64_t high, int64_t fallback);

/* Which of `choices`, separated by spaces, a string is. */
int json_choice(Reader *reader, const cJSON *node, const char *choices, int fallback);
