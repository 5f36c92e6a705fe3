/* Walking, striking and waiting. */
#include "action/march.h"
#include "action/steps.h"
#include "mechanics/combat.h"
#include "mechanics/occasion.h"
#include "nav/crowd.h"
#include "nav/room.h"
#include "nav/walk.h"

enum { STALLED = 2, LONG_STALLED = 8, INSIDE_RANGE = 50 };

static int32_t speed_of(const Actor *actor) {
    const World *world = actor->world;
    const Unit *unit = actor->unit;
    int32_t speed = unit_is_mobile(unit) ? unit_figure(world, unit, FIGURE_SPEED) : 0;
    int32_t factor =
        world->rules->ways[world_type(world, unit)->way].speeds[map_kind_at(&world->setup->map, unit_position(unit))];
    return !speed || !factor || factor == ONE ? speed
                                              : clamp32(speed * factor / ONE, 1, figure_specs[FIGURE_SPEED].highest);
}

/* One that a status holds fast keeps its task. */
static Outcome stand_still(const Actor *actor) {
    return actor->unit->statuses && unit_is_mobile(actor->unit) ? goes_on() : fails(WORD_CANNOT);
}

static Outcome go_up_to(const Actor *actor, const Unit *target, Goal goal) {
    int32_t speed = speed_of(actor), left;
    if (!speed) return stand_still(actor);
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
    if (!gait.speed) return stand_still(actor);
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

/* One that is too near for its weapon backs straight off. */
static Outcome approach(const Actor *actor, Frame *frame) {
    const World *world = actor->world;
    const Unit *unit = actor->unit, *target = step_target(actor, frame);
    if (!target) return fails(WORD_TARGET_GONE);
    const Weapon *weapon = combat_weapon(world, unit, target, true);
    if (!weapon) return fails(WORD_CANNOT);
    if (weapon_reaches(world, unit, weapon, target)) return succeeds(WORD_ARRIVED);
    Goal goal = goal_of(target);
    goal.short_of = combat_stand_off(unit, target, weapon_range(world, unit, weapon)) - INSIDE_RANGE;
    if (!weapon->least_range || !unit_within(unit, target, weapon->least_range)) return go_up_to(actor, target, goal);
    Point room;
    if (!room_to_back_off(world, unit, goal, combat_stand_off(unit, target, weapon->least_range), &room))
        return fails(WORD_UNREACHABLE);
    return go_up_to(actor, NULL, (Goal){room});
}

static Outcome strike(const Actor *actor, Frame *frame) {
    World *world = actor->world;
    if (actor->unit->ready_tick > world_tick(world)) return goes_on();
    const Unit *target = step_target(actor, frame);
    if (!target) return fails(WORD_TARGET_GONE);
    if (target->kind == WORD_RESOURCE || unit_is_off_the_map(target) || !unit_figure(world, actor->unit, FIGURE_DAMAGE))
        return fails(WORD_CANNOT);
    const Weapon *weapon = combat_weapon(world, actor->unit, target, false);
    if (!weapon) return fails(combat_weapon(world, actor->unit, target, true) ? WORD_OUT_OF_REACH : WORD_CANNOT);
    if (combat_is_doomed(world, target) || (weapon->wind_up && !step_timer(actor, frame, weapon->wind_up + 1)))
        return goes_on();
    frame->deadline = 0;
    combat_strike(world, actor->unit, weapon, target, frame->id);
    return goes_on();
}

static void stop_winding_up(const Actor *actor __attribute__((unused)), Frame *frame) {
    frame->deadline = 0;
}

static Outcome apply(const Actor *actor, Frame *frame) {
    const Action *action = world_action(actor->world, frame->action);
    if (frame->target && !step_target(actor, frame)) return fails(WORD_TARGET_GONE);
    if (!step_timer(actor, frame, action->time)) return goes_on();
    Occasion occasion =
        occasion_of(actor->unit, action->effects, WORD_INVOKED, action->name, (Cause){.action = frame->id});
    occasion.arguments = ARGUMENTS_OF(frame);
    VEC_PUSH(&actor->world->occasions, occasion);
    return succeeds(WORD_DONE);
}

static Outcome cast(const Actor *actor, Frame *frame) {
    if (!ability_is_ready(actor->world, actor->unit, frame->type)) return fails(WORD_NOT_READY);
    const Ability *ability = rules_meaning(actor->world->rules, frame->type)->ability;
    Unit *target = frame->target ? step_target(actor, frame) : actor->unit;
    if (!target) return fails(WORD_TARGET_GONE);
    if (target != actor->unit && (!ability->range || target->kind == WORD_RESOURCE)) return fails(WORD_CANNOT);
    if (!unit_within(actor->unit, target, ability->range)) return fails(WORD_OUT_OF_REACH);
    if (frame->has_point && unit_distance(actor->unit, (Point){frame->x, frame->y}) > ability->range)
        return fails(WORD_OUT_OF_REACH);
    if (!step_timer(actor, frame, ability->time)) return goes_on();
    ability_use(actor->world, actor->unit, target, frame);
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
    {"strike", STEP_FOR_UNITS, strike, stop_winding_up,
     "strikes the target, which must be in range, whenever the cooldown allows and others' blows will not kill it"},
    {"cast", STEP_FOR_UNITS, cast, NULL,
     "uses the ability that is the type, after its time, on the target or else on the unit itself"},
    {"apply", STEP_FOR_UNITS | STEP_APPLIES, apply, NULL, "runs the action's effects, after its time"},
    {"wait", STEP_FOR_UNITS | STEP_FOR_GROUPS, wait_out, NULL, "lets as many ticks pass as the amount"},
    {0},
};
