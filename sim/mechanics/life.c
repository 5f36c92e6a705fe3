#include "mechanics/life.h"

#include "mechanics/economy.h"
#include "mechanics/figures.h"
#include "mechanics/occasion.h"
#include "mechanics/stats.h"
#include "nav/placing.h"
#include "nav/room.h"

enum { FIELD_SPACING = 3 * ONE };

static Family *found_family(World *world, int32_t player, int32_t number) {
    Family *family = family_add(world, player, number);
    if (!world_tick(world)) stock_grant(world, &family->stock, world->rules->start_larder);
    return family;
}

static Family *family_with_room(World *world, int32_t player) {
    Roster *roster = &world->rosters[player];
    for (Family *family; (family = table_after(&world->state->tables[TABLE_FAMILIES], roster->full_families));) {
        if (family->player == player && family->size < world->rules->family_size) return family;
        roster->full_families = family->link;
    }
    int32_t count = roster->families.count;
    return found_family(world, player, count ? roster->families.items[count - 1]->number + 1 : 1);
}

static void join_family(World *world, Unit *unit, const Birth *birth) {
    int32_t number = birth->family;
    Family *family = number ? family_find(world, unit->player, number) : family_with_room(world, unit->player);
    if (!family) family = found_family(world, unit->player, number);
    /* A child that founds a family stocks its larder from the bank, since a meal may come before any forage. */
    if (birth->maker && !family->stock && bank_covers(world, unit->player, world->rules->start_larder))
        bank_pay(world, unit->player, world->rules->start_larder, &family->stock);
    members_append(world, &family->first, unit);
    unit->family = family->link;
    family->size++;
}

typedef struct Yield {
    const World *world;
    Name resource;
} Yield;

static bool yields(const void *context, const Unit *node) {
    const Yield *yield = context;
    return world_type(yield->world, node)->yields == yield->resource;
}

/* Moves a field's nodes, and the frames that work it, to another. */
static void merge_fields(World *world, Field *from, Field *into) {
    EACH_LINKED (Unit, node, world->state, TABLE_UNITS, from->first, kin) node->field = into->link;
    members_splice(world, from->first, &into->first);
    EACH_ROW (Frame, frame, world->state, TABLE_FRAMES)
        if (frame->field == from->link) frame->field = into->link;
    world_remove_row(world, TABLE_FIELDS, from->link);
}

static void join_field(World *world, Unit *node, Name resource) {
    Ints *near = &world->nav->found;
    Yield yield = {world, resource};
    GridQuery query = {unit_position(node), MAX_OF(node->radius, node->depth) + FIELD_SPACING, 1U << OWNER_NODES,
                       yields, &yield};
    grid_collect(&world->nav->grid, world->state, &query, near);
    Field *field = NULL;
    for (int32_t i = 0; i < near->count; i++) {
        Field *other = state_fields(world->state, world_unit(world, near->items[i])->field);
        if (!field)
            field = other;
        else if (other && other != field)
            merge_fields(world, other, field);
    }
    if (!field) field = world_add_row(world, TABLE_FIELDS);
    field->resource = resource;
    node->field = field->link;
    members_prepend(world, &field->first, node);
}

static bool find_place(const World *world, const Birth *birth, Point *at) {
    if (birth->type->kind == WORD_UNIT)
        return room_find(world, nav_terrain(world, passage_of(world, birth->type, birth->player)), birth->at, at) ||
               room_find(world, &world->nav->terrain, birth->at, at);
    *at = terrain_snap(birth->at, HALF_OF(birth->type));
    return placing_is_free(world, birth->command ? birth->player : 0, *at, birth->type);
}

static void drop_plan(World *world, Unit *plan, int32_t rival) {
    stock_pour(world, &plan->stock, &world_player(world, plan->player)->stock);
    VEC_PUSH(&world->deaths, (Death){plan->id, rival, WORD_BLOCKED});
}

static void drop_plans_under(World *world, const Unit *structure) {
    Ints *plans = &world->nav->found;
    placing_find_plans(world, OWNERS_PLAYERS, unit_position(structure), HALF_OF(structure), plans);
    for (int32_t i = 0; i < plans->count; i++) drop_plan(world, world_unit(world, plans->items[i]), structure->id);
}

bool life_break_ground(World *world, Unit *plan) {
    if (!placing_is_free(world, 0, unit_position(plan), world_type(world, plan))) return false;
    plan->placed = plan->input = 0;
    world_player(world, plan->player)->has_owned = 1;
    nav_close_ground(world, plan);
    drop_plans_under(world, plan);
    return true;
}

Name life_obstacle(const World *world, const Birth *birth) {
    Point at;
    if (world->state->tables[TABLE_UNITS].live >= LIMIT_UNITS) return WORD_TOO_MANY_UNITS;
    return find_place(world, birth, &at) ? 0 : WORD_BLOCKED;
}

