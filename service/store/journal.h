/* What a match was made from: its setup, with each document stored once under its content hash. */
#pragma once

#include "debrief/game.h"
#include "store/db.h"

typedef struct DocumentHash {
    char text[33];
} DocumentHash;

DocumentHash document_hash(const char *body);

/* The hash that a document would be stored under, and the `setup_hash` that a whole setup would get. */
DocumentHash journal_hash(const cJSON *document);
DocumentHash journal_outline_hash(const cJSON *setup);

/* Where a fork comes from. A match that is no fork has parent 0. */
typedef struct Origin {
    int64_t parent;
    int32_t tick;
    Db *source; /* a snapshot that has the parent */
} Origin;

/* Adds a hidden match with its documents, players, spans and bot graphs, and gives its id. The setup is
 * whole: it has every default filled in, and its documents in full. */
int64_t journal_create(Db *db, const cJSON *setup, const Game *game, Origin origin);

/* The whole setup of any match, hidden or not, with the name, speed and pause that the match has now. The caller
 * deletes it. */
cJSON *journal_setup(Db *db, int64_t match, Error *error);

/* The same, with the rules, bots and seed that played a tick. ERROR_NOT_FOUND if the record cannot tell. */
cJSON *journal_setup_at(Db *db, int64_t match, int32_t tick, Error *error);

/* Standings and tournaments go by a match's rows, and replays by its setup. Gives the name of a column that is not
 * as the setup has it, or NULL. */
const char *journal_find_lie(Db *db, int64_t match, const cJSON *setup);
