/* Plays a match again from its journal, and holds its tape, its history and its result against the replay. */
#pragma once

#include "store/db.h"

#include <stdatomic.h>

/* Writes {"ok", "from", "to", "divergence"} and the engine numbers, in which `a` is the record and `b` today's engine.
 * It replays the ticks since another engine last played; or, if this one has played none, all that are the match's own.
 * It gives up when `stop`, which may be NULL, is set. */
bool verify_match(Db *db, int64_t match, const atomic_bool *stop, Writer *writer, bool *agrees, Error *error);