static void take_shape(const World *world, Unit *unit, const UnitType *type, Point at) {
    unit->x = at.x;
    unit->y = at.y;
    unit->type = type->name;
    unit->kind = type->kind;
    unit->radius = type->radius;
    unit->depth = type->depth;
    unit->aloft = type->kind == WORD_UNIT && world->rules->ways[type->way].flies;
}

Unit *life_begin(World *world, const Birth *birth) {
    const UnitType *type = birth->type;
    Point at = birth->at;
    bool has_place = find_place(world, birth, &at);
    assert(has_place);
    Unit *unit = table_add(&world->state->tables[TABLE_UNITS], ++world->globals->last_unit);
    take_shape(world, unit, type, at);
    unit->activity = WORD_IDLE;
    unit->hp = birth->command ? site_first_health(type->figures[FIGURE_HP]) : type->figures[FIGURE_HP];
    unit->site = birth->command ? type->recipe.time : 0;
    unit->placed = birth->command;
    unit->input = birth->input;
    unit->spawner = birth->cause.occasion ? birth->maker : 0;
    if (type->kind == WORD_RESOURCE) {
        unit->amount = birth->amount ? birth->amount : type->amount;
        stock_add(world, &world->globals->added, type->yields, unit->amount);
        join_field(world, unit, type->yields);
    } else if ((unit->player = birth->player)) {
        world_player(world, unit->player)->has_owned |= !birth->command;
        if (type->kind == WORD_UNIT && (type->has_family || birth->family)) join_family(world, unit, birth);
    }
    world_enrol(world, unit);
    nav_enter(world, unit);
    figures_refresh(world, unit);
    UnitEvent event = {.event = WORD_BORN,
                       .detail = type->name,
                       .other = birth->maker,
                       .resource = type->yields,
                       .amount = unit->amount};
    world_report(world, unit, event_from(birth->cause, event));
    occasion_trigger(world, unit, MOMENT_BORN, birth->maker, 0, birth->cause);
    if (!unit_is_mobile(unit) && !unit_is_plan(unit)) drop_plans_under(world, unit);
    return unit;
}

Name life_morph(World *world, Unit *unit, const UnitType *type) {
    bool is_same_kind = type->kind == unit->kind;
    if (unit->kind == WORD_RESOURCE || type->kind == WORD_RESOURCE || unit->site || unit->hp <= 0 ||
        (!is_same_kind && (unit->family || unit->holder)))
        return WORD_CANNOT;
    Point at = unit_position(unit);
    /* A terrain that was first made after a building had left would have it standing there still. */
    nav_terrain(world, passage_of(world, type, unit->player));
    nav_leave(world, unit);
    bool fits = unit->holder || find_place(world, &(Birth){type, unit->player, at}, &at);
    if (fits) {
        int32_t before = unit_max_hp(world, unit);
        take_shape(world, unit, type, at);
        unit->max_hp = unit_figure(world, unit, FIGURE_HP);
        unit->hp = (int32_t)MAX_OF((int64_t)unit->hp * unit->max_hp / before, 1);
    }
    if (fits && !is_same_kind) world_relist(world, unit);
    nav_enter(world, unit);
    figures_refresh(world, unit);
    if (fits && !unit_is_mobile(unit)) drop_plans_under(world, unit);
    return fits ? 0 : WORD_BLOCKED;
}

void life_end(World *world, Unit *unit, Death death) {
    assert(!unit->body && !unit->aux && !unit->work && !unit->pending && !unit->blob);
    Link *lost = &world->globals->lost;
    world_report(
        world, unit,
        event_from(death.cause, (UnitEvent){.event = WORD_DIED, .detail = death.reason, .other = death.killer}));
    stock_add(world, lost, unit->cargo, unit->load);
    stock_add(world, lost, world_type(world, unit)->yields, unit->amount);
    stock_pour(world, &unit->stock, lost);
    world_clear_entries(world, TABLE_EFFECTS, &unit->effects);
    world_clear_entries(world, TABLE_MEMORIES, &unit->memory);
    world_clear_entries(world, TABLE_PLACES, &unit->places);
    stats_clear(world, &unit->stats);
    status_clear(world, unit);
    if (world_unit(world, unit->holder)) world_unit(world, unit->holder)->passengers--;
    Family *family = state_families(world->state, unit->family);
    if (family) {
        Roster *roster = &world->rosters[unit->player];
        members_remove(world, &family->first, unit);
        family->size--;
        roster->full_families = MIN_OF(roster->full_families, family->link - 1);
    }
    if (unit->field) members_remove(world, &state_fields(world->state, unit->field)->first, unit);
    nav_leave(world, unit);
    world_strike_off(world, unit);
    world_remove_row(world, TABLE_UNITS, unit->link);
}
