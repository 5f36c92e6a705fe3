#include "sql/walk.h"

#include <stdlib.h>

static void close_tape(Walk *walk) {
    if (walk->tape.db) tape_close(&walk->tape);
    walk->tape.db = NULL;
    walk->rows.state = NULL;
}

bool walk_open(Walk *walk, Db *db, int64_t match, Error *error) {
    if (walk->tape.db && walk->tape.match == match) return true;
    close_tape(walk);
    walk->rows.names = &walk->tape.names;
    if (tape_open(&walk->tape, db, match, error)) return true;
    close_tape(walk);
    return false;
}

void walk_free(Walk *walk) {
    close_tape(walk);
    free(walk->rows.cells.items);
    arena_free(&walk->rows.texts);
    free(walk->units.items);
    free(walk);
}

void walk_start(Walk *walk, int32_t first_tick, int32_t last_tick) {
    walk->next_tick = first_tick;
    walk->last_tick = last_tick;
    walk->players_done = walk->families_done = walk->units_done = INT32_MAX;
}

/* One unit is found by a scan. A second call on that tick sorts them all, so that a join can search. */
static void choose_units(Walk *walk, bool is_new_tick) {
    UnitList *units = &walk->units;
    if (is_new_tick || !walk->has_all_units) {
        walk->has_all_units = !is_new_tick || !walk->unit;
        units->count = 0;
        EACH_ROW (const Unit, unit, walk->rows.state, TABLE_UNITS)
            if (walk->has_all_units || unit->id == walk->unit) VEC_PUSH(units, unit);
        unit_list_sort(units);
    }
    int32_t low = 0, high = walk->unit ? units->count : 0;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (units->items[middle]->id < walk->unit)
            low = middle + 1;
        else
            high = middle;
    }
    walk->units_done = low;
}

static bool enter_tick(Walk *walk, int32_t tick, Error *error) {
    Rows *rows = &walk->rows;
    bool is_new = !rows->state || walk->tick != tick || walk->follows_links > rows->is_checked;
    if (is_new) {
        rows->state = (walk->follows_links ? tape_seek : tape_seek_unchecked)(&walk->tape, tick, error);
        rows->is_checked = walk->follows_links;
        walk->tick = tick;
    }
    if (!rows->state) return false;
    walk->players_done = walk->function->of_player && !walk->unit ? 0 : INT32_MAX;
    walk->families_done = walk->function->of_family && !walk->unit ? 0 : INT32_MAX;
    if (walk->function->of_unit) choose_units(walk, is_new);
    return true;
}

static const void *next_row(const Walk *walk, TableId table, Link done) {
    return done == INT32_MAX ? NULL : table_after(&walk->rows.state->tables[table], done);
}

/* False if the tick in hand has no subject left. */
static bool visit_next(Walk *walk) {
    const Player *player = next_row(walk, TABLE_PLAYERS, walk->players_done);
    const Family *family = next_row(walk, TABLE_FAMILIES, walk->families_done);
    const Unit *unit = walk->units_done < walk->units.count ? walk->units.items[walk->units_done] : NULL;
    if (player) {
        walk->players_done = player->link;
        walk->function->of_player(&walk->rows, player);
    } else if (family) {
        walk->families_done = family->link;
        walk->function->of_family(&walk->rows, family);
    } else if (unit && (!walk->unit || unit->id == walk->unit)) {
        walk->units_done++;
        walk->function->of_unit(&walk->rows, unit);
    } else {
        return false;
    }
    return true;
}

bool walk_on(Walk *walk, Error *error) {
    walk->rows.cells.count = 0;
    arena_free(&walk->rows.texts);
    while (!walk->rows.cells.count) {
        if (visit_next(walk)) continue;
        if (walk->next_tick > walk->last_tick) break;
        if (!enter_tick(walk, walk->next_tick++, error)) return false;
    }
    return true;
}
