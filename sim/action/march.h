/* What the members of a formation go by as they walk. */
#pragma once

#include "nav/nav.h"

/* For those of the unit's blob that are at this order. It is worked out once in a tick. */
const March *march_of(World *world, const Unit *unit, const Order *order);
