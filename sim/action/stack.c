#include "action/stack.h"

#include <string.h>

/* What became of the task in hand. */
typedef enum Progress {
    SETTLED, /* nothing changed */
    CHANGED, /* another frame is on top */
    RESTING, /* it is over, or waits for the next tick */
} Progress;

static Frame *top_of(const Actor *actor) {
    return state_frames(actor->world->state, *actor->top);
}

static void halt(const Actor *actor, Frame *frame) {
    const Step *step = world_action(actor->world, frame->action)->step;
    if (step && step->halt) step->halt(actor, frame);
}

static void claim(const World *world, const Frame *frame, int32_t change) {
    Unit *target = world_action(world, frame->action)->claims ? world_unit(world, frame->target) : NULL;
    if (target) target->claims += change;
}

static void push(const Actor *actor, Frame *frame, bool is_new) {
    World *world = actor->world;
    const Frame *beneath = top_of(actor);
    int32_t timeout = world_action(world, frame->action)->timeout;
    frame->next = *actor->top;
    frame->depth = beneath ? beneath->depth + 1 : 0;
    assert(frame->depth < LIMIT_STACK_DEPTH);
    frame->started = world_tick(world);
    frame->expires = timeout ? world_tick(world) + timeout : 0;
    *actor->top = frame->link;
    claim(world, frame, 1);
    frame_report(actor, frame, WORD_PUSH, frame->cause)->is_new = is_new;
}

static void pop(const Actor *actor, Outcome outcome) {
    Frame *frame = top_of(actor);
    halt(actor, frame);
    claim(actor->world, frame, -1);
    frame_report(actor, frame, WORD_POP, outcome.reason)->failed = outcome.failed;
    *actor->top = frame->next;
    if (frame->is_root)
        task_retire(actor, frame, outcome);
    else
        world_remove_row(actor->world, TABLE_FRAMES, frame->link);
}

static void pop_through(const Actor *actor, const Frame *frame, Outcome outcome) {
    while (*actor->top != frame->link) pop(actor, (Outcome){WORD_PARENT_ENDED, false});
    pop(actor, outcome);
}

static void pop_ended_tasks(const Actor *actor) {
    for (const Frame *root; (root = frame_root(actor->world->state, *actor->top)) && root->ended;)
        pop_through(actor, root, (Outcome){root->ended, false});
}

void stack_start(const Actor *actor, Frame *root, bool is_new) {
    Frame *beneath = frame_root(actor->world->state, *actor->top);
    if (beneath && !beneath->suspended) {
        halt(actor, top_of(actor));
        beneath->suspended = 1;
        frame_report(actor, beneath, WORD_SUSPEND,
                     root->priority > beneath->priority ? WORD_OUTRANKED : WORD_INTERRUPTED);
    }
    if (actor->unit && root->channel == WORD_BODY) actor->unit->waits_until = 0;
    root->origin_x = actor->unit ? actor->unit->x : 0;
    root->origin_y = actor->unit ? actor->unit->y : 0;
    push(actor, root, is_new);
}

void stack_halt(const Actor *actor) {
    if (*actor->top) halt(actor, top_of(actor));
}

void stack_cut(const Actor *actor, Frame *root, Name reason) {
    root->dealer = 0;
    root->ended = reason;
    pop_ended_tasks(actor);
}

void stack_clear(const Actor *actor, Name reason) {
    for (Frame *frame; (frame = top_of(actor));) {
        frame->dealer = 0;
        pop(actor, (Outcome){reason, false});
    }
}

static Outcome check_exits(const Actor *actor, const Frame *frame) {
    Scope scope = actor_scope(actor, frame);
    const Verdict *verdict = scope_judge(&scope, world_action(actor->world, frame->action)->exits);
    if (verdict) return verdict->outcome;
    if (frame->expires && frame->expires <= world_tick(actor->world)) return (Outcome){WORD_TIMED_OUT, true};
    return (Outcome){frame->ended, true};
}

/* Pops a frame, and each parent that ends because of it. */
static Progress finish(const Actor *actor, Frame *frame, Outcome outcome) {
    while (!frame->is_root) {
        Name action = frame->action;
        int32_t retry = frame->retry;
        pop_through(actor, frame, outcome);
        frame = top_of(actor);
        if (outcome.failed && frame->failures++ < retry) {
            frame_report(actor, frame, WORD_RETRIED, outcome.reason);
            return RESTING;
        }
        if (outcome.failed) continue;
        frame->succeeded++;
        frame->failures = 0;
        frame->last_child = action;
        if (!(outcome = check_exits(actor, frame)).reason) return CHANGED;
    }
    pop_through(actor, frame, outcome);
    pop_ended_tasks(actor);
    return RESTING;
}

