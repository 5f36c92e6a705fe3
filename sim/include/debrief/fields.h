/* Every field of the world's state, declared once.
 *
 * These lists make the row structs, and drive the tape, the hash, the diff and the load checks.
 * What is unusual about a table or a field stands in the two lists of traits at the end.
 * Each entry is X(name, role, kind, meaning):
 *
 *   role  WORLD is what a player could see, and is compared by `diff`. BOOK is bookkeeping.
 *   kind  NUMBER; NAME (see names.h); LENGTH, in thousandths of a tile; MOTION, a length that
 *         tends to change at a steady rate; or the table that the field links to.
 *
 * A link is a slot plus one, and is used for rows that the holder keeps alive. What may vanish is
 * held by id. Append new fields at the end of a list, with 0 as their default: then old tapes
 * load, and their hashes hold. Fields that change often stand first, where they cost fewest bits. */
#pragma once

// clang-format off
#define GLOBALS_FIELDS(X) \
    X(id,            BOOK,  NUMBER, "always 1") \
    X(last_action,   BOOK,  NUMBER, "highest action id given out") \
    X(last_row,      BOOK,  NUMBER, "highest id given to a row that has no run of its own") \
    X(last_decision, BOOK,  NUMBER, "highest decision id") \
    X(last_command,  BOOK,  NUMBER, "highest command id") \
    X(last_blob,     BOOK,  NUMBER, "highest blob id") \
    X(last_unit,     BOOK,  NUMBER, "highest unit id") \
    X(tick,          BOOK,  MOTION, "ticks run so far") \
    X(seed,          BOOK,  NUMBER, "of every random stream") \
    X(draws,         BOOK,  NUMBER, "random numbers that the rules have drawn") \
    X(obstacles,     BOOK,  NUMBER, "rises when a building or node comes or goes") \
    X(added,         BOOK,  STOCKS, "all that was ever put into the world") \
    X(spent,         BOOK,  STOCKS, "all that was paid, built in or eaten") \
    X(lost,          BOOK,  STOCKS, "all that was destroyed") \
    X(winner,        WORLD, NUMBER, "a player, or 0") \
    X(end_reason,    WORLD, NAME,   "why the match ended; 0 while it runs") \
    X(last_occasion, BOOK,  NUMBER, "highest id of an occasion, which is a running of effects")

#define PLAYER_FIELDS(X) \
    X(id,        WORLD, NUMBER,   "from 1") \
    X(draws,     BOOK,  NUMBER,   "random numbers that its bot has drawn") \
    X(stock,     BOOK,  STOCKS,   "its bank, less what depots with a cap hold") \
    X(upgrades,  BOOK,  UPGRADES, "what it has researched") \
    X(memory,    BOOK,  MEMORIES, "its bot's memory") \
    X(voided,    BOOK,  VOIDS,    "inputs cancelled before their tick") \
    X(jobs,      BOOK,  JOBS,     "its faction actions") \
    X(start_x,   WORLD, LENGTH,   "where it began") \
    X(start_y,   WORLD, LENGTH,   "where it began") \
    X(has_owned, BOOK,  NUMBER,   "1 once it has owned anything") \
    X(resigned,  WORLD, NUMBER,   "1 once it has resigned") \
    X(team,      WORLD, NUMBER,   "as the setup gives it; 0 for one who is alone") \
    X(stats,     BOOK,  STATS,    "its named numbers") \
    X(sightings, BOOK,  SIGHTINGS, "the enemies that it remembers, by id") \
    X(lookouts,  BOOK,  LOOKOUTS, "the first of the places that it remembers")

#define FAMILY_FIELDS(X) \
    X(id,     BOOK,  NUMBER, "a row id") \
    X(player, WORLD, NUMBER, "its faction") \
    X(number, WORLD, NUMBER, "its public id, among its player's families") \
    X(size,   WORLD, NUMBER, "living members") \
    X(first,  BOOK,  UNITS,  "first member") \
    X(stock,  BOOK,  STOCKS, "its larder") \
    X(jobs,   BOOK,  JOBS,   "its family actions")

