/* Taking loads and handing them over. */
#include "action/steps.h"
#include "mechanics/economy.h"
#include "mechanics/figures.h"
#include "mechanics/production.h"

static int32_t room_for(const Actor *actor, Name resource) {
    const Unit *unit = actor->unit;
    return unit->load && unit->cargo != resource
               ? 0
               : MAX_OF(unit_figure(actor->world, unit, FIGURE_CARRY) - unit->load, 0);
}

static void report_load(const Actor *actor, Name event, int32_t other, Name resource, int32_t amount) {
    world_report(actor->world, actor->unit,
                 (UnitEvent){.event = event, .other = other, .resource = resource, .amount = amount});
}

static void leave_seat(const Actor *actor, Frame *frame) {
    Unit *node = world_unit(actor->world, frame->seat);
    if (node) node->miners--;
    frame->seat = frame->deadline = 0;
}

static Outcome mine(const Actor *actor, Frame *frame) {
    Unit *node = step_target(actor, frame);
    if (!node) return fails(WORD_TARGET_GONE);
    const UnitType *type = world_type(actor->world, node);
    int32_t room = type->yields ? room_for(actor, type->yields) : 0;
    if (!room) return fails(WORD_CANNOT);
    if (!node->amount) return fails(WORD_NO_MATERIALS);
    if (!frame->seat) {
        if (!unit_within(actor->unit, node, REACH)) return fails(WORD_OUT_OF_REACH);
        if (node->miners >= type->seats) return fails(WORD_NO_ROOM);
        node->miners++;
        frame->seat = node->id;
    }
    if (!step_timer(actor, frame, type->mining_time)) return goes_on();
    int32_t load = MIN_OF(room, node->amount);
    node->amount -= load;
    actor->unit->cargo = type->yields;
    actor->unit->load += load;
    report_load(actor, WORD_MINED, node->id, type->yields, load);
    if (!node->amount) VEC_PUSH(&actor->world->deaths, (Death){node->id, actor->unit->id, WORD_DEPLETED});
    return succeeds(WORD_DONE);
}

/* Credits the frame, its parents and all that dealt them, unless they are about another resource. */
static void tally(const World *world, Frame *frame, Name resource, int32_t amount) {
    for (; frame; frame = state_frames(world->state, frame->is_root ? frame->dealer : frame->next))
        if (frame->type == resource || !rules_meaning(world->rules, frame->type)->is_resource)
            frame->delivered = clamp32((int64_t)frame->delivered + amount, 0, LIMIT_AMOUNT);
}

/* Gives what fits of the load to a stock. */
static void hand_over(const Actor *actor, Frame *frame, Name event, Link *stock, int64_t room) {
    Name resource = actor->unit->cargo;
    int32_t amount = (int32_t)MIN_OF(room, actor->unit->load);
    load_give(actor->world, actor->unit, stock, amount);
    tally(actor->world, frame, resource, amount);
    report_load(actor, event, frame->target, resource, amount);
}

static Unit *own_target(const Actor *actor, const Frame *frame) {
    Unit *target = world_unit(actor->world, frame->target);
    return target && target->player == actor->player ? target : NULL;
}

static Outcome deposit(const Actor *actor, Frame *frame) {
    Unit *depot = own_target(actor, frame);
    if (!depot) return fails(WORD_TARGET_GONE);
    if (!unit_within(actor->unit, depot, REACH)) return step_approach(actor, depot);
    int64_t room = depot_room(actor->world, depot, actor->unit->cargo);
    if (!room) return fails(actor->unit->load ? WORD_NO_ROOM : WORD_CANNOT);
    hand_over(actor, frame, WORD_DEPOSITED, depot_stock(actor->world, depot), room);
    return actor->unit->load ? goes_on() : succeeds(WORD_DONE);
}

static Outcome supply(const Actor *actor, Frame *frame) {
    Unit *site = own_target(actor, frame);
    if (!site) return fails(WORD_TARGET_GONE);
    if (!unit_within(actor->unit, site, REACH)) return step_approach(actor, site);
    int32_t lacks = site_lacks(actor->world, site, actor->unit->cargo);
    if (!lacks) return fails(WORD_NO_ROOM);
    hand_over(actor, frame, WORD_SUPPLIED, &site->stock, lacks);
    return succeeds(WORD_DONE);
}

static Outcome stow(const Actor *actor, Frame *frame) {
    Family *family = state_families(actor->world->state, actor->unit->family);
    const Unit *place = own_target(actor, frame);
    if (!family || !actor->unit->load) return fails(WORD_CANNOT);
    if (place && !unit_within(actor->unit, place, REACH)) return step_approach(actor, place);
    hand_over(actor, frame, WORD_DEPOSITED, &family->stock, LIMIT_AMOUNT);
    return succeeds(WORD_DONE);
}

static Outcome fetch(const Actor *actor, Frame *frame) {
    Unit *depot = own_target(actor, frame);
    if (!depot) return fails(WORD_TARGET_GONE);
    int32_t room = room_for(actor, frame->type);
    int64_t held = depot_holds(actor->world, depot, frame->type);
    if (!room || !held) return fails(room ? WORD_NO_MATERIALS : WORD_CANNOT);
    if (!unit_within(actor->unit, depot, REACH)) return step_approach(actor, depot);
    int32_t load = clamp32(held, 0, frame->amount ? MIN_OF(frame->amount, room) : room);
    load_take(actor->world, actor->unit, depot_stock(actor->world, depot), frame->type, load);
    report_load(actor, WORD_FETCHED, depot->id, frame->type, load);
    return succeeds(WORD_DONE);
}

enum { OF_BODY = STEP_FOR_UNITS | STEP_BODY_ONLY };

const Step haul_steps[] = {
    {"mine", OF_BODY, mine, leave_seat, "takes a seat at the target node, which must be in reach, and mines one load"},
    {"deposit", OF_BODY, deposit, step_stop_walking, "carries the load to the target depot, and leaves what fits"},
    {"supply", OF_BODY, supply, step_stop_walking, "carries the load to the target site, and leaves what it lacks"},
    {"stow", OF_BODY, stow, step_stop_walking, "puts the load in the family's larder, at the target if there is one"},
    {"fetch", OF_BODY, fetch, step_stop_walking, "goes to the target depot for a load of the type, up to the amount"},
    {0},
};
