/* A scenario's result for a client of the service. Nothing is stored. */
#pragma once

#include "ask/patience.h"
#include "base/writer.h"
#include "debrief/json.h"
#include "debrief/warning.h"
#include "store/db.h"

/* Plays each seed, and writes {"ok", "seeds", "failures"}. It refuses SQL, which would run outside the sandbox. */
bool judge_write(Db *db, const cJSON *document, const Patience *patience, Writer *writer, Warnings *warnings,
                 Error *error);