#define UNIT_FIELDS(X) \
    X(id,          WORLD, NUMBER,    "shared by units, buildings and nodes") \
    X(x,           WORLD, MOTION,    "of its centre") \
    X(y,           WORLD, MOTION,    "of its centre") \
    X(best,        BOOK,  LENGTH,    "least distance left so far on this walk") \
    X(progress,    WORLD, MOTION,    "ticks of labour put into a site") \
    X(hp,          WORLD, NUMBER,    "hit points left") \
    X(ready_tick,  BOOK,  NUMBER,    "first tick it may strike again") \
    X(body,        BOOK,  FRAMES,    "top of its body stack") \
    X(aux,         BOOK,  FRAMES,    "top of its aux stack") \
    X(work,        BOOK,  FRAMES,    "top of its work stack") \
    X(activity,    WORLD, NAME,      "what it is seen to do") \
    X(cargo,       WORLD, NAME,      "the resource it carries") \
    X(load,        WORLD, NUMBER,    "how much of it") \
    X(plan,        BOOK,  NUMBER,    "a Plan: what its route leads to") \
    X(plan_x,      BOOK,  LENGTH,    "where the goal was when the route was made") \
    X(plan_y,      BOOK,  LENGTH,    "where the goal was when the route was made") \
    X(plan_epoch,  BOOK,  NUMBER,    "globals.obstacles when the route was made") \
    X(route,       BOOK,  CORNERS,   "next corner of its route") \
    X(stall,       BOOK,  NUMBER,    "checks on this walk that found no progress") \
    X(awake_until, BOOK,  NUMBER,    "last tick it steps out of an overlap by itself") \
    X(stance,      BOOK,  NUMBER,    "a Stance: how it meets other units") \
    X(amount,      WORLD, NUMBER,    "left in a node") \
    X(miners,      BOOK,  NUMBER,    "mining this node now") \
    X(claims,      BOOK,  NUMBER,    "actions assigned to it") \
    X(hurt_tick,   BOOK,  NUMBER,    "when it was last struck") \
    X(attacker,    BOOK,  NUMBER,    "id of the unit that struck it last") \
    X(pending,     BOOK,  FRAMES,    "its tasks not yet started, best first") \
    X(last_task,   BOOK,  NUMBER,    "action id of the task that ended last") \
    X(blob,        BOOK,  BLOBS,     "the blob it is in") \
    X(blob_before, BOOK,  UNITS,     "the member before it") \
    X(blob_after,  BOOK,  UNITS,     "the member after it") \
    X(cursor,      BOOK,  LISTINGS,  "the order in line that it is at; 0 when it owes none") \
    X(arrived,     BOOK,  NUMBER,    "the command under which it last arrived") \
    X(type,        WORLD, NAME,      "its type in the rules") \
    X(kind,        WORLD, NAME,      "unit, building or resource") \
    X(player,      WORLD, NUMBER,    "its owner; 0 is neutral") \
    X(radius,      WORLD, LENGTH,    "of a unit; half the side of anything else") \
    X(sight,       WORLD, LENGTH,    "how far it sees") \
    X(site,        WORLD, NUMBER,    "while it is a site, the labour it takes in all") \
    X(family,      BOOK,  FAMILIES,  "the family it is in") \
    X(kin,         BOOK,  UNITS,     "next member of its family, or node of its field") \
    X(field,       BOOK,  FIELDS,    "the field that a node is in") \
    X(stock,       BOOK,  STOCKS,    "a site's materials, or what a depot with a cap holds") \
    X(effects,     BOOK,  EFFECTS,   "the abilities it has used") \
    X(memory,      BOOK,  MEMORIES,  "what its player's bot remembers of it") \
    X(faltered,    BOOK,  NUMBER,    "1 if the task that was last dealt to it failed") \
    X(side,        BOOK,  NUMBER,    "a Side: which way its walk goes round those who stand fast") \
    X(placed,      BOOK,  NUMBER,    "while it is a plan, the command that placed it") \
    X(input,       BOOK,  NUMBER,    "the input behind that command") \
    X(places,      BOOK,  PLACES,    "its places in the formations that it owes") \
    X(waits_until, BOOK,  NUMBER,    "the last tick that it will wait in line behind friends who fight") \
    X(depth,       WORLD, LENGTH,    "half its extent from north to south, if it is not square") \
    X(max_hp,      WORLD, NUMBER,    "its hit points when whole, if they are not its type's") \
    X(stats,       BOOK,  STATS,     "its named numbers") \
    X(statuses,    BOOK,  STATUSES,  "those that are on it") \
    X(holder,      WORLD, NUMBER,    "id of the unit that it is inside") \
    X(passengers,  WORLD, NUMBER,    "units inside it") \
    X(height,      WORLD, NUMBER,    "of the ground under it") \
    X(aloft,       WORLD, NUMBER,    "1 if it flies") \
    X(hidden,      WORLD, NUMBER,    "1 if enemies see it only by detection") \
    X(detects,     WORLD, LENGTH,    "how far it sees what is hidden") \
    X(spawner,     BOOK,  NUMBER,    "id of the unit whose effect made it")

