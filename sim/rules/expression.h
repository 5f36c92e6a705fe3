/* Expressions, conditions and picks, as loaded. sense/ evaluates them. */
#pragma once

#include "debrief/limits.h"
#include "debrief/tracer.h"
#include "rules/vocabulary.h"

typedef enum Operator {
    OP_CONSTANT,
    OP_SENSOR,
    OP_SLOT,
    OP_MEMORY,
    OP_LIST,
    OP_ITEM,
    OP_UNIT_MEMORY,
    OP_UNIT_TO_POINT,
    OP_UNIT_TO_GROUP,
    OP_GROUP_TO_POINT,
    OP_FIRST,
    OP_PICK,
    OP_IF,
    OP_SUM, /* of `each`, over the group that is its operand */
    OP_MEAN,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
} Operator;

typedef struct Expression {
    Operator op;
    ValueType type;
    Value constant;     /* also a slot's index, a memory's initial value, or a list's length */
    const Value *items; /* of a parameter that is a list */
    Name memory;
    const Sensor *sensor;
    const struct Pick *pick;
    const struct Expression *each;
    const struct Expression *operands[MOST_PARAMETERS];
    const char *text; /* as it is written; NULL for a literal, and for what is only implied */
    int length;
} Expression;

/* A name that a bot brings into its expressions: a parameter, a memory or a focus slot. */
typedef struct Symbol {
    const char *text;
    Expression meaning;
    bool is_read;
} Symbol;

typedef struct Symbols {
    Symbol items[LIMIT_BOT_SLOTS];
    int32_t count;
} Symbols;

static inline bool operator_compares(Operator op) {
    return op >= OP_EQUAL;
}

typedef struct Condition {
    const Expression *test;
    Name text;
    const Site *site; /* NULL in a bot */
} Condition;

/* All must hold. They are checked in order, until one fails. */
typedef struct Conditions {
    const Condition *items;
    int32_t count;
} Conditions;

enum { MOST_PICK_KEYS = 3 };

/* A value, or a choice from a list: those that pass `where`, best first, up to `limit`. */
typedef struct Pick {
    const Expression *from;
    Conditions where;
    const Expression *keys[MOST_PICK_KEYS];
    bool highest;
    const Expression *limit;
    bool single; /* the best one itself, rather than a list */
    ValueType type;
    Name text;
    const Site *site;
} Pick;

/* Those of all the sensors in it. */
int expression_traits(const Expression *expression);
