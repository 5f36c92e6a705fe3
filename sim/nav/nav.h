/* Where things are, and how units get about. All of it is derived from the state. */
#pragma once

#include "nav/flow.h"
#include "nav/grid.h"

/* What decides where a walker can go. Each has a terrain, which is made when it is first asked for. */
typedef struct Passage {
    int32_t way; /* of moving */
    bool is_wide;
    int32_t side;    /* the leader of the team whose gates it goes through; 0 for none */
    int32_t breaker; /* a player who goes through its enemies' buildings; 0 for none */
} Passage;

typedef struct Going {
    Passage passage;
    Terrain *terrain;
} Going;

/* How much of the tick's planning a goal has been charged for. */
typedef struct Charge {
    Tile goal;
    int32_t area;
} Charge;

typedef struct Shove {
    Link link;
    Point to;
    int32_t waits_until;
} Shove;

typedef struct Wake {
    Link link;
    int32_t until;
} Wake;

/* A formation on the march. */
typedef struct March {
    int32_t tick, pace;
    Point lag;    /* the mean offset of its members from their places */
    int32_t left; /* and their mean walk to them */
} March;

typedef struct Nav {
    Terrain terrain;   /* the map's own tiles */
    VEC(Going) goings; /* the first is for that */
    Grid grid;
    FlowCache flows, measures; /* to goals; from one who asks how far things are */
    int32_t farthest_sight;

    /* Of this tick alone. */
    int64_t planning_spent;
    VEC(Charge) charges;
    VEC(Shove) shoves;
    VEC(Wake) wakes;
    VEC(March) marches; /* by the link of a listing */

    /* Scratch space. */
    VEC(Point) trail;
    Ints found;
} Nav;

/* Makes world->nav afresh, for the units that the state holds. */
void nav_build(World *world, int32_t cached_flows);
void nav_free(World *world);

static inline Passage passage_of(const World *world, const UnitType *type, int32_t player) {
    bool is_mobile = type->kind == WORD_UNIT;
    return (Passage){type->way, is_mobile && type->radius > ONE / 2,
                     is_mobile && world->rules->has_gates ? world_leader(world, player) : 0};
}

static inline uint32_t nav_enemies_of(const World *world, int32_t player) {
    return OWNERS_PLAYERS & ~world->setup->friends[player];
}

Terrain *nav_terrain(const World *world, Passage passage);

/* That which a unit walks on; for NULL, the map's own. */
static inline Terrain *nav_terrain_of(const World *world, const Unit *unit) {
    return world->nav->goings.items[unit && unit->link ? world->nav->grid.bodies.items[unit->link].terrain : 0].terrain;
}

void nav_enter(World *world, Unit *unit);
void nav_leave(World *world, Unit *unit);

/* Closes the ground under a structure that has entered, and moves aside those who stand on it. */
void nav_close_ground(World *world, const Unit *structure);

void nav_set_stance(World *world, Unit *unit, Stance stance);
void nav_set_sight(World *world, Unit *unit, int32_t sight, int32_t detects);

/* Whether a player sees a unit. Without fog, and for the neutral player, it sees all but enemies' plans, passengers and
 * what is hidden from it. */
bool nav_visible(const World *world, int32_t player, const Unit *unit);
