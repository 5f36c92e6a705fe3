/* A match in play: its state, its fixed setup, and what can be derived from the two.
 *
 * Only `state` lasts from tick to tick. The look-ups are rebuilt from it by world_index, and the
 * mailboxes, through which a lower layer tells a higher one, are empty between ticks. */
#pragma once

#include "base/assert.h"
#include "base/geometry.h"
#include "debrief/event.h"
#include "rules/setup.h"
#include "world/holders.h"

/* What an event comes from: an occasion, or else an action. */
typedef struct Cause {
    int32_t occasion, action;
} Cause;

/* Harm that lands when the tick's damage is applied. Armour has had its say. */
typedef struct Hit {
    int32_t attacker, victim, damage;
    Cause cause;
    bool pierces;
    bool is_quiet; /* it sets off no `hurt` or `harming` trigger */
} Hit;

/* A running of a list of effects, which is due in this tick. Whose they are may be dead by then. */
typedef struct Occasion {
    Effects effects;
    Conditions when;
    Name event, name; /* of the event that begins it; a plain blow has none */
    int32_t self, player;
    Name type;
    int32_t by; /* the unit that is credited */
    Point at;   /* where `self` is taken to be */
    Arguments arguments;
    const Weapon *weapon; /* may be NULL */
    int32_t splash;
    Cause cause;
} Occasion;

/* A unit that leaves the world at the end of the tick. */
typedef struct Death {
    int32_t unit, killer;
    Name reason;
    Cause cause;
} Death;

/* A task that served a blob's order has ended. */
typedef struct OrderEnd {
    int32_t unit;
    Link order;
    Name reason;
} OrderEnd;

typedef struct Roster {
    VEC(Unit *) all;        /* units and buildings, by id */
    VEC(Unit *) buildings;  /* by id */
    VEC(Family *) families; /* by number */
    Link full_families;     /* none of its families up to this link has room */
} Roster;

typedef struct IdSlot {
    int32_t id;
    Link link;
} IdSlot;

typedef struct World {
    State *state;
    Globals *globals;
    const Setup *setup;
    const Rules *rules;
    Events events;
    int32_t outside_decisions; /* so far; they take ids, but are no part of the state */
    bool fog;                  /* the setup's, unless a question looks through it */
    bool sees_all;             /* plans, passengers and what is hidden, for effects and such questions */
    Tracer *tracer;            /* NULL unless someone is watching */

    IdSlot *ids; /* open addressing */
    uint32_t id_mask;
    Roster rosters[LIMIT_PLAYERS + 1]; /* nodes are in none */
    Ints members_before;               /* see members.c */
    struct Nav *nav;

    /* Of this tick alone. */
    Holders holders;
    int32_t command_work[LIMIT_PLAYERS + 1];

    VEC(Occasion) occasions;
    VEC(Hit) hits;
    Ints aimed; /* by a unit's link, the harm in the plain blows among those */
    VEC(Death) deaths;
    VEC(OrderEnd) order_ends;
    VEC(Value) lists; /* the items of the lists that expressions compute */
} World;

void world_init(World *world, const Setup *setup);
void world_free(World *world);

/* Rebuilds the look-ups, after the state was replaced. */
void world_index(World *world);

/* Enters a new unit, whose id is the highest, in the look-ups; and takes one out. */
void world_enrol(World *world, Unit *unit);
void world_strike_off(World *world, Unit *unit);

/* For a unit that has become a building, or the reverse. */
void world_relist(World *world, Unit *unit);

/* NULL if no living unit has this id. */
static inline Unit *world_unit(const World *world, int32_t id) {
    for (uint32_t at = (uint32_t)id;; at++) {
        IdSlot slot = world->ids[at & world->id_mask];
        if (slot.id == id || !slot.id) return state_units(world->state, slot.link);
    }
}

static inline int32_t world_tick(const World *world) {
    return world->globals->tick;
}

/* True once in `period` ticks, at a time that depends on `id`, which spreads such work evenly, and
 * on the seed, so that no id is always the quicker one. */
static inline bool world_beat(const World *world, int32_t id, int32_t period) {
    uint32_t count = (uint32_t)world_tick(world) + (uint32_t)id + (uint16_t)world->globals->seed,
             mask = (uint32_t)period - 1;
    return !((uint32_t)period & mask ? count % (uint32_t)period : count & mask);
}

