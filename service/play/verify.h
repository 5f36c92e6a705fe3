/* Plays a match again from its journal, and holds every tick against its tape. */
#pragma once

#include "store/db.h"

#include <stdatomic.h>

/* Writes {"ok", "ticks", "divergence"} and the engine numbers, in which `a` is the record and `b` today's
 * engine. A fork is played from its fork state. It gives up when `stop`, which may be NULL, is set. */
bool verify_match(Db *db, int64_t match, const atomic_bool *stop, Writer *writer, bool *agrees, Error *error);
