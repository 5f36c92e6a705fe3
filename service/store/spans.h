/* Which engine, rules, bots and seed played which ticks of a match. */
#pragma once

#include "debrief/game.h"
#include "store/db.h"

/* Gives a fork its parent's spans and bots up to a tick, with their documents. */
void spans_inherit(Db *db, int64_t match, Db *source, int64_t parent, int32_t tick);

/* Notes that from a tick on the match is played as its own row says, by this game's bots. */
void spans_begin(Db *db, int64_t match, int32_t tick, const Game *game);

/* Stores the graphs of those of the game's bots that take their seats in this tick. `seats` says which do. */
void spans_store_nodes(Db *db, int64_t match, Db *seats, int32_t tick, const Game *game);

/* The first tick after `tick` that begins a span; INT32_MAX if there is none. */
int32_t spans_next(Db *db, int64_t match, int32_t tick);

/* The engine that played a tick, or will; -1 if that is not known. */
int32_t spans_engine(Db *db, int64_t match, int32_t tick);
