/* What C offers to rules and bots: sensors and core steps.
 *
 * The layers above fill these registries, and the loader only matches names and types. */
#pragma once

#include "debrief/names.h"
#include "debrief/value.h"

enum { MOST_PARAMETERS = 3 };

struct Scope;
struct Actor;
struct Frame;

/* A sensor's traits. The first three say what must be at hand where it is used. */
enum {
    NEEDS_SELF = 1,
    NEEDS_FRAME = 2,
    NEEDS_IT = 4,
    NEEDS_ANY = NEEDS_SELF | NEEDS_FRAME | NEEDS_IT,
    SENSOR_DRAWS = 8,     /* it moves a random stream on, so no question may use it */
    SENSOR_BEATS = 16,    /* it says only whether this is the tick for something */
    SENSOR_WALKS = 32,    /* it may search much of the map's ground */
    SENSOR_YIELDS = 64,   /* it is newer than format 1, so a document's name of the same spelling comes first */
    SENSOR_RECALLS = 128, /* a bot that uses it has what it last saw kept for it */
};

/* `parameters` has a letter for each: n number, u unit, p point, g group, * anything; and for
 * names, t unit type or tag, r resource, s stat, a action, w any name in the rules. A capital may be left
 * out: U and P then mean the unit itself, V that or nobody, and the others nothing. */
typedef struct Sensor {
    const char *name;
    const char *parameters;
    ValueType result;
    int traits;
    Value (*read)(const struct Scope *scope, const Value *arguments);
    const char *meaning;
} Sensor;

/* How an action ended. A reason of 0 means that it goes on. */
typedef struct Outcome {
    Name reason;
    bool failed;
} Outcome;

typedef enum StepUse {
    STEP_FOR_UNITS = 1,
    STEP_FOR_GROUPS = 2,
    STEP_BODY_ONLY = 4,
    STEP_DEALS = 8,
    STEP_APPLIES = 16
} StepUse;

typedef struct Step {
    const char *name;
    int use;
    Outcome (*run)(const struct Actor *actor, struct Frame *frame);
    void (*halt)(const struct Actor *actor, struct Frame *frame); /* it stops being run; may be NULL */
    const char *meaning;
} Step;

/* Each is a NULL-ended list of tables, and each table ends in a row with no name. */
typedef struct Vocabulary {
    const Sensor *const *sensors;
    const Step *const *steps;
} Vocabulary;

#define EACH_IN_REGISTRY(Row, row, tables)                                      \
    for (const Row *const *row##_table = (tables); *row##_table; row##_table++) \
        for (const Row *row = *row##_table; (row)->name; (row)++)
