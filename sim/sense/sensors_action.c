/* Sensors that read the action in hand. */
#include "sense/sensors.h"

SENSOR(target) {
    return scope->frame->target;
}

SENSOR(point) {
    return scope->frame->has_point ? value_of_point((Point){scope->frame->x, scope->frame->y}) : 0;
}

SENSOR(type) {
    return scope->frame->type;
}

SENSOR(amount) {
    return whole(scope->frame->amount);
}

SENSOR(origin) {
    return value_of_point((Point){scope->frame->origin_x, scope->frame->origin_y});
}

SENSOR(succeeded) {
    return whole(scope->frame->succeeded);
}

SENSOR(failures) {
    return whole(scope->frame->failures);
}

SENSOR(is_fresh) {
    return scope->frame->last_child || scope->frame->started == world_tick(scope->world);
}

SENSOR(resuming) {
    return scope->frame->suspended;
}

SENSOR(delivered) {
    return whole(scope->frame->delivered);
}

SENSOR(elapsed) {
    return scope->frame->started ? whole(world_tick(scope->world) - scope->frame->started) : 0;
}

SENSOR(just_finished) {
    return given[0] && scope->frame->last_child == given[0];
}

/* A frame that is only being tried out is in no table, and is its own root. */
static const Frame *root_of(const Scope *scope) {
    return scope->frame->is_root ? scope->frame : frame_root(scope->world->state, scope->frame->link);
}

SENSOR(ordered) {
    const Order *order = state_orders(scope->world->state, root_of(scope)->order);
    return order && order->target && order->target == scope->frame->target;
}

SENSOR(order_size) {
    const Order *order = state_orders(scope->world->state, root_of(scope)->order);
    return order ? whole(order->size) : 0;
}

SENSOR(order_waiting) {
    const State *state = scope->world->state;
    const Order *order = state_orders(state, root_of(scope)->order);
    if (!order) return false;
    EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, scope->self->cursor, next)
        if (state_orders(state, listing->order)->id > order->id) return true;
    return false;
}

static Link field_in_hand(const Scope *scope) {
    if (scope->frame->field) return scope->frame->field;
    Name wanted = rules_meaning(scope->world->rules, scope->frame->type)->is_resource ? scope->frame->type : 0;
    const Unit *node = sense_nearest_node(scope, unit_position(scope->self), wanted);
    return node ? node->field : 0;
}

SENSOR(patches) {
    return sense_patches(scope, field_in_hand(scope));
}

SENSOR(field_has_more) {
    const Field *field = state_fields(scope->world->state, field_in_hand(scope));
    EACH_LINKED (const Unit, node, scope->world->state, TABLE_UNITS, field ? field->first : 0, kin)
        if (node->amount) return true;
    return false;
}

SENSOR(field_left) {
    const Field *field = state_fields(scope->world->state, field_in_hand(scope));
    int64_t total = 0;
    EACH_LINKED (const Unit, node, scope->world->state, TABLE_UNITS, field ? field->first : 0, kin)
        total += node->amount;
    return whole(MIN_OF(total, LIMIT_AMOUNT));
}

enum { OF_UNITS = NEEDS_FRAME | NEEDS_SELF };

// clang-format off
const Sensor action_sensors[] = {
    SENSOR_ROW(target,         "",  UNIT,   NEEDS_FRAME, "the action's target"),
    SENSOR_ROW(point,          "",  POINT,  NEEDS_FRAME, "the action's point"),
    SENSOR_ROW(type,           "",  NAME,   NEEDS_FRAME, "the action's type"),
    SENSOR_ROW(amount,         "",  NUMBER, NEEDS_FRAME, "the action's amount"),
    SENSOR_ROW(elapsed,        "",  NUMBER, NEEDS_FRAME, "ticks since the action was pushed"),
    SENSOR_ROW(succeeded,      "",  NUMBER, NEEDS_FRAME, "children and dealt tasks that ended well"),
    SENSOR_ROW(failures,       "",  NUMBER, NEEDS_FRAME | SENSOR_YIELDS, "those that have ended badly since"),
    SENSOR_ROW(is_fresh,       "",  TRUTH,  NEEDS_FRAME | SENSOR_YIELDS, "whether the action has just been pushed, or any child has just ended well"),
    SENSOR_ROW(resuming,       "",  TRUTH,  NEEDS_FRAME | SENSOR_YIELDS, "in the exits of a task, whether it has just been uncovered by one that interrupted it"),
    SENSOR_ROW(just_finished,  "a", TRUTH,  NEEDS_FRAME, "whether a child of that name has just ended well"),
    SENSOR_ROW(delivered,      "",  NUMBER, NEEDS_FRAME, "resources brought in by the action and all that it set going"),
    SENSOR_ROW(origin,         "",  POINT,  OF_UNITS, "where the unit stood when its task began"),
    SENSOR_ROW(ordered,        "",  TRUTH,  OF_UNITS, "whether the target is the one that the order named"),
    SENSOR_ROW(order_size,     "",  NUMBER, OF_UNITS | SENSOR_YIELDS, "how many units were given the order"),
    SENSOR_ROW(order_waiting,  "",  TRUTH,  OF_UNITS, "whether a later order is queued behind this one"),
    SENSOR_ROW(patches,        "",  GROUP,  OF_UNITS, "the nodes in the field of the latest target; before any, in the nearest field"),
    SENSOR_ROW(field_has_more, "",  TRUTH,  OF_UNITS, "whether anything is left in that field"),
    SENSOR_ROW(field_left,     "",  NUMBER, OF_UNITS, "how much is left in that field"),
    {0},
};
// clang-format on
