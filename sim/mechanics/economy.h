/* Resources: stocks, banks, depots and the ledger.
 *
 * Nothing is made or unmade unseen. For each resource, what is in nodes, carried, stored and in
 * sites, with all that was spent and lost, equals all that was added. */
#pragma once

#include "world/world.h"

/* `amount` may be negative. */
void stock_add(World *world, Link *list, Name resource, int64_t amount);

/* Puts something new into a stock, and in the ledger. */
void stock_grant(World *world, Link *list, Amounts amounts);

/* Moves all of a stock to another, and frees its rows. */
void stock_pour(World *world, Link *from, Link *to);

/* The player's own stock, and what its depots with a cap hold. */
int64_t bank_amount(const World *world, int32_t player, Name resource);
bool bank_covers(const World *world, int32_t player, Amounts cost);

/* Moves a cost, which the bank must cover, to another stock. */
void bank_pay(World *world, int32_t player, Amounts cost, Link *to);
/* Notes on a task what it cost, so that a refund gives back just that, whatever the rules say by then. */
void payment_note(World *world, Frame *root, Amounts cost);
void payment_refund(World *world, int32_t player, Frame *root);

/* How much more of a resource a building takes, and how much it can hand out. 0 unless it is a
 * finished depot for that resource. */
int64_t depot_room(const World *world, const Unit *depot, Name resource);
int64_t depot_holds(const World *world, const Unit *depot, Name resource);

/* Where a depot keeps what it is given. */
Link *depot_stock(const World *world, Unit *depot);

/* Moves part of a unit's load to a stock, or part of a stock to its load. */
void load_give(World *world, Unit *unit, Link *to, int32_t amount);
void load_take(World *world, Unit *unit, Link *from, Name resource, int32_t amount);
