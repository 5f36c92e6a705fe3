/* What bots remember, as a state holds it. A memory's key has its name and its type, so a reader needs no bot. */
#pragma once

#include "base/writer.h"
#include "debrief/limits.h"
#include "debrief/state.h"

typedef struct Remembered {
    char name[LIMIT_NAME_BYTES + 1];
    const char *type_title;
    ValueType type;
    Value value;
} Remembered;

/* False for what no bot can have written, which an imported state may hold. */
bool remembered_read(const Entry *entry, const Names *names, Remembered *memory);

/* The members `last_seen` and `scouted` of a player. */
void last_seen_write(const State *state, const Player *player, const Names *names, Writer *writer);

/* Nobody and nowhere are null, and a point is [x, y]. */
void remembered_write(const Remembered *memory, const Names *names, Writer *writer, const char *key);

/* A player's list or, for player 0, a unit's, as an object. A group shows in the player's alone. Where a fork's bot has
 * given a name another type, the newer one shows. */
void memories_write(const State *state, int32_t player, Link list, const Names *names, Writer *writer, const char *key);
