#pragma once

#include "debrief/json.h"

/* Sets a member, whether or not there was one. The object takes the value. */
void json_put(cJSON *object, const char *key, cJSON *value);

/* cJSON prints a number with 15 digits if those are all but right. This makes each number the one that will be read
 * back, so that what is played is what is stored, and is stored alike by every version of cJSON. */
void json_settle_numbers(cJSON *json);

/* Makes the numbers under each member named `key` print as they stand in `text`, which `json` was parsed from. */
void json_keep_numbers(cJSON *json, const char *text, const char *key);
