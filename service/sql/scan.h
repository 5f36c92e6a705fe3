/* The rows of one call of a table function, made as they are asked for: tick by tick, and in a tick
 * the players, the families, and the units by id. */
#pragma once

#include "replay/state_facts.h"
#include "sql/rows.h"
#include "store/tape.h"

typedef struct Scan {
    Tape tape;    /* open unless its `db` is NULL; kept from call to call, with the state in hand */
    Rows rows;    /* of the subject in hand */
    int32_t tick; /* of `rows.state` */

    const TableFunction *function;
    int32_t next_tick, last_tick;
    int64_t unit; /* the only one wanted; 0 for all */
    bool follows_links;

    UnitList units; /* of the state in hand, by id */
    bool has_all_units;
    int32_t players_done, families_done, projectiles_done, units_done; /* INT32_MAX when none is left */
} Scan;

/* Keeps the tape if it is that match's already. All calls on a scan must see one snapshot. */
bool scan_open(Scan *scan, Db *db, int64_t match, Error *error);
void scan_free(Scan *scan);

/* Set `function`, `unit` and `follows_links` first. */
void scan_start(Scan *scan, int32_t first_tick, int32_t last_tick);

/* Replaces `rows.cells` with the next rows. It leaves none at the end. */
bool scan_on(Scan *scan, Error *error);