/* What an action or an order is aimed at. */
#define ARGUMENT_FIELDS(X) \
    X(target,    BOOK, NUMBER, "a unit id") \
    X(has_point, BOOK, NUMBER, "1 if x and y are given") \
    X(x,         BOOK, LENGTH, "of the point") \
    X(y,         BOOK, LENGTH, "of the point") \
    X(type,      BOOK, NAME,   "a unit type, resource, ability or upgrade") \
    X(amount,    BOOK, NUMBER, "a whole number")

/* An action on a stack, or a task that is still pending. */
#define FRAME_FIELDS(X) \
    X(id,         BOOK, NUMBER, "the action id") \
    X(succeeded,  BOOK, NUMBER, "children that ended well") \
    X(last_child, BOOK, NAME,   "the child that has just ended well") \
    X(deadline,   BOOK, NUMBER, "when its core step's timer runs out") \
    X(seat,       BOOK, NUMBER, "id of the node at which it holds a place") \
    X(delivered,  BOOK, NUMBER, "resources deposited by it and all it set going") \
    X(action,     BOOK, NAME,   "its action in the rules") \
    X(cause,      BOOK, NAME,   "the condition that pushed it") \
    X(next,       BOOK, FRAMES, "the frame beneath it, or the next pending task") \
    X(parent,     BOOK, NUMBER, "id of the action that pushed or dealt it") \
    X(depth,      BOOK, NUMBER, "frames beneath it") \
    X(started,    BOOK, NUMBER, "tick of its push; 0 while it is pending") \
    X(channel,    BOOK, NAME,   "0 for a family's or faction's") \
    X(priority,   BOOK, NUMBER, "of its task") \
    X(command,    BOOK, NUMBER, "the command behind its task") \
    X(order,      BOOK, ORDERS, "on a root, the blob order that it serves") \
    X(retry,      BOOK, NUMBER, "failures in a row that its parent will bear") \
    ARGUMENT_FIELDS(X) \
    X(field,      BOOK, FIELDS, "the field of its latest target") \
    X(origin_x,   BOOK, LENGTH, "where the unit stood when its task began") \
    X(origin_y,   BOOK, LENGTH, "where the unit stood when its task began") \
    X(is_root,    BOOK, NUMBER, "1 for the bottom frame of a task") \
    X(input,      BOOK, NUMBER, "the input behind a root") \
    X(dealer,     BOOK, FRAMES, "on a root, the frame that dealt it") \
    X(failures,   BOOK, NUMBER, "children in a row that ended badly") \
    X(expires,    BOOK, NUMBER, "tick at which it has waited or run too long") \
    X(interrupts, BOOK, NUMBER, "1 if it may suspend an equal priority") \
    X(suspended,  BOOK, NUMBER, "1 on a root while another task is above it") \
    X(ended,      BOOK, NAME,   "why it will pop when it is on top again") \
    X(setback,    BOOK, NAME,   "why a task that it dealt last failed") \
    X(reflex,     BOOK, NAME,   "on a root, the reflex that set it off") \
    X(paid,       BOOK, PAYMENTS, "on a root of the work channel, what it cost; never empty")

#define ORDER_FIELDS(X) \
    X(id,       BOOK, NUMBER, "the command that gave it") \
    X(arrivals, BOOK, NUMBER, "units that reached its point") \
    X(listings, BOOK, NUMBER, "blob lists that hold it") \
    X(size,     BOOK, NUMBER, "units it was given to") \
    X(input,    BOOK, NUMBER, "the input behind the command") \
    X(action,   BOOK, NAME,   "what to do") \
    ARGUMENT_FIELDS(X) \
    X(formation, BOOK, NAME,  "the shape that its units keep")

