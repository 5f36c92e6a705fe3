/* Evaluates expressions, conditions and picks, for actions and bots alike.
 *
 * A list is a run of world->lists. It lasts until that is cut back, which whoever asked for it does. */
#pragma once

#include "world/world.h"

/* Whose eyes an expression sees with. What a context lacks is NULL; the loader lets no sensor ask for it. */
typedef struct Scope {
    World *world;
    int32_t player;
    bool is_bot;
    const Unit *self;
    const Family *family;
    const Frame *frame;
    const Value *slots;
    Value it;
    Verdicts refusals; /* of the action that a target is being picked for */
    Tracer *tracer;    /* NULL unless what it works out is being watched */
} Scope;

/* Numbers saturate here. */
#define MOST_NUMBER ((Value)LIMIT_AMOUNT * ONE * 1000)

Value scope_evaluate(const Scope *scope, const Expression *expression);
bool scope_compare(Operator op, Value left, Value right);
/* The most that working it out may take, in the measure of LIMIT_COMMAND_WORK. */
int32_t scope_work(const World *world, const Expression *expression);

bool scope_holds(const Scope *scope, Conditions conditions);

/* The first verdict whose conditions hold; NULL if there is none. */
const Verdict *scope_judge(const Scope *scope, Verdicts verdicts);

/* False if the pick finds nothing. A constant, a number or a truth is always something. */
bool scope_pick(const Scope *scope, const Pick *pick, Value *value);

/* Writes a value to one argument. A point is brought onto the map. */
void arguments_put(const World *world, Arguments *arguments, Argument which, Value value);

/* Changes the arguments that the aim names. False if one of its picks finds nothing. */
bool scope_aim(const Scope *scope, const Aim *aim, Arguments *arguments);

/* Makes the scope's picks pass over targets that would be refused. That can be asked only where the target is all
 * that is chosen. */
static inline const Scope *scope_for_stacking(Scope *scope, const Action *action, const Stacking *stacking) {
    const Aim *aim = &stacking->aim;
    bool picks_more = aim->picks[ARGUMENT_TYPE] || aim->picks[ARGUMENT_POINT] || aim->picks[ARGUMENT_AMOUNT];
    scope->refusals = picks_more ? (Verdicts){0} : (stacking->push ? stacking->push : action)->refusals;
    return scope;
}

/* NULL for a unit that is dead, and for one that the fog hides. */
Unit *scope_unit(const Scope *scope, Value id);

static inline Value whole(int64_t count) {
    return clamp64(count, -MOST_NUMBER / ONE, MOST_NUMBER / ONE) * ONE;
}

static inline Value value_of_unit(const Unit *unit) {
    return unit ? unit->id : 0;
}

static inline Value scope_list_item(const Scope *scope, Value list, int32_t index) {
    return scope->world->lists.items[value_list_first(list) + index];
}

/* The list of all that was appended to world->lists since it had `first` items. */
static inline Value scope_list_since(const Scope *scope, int32_t first) {
    return value_of_list(first, scope->world->lists.count - first);
}

static inline Point map_clamp(const World *world, int64_t x, int64_t y) {
    const Map *map = &world->setup->map;
    return (Point){clamp32(x, 0, map->width * ONE - 1), clamp32(y, 0, map->height * ONE - 1)};
}

/* The bottom frame of the task that a frame is in. */
static inline Frame *frame_root(const State *state, Link link) {
    Frame *frame = state_frames(state, link);
    while (frame && !frame->is_root) frame = state_frames(state, frame->next);
    return frame;
}
