#include "replay/sight.h"

#include <stdlib.h>

/* A team's units that can see anything, from west to east. */
typedef struct Viewers {
    VEC(const Unit *) units;
    int32_t farthest;
} Viewers;

static int compare_by_x(const void *a, const void *b) {
    return (*(const Unit *const *)a)->x - (*(const Unit *const *)b)->x;
}

static Viewers viewers_of(const State *state, int32_t player, bool fog) {
    Viewers viewers = {0};
    EACH_ROW (const Unit, unit, state, TABLE_UNITS) {
        if (!state_are_allies(state, player, unit->player) || (!fog && !unit->detects)) continue;
        VEC_PUSH(&viewers.units, unit);
        viewers.farthest = MAX_OF(viewers.farthest, MAX_OF(unit->sight, unit->detects));
    }
    if (viewers.units.count)
        qsort(viewers.units.items, (size_t)viewers.units.count, sizeof *viewers.units.items, compare_by_x);
    return viewers;
}

static bool viewers_see(const Viewers *viewers, const Unit *unit) {
    const Unit *const *items = viewers->units.items;
    int32_t reach = viewers->farthest + unit->radius, low = 0;
    for (int32_t high = viewers->units.count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (items[middle]->x < unit->x - reach)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < viewers->units.count && items[low]->x <= unit->x + reach; low++)
        if (unit_sees(items[low], unit)) return true;
    return false;
}

bool *sight_of(const State *state, int32_t player, bool fog) {
    bool *seen = memory_alloc((size_t)state->tables[TABLE_UNITS].end + 1, sizeof *seen);
    Viewers viewers = viewers_of(state, player, fog);
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        seen[unit->link] = state_are_allies(state, player, unit->player) || unit->kind == WORD_RESOURCE ||
                           (!fog && !unit_is_off_the_map(unit) && !unit->hidden) || viewers_see(&viewers, unit);
    free(viewers.units.items);
    return seen;
}

bool sight_has_blob(const State *state, const bool *seen, const Blob *blob) {
    EACH_LINKED (const Unit, member, state, TABLE_UNITS, seen ? blob->first : 0, blob_after)
        if (seen[member->link]) return true;
    return !seen;
}

bool *sight_of_projectiles(const State *state, int32_t player) {
    bool *seen = memory_alloc((size_t)state->tables[TABLE_PROJECTILES].end + 1, sizeof *seen);
    Viewers viewers = viewers_of(state, player, true);
    EACH_ROW (const Projectile, shot, state, TABLE_PROJECTILES)
        seen[shot->link] = viewers_see(&viewers, &(Unit){.x = shot->x, .y = shot->y, .aloft = 1});
    free(viewers.units.items);
    return seen;
}
