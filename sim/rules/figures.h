/* The small parts that a ruleset is made of. */
#pragma once

#include "rules/expression.h"

/* The numbers of a type that the engine knows, and that a bonus can change. X(constant, key, in thousandths, highest
 * value) */
#define FIGURES(X)                          \
    X(SPEED, "speed", true, 400)            \
    X(ARMOUR, "armour", false, 1000000)     \
    X(DAMAGE, "damage", false, 1000000)     \
    X(RANGE, "range", true, 64 * ONE)       \
    X(COOLDOWN, "cooldown", false, 1000000) \
    X(SPLASH, "splash", true, 16 * ONE)     \
    X(HP, "hp", false, 1000000)             \
    X(SIGHT, "sight", true, 64 * ONE)       \
    X(DETECTS, "detects", true, 64 * ONE)   \
    X(CARRY, "carry", false, 1000000)       \
    X(HOLDS, "holds", false, 1000)

typedef enum Figure {
#define X(constant, key, fixed, highest) FIGURE_##constant,
    FIGURES(X)
#undef X
        FIGURE_COUNT
} Figure;

typedef struct FigureSpec {
    const char *key;
    bool fixed;
    int32_t highest;
} FigureSpec;

extern const FigureSpec figure_specs[FIGURE_COUNT];

enum {
    PRIORITY_IDLE = 10,
    PRIORITY_FACTION = 20,
    PRIORITY_FAMILY = 30,
    PRIORITY_ORDER = 40,
    PRIORITY_URGENT = 50,
    PRIORITY_HIGHEST = 100
};

typedef struct NameList {
    Name *items;
    int32_t count;
} NameList;

typedef struct Amount {
    Name resource;
    int32_t amount;
} Amount;

typedef struct Amounts {
    Amount *items;
    int32_t count;
} Amounts;

/* What it takes to train, build or research something. */
typedef struct Recipe {
    Amounts cost;
    int32_t time;
    NameList requires;
} Recipe;

typedef enum Argument { ARGUMENT_TARGET, ARGUMENT_POINT, ARGUMENT_TYPE, ARGUMENT_AMOUNT, ARGUMENT_COUNT } Argument;

#define ARGUMENT_KEYS "target point type amount"

/* New values for some of an action's arguments. */
typedef struct Aim {
    const Pick *picks[ARGUMENT_COUNT];
    bool any;
} Aim;