static inline const UnitType *world_type(const World *world, const Unit *unit) {
    return world->rules->meanings.items[unit->type + WORD_COUNT].type;
}

static inline const Action *world_action(const World *world, Name action) {
    return world->rules->meanings.items[action + WORD_COUNT].action;
}

/* NULL for the neutral player. */
static inline Player *world_player(const World *world, int32_t player) {
    return state_players(world->state, player);
}

/* Whether a player owns anything but plans. */
static inline bool world_stands(const World *world, int32_t player) {
    const Roster *roster = &world->rosters[player];
    int32_t at = 0;
    while (at < roster->all.count && unit_is_plan(roster->all.items[at])) at++;
    return at < roster->all.count;
}

static inline Point world_centre(const World *world) {
    return (Point){world->setup->map.width * ONE / 2, world->setup->map.height * ONE / 2};
}

/* A new row with the next row id. */
static inline void *world_add_row(World *world, TableId table) {
    return table_add(&world->state->tables[table], ++world->globals->last_row);
}

static inline void world_remove_row(World *world, TableId table, Link link) {
    table_remove(&world->state->tables[table], link);
}

/* The entry with this key, which is appended if it is new. */
Entry *world_entry(World *world, TableId table, Link *list, int32_t key);
void world_remove_entry(World *world, TableId table, Link *list, int32_t key);
void world_clear_entries(World *world, TableId table, Link *list);

/* The event stays in place only until the next one is made. */
static inline Event *world_event(World *world, EventKind kind) {
    VEC_RESERVE(&world->events.list, world->events.list.count + 1);
    Event *event = &world->events.list.items[world->events.list.count++];
    event->kind = kind;
    return event;
}

/* Records something that happened to a unit. Its id, player, family and place are filled in. */
void world_report(World *world, const Unit *unit, UnitEvent event);

static inline UnitEvent event_from(Cause cause, UnitEvent event) {
    event.cause = cause.occasion;
    event.action = cause.action;
    return event;
}

static inline bool unit_is_mobile(const Unit *unit) {
    return unit->kind == WORD_UNIT;
}

static inline bool world_is_friend(const World *world, int32_t player, int32_t other) {
    return world->setup->friends[player] >> other & 1;
}

static inline bool world_is_enemy(const World *world, const Unit *unit, int32_t player) {
    return !world_is_friend(world, player, unit->player) && unit->kind != WORD_RESOURCE;
}

/* The lowest-numbered player of a player's team. */
static inline int32_t world_leader(const World *world, int32_t player) {
    return __builtin_ctz(world->setup->friends[player]);
}

/* Half the sides of a structure; nothing for a mobile unit. */
static inline Point half_of(Name kind, int32_t radius, int32_t depth) {
    return kind == WORD_UNIT ? (Point){0, 0} : (Point){radius, depth ? depth : radius};
}

#define HALF_OF(unit_or_type) half_of((unit_or_type)->kind, (unit_or_type)->radius, (unit_or_type)->depth)

/* From a point to the edge of a unit's circle or a structure's rectangle. */
static inline int32_t unit_distance(const Unit *unit, Point from) {
    if (unit_is_mobile(unit)) return point_distance(from, unit_position(unit)) - unit->radius;
    return point_distance(from, point_clamp(from, unit_position(unit), HALF_OF(unit)));
}

/* From edge to edge; negative where they overlap. */
static inline int32_t unit_gap(const Unit *unit, const Unit *other) {
    return unit_distance(other, unit_position(unit)) - unit->radius;
}

/* The same as unit_gap(unit, other) <= gap, with no square root. */
static inline bool unit_within(const Unit *unit, const Unit *other, int32_t gap) {
    Point from = unit_position(unit), to = unit_position(other);
    int64_t limit = (int64_t)gap + unit->radius + (unit_is_mobile(other) ? other->radius : 0) + 1;
    Point offset = point_sub(unit_is_mobile(other) ? to : point_clamp(from, to, HALF_OF(other)), from);
    return point_dot(offset, offset) < limit * limit;
}

/* The gap across which a unit can mine, build or hand something over. */
enum { REACH = 250 };
