/* Plays a recorded match again with other documents, and holds it against its tape. Nothing is stored. */
#pragma once

#include "debrief/game.h"
#include "store/db.h"

/* It takes a seat or, if `seat` is 0, the place of every recorded bot of some name. */
typedef struct BotChange {
    const cJSON *bot; /* NULL leaves it as it was */
    int32_t seat;
    const char *name;
} BotChange;

/* The documents are whole. */
typedef struct Changes {
    const cJSON *rules; /* NULL for the recorded ones */
    VEC(BotChange) bots;
} Changes;

/* Writes {"match", "differs", "divergence", "recorded", "result"}, or nothing if it fails. A fork is played from where
 * it branched, and an unfinished match as far as it has come. A fault in a new bot has the pointer /players/INDEX/bot,
 * by its place in `changes`. `warnings` may be NULL. */
bool rerun_match(Db *db, int64_t match, const Changes *changes, Writer *writer, bool *differs, Warnings *warnings,
                 Error *error);
