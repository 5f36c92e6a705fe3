#include "sense/tracing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tracer_clear(Tracer *tracer) {
    tracer->checks.count = tracer->parts.count = tracer->values.count = tracer->open_part = 0;
    arena_free(&tracer->texts);
}

void tracer_free(Tracer *tracer) {
    tracer_clear(tracer);
    free(tracer->checks.items);
    free(tracer->parts.items);
    free(tracer->values.items);
    *tracer = (Tracer){0};
}

static Value keep(const Scope *scope, ValueType type, Value value) {
    if (type < VALUE_GROUP) return value;
    Tracer *tracer = scope->tracer;
    int32_t first = tracer->values.count, count = value_list_count(value);
    for (int32_t i = 0; i < count; i++) VEC_PUSH(&tracer->values, scope_list_item(scope, value, i));
    return value_of_list(first, count);
}

/* What is said twice in one check, with one value, is kept once. */
void tracing_note(const Scope *scope, ValueType type, Value value, const char *format, ...) {
    Tracer *tracer = scope->tracer;
    char text[LIMIT_EXPRESSION_BYTES + 2 * LIMIT_NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (int32_t i = tracer->open_part; i < tracer->parts.count; i++) {
        const Part *part = &tracer->parts.items[i];
        if (!strcmp(part->text, text) && (type >= VALUE_GROUP || part->value == value)) return;
    }
    Part part = {arena_copy_text(&tracer->texts, text), type, keep(scope, type, value)};
    VEC_PUSH(&tracer->parts, part);
}

static bool is_skipped(const Expression *expression, int operand, Value first) {
    if (expression->op == OP_IF) return operand == (first ? 2 : 1);
    return operand && ((expression->op == OP_AND && !first) || (expression->op == OP_OR && first));
}

/* The operands are worked out first, and stand in a copy as constants. One that `and` or `or` would skip is shown too,
 * unless it draws. */
Value tracing_evaluate(const Scope *scope, const Expression *expression) {
    Expression call = *expression, constants[MOST_PARAMETERS];
    Value given[MOST_PARAMETERS] = {0};
    for (int i = 0; i < MOST_PARAMETERS; i++) {
        const Expression *operand = expression->operands[i];
        if (!operand) continue;
        if (!is_skipped(expression, i, given[0]) || !(expression_traits(operand) & SENSOR_DRAWS))
            given[i] = scope_operand(scope, operand);
        constants[i] = (Expression){.op = OP_CONSTANT, .type = operand->type, .constant = given[i]};
        call.operands[i] = &constants[i];
    }
    Value value = scope_evaluate(scope, &call);
    if (expression->text && expression->op < OP_NOT)
        tracing_note(scope, expression->type, value, "%.*s", expression->length, expression->text);
    if (expression->op == OP_SENSOR) tracing_detail(scope, expression, given, value);
    return value;
}

int32_t tracing_close(const Scope *scope, Check check) {
    Tracer *tracer = scope->tracer;
    check.step = scope->world->events.steps.count;
    check.first_part = tracer->open_part;
    check.part_count = tracer->parts.count - tracer->open_part;
    tracer->open_part = tracer->parts.count;
    VEC_PUSH(&tracer->checks, check);
    return tracer->checks.count - 1;
}

static Check check_of(CheckKind kind, const Condition *condition) {
    return (Check){.kind = kind, .site = condition->site ? *condition->site : (Site){0}, .text = condition->text};
}

static bool is_waived(const Scope *scope, const Condition *condition) {
    return condition->text && condition->text == scope->tracer->waived;
}

bool tracing_condition(const Scope *scope, const Condition *condition, bool passed) {
    Check check = check_of(CHECK_CONDITION, condition);
    check.value = check.passed = passed || is_waived(scope, condition);
    tracing_close(scope, check);
    return check.passed;
}

/* The tally has the parts of the first that it turned away, or of the tracer's candidate. */
static void turn_away(const Scope *scope, const Condition *condition, ValueType type) {
    Tracer *tracer = scope->tracer;
    int32_t at = tracer->checks.count - 1;
    while (tracer->checks.items[at].kind == CHECK_WHERE && tracer->checks.items[at].text != condition->text) at--;
    bool is_new = tracer->checks.items[at].kind != CHECK_WHERE;
    int32_t count = is_new ? 1 : ++tracer->checks.items[at].count;
    if (!is_new && scope->it != tracer->candidate) return;
    Check check = check_of(CHECK_WHERE, condition);
    check.type = type;
    check.value = scope->it;
    check.count = count;
    tracing_close(scope, check);
    if (!is_new) tracer->checks.items[at] = tracer->checks.items[--tracer->checks.count];
}

bool tracing_where(const Scope *scope, Conditions where) {
    Tracer *tracer = scope->tracer;
    int32_t lists = scope->world->lists.count, pick = tracer->checks.count - 1;
    while (tracer->checks.items[pick].kind != CHECK_PICK) pick--;
    bool of_points = tracer->checks.items[pick].type == VALUE_POINT || tracer->checks.items[pick].type == VALUE_POINTS;
    bool passed = true;
    for (const Condition *condition = where.items; passed && condition < where.items + where.count; condition++) {
        int32_t values = tracer->values.count, open_part = tracer->open_part;
        passed = tracing_evaluate(scope, condition->test) || is_waived(scope, condition);
        if (!passed) turn_away(scope, condition, of_points ? VALUE_POINT : VALUE_UNIT);
        if (tracer->open_part == open_part) tracer->values.count = values;
        tracer->parts.count = tracer->open_part;
    }
    scope->world->lists.count = lists;
    return passed;
}

void tracing_found(const Scope *scope, int32_t check, bool passed, Value value) {
    Check *pick = &scope->tracer->checks.items[check];
    pick->passed = passed;
    pick->value = keep(scope, pick->type, value);
}
