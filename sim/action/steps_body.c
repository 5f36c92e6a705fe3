/* Walking, striking and waiting. */
#include "action/steps.h"
#include "mechanics/combat.h"
#include "nav/crowd.h"
#include "nav/walk.h"

enum { STALLED = 2 };

static int32_t speed_of(const Actor *actor) {
    return unit_is_mobile(actor->unit) ? combat_stat(actor->world, actor->unit, STAT_SPEED) : 0;
}

Outcome step_approach(const Actor *actor, const Unit *target) {
    Goal goal = {unit_position(target), unit_is_mobile(target) ? 0 : target->radius};
    int32_t speed = speed_of(actor), left;
    if (!speed) return fails(WORD_CANNOT);
    actor->unit->arrived = 0;
    Walk walk = walk_toward(actor->world, actor->unit, goal, speed, &left);
    if (walk == WALK_THERE && actor->unit->plan > PLAN_PART) return fails(WORD_UNREACHABLE);
    return walk == WALK_STUCK ? fails(WORD_STUCK) : goes_on();
}

void step_stop_walking(const Actor *actor, Frame *frame __attribute__((unused))) {
    route_forget(actor->world, actor->unit);
}

/* The order whose point the frame walks to, if it is one. */
static Order *shared_order(const World *world, const Frame *frame) {
    Order *order = state_orders(world->state, frame_root(world->state, frame->link)->order);
    return order && order->has_point && order->x == frame->x && order->y == frame->y ? order : NULL;
}

/* Those who arrived before fill a disc whose radius grows with the root of their number. */
static bool is_in_cluster(const Actor *actor, const Order *order, int32_t left) {
    const Unit *unit = actor->unit;
    int64_t beyond = left - 2 * unit->radius, before = order ? MIN_OF(order->arrivals, order->size) : 0;
    if (beyond > 0 && 4 * beyond * beyond > 9 * before * unit->radius * unit->radius) return false;
    if (unit->stall >= STALLED) return true;
    if (unit->stance == STANCE_PASSING) return false;
    Company company = crowd_company(actor->world, unit, order ? order->id : 0);
    return company == COMPANY_ARRIVED || (company == COMPANY_STRANGERS && beyond <= 0);
}

static Outcome walk_to_point(const Actor *actor, const Frame *frame) {
    Unit *unit = actor->unit;
    int32_t speed = speed_of(actor), left;
    if (!speed) return fails(WORD_CANNOT);
    unit->arrived = 0;
    Walk walk = walk_toward(actor->world, unit, (Goal){{frame->x, frame->y}, 0}, speed, &left);
    if (walk == WALK_WAITING) return goes_on();
    Order *order = shared_order(actor->world, frame);
    if (walk != WALK_THERE) {
        if (!is_in_cluster(actor, order, left)) return walk == WALK_STUCK ? fails(WORD_STUCK) : goes_on();
        walk_stand(actor->world, unit);
    }
    if (order) {
        order->arrivals += order->arrivals < order->size;
        unit->arrived = order->id;
    }
    return unit->plan == PLAN_NEAREST ? fails(WORD_UNREACHABLE) : succeeds(WORD_ARRIVED);
}

static Outcome walk(const Actor *actor, Frame *frame) {
    if (!frame->target) return frame->has_point ? walk_to_point(actor, frame) : fails(WORD_CANNOT);
    const Unit *target = step_target(actor, frame);
    if (!target) return fails(WORD_TARGET_GONE);
    return unit_within(actor->unit, target, REACH) ? succeeds(WORD_ARRIVED) : step_approach(actor, target);
}

static Outcome strike(const Actor *actor, Frame *frame) {
    if (actor->unit->ready_tick > world_tick(actor->world)) return goes_on();
    const Unit *target = step_target(actor, frame);
    if (!target) return fails(WORD_TARGET_GONE);
    if (target->kind == WORD_RESOURCE || !combat_stat(actor->world, actor->unit, STAT_DAMAGE))
        return fails(WORD_CANNOT);
    if (!combat_in_range(actor->world, actor->unit, target)) return fails(WORD_OUT_OF_REACH);
    combat_strike(actor->world, actor->unit, target);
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
    {"strike", STEP_FOR_UNITS, strike, NULL, "strikes the target whenever the cooldown allows; it must be in range"},
    {"cast", STEP_FOR_UNITS, cast, NULL,
     "uses the ability that is the type, after its time, on the target or else on the unit itself"},
    {"wait", STEP_FOR_UNITS | STEP_FOR_GROUPS, wait_out, NULL, "lets as many ticks pass as the amount"},
    {0},
};
