/* What the files of this folder share. */
#pragma once

#include "debrief/game.h"
#include "world/world.h"

struct Game {
    Setup setup;
    World world;
    int32_t cached_flows;
};

extern const Vocabulary vocabulary;

/* Gives a map with no starts one for each player, and expansions where there is room. */
bool starts_choose(Setup *setup, Error *error);

/* Fills an empty world with all that stands at tick 0. */
bool opening_place(World *world, Error *error);

/* Whether the rules and the map have all that a state uses. */
bool restore_check(const Setup *setup, const State *state, Error *error);
