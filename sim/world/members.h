/* The lists that `kin` links, of a family's members and of a field's nodes; and the look-ups that keep each change
 * to them, and the search for a family, quick however many there are. */
#pragma once

#include "world/world.h"

/* Rebuilds the look-ups. */
void members_index(World *world);

/* A new unit becomes the first or the last of a list. */
void members_prepend(World *world, Link *list, Unit *unit);
void members_append(World *world, Link *list, Unit *unit);
void members_remove(World *world, Link *list, const Unit *unit);

/* Puts a whole list in front of another. */
void members_splice(World *world, Link from, Link *into);

/* An empty family. */
Family *family_add(World *world, int32_t player, int32_t number);

/* NULL if the player has no family with this number. */
Family *family_find(const World *world, int32_t player, int32_t number);
