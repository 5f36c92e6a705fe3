/* Picks, and the aims that are made of them. */
#include "sense/tracing.h"

#include <stdlib.h>

typedef struct Candidate {
    Value keys[MOST_PICK_KEYS], item;
    int32_t place;
} Candidate;

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    for (int i = 0; i < MOST_PICK_KEYS; i++)
        if (a->keys[i] != b->keys[i]) return a->keys[i] < b->keys[i] ? -1 : 1;
    return a->place - b->place;
}

/* False if the item does not pass `where`. */
static bool weigh(const Scope *scope, const Pick *pick, Value list, int32_t place, Candidate *candidate) {
    Scope each = *scope;
    each.it = scope_list_item(scope, list, place);
    if (!(each.tracer ? tracing_where : scope_holds)(&each, pick->where)) return false;
    int32_t lists = scope->world->lists.count;
    *candidate = (Candidate){.item = each.it, .place = place};
    for (int i = 0; i < MOST_PICK_KEYS && pick->keys[i]; i++)
        candidate->keys[i] = (pick->highest ? -1 : 1) * scope_evaluate(&each, pick->keys[i]);
    scope->world->lists.count = lists;
    return true;
}

static bool would_be_refused(const Scope *scope, Value target) {
    if (!scope->refusals.count) return false;
    Frame trial = *scope->frame;
    trial.target = (int32_t)target;
    Scope aimed = *scope;
    aimed.frame = &trial;
    aimed.tracer = NULL;
    return scope_judge(&aimed, scope->refusals);
}

static Value choose_one(const Scope *scope, const Pick *pick, Value list) {
    Candidate best = {0}, next;
    for (int32_t i = 0; i < value_list_count(list) && (pick->keys[0] || !best.item); i++)
        if (weigh(scope, pick, list, i, &next) && (!best.item || compare_candidates(&next, &best) < 0) &&
            !would_be_refused(scope, next.item))
            best = next;
    return best.item;
}

static Value choose_many(const Scope *scope, const Pick *pick, Value list) {
    Candidate *candidates = memory_alloc((size_t)value_list_count(list), sizeof *candidates);
    int32_t count = 0;
    for (int32_t i = 0; i < value_list_count(list); i++) count += weigh(scope, pick, list, i, &candidates[count]);
    if (pick->keys[0]) qsort(candidates, (size_t)count, sizeof *candidates, compare_candidates);
    if (pick->limit) count = clamp32(scope_evaluate(scope, pick->limit) / ONE, 0, count);
    int32_t first = scope->world->lists.count;
    for (int32_t i = 0; i < count; i++) VEC_PUSH(&scope->world->lists, candidates[i].item);
    free(candidates);
    return scope_list_since(scope, first);
}

static int32_t trace_candidates(const Scope *scope, const Pick *pick, Value from) {
    int32_t count = pick->from->type >= VALUE_GROUP ? value_list_count(from) : from != 0;
    Site site = pick->site ? *pick->site : (Site){0};
    return tracing_close(scope, (Check){CHECK_PICK, site, pick->text, .type = pick->type, .count = count});
}

bool scope_pick(const Scope *scope, const Pick *pick, Value *value) {
    *value = scope_operand(scope, pick->from);
    int32_t check = scope->tracer ? trace_candidates(scope, pick, *value) : 0;
    if (*value && pick->single)
        *value = choose_one(scope, pick, *value);
    else if (*value && (pick->where.count || pick->limit))
        *value = choose_many(scope, pick, *value);
    bool found = *value || pick->type <= VALUE_NUMBER || pick->from->op == OP_CONSTANT;
    if (scope->tracer) tracing_found(scope, check, found, *value);
    return found;
}

void arguments_put(const World *world, Arguments *arguments, Argument which, Value value) {
    if (which == ARGUMENT_TARGET) arguments->target = (int32_t)value;
    if (which == ARGUMENT_TYPE) arguments->type = (Name)value;
    if (which == ARGUMENT_AMOUNT) arguments->amount = clamp32(value / ONE, 0, LIMIT_AMOUNT);
    if (which != ARGUMENT_POINT) return;
    Point point = map_clamp(world, value_point(value).x, value_point(value).y);
    arguments->has_point = value != 0;
    arguments->x = point.x;
    arguments->y = point.y;
}

bool scope_aim(const Scope *scope, const Aim *aim, Arguments *arguments) {
    int32_t lists = scope->world->lists.count;
    bool found = true;
    for (Argument which = 0; which < ARGUMENT_COUNT && found; which++) {
        Value value;
        if (aim->picks[which] && (found = scope_pick(scope, aim->picks[which], &value)))
            arguments_put(scope->world, arguments, which, value);
    }
    scope->world->lists.count = lists;
    return found;
}
