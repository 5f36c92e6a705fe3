/* A ruleset, checked and ready to run. docs/rules.md describes the document. */
#pragma once

#include "debrief/limits.h"
#include "rules/mechanics.h"

/* An exit condition, or a ground for refusing an order. */
typedef struct Verdict {
    Conditions when;
    Outcome outcome;
} Verdict;

typedef struct Verdicts {
    const Verdict *items;
    int32_t count;
} Verdicts;

/* A stacking condition. It pushes a child, or with no `push` aims its own action anew. */
typedef struct Stacking {
    Conditions when;
    Aim aim;
    const struct Action *push;
    int32_t retry;
    Name text;
    Name otherwise; /* fail with this reason if the aim finds nothing */
} Stacking;

/* What the core step `deal` hands down. */
typedef struct Dealing {
    const struct Action *to_families, *to_members;
    const Expression *count;
    Conditions where;
    int32_t retry;
} Dealing;

/* How a unit meets others. */
typedef enum Stance { STANCE_UNSET, STANCE_LOOSE, STANCE_FIRM, STANCE_PASSING } Stance;

typedef struct Action {
    Name name, channel, activity; /* a family's or faction's has no channel */
    Stance stance;
    uint32_t forms; /* bit n: as an order it takes exactly the arguments whose bits make n */
    bool for_groups, pays, places, claims, stops;
    int32_t priority, patience, timeout; /* 0: by its origin; for ever; for ever */
    int32_t height;                      /* the most frames it can have on a stack */
    bool needs_body;                     /* it, or something that it can push, has a step for that channel alone */
    Verdicts refusals, exits;
    const struct Action *refuses_as; /* whose refusals count too; may be NULL */
    const Stacking *stackings;
    int32_t stacking_count;
    const Step *step;
    Dealing dealing;
    Effects effects; /* for the step `apply` */
    int32_t time;
} Action;

typedef struct Reflex {
    Conditions when;
    Aim aim;
    const Action *action;
    int32_t priority, every;
    Name name, text;
} Reflex;

typedef struct Reflexes {
    const Reflex **items;
    int32_t count;
} Reflexes;

typedef struct UnitType {
    Name name, kind;
    uint64_t tags;
    int32_t radius, depth, figures[FIGURE_COUNT];
    int32_t way; /* its place among the rules' */
    bool is_hidden, is_gate;
    const Weapon **weapons; /* at least one */
    int32_t weapon_count;
    StatSpecs stats;
    Triggers triggers;
    NameList conditionals; /* the statuses that it has while their conditions hold */
    Recipe recipe;
    NameList makes, abilities, accepts;
    Reflexes reflexes;
    int32_t capacity; /* of a depot; 0 credits the player */
    bool has_family;
    Name yields; /* this and the rest are a node's */
    int32_t amount, mining_time, seats;
} UnitType;

typedef struct Upgrade {
    Recipe recipe;
    NameList applies_to;
    Bonus bonus;
} Upgrade;

typedef struct Ability {
    int32_t time, cooldown, charges, heal, duration, range;
    Bonus bonus;
    Amounts cost; /* of resources and stats */
    Effects effects;
} Ability;

/* Something that stands at every start, at an offset given for a start at the top left. */
typedef struct KitItem {
    const UnitType *type;
    Point offset;
    int32_t family;
    const Action *order;
} KitItem;

typedef struct Kit {
    KitItem *items;
    int32_t count;
} Kit;

/* All that one name stands for. A node type and its resource may share a name. */
typedef struct Meaning {
    UnitType *type;
    Action *action;
    Upgrade *upgrade;
    Ability *ability;
    const Reflex *reflex;
    Weapon *weapon;
    StatusKind *status;
    StatKind *stat;
    int32_t way; /* a place among the rules'; 0 if it is none */
    bool is_resource;
    uint64_t tag;
} Meaning;

typedef struct Rules {
    VEC(Meaning) meanings; /* by name + WORD_COUNT */
    int32_t ticks_per_second;
    NameList resources;
    int32_t family_size, starvation_damage;
    Reflexes family_reflexes;
    Amounts start_bank, start_larder;
    Kit start_units, start_field;

    GroundKind grounds[LIMIT_GROUNDS];
    WayOfMoving ways[LIMIT_WAYS];
    int32_t ground_count, way_count, tag_count;
    NameList stats; /* in the order of their texts */
    const Expression *harm;
    Conditions win, lose;
    bool has_gates;
    bool needs_upkeep; /* there is something for effect/upkeep.c to do in each tick */
} Rules;

extern const Meaning no_meaning;

static inline const Meaning *rules_meaning(const Rules *rules, Name name) {
    uint32_t index = (uint32_t)name + WORD_COUNT;
    return index < (uint32_t)rules->meanings.count ? &rules->meanings.items[index] : &no_meaning;
}

/* Whether a type has this name, kind or tag. */
static inline bool rules_type_is(const Rules *rules, const UnitType *type, Name name) {
    return type->name == name || type->kind == name || (type->tags & rules_meaning(rules, name)->tag);
}

static inline bool rules_type_is_any(const Rules *rules, const UnitType *type, NameList names) {
    for (int32_t i = 0; i < names.count; i++)
        if (rules_type_is(rules, type, names.items[i])) return true;
    return false;
}

/* Of a unit type or an upgrade; NULL for any other name. */
static inline const Recipe *rules_recipe(const Rules *rules, Name name) {
    const Meaning *meaning = rules_meaning(rules, name);
    return meaning->type ? &meaning->type->recipe : meaning->upgrade ? &meaning->upgrade->recipe : NULL;
}

/* What is produced appears where its maker stands, so a structure has no ground for another. */
static inline bool rules_can_produce(const Rules *rules, Name maker_kind, Name made) {
    const UnitType *type = rules_meaning(rules, made)->type;
    return !type || type->kind == WORD_UNIT || maker_kind == WORD_UNIT;
}

static inline bool name_listed(NameList list, Name name) {
    for (int32_t i = 0; i < list.count; i++)
        if (list.items[i] == name) return true;
    return false;
}
