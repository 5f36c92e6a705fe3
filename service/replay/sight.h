/* What a player sees of a state. It needs no rules, since each unit's sight is in the state. */
#pragma once

#include "debrief/state.h"

/* A flag for each unit, by its link. The caller frees them. */
bool *sight_of(const State *state, int32_t player, bool fog);

/* Whether any member is among those seen. With no flags, all is. */
bool sight_has_blob(const State *state, const bool *seen, const Blob *blob);

/* A flag for each projectile, under fog. One is seen as a flyer is, whoever fired it. */
bool *sight_of_projectiles(const State *state, int32_t player);
