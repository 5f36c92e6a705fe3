#include "nav/nav.h"
#include "sense/tracing.h"

Unit *scope_unit(const Scope *scope, Value id) {
    Unit *unit = world_unit(scope->world, (int32_t)id);
    return unit && (scope->world->fog || unit->hidden || unit_is_off_the_map(unit)) &&
                   !nav_visible(scope->world, scope->player, unit)
               ? NULL
               : unit;
}

bool scope_compare(Operator op, Value left, Value right) {
    switch (op) {
    case OP_EQUAL: return left == right;
    case OP_UNEQUAL: return left != right;
    case OP_LESS: return left < right;
    case OP_AT_MOST: return left <= right;
    case OP_GREATER: return left > right;
    default: return left >= right;
    }
}

/* Division by zero gives zero. */
static Value calculate(Operator op, Value left, Value right) {
    Value product;
    switch (op) {
    case OP_ADD: return left + right;
    case OP_SUBTRACT: return left - right;
    case OP_DIVIDE: return right ? left * ONE / right : 0;
    case OP_REMAINDER: return right ? left % right : 0;
    default:
        if (!__builtin_mul_overflow(left, right, &product)) return product / ONE;
        return (left < 0) == (right < 0) ? MOST_NUMBER : -MOST_NUMBER;
    }
}

static bool is_of_type(const World *world, Value value, ValueType type) {
    Point point = value_point(value);
    switch (type) {
    case VALUE_NUMBER: return value >= -MOST_NUMBER && value <= MOST_NUMBER;
    case VALUE_NAME: return value >= -WORD_COUNT && value <= world->setup->names.texts.count;
    case VALUE_UNIT: return value >= 0 && value <= world->globals->last_unit;
    case VALUE_POINT: return !value || value == value_of_point(map_clamp(world, point.x, point.y));
    default: return value == 0 || value == 1;
    }
}

/* An imported state may hold any bits here. What cannot be of the memory's type reads as the first value. */
static Value recall(const Scope *scope, const Expression *memory, Link list) {
    const Entry *entry = state_entry(scope->world->state, TABLE_MEMORIES, list, memory->memory);
    if (!entry) return memory->constant;
    Value value = (Value)((uint64_t)(uint32_t)entry->extra << 32 | (uint32_t)entry->value);
    return is_of_type(scope->world, value, memory->type) ? value : memory->constant;
}

/* Each member has the group's key among its own memories, so the dead drop out. */
static Value recall_group(const Scope *scope, const Expression *memory) {
    World *world = scope->world;
    const Roster *roster = &world->rosters[scope->player];
    int32_t first = world->lists.count;
    for (int32_t i = 0; i < roster->all.count; i++)
        if (state_entry(world->state, TABLE_MEMORIES, roster->all.items[i]->memory, memory->memory))
            VEC_PUSH(&world->lists, roster->all.items[i]->id);
    return scope_list_since(scope, first);
}

/* A bot is loaded for any map, so its points are brought onto this one. */
static Value list_item(const Scope *scope, const Expression *list, Value index) {
    if (index < 0 || index / ONE >= list->constant) return 0;
    Value item = list->items[index / ONE];
    if (list->type < VALUE_POINT) return item;
    return value_of_point(map_clamp(scope->world, value_point(item).x, value_point(item).y));
}

static Value list_points(const Scope *scope, const Expression *list) {
    int32_t first = scope->world->lists.count;
    for (int32_t i = 0; i < list->constant; i++) VEC_PUSH(&scope->world->lists, list_item(scope, list, whole(i)));
    return scope_list_since(scope, first);
}

/* The mean is taken of offsets from the map's centre, so that it rounds alike on both sides. */
static Value group_centre(const Scope *scope, Value group) {
    Point centre = world_centre(scope->world);
    int64_t x = 0, y = 0, count = 0;
    for (int32_t i = 0; i < value_list_count(group); i++) {
        const Unit *unit = scope_unit(scope, scope_list_item(scope, group, i));
        if (!unit) continue;
        x += unit->x - centre.x;
        y += unit->y - centre.y;
        count++;
    }
    return count ? value_of_point(map_clamp(scope->world, centre.x + x / count, centre.y + y / count)) : 0;
}

static Value apply_unary(const Scope *scope, const Expression *expression, Value operand) {
    if (expression->op == OP_GROUP_TO_POINT) return group_centre(scope, operand);
    if (expression->op == OP_FIRST) return operand ? scope_list_item(scope, operand, 0) : 0;
    const Unit *unit = scope_unit(scope, operand);
    if (expression->op == OP_UNIT_MEMORY)
        return recall(scope, expression, unit && unit->player == scope->player ? unit->memory : 0);
    if (!unit) return 0;
    if (expression->op == OP_UNIT_TO_POINT) return value_of_point(unit_position(unit));
    VEC_PUSH(&scope->world->lists, operand);
    return value_of_list(scope->world->lists.count - 1, 1);
}

/* Most expressions are a constant, or a sensor of one such or of none. They are worked out here, with no further call.
 */
static inline Value leaf_value(const Scope *scope, const Expression *leaf) {
    if (leaf->op == OP_CONSTANT) return leaf->constant;
    return leaf->op == OP_SENSOR && !leaf->operands[0] ? leaf->sensor->read(scope, (const Value[MOST_PARAMETERS]){0})
                                                       : scope_evaluate(scope, leaf);
}

