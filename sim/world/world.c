#include "world/world.h"

#include "world/members.h"

#include <stdlib.h>
#include <string.h>

void world_init(World *world, const Setup *setup) {
    *world = (World){.state = state_create(), .setup = setup, .rules = &setup->rules};
}

void world_free(World *world) {
    for (int player = 0; player <= LIMIT_PLAYERS; player++) {
        free(world->rosters[player].all.items);
        free(world->rosters[player].buildings.items);
        free(world->rosters[player].families.items);
    }
    void *blocks[] = {world->ids,
                      world->holders.heads,
                      world->holders.chains.items,
                      world->hits.items,
                      world->occasions.items,
                      world->aimed.items,
                      world->deaths.items,
                      world->order_ends.items,
                      world->lists.items,
                      world->events.list.items,
                      world->events.steps.items,
                      world->events.values.items,
                      world->events.edges.items,
                      world->events.texts.items,
                      world->members_before.items};
    for (int i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
    state_destroy(world->state);
}

/* Keeps each run of taken slots in order of their homes, so that a removal can stop early. */
static void insert_id(World *world, IdSlot entry) {
    for (uint32_t at = (uint32_t)entry.id, mask = world->id_mask; entry.id; at++) {
        IdSlot held = world->ids[at & mask];
        if (held.id && ((at - (uint32_t)held.id) & mask) >= ((at - (uint32_t)entry.id) & mask)) continue;
        world->ids[at & mask] = entry;
        entry = held;
    }
}

static void remove_id(World *world, int32_t id) {
    uint32_t at = (uint32_t)id, mask = world->id_mask;
    for (; world->ids[at & mask].id != id; at++) assert(world->ids[at & mask].id);
    for (;; at++) {
        IdSlot next = world->ids[(at + 1) & mask];
        if (!next.id || !((at + 1 - (uint32_t)next.id) & mask)) break;
        world->ids[at & mask] = next;
    }
    world->ids[at & mask] = (IdSlot){0};
}

static void index_ids(World *world) {
    uint32_t size = 256;
    while (size < 4 * (uint32_t)world->state->tables[TABLE_UNITS].live) size *= 2;
    free(world->ids);
    world->ids = memory_alloc(size, sizeof(IdSlot));
    world->id_mask = size - 1;
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) insert_id(world, (IdSlot){unit->id, unit->link});
}

static void list_unit(World *world, Unit *unit) {
    Roster *roster = &world->rosters[unit->player];
    if (unit->kind != WORD_RESOURCE) VEC_PUSH(&roster->all, unit);
    if (unit->kind == WORD_BUILDING) VEC_PUSH(&roster->buildings, unit);
}

void world_index(World *world) {
    world->globals = state_globals(world->state, 1);
    index_ids(world);
    members_index(world);
    for (int player = 0; player <= LIMIT_PLAYERS; player++)
        world->rosters[player].all.count = world->rosters[player].buildings.count = 0;
    Ints ids = {0};
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) VEC_PUSH(&ids, unit->id);
    ints_make_set(&ids);
    for (int32_t i = 0; i < ids.count; i++) list_unit(world, world_unit(world, ids.items[i]));
    free(ids.items);
}

void world_enrol(World *world, Unit *unit) {
    if (2 * (uint32_t)world->state->tables[TABLE_UNITS].live > world->id_mask)
        index_ids(world);
    else
        insert_id(world, (IdSlot){unit->id, unit->link});
    list_unit(world, unit);
}

static void unlist(Unit **units, int32_t *count, const Unit *unit) {
    int32_t low = 0, high = --*count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (units[middle]->id < unit->id)
            low = middle + 1;
        else
            high = middle;
    }
    assert(units[low] == unit);
    memmove(units + low, units + low + 1, sizeof(Unit *) * (size_t)(*count - low));
}

void world_relist(World *world, Unit *unit) {
    __typeof__(world->rosters->buildings) *list = &world->rosters[unit->player].buildings;
    if (unit->kind != WORD_BUILDING) {
        unlist(list->items, &list->count, unit);
        return;
    }
    VEC_PUSH(list, unit);
    int32_t at = list->count - 1;
    for (; at && list->items[at - 1]->id > unit->id; at--) list->items[at] = list->items[at - 1];
    list->items[at] = unit;
}

void world_strike_off(World *world, Unit *unit) {
    Roster *roster = &world->rosters[unit->player];
    if (unit->kind != WORD_RESOURCE) unlist(roster->all.items, &roster->all.count, unit);
    if (unit->kind == WORD_BUILDING) unlist(roster->buildings.items, &roster->buildings.count, unit);
    remove_id(world, unit->id);
}

/* The link that leads to the key's entry, or the empty one at the end of the list. */
static Link *link_to(const World *world, TableId table, Link *list, int32_t key) {
    for (Entry *entry; (entry = state_row(world->state, table, *list)) && entry->key != key;) list = &entry->next;
    return list;
}

Entry *world_entry(World *world, TableId table, Link *list, int32_t key) {
    Link *link = link_to(world, table, list, key);
    if (*link) return state_row(world->state, table, *link);
    Entry *entry = world_add_row(world, table);
    entry->key = key;
    *link = entry->link;
    return entry;
}

void world_remove_entry(World *world, TableId table, Link *list, int32_t key) {
    Link *link = link_to(world, table, list, key);
    const Entry *entry = state_row(world->state, table, *link);
    if (!entry) return;
    *link = entry->next;
    world_remove_row(world, table, entry->link);
}

void world_clear_entries(World *world, TableId table, Link *list) {
    for (const Entry *first; (first = state_row(world->state, table, *list));)
        world_remove_entry(world, table, list, first->key);
}

void world_report(World *world, const Unit *unit, UnitEvent event) {
    event.unit = unit->id;
    event.player = unit->player;
    event.at = unit_position(unit);
    event.family = unit->family ? state_families(world->state, unit->family)->number : 0;
    world_event(world, EVENT_UNIT)->unit = event;
}
