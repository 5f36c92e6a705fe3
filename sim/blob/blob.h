/* Blobs: units that were ordered together, and the list of orders that they share.
 *
 * A member's cursor is the order in line that its manager has now. It has completed those before
 * it, and owes those after. Orders out of line have no cursor: a member is at one while it has a
 * task for it. */
#pragma once

#include "action/manager.h"

typedef struct Selection {
    Unit **units; /* by id; blob_order may reorder them */
    int32_t count;
} Selection;

/* Why a unit cannot take this body order in this mode, or 0. */
Name blob_refusal(const World *world, const Unit *unit, const Task *task, Name mode);

/* Gives a body order to units that do not refuse it. */
void blob_order(World *world, Selection selection, const Task *task, Name mode);

/* Learns of the tasks that ended, and moves their units on to their next orders. */
void blob_settle(World *world);

/* Takes a dying unit out of its blob. Its tasks stay, but serve no order. */
void blob_release(World *world, Unit *unit);

/* Takes an order out of a blob that lists it. Call blob_settle after. */
void blob_cancel(World *world, Blob *blob, Link order, int32_t by_command);
