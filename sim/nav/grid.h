/* Finds the units near a point.
 *
 * Derived data that follows each move, so the order within a cell depends on the past. Whatever
 * reads it must come to the same result in any order. */
#pragma once

#include "world/world.h"

/* Mobile units are in both layers, structures in the coarse one alone. */
typedef enum Layer { LAYER_FINE, LAYER_COARSE, LAYER_COUNT } Layer;

/* Owners as bits of a mask: the players, and nodes after them. */
enum { OWNER_NODES = LIMIT_PLAYERS + 1, OWNERS_PLAYERS = (1 << OWNER_NODES) - 1 };

/* What the inner loops need of a unit, packed close. Indexed by the unit's link. */
typedef struct Body {
    Point at;
    Link after[LAYER_COUNT];
    int16_t radius;
    uint8_t owner, stance;
    uint8_t slip;     /* this and the stride are set for the tick by a walk */
    uint16_t terrain; /* its place among the Nav's */
    uint8_t range;    /* its type's, in tiles */
    bool walks, mobile;
    bool waits : 1;     /* in line, in this tick */
    bool attacks : 1;   /* its walk is to an enemy */
    bool is_sought : 1; /* someone walks up to it in this tick */
    bool aloft : 1, is_bodiless : 1;
    int16_t stride_x, stride_y; /* a structure has the half of its other side in the latter */
} Body;

typedef struct GridLayer {
    Link *heads;
    int32_t columns, rows;
} GridLayer;

typedef struct Grid {
    GridLayer layers[LAYER_COUNT];
    uint32_t *owners;                    /* for each coarse cell, who is in it */
    uint16_t (*counts)[OWNER_NODES + 1]; /* and how many of each */
    VEC(Body) bodies;
    VEC(Link) before; /* the lists' backward links, LAYER_COUNT for each body */
    /* Radii. That of the widest mobile unit sizes a throng, and so is exact. That of all only bounds searches, and
     * never falls. */
    int32_t widest_unit, widest;
    uint16_t units_by_radius[ONE + 1];
} Grid;

void grid_init(Grid *grid, const Map *map);
void grid_free(Grid *grid);
void grid_add(Grid *grid, const Unit *unit);
void grid_remove(Grid *grid, Link link);
void grid_move(Grid *grid, Link link, Point to);

static inline int grid_shift(Layer layer) {
    return layer == LAYER_FINE ? 10 : 12;
}

/* So many bodies round one spot are not looked at one by one. */
enum { THRONG = 256 };

typedef struct Neighbours {
    int32_t count;
    Link links[THRONG + 1];
} Neighbours;

/* The other mobile bodies, on the same side of the ground, that a gap of at most `margin` parts from this one. False
 * in a throng. */
bool grid_neighbours(const Grid *grid, Link link, int32_t margin, Neighbours *neighbours);

/* Units of some owners whose edges are within `range` of a point. */
typedef struct GridQuery {
    Point from;
    int32_t range;
    uint32_t owners;
    bool (*accepts)(const void *context, const Unit *unit); /* may be NULL */
    const void *context;
} GridQuery;

/* The lowest id on a tie. NULL if there is none. */
Unit *grid_nearest(const Grid *grid, const State *state, const GridQuery *query);

/* Replaces `ids` with those of all that are found, in order. */
void grid_collect(const Grid *grid, const State *state, const GridQuery *query, Ints *ids);

enum { GRID_FEW = 8 };

/* The nearest few, nearest first. */
typedef struct GridFew {
    int32_t wanted, count;
    Unit *units[GRID_FEW];
    int32_t distances[GRID_FEW];
} GridFew;

void grid_find_few(const Grid *grid, const State *state, const GridQuery *query, GridFew *few);