#define BLOB_FIELDS(X) \
    X(id,         BOOK, NUMBER,   "the blob id") \
    X(size,       BOOK, NUMBER,   "members") \
    X(first,      BOOK, UNITS,    "first member") \
    X(line,       BOOK, LISTINGS, "its orders, oldest first") \
    X(interrupts, BOOK, LISTINGS, "its orders out of line, oldest first") \
    X(listed,     BOOK, NUMBER,   "orders in both lists") \
    X(player,     BOOK, NUMBER,   "its members' owner")

/* An order's place in one blob's list. */
#define LISTING_FIELDS(X) \
    X(id,         BOOK, NUMBER,   "a row id") \
    X(processing, BOOK, NUMBER,   "members that are at it") \
    X(next,       BOOK, LISTINGS, "the order after it") \
    X(order,      BOOK, ORDERS,   "what is listed")

/* One of the stacks that a family or faction runs side by side. */
#define JOB_FIELDS(X) \
    X(id,   BOOK, NUMBER, "a row id") \
    X(top,  BOOK, FRAMES, "top of the stack") \
    X(next, BOOK, JOBS,   "the owner's next")

#define CORNER_FIELDS(X) \
    X(id,   BOOK, NUMBER,  "a row id") \
    X(x,    BOOK, LENGTH,  "where the route turns") \
    X(y,    BOOK, LENGTH,  "where the route turns") \
    X(rest, BOOK, LENGTH,  "length of the route from here") \
    X(next, BOOK, CORNERS, "the corner after it")

/* Nodes of one resource that lie close together. */
#define FIELD_FIELDS(X) \
    X(id,       BOOK, NUMBER, "a row id") \
    X(first,    BOOK, UNITS,  "first node") \
    X(resource, BOOK, NAME,   "what they yield")

/* An enemy, as a player last saw it. */
#define SIGHTING_FIELDS(X) \
    X(id,     BOOK, NUMBER,    "a row id") \
    X(tick,   BOOK, NUMBER,    "when it was seen") \
    X(x,      BOOK, LENGTH,    "where it was") \
    X(y,      BOOK, LENGTH,    "where it was") \
    X(hp,     BOOK, NUMBER,    "its hit points then") \
    X(unit,   BOOK, NUMBER,    "its id") \
    X(type,   BOOK, NAME,      "its type in the rules") \
    X(player, BOOK, NUMBER,    "its owner") \
    X(next,   BOOK, SIGHTINGS, "that of the next higher id")

/* A square of the ground, and when a player last saw it. */
#define LOOKOUT_FIELDS(X) \
    X(id,      BOOK, NUMBER, "a row id") \
    X(watched, BOOK, NUMBER, "1 while it is in sight") \
    X(tick,    BOOK, NUMBER, "when it last was; 0 while it is, and before") \
    X(player,  BOOK, NUMBER, "who remembers it") \
    X(x,       BOOK, LENGTH, "of its middle") \
    X(y,       BOOK, LENGTH, "of its middle")

/* What depends on the rules is kept as keyed rows, in a list per owner. */
#define ENTRY_FIELDS(X, TABLE, ROLE, KEY) \
    X(id,    BOOK, NUMBER, "a row id") \
    X(value, ROLE, NUMBER, "an amount; an effect's last tick; the low half of a memory") \
    X(extra, BOOK, NUMBER, "when an ability is ready; the high half of an amount or a memory") \
    X(uses,  BOOK, NUMBER, "times an ability was used") \
    X(key,   ROLE, KEY,    "a resource, upgrade, ability, memory or input") \
    X(next,  BOOK, TABLE,  "the owner's next")

#define STOCK_FIELDS(X)   ENTRY_FIELDS(X, STOCKS, WORLD, NAME)
#define UPGRADE_FIELDS(X) ENTRY_FIELDS(X, UPGRADES, WORLD, NAME)
#define EFFECT_FIELDS(X)  ENTRY_FIELDS(X, EFFECTS, WORLD, NAME)
#define MEMORY_FIELDS(X)  ENTRY_FIELDS(X, MEMORIES, BOOK, NAME)
#define VOID_FIELDS(X)    ENTRY_FIELDS(X, VOIDS, BOOK, NUMBER)
#define PAYMENT_FIELDS(X) ENTRY_FIELDS(X, PAYMENTS, BOOK, NAME)
#define PLACE_FIELDS(X)   ENTRY_FIELDS(X, PLACES, BOOK, NUMBER) /* x and y, by order */

