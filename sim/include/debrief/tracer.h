/* The values behind conditions and picks, for whoever asks. A tracer changes nothing in the match. */
#pragma once

#include "debrief/memory.h"
#include "debrief/names.h"
#include "debrief/value.h"

/* A sensor or an operand as it is written, or a figure that a sensor went by. */
typedef struct Part {
    const char *text;
    ValueType type;
    Value value; /* a list is a run of Tracer.values */
} Part;

/* X(constant, name) */
#define SITE_KINDS(X)       \
    X(NODE, "node")         \
    X(REFLEX, "reflex")     \
    X(REFUSAL, "refusal")   \
    X(EXIT, "exit")         \
    X(STACKING, "stacking") \
    X(DEALING, "dealing")

typedef enum SiteKind {
#define X(constant, name) SITE_##constant,
    SITE_KINDS(X)
#undef X
} SiteKind;

/* Where a condition or a pick stands in the rules. All zeros is somewhere in a bot. */
typedef struct Site {
    SiteKind kind;
    Name action;  /* that it is part of, or that its reflex begins */
    Name outcome; /* the reflex's name, the reason that it gives, or the action that it pushes or deals */
} Site;

typedef enum CheckKind {
    CHECK_CONDITION,
    CHECK_PICK,  /* of `count` candidates it took `value` */
    CHECK_WHERE, /* it turned away `count` of the latest pick's candidates; the parts are those of `value` */
    CHECK_VALUE, /* a bot's write or command */
} CheckKind;

typedef struct Check {
    CheckKind kind;
    Site site;
    Name text;
    bool passed;
    ValueType type;
    Value value;
    int32_t count;
    int32_t first_part, part_count;
    int32_t step; /* in a bot, the place in Events.steps of the step that it belongs to */
} Check;

/* Set what it is to watch, and leave the rest zeros. */
typedef struct Tracer {
    int32_t unit;      /* what this unit's rules try */
    int32_t decision;  /* this run of a bot's graph */
    int32_t player;    /* every run of this player's bot */
    int32_t candidate; /* if a `where` turns this unit away, its parts are the ones kept */
    Name waived;       /* the one exception: a watched condition of this text holds, whatever its value */

    VEC(Check) checks;
    VEC(Part) parts;
    VEC(Value) values;
    int32_t open_part; /* the first that belongs to no check yet */
    Arena texts;
} Tracer;

/* Forgets what it has seen, and goes on watching. */
void tracer_clear(Tracer *tracer);
void tracer_free(Tracer *tracer);
