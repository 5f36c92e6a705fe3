/* The named numbers of units and players, in thousandths; and costs, which may be of them or of resources. */
#pragma once

#include "world/world.h"

/* A stat of players is that of the unit's owner or, with no unit, of `player`. NULL if there is no such stat there. */
Stat *stat_find(const World *world, const Unit *unit, int32_t player, Name name);

static inline int32_t stat_now(const World *world, const Stat *stat) {
    return stat ? stat_at(stat, world_tick(world)) : 0;
}

/* Keeps it within its bounds, and gives how much it changed. */
int64_t stat_set(const World *world, Stat *stat, int64_t value);

/* Gives a unit just the stats of its type, with the bounds and rates that its bonuses make. */
void stats_refresh(World *world, Unit *unit);
void stats_refresh_player(World *world, Player *player);
void stats_clear(World *world, Link *list);

/* Amounts are in thousandths here. One below zero is a gain. */
bool cost_is_covered(const World *world, const Unit *unit, Name name, int64_t amount);
void cost_pay_one(World *world, const Unit *unit, Name name, int64_t amount, Cause cause);

bool cost_can_pay(const World *world, const Unit *unit, Amounts cost);
void cost_pay(World *world, const Unit *unit, Amounts cost, Cause cause);

/* A change to a stat, as an event's whole amount. */
static inline int32_t stat_rounded(int64_t change) {
    return (int32_t)((change + (change < 0 ? -ONE : ONE) / 2) / ONE);
}
