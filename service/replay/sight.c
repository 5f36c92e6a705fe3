#include "replay/sight.h"

#include <stdlib.h>

static int compare_by_x(const void *a, const void *b) {
    return (*(const Unit *const *)a)->x - (*(const Unit *const *)b)->x;
}

bool *sight_of(const State *state, int32_t player, bool fog) {
    bool *seen = memory_alloc((size_t)state->tables[TABLE_UNITS].end + 1, sizeof *seen);
    VEC(const Unit *) viewers = {0};
    int32_t farthest = 0;
    EACH_ROW (const Unit, unit, state, TABLE_UNITS) {
        bool is_friend = state_are_allies(state, player, unit->player);
        seen[unit->link] =
            is_friend || unit->kind == WORD_RESOURCE || (!fog && !unit_is_off_the_map(unit) && !unit->hidden);
        if (!is_friend || (!fog && !unit->detects)) continue;
        VEC_PUSH(&viewers, unit);
        farthest = MAX_OF(farthest, MAX_OF(unit->sight, unit->detects));
    }
    if (viewers.count) qsort(viewers.items, (size_t)viewers.count, sizeof *viewers.items, compare_by_x);
    EACH_ROW (const Unit, unit, state, TABLE_UNITS) {
        int32_t reach = farthest + unit->radius, low = 0;
        for (int32_t high = viewers.count; low < high;) {
            int32_t middle = (low + high) / 2;
            if (viewers.items[middle]->x < unit->x - reach)
                low = middle + 1;
            else
                high = middle;
        }
        for (; !seen[unit->link] && low < viewers.count && viewers.items[low]->x <= unit->x + reach; low++)
            seen[unit->link] = unit_sees(viewers.items[low], unit);
    }
    free(viewers.items);
    return seen;
}