static inline Value operand_value(const Scope *scope, const Expression *operand) {
    if (operand->op != OP_SENSOR || !operand->operands[0] || operand->operands[1]) return leaf_value(scope, operand);
    return operand->sensor->read(scope, (const Value[MOST_PARAMETERS]){leaf_value(scope, operand->operands[0])});
}

static Value add_up(Scope scope, const Expression *total) {
    Value group = scope_evaluate(&scope, total->operands[0]), sum = 0;
    int32_t count = value_list_count(group), lists = scope.world->lists.count;
    scope.tracer = NULL;
    for (int32_t i = 0; i < count; i++, scope.world->lists.count = lists) {
        scope.it = scope_list_item(&scope, group, i);
        sum = clamp64(sum + scope_evaluate(&scope, total->each), -MOST_NUMBER, MOST_NUMBER);
    }
    return total->op == OP_MEAN && count ? sum / count : sum;
}

static Value pick_quietly(Scope scope, const Pick *pick) {
    Value value;
    scope.tracer = NULL;
    return scope_pick(&scope, pick, &value) ? value : 0;
}

Value scope_evaluate(const Scope *scope, const Expression *expression) {
    const Expression *const *operands = expression->operands;
    if (expression->op == OP_SENSOR) {
        Value arguments[MOST_PARAMETERS] = {0};
        for (int i = 0; i < MOST_PARAMETERS; i++)
            if (operands[i]) arguments[i] = leaf_value(scope, operands[i]);
        return expression->sensor->read(scope, arguments);
    }
    switch (expression->op) {
    case OP_CONSTANT: return expression->constant;
    case OP_SLOT: return scope->slots[expression->constant];
    case OP_MEMORY:
        if (expression->type == VALUE_GROUP) return recall_group(scope, expression);
        return recall(scope, expression, world_player(scope->world, scope->player)->memory);
    case OP_LIST: return list_points(scope, expression);
    case OP_ITEM: return list_item(scope, expression, operand_value(scope, operands[0]));
    case OP_NOT: return !operand_value(scope, operands[0]);
    case OP_AND: return operand_value(scope, operands[0]) && operand_value(scope, operands[1]);
    case OP_OR: return operand_value(scope, operands[0]) || operand_value(scope, operands[1]);
    case OP_IF: return operand_value(scope, operands[scope_evaluate(scope, operands[0]) ? 1 : 2]);
    case OP_SUM:
    case OP_MEAN: return add_up(*scope, expression);
    case OP_PICK: return pick_quietly(*scope, expression->pick);
    default: break;
    }
    Value left = operand_value(scope, operands[0]);
    if (expression->op < OP_ADD) return apply_unary(scope, expression, left);
    Value right = operand_value(scope, operands[1]);
    if (operator_compares(expression->op)) return scope_compare(expression->op, left, right);
    return clamp64(calculate(expression->op, left, right), -MOST_NUMBER, MOST_NUMBER);
}

/* A sensor may look at every unit, each of which is far less work than to give one an order. */
int32_t scope_work(const World *world, const Expression *expression) {
    enum { UNITS_PER_WORK = 16, TILES_PER_WORK = 64 };
    const Map *map = &world->setup->map;
    int32_t work = 1;
    if (expression->each)
        work += (int32_t)MIN_OF((int64_t)scope_work(world, expression->each) * world->state->tables[TABLE_UNITS].live /
                                    UNITS_PER_WORK,
                                2 * LIMIT_COMMAND_WORK);
    if (expression->op == OP_PICK) work += world->state->tables[TABLE_UNITS].live;
    if (expression->op == OP_SENSOR || expression->op == OP_GROUP_TO_POINT)
        work += world->state->tables[TABLE_UNITS].live / UNITS_PER_WORK;
    if (expression->op == OP_SENSOR && expression->sensor->traits & SENSOR_WALKS)
        work += MIN_OF(map->width * map->height / TILES_PER_WORK, LIMIT_COMMAND_WORK / 2);
    for (int i = 0; i < MOST_PARAMETERS; i++)
        if (expression->operands[i]) work += scope_work(world, expression->operands[i]);
    return MIN_OF(work, 2 * LIMIT_COMMAND_WORK);
}

/* The commonest forms of a test are worked out here, with no further call. */
static inline bool condition_holds(const Scope *scope, const Condition *condition) {
    const Expression *test = condition->test, *const *operands = test->operands;
    if (scope->tracer) return tracing_condition(scope, condition, tracing_evaluate(scope, test));
    if (test->op == OP_NOT) return !operand_value(scope, operands[0]);
    if (test->op == OP_OR) return operand_value(scope, operands[0]) || operand_value(scope, operands[1]);
    if (!operator_compares(test->op)) return operand_value(scope, test);
    Value left = operand_value(scope, operands[0]);
    return scope_compare(test->op, left, operand_value(scope, operands[1]));
}

bool scope_holds(const Scope *scope, Conditions conditions) {
    int32_t lists = scope->world->lists.count, i = 0;
    while (i < conditions.count && condition_holds(scope, &conditions.items[i])) i++;
    scope->world->lists.count = lists;
    return i == conditions.count;
}

const Verdict *scope_judge(const Scope *scope, Verdicts verdicts) {
    for (int32_t i = 0; i < verdicts.count; i++)
        if (scope_holds(scope, verdicts.items[i].when)) return &verdicts.items[i];
    return NULL;
}
