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

/* Nobody and nowhere are null, and a point is [x, y]. */
void remembered_write(const Remembered *memory, const Names *names, Writer *writer, const char *key);

/* A player's or a unit's list, as an object. Where a fork's bot has given a name another type, the newer one shows. */
void memories_write(const State *state, Link list, const Names *names, Writer *writer, const char *key);
