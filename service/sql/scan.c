#include "sql/scan.h"

#include <stdlib.h>

static void close_tape(Scan *scan) {
    if (scan->tape.db) tape_close(&scan->tape);
    scan->tape.db = NULL;
    scan->rows.state = NULL;
}

bool scan_open(Scan *scan, Db *db, int64_t match, Error *error) {
    if (scan->tape.db && scan->tape.match == match) return true;
    close_tape(scan);
    scan->rows.names = &scan->tape.names;
    if (tape_open(&scan->tape, db, match, error)) return true;
    close_tape(scan);
    return false;
}

void scan_free(Scan *scan) {
    close_tape(scan);
    free(scan->rows.cells.items);
    arena_free(&scan->rows.texts);
    free(scan->units.items);
    free(scan);
}

void scan_start(Scan *scan, int32_t first_tick, int32_t last_tick) {
    scan->next_tick = first_tick;
    scan->last_tick = last_tick;
    scan->players_done = scan->families_done = scan->projectiles_done = scan->units_done = INT32_MAX;
}

/* One unit is found by a scan. A second call on that tick sorts them all, so that a join can search. */
static void choose_units(Scan *scan, bool is_new_tick) {
    UnitList *units = &scan->units;
    if (is_new_tick || !scan->has_all_units) {
        scan->has_all_units = !is_new_tick || !scan->unit;
        units->count = 0;
        EACH_ROW (const Unit, unit, scan->rows.state, TABLE_UNITS)
            if (scan->has_all_units || unit->id == scan->unit) VEC_PUSH(units, unit);
        unit_list_sort(units);
    }
    int32_t low = 0, high = scan->unit ? units->count : 0;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (units->items[middle]->id < scan->unit)
            low = middle + 1;
        else
            high = middle;
    }
    scan->units_done = low;
}

static bool enter_tick(Scan *scan, int32_t tick, Error *error) {
    Rows *rows = &scan->rows;
    bool is_new = !rows->state || scan->tick != tick || scan->follows_links > rows->is_checked;
    if (is_new) {
        rows->state = (scan->follows_links ? tape_seek : tape_seek_unchecked)(&scan->tape, tick, error);
        rows->is_checked = scan->follows_links;
        scan->tick = tick;
    }
    if (!rows->state) return false;
    scan->players_done = scan->function->of_player && !scan->unit ? 0 : INT32_MAX;
    scan->families_done = scan->function->of_family && !scan->unit ? 0 : INT32_MAX;
    scan->projectiles_done = scan->function->of_projectile ? 0 : INT32_MAX;
    if (scan->function->of_unit) choose_units(scan, is_new);
    return true;
}

static const void *next_row(const Scan *scan, TableId table, Link done) {
    return done == INT32_MAX ? NULL : table_after(&scan->rows.state->tables[table], done);
}

/* False if the tick in hand has no subject left. */
static bool visit_next(Scan *scan) {
    const Player *player = next_row(scan, TABLE_PLAYERS, scan->players_done);
    const Family *family = next_row(scan, TABLE_FAMILIES, scan->families_done);
    const Projectile *projectile = next_row(scan, TABLE_PROJECTILES, scan->projectiles_done);
    const Unit *unit = scan->units_done < scan->units.count ? scan->units.items[scan->units_done] : NULL;
    if (player) {
        scan->players_done = player->link;
        scan->function->of_player(&scan->rows, player);
    } else if (family) {
        scan->families_done = family->link;
        scan->function->of_family(&scan->rows, family);
    } else if (projectile) {
        scan->projectiles_done = projectile->link;
        scan->function->of_projectile(&scan->rows, projectile);
    } else if (unit && (!scan->unit || unit->id == scan->unit)) {
        scan->units_done++;
        scan->function->of_unit(&scan->rows, unit);
    } else {
        return false;
    }
    return true;
}

bool scan_on(Scan *scan, Error *error) {
    scan->rows.cells.count = 0;
    arena_free(&scan->rows.texts);
    while (!scan->rows.cells.count) {
        if (visit_next(scan)) continue;
        if (scan->next_tick > scan->last_tick) break;
        if (!enter_tick(scan, scan->next_tick++, error)) return false;
    }
    return true;
}
