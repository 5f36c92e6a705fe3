/* Reads the .map files of the Moving AI grid benchmarks. */
#pragma once

#include "debrief/json.h"

/* Whether the text starts as such a file does, rather than as JSON. */
bool moving_ai_recognises(const char *text);

/* The same ground as a map document. `text[length]` must be NUL. */
cJSON *moving_ai_parse(const char *text, size_t length, Error *error);
