/* Walking, striking and waiting. */
#include "action/march.h"
#include "action/steps.h"
#include "mechanics/combat.h"
#include "nav/crowd.h"
#include "nav/walk.h"

enum { STALLED = 2, LONG_STALLED = 8, INSIDE_RANGE = 50 };

static int32_t speed_of(const Actor *actor) {
    return unit_is_mobile(actor->unit) ? combat_stat(actor->world, actor->unit, STAT_SPEED) : 0;
}

static Outcome go_up_to(const Actor *actor, const Unit *target, Goal goal) {
    int32_t speed = speed_of(actor), left;
    if (!speed) return fails(WORD_CANNOT);
    actor->unit->arrived = 0;
    Walk walk = walk_toward(actor->world, actor->unit, goal, (Gait){speed, target}, &left);
    if (walk == WALK_THERE && actor->unit->plan > PLAN_PART) return fails(WORD_UNREACHABLE);
    return walk == WALK_STUCK ? fails(WORD_STUCK) : goes_on();
}

Outcome step_approach(const Actor *actor, const Unit *target) {
    return go_up_to(actor, target, goal_of(target));
}

void step_stop_walking(const Actor *actor, Frame *frame __attribute__((unused))) {
    route_forget(actor->world, actor->unit);
}

static Order *order_of(const World *world, const Frame *frame) {
    return state_orders(world->state, frame_root(world->state, frame->link)->order);
}

/* So many who have arrived fill a disc whose radius grows with the root of their number. */
static bool is_in_cluster(const Unit *unit, int64_t beyond, int64_t arrivals) {
    return beyond <= 0 || 4 * beyond * beyond <= 9 * arrivals * unit->radius * unit->radius;
}

static bool has_joined_crowd(const Actor *actor, const Order *order, int32_t left) {
    const Unit *unit = actor->unit;
    int64_t beyond = left - 2 * unit->radius;
    if (!is_in_cluster(unit, beyond, order ? MIN_OF(order->arrivals, order->size) : 0)) return false;
    if (unit->stall >= STALLED) return true;
    if (unit->stance == STANCE_PASSING || (order && order->formation)) return false;
    Company company = crowd_company(actor->world, unit, order ? order->id : 0, false);
    return company == COMPANY_ARRIVED || (company == COMPANY_STRANGERS && beyond <= 0);
}

static Outcome walk_to_point(const Actor *actor, const Frame *frame) {
    Unit *unit = actor->unit;
    Order *order = order_of(actor->world, frame);
    Gait gait = {speed_of(actor), .march = order && order->formation ? march_of(actor->world, unit, order) : NULL};
    int32_t left;
    if (!gait.speed) return fails(WORD_CANNOT);
    unit->arrived = 0;
    Walk walk = walk_toward(actor->world, unit, (Goal){{frame->x, frame->y}}, gait, &left);
    if (walk == WALK_WAITING) return goes_on();
    if (order && !order->formation && (!order->has_point || order->x != frame->x || order->y != frame->y)) order = NULL;
    if (walk != WALK_THERE) {
        if (!has_joined_crowd(actor, order, left)) return walk == WALK_STUCK ? fails(WORD_STUCK) : goes_on();
        walk_stand(actor->world, unit);
    }
    if (order) {
        order->arrivals += order->arrivals < order->size;
        unit->arrived = order->id;
    }
    return unit->plan == PLAN_NEAREST ? fails(WORD_UNREACHABLE) : succeeds(WORD_ARRIVED);
}

/* A walk that is part of some work at a structure needs to touch it, and so looks long for a place. */
static bool has_joined_crowd_round(const Actor *actor, const Frame *frame, const Unit *target) {
    const Unit *unit = actor->unit;
    const Order *order = order_of(actor->world, frame);
    if (!order || order->size == 1 || order->target != target->id || unit->route || unit->stance == STANCE_PASSING ||
        world_action(actor->world, frame->action)->stacking_count ||
        !is_in_cluster(unit, unit_gap(unit, target) - unit->radius, order->size))
        return false;
    if (!frame->is_root && !unit_is_mobile(target)) return unit->stall >= LONG_STALLED;
    return unit->stall >= STALLED || crowd_company(actor->world, unit, order->id, true) == COMPANY_ARRIVED;
}

