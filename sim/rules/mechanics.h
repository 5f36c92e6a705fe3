/* What the rules can make happen, as loaded. docs/mechanics.md describes the document. */
#pragma once

#include "rules/figures.h"

/* X(constant, key) */
#define VERBS(X)        \
    X(HARM, "harm")     \
    X(REVIVE, "revive") \
    X(HEAL, "heal")     \
    X(CHANGE, "change") \
    X(SET, "set")       \
    X(PAY, "pay")       \
    X(APPLY, "apply")   \
    X(CLEAR, "clear")   \
    X(GIVE, "give")     \
    X(SPAWN, "spawn")   \
    X(MORPH, "morph")   \
    X(MOVE, "move")     \
    X(LOAD, "load")     \
    X(UNLOAD, "unload") \
    X(REMOVE, "remove") \
    X(DO, "do")         \
    X(FIRE, "fire")

#define X(constant, key) VERB_##constant,
typedef enum Verb { VERBS(X) VERB_COUNT } Verb;
#undef X

typedef enum Whom { WHOM_ALL, WHOM_ENEMIES, WHOM_ALLIES, WHOM_OWN } Whom;

typedef struct Effect {
    Verb verb;
    Conditions when;
    const Pick *to;                /* NULL for the occasion's own recipient */
    const Expression *within, *at; /* an area, and its centre or the place that the verb needs */
    Whom whom;
    Name name;                /* the stat, resource, status, type, action or weapon */
    const Expression *type;   /* in place of that, to spawn or to morph into */
    const Expression *amount; /* NULL for the verb's usual one; for harm, the weapon's. To give, it is a unit */
    bool is_splash, pierces;  /* the former has the weapon's splash for its area, and spares the target */
    bool is_quiet;
    Aim aim;
    int32_t priority;
} Effect;

typedef struct Effects {
    Effect *items;
    int32_t count;
} Effects;

/* X(constant, key) */
#define MOMENTS(X)        \
    X(BORN, "born")       \
    X(BUILT, "built")     \
    X(HURT, "hurt")       \
    X(HARMING, "harming") \
    X(KILLING, "killing") \
    X(DYING, "dying")     \
    X(EVERY, "every")     \
    X(GAINED, "gained")   \
    X(SHED, "shed")

#define X(constant, key) MOMENT_##constant,
typedef enum Moment { MOMENTS(X) } Moment;
#undef X

typedef struct Trigger {
    Moment moment;
    int32_t period;
    Conditions when;
    Effects effects;
    Name text;
} Trigger;

typedef struct Triggers {
    Trigger *items;
    int32_t count;
} Triggers;

/* In thousandths. */
typedef struct StatSpec {
    Name name;
    int32_t start, low, high, rate;
} StatSpec;

typedef struct StatSpecs {
    StatSpec *items;
    int32_t count;
} StatSpecs;

typedef struct StatKind {
    StatSpec usual;
    NameList holders; /* the types, kinds and tags that have it without listing it */
    int32_t delay;    /* ticks after a fall before its rate counts again */
    bool of_players, absorbs, has_high;
} StatKind;

/* What an upgrade, a lasting ability or a status does to a unit's numbers. Sums come before factors. */
typedef struct Bonus {
    int32_t sums[FIGURE_COUNT];
    int32_t factors[FIGURE_COUNT]; /* in thousandths, less one whole */
    StatSpecs stats;               /* sums for `high` and `rate` */
} Bonus;

typedef struct StatusKind {
    Bonus bonus;
    uint64_t tags, untags;
    int32_t duration, stacks;
    bool hides, reveals, stuns;
    NameList holders; /* those who have it while `when` holds */
    Conditions when;
    Triggers triggers;
} StatusKind;

typedef struct Weapon {
    Name name; /* 0 for the one that a type's own figures make */
    int32_t figures[FIGURE_COUNT];
    int32_t least_range, wind_up;
    NameList targets, spares;
    Amounts against; /* more damage, by type, kind or tag */
    Amounts cost;
    int32_t flight; /* its projectile's speed; 0 for none */
    bool homes;
    Effects effects; /* its harm and its splash come first */
} Weapon;

enum { GROUND_KIND_OPEN, GROUND_KIND_WALL };

typedef struct GroundKind {
    Name name;
    char letter;
    int32_t height;
} GroundKind;

typedef struct WayOfMoving {
    int32_t speeds[LIMIT_GROUNDS]; /* in thousandths of its own; 0 where it cannot go */
    bool flies, is_bodiless;
    Name name; /* 0 for walking */
} WayOfMoving;

/* A bit for each kind of ground that it cannot cross. */
static inline uint32_t way_closed_kinds(const WayOfMoving *way) {
    uint32_t closed = 0;
    for (int kind = 0; kind < LIMIT_GROUNDS; kind++) closed |= (uint32_t)!way->speeds[kind] << kind;
    return closed;
}
