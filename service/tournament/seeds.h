#pragma once

#include "debrief/error.h"
#include "debrief/memory.h"

enum { MOST_SEEDS = 1000000 };

typedef VEC(uint32_t) Seeds;

/* Reads a list of numbers and ranges, such as "1-10,42", into a sorted set. The caller frees its items. */
bool seeds_parse(const char *text, Seeds *seeds, Error *error);
