/* What a player has seen under fog: each enemy as it last was, and when each place was last in sight.
 *
 * It is kept only for a seat that asks, and only under fog. */
#pragma once

#include "world/world.h"

/* Brings it up to date, in the ticks when that is due. */
void last_seen_update(World *world);

/* NULL if the player remembers no such unit. */
const Sighting *last_seen_unit(const World *world, int32_t player, int32_t id);

/* The ground is parted into squares, each of which is remembered as one place. */
typedef struct Squares {
    int32_t side, columns, rows;
} Squares;

Squares last_seen_squares(const Map *map);
Point last_seen_middle(const Map *map, Squares squares, int32_t column, int32_t row);

/* The last tick in which the player saw the square round a point of the map; 0 if it never has. */
int32_t last_seen_place(const World *world, int32_t player, Point point);

/* Whether the player would see a thing of that radius there now. */
bool last_seen_is_in_sight(const World *world, int32_t player, Point point, int32_t radius);
