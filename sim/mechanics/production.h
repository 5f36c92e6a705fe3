/* Building, training and research. */
#pragma once

#include "world/world.h"

/* How much of a resource a site still lacks. */
int32_t site_lacks(const World *world, const Unit *site, Name resource);

/* The first resource that it lacks, or 0. */
Name site_need(const World *world, const Unit *site);

/* Puts in one tick of labour. True if that finishes the building. */
bool site_labour(World *world, Unit *site, const Unit *builder);

/* How many of a type, kind or tag the player has finished; for an upgrade, 1 or 0. */
int32_t production_finished(const World *world, int32_t player, Name name);

/* The same, with sites and production queues. */
int32_t production_count(const World *world, int32_t player, Name name);

/* Whether the player has all that a type or upgrade requires. */
bool production_unlocked(const World *world, int32_t player, Name name);

/* A unit's tasks of the work channel, running and pending. */
int32_t production_queue(const World *world, const Unit *unit);

/* Brings out a trained unit, or grants an upgrade. Returns why it cannot yet, or 0. */
Name production_deliver(World *world, const Unit *maker, Name name);
