/* Why a unit is doing what it does. docs/debugging.md gives the shape. */
#pragma once

#include "debrief/warning.h"
#include "explain/phrase.h"

/* At the latest tick if `tick` is negative. ERROR_NOT_FOUND for an id that no unit of the match ever had. With
 * `checks`, which takes the warnings, it adds what the unit's rules tried in that tick. */
bool why_write(Db *db, int64_t match, int64_t unit, int32_t tick, Warnings *checks, Writer *writer, Error *error);

/* The same into an object that is open, with the summary under another key. It moves the tape. */
bool why_write_members(Record *record, int64_t unit, int32_t tick, const char *summary_key, Writer *writer,
                       Error *error);
