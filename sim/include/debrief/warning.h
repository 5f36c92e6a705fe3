/* A warning is about input that is legal, but almost surely a mistake. It refuses nothing. */
#pragma once

#include "debrief/json.h"

typedef struct Warning {
    const char *code; /* stable, as an error's is */
    Error about;      /* its detail and pointer */
} Warning;

/* All zeros is an empty list; free(items) releases it. */
typedef VEC(Warning) Warnings;

/* Keeps the first 64, and does nothing for a NULL list. The pointer leads from `root`, which may be NULL, to `node`. */
void warnings_add(Warnings *warnings, const char *code, const cJSON *root, const cJSON *node, const char *format, ...)
    PRINTF_LIKE(5);
void warnings_append(Warnings *warnings, const Warnings *more);