/* These two begin as an entry does. A steady rate is kept as a slope, and so changes no cell from tick to tick. */
#define STAT_FIELDS(X) \
    X(id,    BOOK,  NUMBER, "a row id") \
    X(value, WORLD, LENGTH, "in thousandths, until `since`") \
    X(rate,  WORLD, LENGTH, "what it gains in each tick after that") \
    X(since, BOOK,  NUMBER, "a tick") \
    X(key,   WORLD, NAME,   "its name in the rules") \
    X(next,  BOOK,  STATS,  "the owner's next") \
    X(low,   WORLD, LENGTH, "its least") \
    X(high,  WORLD, LENGTH, "its most")

#define STATUS_FIELDS(X) \
    X(id,       BOOK,  NUMBER,   "a row id") \
    X(value,    WORLD, NUMBER,   "how many times over it is on") \
    X(until,    BOOK,  NUMBER,   "its last tick; 0 if it has none") \
    X(source,   BOOK,  NUMBER,   "id of the unit that put it on") \
    X(key,      WORLD, NAME,     "its name in the rules") \
    X(next,     BOOK,  STATUSES, "the unit's next") \
    X(occasion, BOOK,  NUMBER,   "that put it on") \
    X(since,    BOOK,  NUMBER,   "the tick of that")

#define PROJECTILE_FIELDS(X) \
    X(id,       WORLD, NUMBER, "that of the occasion that fired it") \
    X(x,        WORLD, MOTION, "where it is") \
    X(y,        WORLD, MOTION, "where it is") \
    X(goal_x,   WORLD, LENGTH, "where it is bound") \
    X(goal_y,   WORLD, LENGTH, "where it is bound") \
    X(weapon,   WORLD, NAME,   "its weapon in the rules") \
    X(player,   WORLD, NUMBER, "whose it is") \
    X(source,   WORLD, NUMBER, "id of the unit that fired it") \
    X(type,     BOOK,  NAME,   "that unit's type") \
    X(target,   WORLD, NUMBER, "id of the unit that it was fired at") \
    X(damage,   BOOK,  NUMBER, "as it was then") \
    X(splash,   BOOK,  LENGTH, "as it was then") \
    X(fired,    BOOK,  NUMBER, "the tick of that")

/* X(constant, name, row struct, fields). Only ever append. */
#define STATE_TABLES(X) \
    X(GLOBALS,  globals,  Globals, GLOBALS_FIELDS) \
    X(UNITS,    units,    Unit,    UNIT_FIELDS) \
    X(FRAMES,   frames,   Frame,   FRAME_FIELDS) \
    X(STOCKS,   stocks,   Entry,   STOCK_FIELDS) \
    X(CORNERS,  corners,  Corner,  CORNER_FIELDS) \
    X(PLAYERS,  players,  Player,  PLAYER_FIELDS) \
    X(ORDERS,   orders,   Order,   ORDER_FIELDS) \
    X(BLOBS,    blobs,    Blob,    BLOB_FIELDS) \
    X(LISTINGS, listings, Listing, LISTING_FIELDS) \
    X(FAMILIES, families, Family,  FAMILY_FIELDS) \
    X(JOBS,     jobs,     Job,     JOB_FIELDS) \
    X(FIELDS,   fields,   Field,   FIELD_FIELDS) \
    X(UPGRADES, upgrades, Entry,   UPGRADE_FIELDS) \
    X(EFFECTS,  effects,  Entry,   EFFECT_FIELDS) \
    X(MEMORIES, memories, Entry,   MEMORY_FIELDS) \
    X(VOIDS,    voids,    Entry,   VOID_FIELDS) \
    X(PAYMENTS, payments, Entry,   PAYMENT_FIELDS) \
    X(PLACES,   places,   Entry,   PLACE_FIELDS) \
    X(STATS,    stats,    Stat,    STAT_FIELDS) \
    X(STATUSES, statuses, Status,  STATUS_FIELDS) \
    X(PROJECTILES, projectiles, Projectile, PROJECTILE_FIELDS) \
    X(SIGHTINGS, sightings, Sighting, SIGHTING_FIELDS) \
    X(LOOKOUTS, lookouts, Lookout, LOOKOUT_FIELDS)