static Outcome walk(const Actor *actor, Frame *frame) {
    if (!frame->target) return frame->has_point ? walk_to_point(actor, frame) : fails(WORD_CANNOT);
    const Unit *target = step_target(actor, frame);
    if (!target) return fails(WORD_TARGET_GONE);
    if (unit_within(actor->unit, target, REACH) || has_joined_crowd_round(actor, frame, target))
        return succeeds(WORD_ARRIVED);
    return step_approach(actor, target);
}

static Outcome approach(const Actor *actor, Frame *frame) {
    const Unit *target = step_target(actor, frame);
    if (!target) return fails(WORD_TARGET_GONE);
    if (combat_in_range(actor->world, actor->unit, target)) return succeeds(WORD_ARRIVED);
    Goal goal = goal_of(target);
    goal.short_of = combat_stand_off(actor->world, actor->unit, target) - INSIDE_RANGE;
    return go_up_to(actor, target, goal);
}

static Outcome strike(const Actor *actor, Frame *frame) {
    if (actor->unit->ready_tick > world_tick(actor->world)) return goes_on();
    const Unit *target = step_target(actor, frame);
    if (!target) return fails(WORD_TARGET_GONE);
    if (target->kind == WORD_RESOURCE || unit_is_plan(target) || !combat_stat(actor->world, actor->unit, STAT_DAMAGE))
        return fails(WORD_CANNOT);
    if (!combat_in_range(actor->world, actor->unit, target)) return fails(WORD_OUT_OF_REACH);
    if (!combat_is_doomed(actor->world, target)) combat_strike(actor->world, actor->unit, target);
    return goes_on();
}

static Outcome cast(const Actor *actor, Frame *frame) {
    if (!ability_is_ready(actor->world, actor->unit, frame->type)) return fails(WORD_NOT_READY);
    const Ability *ability = rules_meaning(actor->world->rules, frame->type)->ability;
    Unit *target = frame->target ? step_target(actor, frame) : actor->unit;
    if (!target) return fails(WORD_TARGET_GONE);
    if (target != actor->unit && (!ability->range || target->kind == WORD_RESOURCE)) return fails(WORD_CANNOT);
    if (!unit_within(actor->unit, target, ability->range)) return fails(WORD_OUT_OF_REACH);
    if (!step_timer(actor, frame, ability->time)) return goes_on();
    ability_use(actor->world, actor->unit, target, frame->type);
    return succeeds(WORD_DONE);
}

static Outcome wait_out(const Actor *actor, Frame *frame) {
    return step_timer(actor, frame, MIN_OF(frame->amount, LIMIT_MATCH_TICKS)) ? succeeds(WORD_DONE) : goes_on();
}

const Step body_steps[] = {
    {"walk", STEP_FOR_UNITS | STEP_BODY_ONLY, walk, step_stop_walking,
     "walks up to the target, tracking it, or else to the point"},
    {"approach", STEP_FOR_UNITS | STEP_BODY_ONLY, approach, step_stop_walking,
     "walks to the nearest place from which it can strike the target"},
    {"strike", STEP_FOR_UNITS, strike, NULL,
     "strikes the target, which must be in range, whenever the cooldown allows and others' blows will not kill it"},
    {"cast", STEP_FOR_UNITS, cast, NULL,
     "uses the ability that is the type, after its time, on the target or else on the unit itself"},
    {"wait", STEP_FOR_UNITS | STEP_FOR_GROUPS, wait_out, NULL, "lets as many ticks pass as the amount"},
    {0},
};
