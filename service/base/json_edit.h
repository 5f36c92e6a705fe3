#pragma once

#include "debrief/json.h"

/* Sets a member, whether or not there was one. The object takes the value. */
void json_put(cJSON *object, const char *key, cJSON *value);