/* X(table, traits). The rows of a table that is not listed stand free, as units do.
 *
 *   OWNED  each row is in exactly one list, which some other row's link holds.
 *   KEYED  its rows are Entries, which `diff` pairs by key if their `value` is WORLD.
 *   MANY   a unit may hold about 80 rows of it; of any other, 16.
 *
 * `diff` pairs free rows by their `id` if that is WORLD, and else by slot. */
#define STATE_TABLE_TRAITS(X) \
    X(FRAMES,   TRAIT_OWNED | TRAIT_MANY) \
    X(STOCKS,   TRAIT_OWNED | TRAIT_KEYED) \
    X(CORNERS,  TRAIT_OWNED | TRAIT_MANY) \
    X(LISTINGS, TRAIT_OWNED) \
    X(JOBS,     TRAIT_OWNED) \
    X(SIGHTINGS, TRAIT_OWNED) \
    X(UPGRADES, TRAIT_OWNED | TRAIT_KEYED) \
    X(EFFECTS,  TRAIT_OWNED | TRAIT_KEYED) \
    X(MEMORIES, TRAIT_OWNED | TRAIT_KEYED | TRAIT_MANY) \
    X(VOIDS,    TRAIT_OWNED | TRAIT_KEYED) \
    X(PAYMENTS, TRAIT_OWNED | TRAIT_KEYED | TRAIT_MANY) \
    X(PLACES,   TRAIT_OWNED | TRAIT_KEYED | TRAIT_MANY) \
    X(STATS,    TRAIT_OWNED | TRAIT_KEYED | TRAIT_MANY) \
    X(STATUSES, TRAIT_OWNED | TRAIT_KEYED | TRAIT_MANY)

/* X(table, row struct, field, traits)
 *
 *   SIGNED    it may hold any bits. Every other number or length is never negative.
 *   BORROWED  a link to an OWNED row that some other link holds.
 *   WHOLE     a MOTION that counts ticks, and not thousandths.
 *   UNSEEN    a list of WORLD entries that no player could see.
 *   SHOWN_ID  users know the row by this, and not by its `id`.
 *   HIGH      it counts the multiples of 2^31 in the entry's `value`. */
#define STATE_FIELD_TRAITS(X) \
    X(GLOBALS,  Globals, tick,     TRAIT_WHOLE) \
    X(GLOBALS,  Globals, seed,     TRAIT_SIGNED) \
    X(GLOBALS,  Globals, draws,    TRAIT_SIGNED) \
    X(GLOBALS,  Globals, added,    TRAIT_UNSEEN) \
    X(GLOBALS,  Globals, spent,    TRAIT_UNSEEN) \
    X(GLOBALS,  Globals, lost,     TRAIT_UNSEEN) \
    X(PLAYERS,  Player,  draws,    TRAIT_SIGNED) \
    X(FAMILIES, Family,  number,   TRAIT_SHOWN_ID) \
    X(UNITS,    Unit,    progress, TRAIT_WHOLE) \
    X(UNITS,    Unit,    claims,   TRAIT_SIGNED) \
    X(UNITS,    Unit,    cursor,   TRAIT_BORROWED) \
    X(FRAMES,   Frame,   dealer,   TRAIT_BORROWED) \
    X(STOCKS,   Entry,   value,    TRAIT_SIGNED) \
    X(STOCKS,   Entry,   extra,    TRAIT_SIGNED | TRAIT_HIGH) \
    X(STATS,    Stat,    value,    TRAIT_SIGNED) \
    X(STATS,    Stat,    rate,     TRAIT_SIGNED) \
    X(STATS,    Stat,    low,      TRAIT_SIGNED) \
    X(STATS,    Stat,    high,     TRAIT_SIGNED) \
    X(MEMORIES, Entry,   value,    TRAIT_SIGNED) \
    X(MEMORIES, Entry,   extra,    TRAIT_SIGNED)
// clang-format on
