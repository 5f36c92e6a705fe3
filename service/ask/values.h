/* The values of expressions and of their parts, as JSON and in words. */
#pragma once

#include "base/writer.h"
#include "debrief/question.h"

/* What a value's names, units and lists refer to. */
typedef struct Values {
    const Game *game;
    const Value *lists;
} Values;

static inline Values values_of(const Game *game, const Tracer *tracer) {
    return (Values){game, tracer->values.items};
}

extern const char *const value_type_names[VALUE_ANY];

/* A unit is its id, and a point is [x, y]. Nobody, nowhere and nothing are null. */
void value_write(Values values, ValueType type, Value value, Writer *writer, const char *key);

/* Appends "worker 7", "(3, 4.5)" or "12 units". */
void value_tell(Values values, ValueType type, Value value, Text *text);

/* Writes the parts of a check into a list that is open. */
void parts_write(const Game *game, const Tracer *tracer, const Check *check, Writer *writer);

/* Appends " (hp = 12, target = worker 7)", or nothing if the check has no parts that add to its text. */
void parts_tell(const Game *game, const Tracer *tracer, const Check *check, Text *text);
