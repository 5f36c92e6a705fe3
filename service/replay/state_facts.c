#include "replay/state_facts.h"

#include <stdlib.h>

int64_t state_bank(const State *state, const Player *player, Name resource) {
    int64_t total = state_stock(state, player->stock, resource);
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        if (unit->stock && !unit->site && unit->player == player->id)
            total += state_stock(state, unit->stock, resource);
    return total;
}

Standing state_standing(const State *state, const Unit *member, const Listing *listing, bool in_line) {
    if (!in_line) return state_serves(state, member, listing->order) ? STANDING_PROCESSING : STANDING_COMPLETED;
    const Listing *cursor = state_listings(state, member->cursor);
    return cursor == listing                    ? STANDING_PROCESSING
           : cursor && cursor->id < listing->id ? STANDING_QUEUED
                                                : STANDING_COMPLETED;
}

static int compare_by_id(const void *a, const void *b) {
    return (*(const Unit *const *)a)->id - (*(const Unit *const *)b)->id;
}

void unit_list_sort(UnitList *units) {
    if (units->count > 1) qsort(units->items, (size_t)units->count, sizeof *units->items, compare_by_id);
}
