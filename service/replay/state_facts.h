/* What every reader of a state works out from its tables. */
#pragma once

#include "debrief/state.h"

/* A player's bank is its own stock and what its finished depots hold. */
int64_t state_bank(const State *state, const Player *player, Name resource);

typedef enum Standing { STANDING_QUEUED, STANDING_PROCESSING, STANDING_COMPLETED, STANDING_COUNT } Standing;

/* Where a member of a blob stands with one of its orders. */
Standing state_standing(const State *state, const Unit *member, const Listing *listing, bool in_line);

/* A unit's rows by id, or a blob's members. The caller frees the items. */
typedef VEC(const Unit *) UnitList;
void unit_list_sort(UnitList *units);
