#include "world/members.h"

#include <stdlib.h>
#include <string.h>

/* The unit before this one in its list. Before the first comes the last. */
static Link *before(World *world, Link link) {
    VEC_RESERVE(&world->members_before, link + 1);
    return &world->members_before.items[link];
}

static void index_list(World *world, Link first) {
    Link last = 0;
    EACH_LINKED (const Unit, unit, world->state, TABLE_UNITS, first, kin) {
        *before(world, unit->link) = last;
        last = unit->link;
    }
    *before(world, first) = last;
}

static int compare_by_number(const void *left, const void *right) {
    const Family *a = *(Family *const *)left, *b = *(Family *const *)right;
    return a->number != b->number ? a->number - b->number : a->link - b->link;
}

void members_index(World *world) {
    for (Roster *roster = world->rosters; roster <= world->rosters + LIMIT_PLAYERS; roster++)
        roster->families.count = roster->full_families = 0;
    EACH_ROW (const Field, field, world->state, TABLE_FIELDS) index_list(world, field->first);
    EACH_ROW (Family, family, world->state, TABLE_FAMILIES) {
        index_list(world, family->first);
        VEC_PUSH(&world->rosters[family->player].families, family);
    }
    for (Roster *roster = world->rosters; roster <= world->rosters + LIMIT_PLAYERS; roster++)
        if (roster->families.count)
            qsort(roster->families.items, (size_t)roster->families.count, sizeof(Family *), compare_by_number);
}

void members_splice(World *world, Link from, Link *into) {
    if (from && *into) {
        Link last = *before(world, from), last_of_all = *before(world, *into);
        state_units(world->state, last)->kin = *into;
        *before(world, *into) = last;
        *before(world, from) = last_of_all;
    }
    if (from) *into = from;
}

void members_prepend(World *world, Link *list, Unit *unit) {
    *before(world, unit->link) = unit->link;
    members_splice(world, unit->link, list);
}

void members_append(World *world, Link *list, Unit *unit) {
    Link alone = *before(world, unit->link) = unit->link;
    members_splice(world, *list, &alone);
    *list = alone;
}

void members_remove(World *world, Link *list, const Unit *unit) {
    Link previous = *before(world, unit->link);
    *(*list == unit->link ? list : &state_units(world->state, previous)->kin) = unit->kin;
    *before(world, unit->kin ? unit->kin : *list) = previous;
}

/* Where the number stands, or would stand, among the roster's families. */
static int32_t place_of(const Roster *roster, int32_t number) {
    int32_t low = 0, high = roster->families.count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (roster->families.items[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Family *family_add(World *world, int32_t player, int32_t number) {
    Roster *roster = &world->rosters[player];
    Family *family = world_add_row(world, TABLE_FAMILIES);
    family->player = player;
    family->number = number;
    int32_t place = place_of(roster, number);
    VEC_PUSH(&roster->families, family);
    Family **at = roster->families.items + place;
    memmove(at + 1, at, sizeof(Family *) * (size_t)(roster->families.count - 1 - place));
    roster->full_families = MIN_OF(roster->full_families, family->link - 1);
    return *at = family;
}

Family *family_find(const World *world, int32_t player, int32_t number) {
    const Roster *roster = &world->rosters[player];
    int32_t place = place_of(roster, number);
    Family *family = place < roster->families.count ? roster->families.items[place] : NULL;
    return family && family->number == number ? family : NULL;
}
