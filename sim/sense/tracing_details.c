/* The figures behind the sensors that give a bare truth, or nothing. Each is named by the expression that reads it. */
#include "mechanics/combat.h"
#include "mechanics/economy.h"
#include "mechanics/production.h"
#include "sense/sensors.h"
#include "sense/tracing.h"

#include <string.h>

#define DETAIL(name)                                                                              \
    static void detail_##name(const Scope *scope, const Expression *call __attribute__((unused)), \
                              const Value *given __attribute__((unused)), Value value __attribute__((unused)))

static const char *text_of(const Scope *scope, Value name) {
    return names_text(&scope->world->setup->names, (Name)name);
}

void tracing_cost(const Scope *scope, Name name) {
    const Recipe *recipe = rules_recipe(scope->world->rules, name);
    for (int32_t i = 0; recipe && i < recipe->cost.count; i++) {
        Amount price = recipe->cost.items[i];
        const char *resource = text_of(scope, price.resource);
        Value held = whole(bank_amount(scope->world, scope->player, price.resource));
        tracing_note(scope, VALUE_NUMBER, held, "bank(%s)", resource);
        tracing_note(scope, VALUE_NUMBER, whole(price.amount), "cost(%s, %s)", text_of(scope, name), resource);
    }
}

DETAIL(affordable) {
    tracing_cost(scope, (Name)given[0]);
}

DETAIL(unlocked) {
    const Recipe *recipe = rules_recipe(scope->world->rules, (Name)given[0]);
    for (int32_t i = 0; recipe && i < recipe->requires.count; i++) {
        Name need = recipe->requires.items[i];
        Value count = whole(production_finished(scope->world, scope->player, need));
        tracing_note(scope, VALUE_NUMBER, count, "finished(%s)", text_of(scope, need));
    }
}

DETAIL(in_range) {
    const Unit *other = scope_unit(scope, given[0]), *unit = scope_unit(scope, given[1]);
    const Expression *first = call->operands[0], *second = call->operands[1];
    if (!other && first->text) tracing_note(scope, VALUE_TRUTH, 0, "exists(%.*s)", first->length, first->text);
    if (!unit || !other || !first->text) return;
    const char *own = second->text ? second->text : "self";
    int length = second->text ? second->length : (int)strlen(own);
    tracing_note(scope, VALUE_NUMBER, unit_gap(unit, other), "gap(%.*s, %.*s)", first->length, first->text, length,
                 own);
    tracing_note(scope, VALUE_NUMBER, MAX_OF(unit_figure(scope->world, unit, FIGURE_RANGE), REACH), "range(%.*s)",
                 length, own);
}

/* With none near enough, how far off the nearest is. */
DETAIL(nearest_enemy) {
    if (value) return;
    const Value anywhere[] = {whole(2 * LIMIT_MAP_SIDE), given[1]};
    Value found = call->sensor->read(scope, anywhere);
    const Unit *nearest =
        scope_unit(scope, found && call->type == VALUE_GROUP ? scope_list_item(scope, found, 0) : found);
    if (!given[0]) tracing_note(scope, VALUE_NUMBER, scope->self->sight, "sight");
    if (nearest) tracing_note(scope, VALUE_NUMBER, unit_gap(scope->self, nearest), "gap(unit(%d))", nearest->id);
}

void tracing_detail(const Scope *scope, const Expression *call, const Value *given, Value value) {
    static const struct {
        const char *sensor;
        void (*note)(const Scope *scope, const Expression *call, const Value *given, Value value);
    } details[] = {{"affordable", detail_affordable},
                   {"unlocked", detail_unlocked},
                   {"in_range", detail_in_range},
                   {"nearest_enemy", detail_nearest_enemy},
                   {"targets", detail_nearest_enemy}};
    for (int i = 0; i < COUNT_OF(details); i++)
        if (!strcmp(details[i].sensor, call->sensor->name)) details[i].note(scope, call, given, value);
}
