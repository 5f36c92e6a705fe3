/* A match's summary, and findings that point at bugs. docs/debugging.md says what each kind means. */
#pragma once

#include "store/db.h"

bool report_write(Db *db, int64_t match, Writer *writer, Error *error);
