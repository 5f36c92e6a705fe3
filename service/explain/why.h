/* Why a unit is doing what it does, told from the record alone. docs/debugging.md gives the shape. */
#pragma once

#include "store/db.h"

/* At the latest tick if `tick` is negative. ERROR_NOT_FOUND for an id that no unit of the match ever had. */
bool why_write(Db *db, int64_t match, int64_t unit, int32_t tick, Writer *writer, Error *error);
