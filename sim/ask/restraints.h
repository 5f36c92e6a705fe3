/* What would keep a unit from an action by whatever way it began. */
#pragma once

#include "debrief/obstacles.h"
#include "world/world.h"

void restraints_find(const World *world, Sought sought, Obstacles *obstacles);
