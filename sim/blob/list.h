/* The steps of which all changes to a blob are made. Each leaves its event. */
#pragma once

#include "blob/blob.h"

/* Why a blob changes, and the command that changes it, if any. */
typedef struct Change {
    World *world;
    Name reason;
    int32_t by_command;
} Change;

void list_report(Change change, const Blob *blob, Name event, const Unit *unit, Link order);

Blob *list_create(Change change, int32_t player);
void list_join(Change change, Blob *blob, Unit *unit);

/* The unit stops counting as processing anything there. */
void list_leave(Change change, Unit *unit);

/* Appends an order to `list`, which is the blob's line or its interrupts. */
Listing *list_append(Change change, Blob *blob, Link *list, Link order);
void list_remove(Change change, Blob *blob, Link *list, Listing *listing);

/* Drops the orders that nobody owes, and dissolves a blob that has no orders or no members. */
void list_tidy(Change change, Blob *blob);

Task list_task(const World *world, Link link, bool interrupts);

/* Starts the first order in line, from `listing` on, whose exit does not hold already. */
void list_advance(World *world, Unit *unit, Listing *listing);

/* Marks an order that the unit is processing as completed, and starts its next if that was in line. */
void list_complete(Change change, Unit *unit, Link order);
