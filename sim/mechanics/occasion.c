#include "mechanics/occasion.h"

#include "mechanics/figures.h"

Cause occasion_open(World *world, const Occasion *occasion) {
    const Unit *living = world_unit(world, occasion->self);
    Unit place = living ? *living : (Unit){.id = occasion->self, .player = occasion->player};
    place.x = occasion->at.x;
    place.y = occasion->at.y;
    UnitEvent event = {.event = occasion->event,
                       .detail = occasion->name,
                       .other = occasion->arguments.target,
                       .occasion = ++world->globals->last_occasion};
    world_report(world, &place, event_from(occasion->cause, event));
    return (Cause){event.occasion};
}

/* A status's beat counts from when it was put on, and a type's is spread by id. What a status does by itself is
 * credited to the unit that put it on. */
static void fire_triggers(World *world, const Unit *unit, const Status *status, Moment moment, Arguments arguments,
                          Cause cause) {
    Triggers triggers =
        status ? rules_meaning(world->rules, status->key)->status->triggers : world_type(world, unit)->triggers;
    bool is_own_doing = status && moment >= MOMENT_EVERY;
    for (const Trigger *trigger = triggers.items; trigger && trigger < triggers.items + triggers.count; trigger++) {
        if (trigger->moment != moment) continue;
        int32_t age = status ? world_tick(world) - status->since : 0;
        if (moment == MOMENT_EVERY &&
            (status ? !age || age % trigger->period : !world_beat(world, unit->id, trigger->period)))
            continue;
        Occasion occasion = occasion_of(unit, trigger->effects, WORD_TRIGGERED, trigger->text,
                                        is_own_doing ? (Cause){status->occasion} : cause);
        occasion.when = trigger->when;
        occasion.arguments = arguments;
        if (is_own_doing) occasion.by = occasion.arguments.target = status->source;
        VEC_PUSH(&world->occasions, occasion);
    }
}

void occasion_trigger_all(World *world, const Unit *unit, Moment moment, int32_t other, int32_t amount, Cause cause) {
    Arguments arguments = {.target = other, .amount = amount};
    if (!unit->site || moment == MOMENT_DYING) fire_triggers(world, unit, NULL, moment, arguments, cause);
    EACH_LINKED (const Status, status, world->state, TABLE_STATUSES, unit->statuses, next)
        fire_triggers(world, unit, status, moment, arguments, cause);
}

static Link *link_to(const World *world, const Link *list, Name name) {
    while (*list && state_statuses(world->state, *list)->key != name) list = &state_statuses(world->state, *list)->next;
    return (Link *)list;
}

Status *status_find(const World *world, const Unit *unit, Name name) {
    return state_statuses(world->state, *link_to(world, &unit->statuses, name));
}

/* Putting it on again only to make it last leaves no event, since an aura does that all the time. */
void status_gain(World *world, Unit *unit, Name name, int32_t ticks, int32_t source, Cause cause) {
    Link *link = link_to(world, &unit->statuses, name);
    bool is_new = !*link;
    Status *status = is_new ? world_add_row(world, TABLE_STATUSES) : state_statuses(world->state, *link);
    *link = status->link;
    status->key = name;
    status->until = ticks && (is_new || status->until) ? MAX_OF(status->until, world_tick(world) + ticks) : 0;
    if (status->value >= rules_meaning(world->rules, name)->status->stacks) return;
    status->value++;
    status->source = source;
    status->occasion = cause.occasion;
    if (is_new) status->since = world_tick(world);
    world_report(
        world, unit,
        event_from(cause, (UnitEvent){.event = WORD_GAINED, .detail = name, .other = source, .amount = status->value}));
    figures_refresh(world, unit);
    if (is_new) fire_triggers(world, unit, status, MOMENT_GAINED, (Arguments){0}, cause);
}

static void remove_first(World *world, Link *list) {
    Link link = *list;
    *list = state_statuses(world->state, link)->next;
    world_remove_row(world, TABLE_STATUSES, link);
}

void status_shed(World *world, Unit *unit, Name name, Cause cause) {
    Link *link = link_to(world, &unit->statuses, name);
    if (!*link) return;
    fire_triggers(world, unit, state_statuses(world->state, *link), MOMENT_SHED, (Arguments){0}, cause);
    remove_first(world, link);
    world_report(world, unit, event_from(cause, (UnitEvent){.event = WORD_SHED, .detail = name}));
    figures_refresh(world, unit);
}

void status_clear(World *world, Unit *unit) {
    while (unit->statuses) remove_first(world, &unit->statuses);
}
