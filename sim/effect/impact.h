/* What the files of this folder share: gather.c works effects out, and apply.c makes them so. */
#pragma once

#include "sense/scope.h"

/* One effect, on one recipient, with all that it needs worked out. */
typedef struct Impact {
    const Effect *effect;
    const Occasion *occasion;
    Cause cause;
    int32_t recipient; /* 0 for a place alone */
    Name name;
    Value amount;
    Arguments arguments; /* its place; or those of the task that it gives */
} Impact;

typedef struct Round {
    World *world;
    VEC(Impact) impacts;
    int32_t budget; /* of recipients, for the rest of the tick */
    Ints recipients;
    bool has_moved; /* an effect may have changed where a unit is */
} Round;

/* The unit whose occasion it is or, if that is gone, a stand-in of its type at its place. */
const Unit *occasion_self(const World *world, const Occasion *occasion, Unit *stand_in);

/* Records that something of an occasion came to nothing. */
void occasion_fizzle(World *world, const Occasion *occasion, Cause cause, Name reason);

void impacts_gather(Round *round, const Occasion *occasion);

/* Whether the recipients can pay all that the impacts of one occasion ask of them. */
bool impacts_are_affordable(const World *world, const Impact *first, const Impact *end);

/* Gives why it came to nothing, or 0. */
Name impact_apply(World *world, const Impact *impact);
