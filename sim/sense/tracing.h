/* Evaluation that leaves its parts in the scope's tracer, which must not be NULL. It gives the values, and makes the
 * draws, that plain evaluation would. */
#pragma once

#include "sense/scope.h"

Value tracing_evaluate(const Scope *scope, const Expression *expression);

/* Adds a part. A list is copied. */
void tracing_note(const Scope *scope, ValueType type, Value value, const char *format, ...) PRINTF_LIKE(4);

/* Adds a check that has the parts noted since the last one, and gives its place. */
int32_t tracing_close(const Scope *scope, Check check);

/* Closes the check of a condition that has just been evaluated, and says whether it counts as passed. */
bool tracing_condition(const Scope *scope, const Condition *condition, bool passed);

/* Whether `it` passes the `where` of the pick that was closed last. */
bool tracing_where(const Scope *scope, Conditions where);

/* Gives a pick's check what it found. */
void tracing_found(const Scope *scope, int32_t check, bool passed, Value value);

/* Notes the figures that a sensor went by, where its own value hides them. `given` are its arguments. */
void tracing_detail(const Scope *scope, const Expression *call, const Value *given, Value value);

/* Notes what a type or an upgrade costs, and what the bank has. */
void tracing_cost(const Scope *scope, Name name);

/* An operand of a comparison is a part, though it be a sum. */
static inline Value scope_operand(const Scope *scope, const Expression *operand) {
    if (!scope->tracer) return scope_evaluate(scope, operand);
    Value value = tracing_evaluate(scope, operand);
    if (operand->text) tracing_note(scope, operand->type, value, "%.*s", operand->length, operand->text);
    return value;
}