static void set_arguments(const World *world, Frame *frame, Arguments arguments) {
    const Unit *target = world_unit(world, arguments.target);
    ARGUMENTS_SET(frame, arguments);
    if (target && target->field) frame->field = target->field;
}

static void aim_anew(const Actor *actor, Frame *frame, const Stacking *stacking, Arguments arguments) {
    Arguments before = ARGUMENTS_OF(frame);
    if (!memcmp(&before, &arguments, sizeof arguments)) return;
    halt(actor, frame);
    claim(actor->world, frame, -1);
    set_arguments(actor->world, frame, arguments);
    claim(actor->world, frame, 1);
    frame_report(actor, frame, WORD_PICKED, stacking->text);
}

static Progress push_child(const Actor *actor, Frame *parent, const Stacking *stacking, Arguments arguments) {
    World *world = actor->world;
    if (parent->depth + 1 >= LIMIT_STACK_DEPTH) return finish(actor, parent, (Outcome){WORD_STACK_FULL, true});
    halt(actor, parent);
    parent->last_child = 0;
    Frame *child = table_add(&world->state->tables[TABLE_FRAMES], ++world->globals->last_action);
    child->action = stacking->push->name;
    child->cause = stacking->text;
    child->retry = stacking->retry;
    child->parent = parent->id;
    child->channel = parent->channel;
    child->priority = parent->priority;
    child->command = parent->command;
    child->origin_x = parent->origin_x;
    child->origin_y = parent->origin_y;
    set_arguments(world, child, arguments);
    push(actor, child, true);
    Outcome outcome = check_exits(actor, child);
    return outcome.reason ? finish(actor, child, outcome) : CHANGED;
}

/* A child with no `with` takes its parent's arguments. After a pick, the next condition is tried. */
static Progress try_stackings(const Actor *actor, Frame *frame, const Action *action) {
    Scope scope = actor_scope(actor, frame);
    for (int32_t i = 0; i < action->stacking_count; i++) {
        const Stacking *stacking = &action->stackings[i];
        if (!scope_holds(&scope, stacking->when)) continue;
        Arguments arguments = stacking->push && stacking->aim.any ? (Arguments){0} : ARGUMENTS_OF(frame);
        if (!scope_aim(scope_for_stacking(&scope, action, stacking), &stacking->aim, &arguments)) {
            if (stacking->otherwise) return finish(actor, frame, (Outcome){stacking->otherwise, true});
        } else if (stacking->push) {
            return push_child(actor, frame, stacking, arguments);
        } else {
            aim_anew(actor, frame, stacking, arguments);
        }
    }
    return SETTLED;
}

/* Checks the exits of a frame's task, from its root up to that frame. */
static Progress check_task(const Actor *actor, Frame *frame) {
    Progress progress = frame->is_root ? SETTLED : check_task(actor, state_frames(actor->world->state, frame->next));
    if (progress != SETTLED) return progress;
    if (frame->suspended) frame_report(actor, frame, WORD_RESUME, 0);
    Outcome outcome = check_exits(actor, frame);
    frame->suspended = 0;
    return outcome.reason ? finish(actor, frame, outcome) : SETTLED;
}

/* A step that fails as its task resumes was spoilt by the interruption, and so is always tried again. */
void stack_run(const Actor *actor) {
    bool resumes = frame_root(actor->world->state, *actor->top)->suspended;
    Progress progress = check_task(actor, top_of(actor));
    bool stepped = false;
    for (int pushes = 0; progress != RESTING && pushes < LIMIT_PUSHES_PER_TICK;) {
        Frame *frame = top_of(actor);
        const Action *action = world_action(actor->world, frame->action);
        if (action->stacking_count && (progress = try_stackings(actor, frame, action)) != SETTLED) {
            pushes++;
            continue;
        }
        frame->last_child = 0;
        if (stepped || !action->step) return;
        stepped = true;
        Outcome outcome = action->step->run(actor, frame);
        if (resumes && outcome.reason == WORD_OUT_OF_REACH && frame->started < world_tick(actor->world))
            frame->retry = INT32_MAX;
        progress = outcome.reason ? finish(actor, frame, outcome) : RESTING;
    }
}
