#include "action/manager.h"

#include "mechanics/economy.h"
#include "mechanics/figures.h"
#include "nav/nav.h"

#include <string.h>

static void add_roots(const World *world, Link list, Roots *roots) {
    EACH_LINKED (Frame, frame, world->state, TABLE_FRAMES, list, next)
        if (frame->is_root && !frame->ended && roots->count < COUNT_OF(roots->items))
            roots->items[roots->count++] = frame;
}

void manager_roots(const World *world, const Unit *unit, Roots *roots) {
    const Link lists[] = {unit->body, unit->aux, unit->work, unit->pending};
    roots->count = 0;
    for (int i = 0; i < COUNT_OF(lists); i++) add_roots(world, lists[i], roots);
}

static void unqueue(const World *world, Unit *unit, const Frame *root) {
    Link *link = &unit->pending;
    while (*link != root->link) link = &state_frames(world->state, *link)->next;
    *link = root->next;
}

static void drop(World *world, Unit *unit, Frame *root, Name event, Name reason) {
    Actor actor = actor_of_unit(world, unit, root->channel);
    unqueue(world, unit, root);
    frame_report(&actor, root, event, reason);
    root->dealer = 0;
    task_retire(&actor, root, (Outcome){reason, false});
}

void manager_end(World *world, Unit *unit, Frame *root, Name reason) {
    Actor actor = actor_of_unit(world, unit, root->channel);
    if (root->started)
        stack_cut(&actor, root, reason);
    else
        drop(world, unit, root, WORD_DROPPED, reason);
}

void manager_clear(World *world, Unit *unit) {
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        Actor actor = actor_of_unit(world, unit, channel_name(i));
        stack_clear(&actor, WORD_DIED);
    }
    while (unit->pending) drop(world, unit, state_frames(world->state, unit->pending), WORD_DROPPED, WORD_DIED);
}

/* Orders and work wait for as long as it takes. */
static int32_t expiry(const World *world, const Frame *root) {
    const Action *action = world_action(world, root->action);
    int32_t ticks = root->started ? action->timeout : root->order || root->channel == WORD_WORK ? 0 : action->patience;
    return ticks ? world_tick(world) + ticks : 0;
}

void manager_renew(World *world, Unit *unit, Frame *root, const Task *task) {
    Actor actor = actor_of_unit(world, unit, root->channel);
    EACH_LINKED (Frame, frame, world->state, TABLE_FRAMES, *actor.top, next)
        if (frame_root(world->state, frame->link) == root) frame->command = task->command;
    root->command = task->command;
    root->input = task->input;
    root->order = task->order;
    root->cause = task->cause;
    root->reflex = task->reflex;
    root->expires = expiry(world, root);
    frame_report(&actor, root, WORD_MERGED, task->cause);
}

static Frame *find_twin(const World *world, const Unit *unit, const Task *task) {
    if (task->order || task->dealer || task->action->channel == WORD_WORK) return NULL;
    Roots roots;
    manager_roots(world, unit, &roots);
    for (int32_t i = 0; i < roots.count; i++) {
        Frame *root = roots.items[i];
        Arguments arguments = ARGUMENTS_OF(root);
        if (root->action == task->action->name && !root->order && !root->parent && root->priority == task->priority &&
            !memcmp(&arguments, &task->arguments, sizeof arguments))
            return root;
    }
    return NULL;
}

static void drop_surplus(World *world, Unit *unit) {
    Frame *lowest = NULL;
    int32_t count = 0;
    EACH_LINKED (Frame, root, world->state, TABLE_FRAMES, unit->pending, next) {
        count++;
        if (root->channel != WORD_WORK) lowest = root;
    }
    if (count > LIMIT_PENDING && lowest) drop(world, unit, lowest, WORD_DROPPED, WORD_QUEUE_FULL);
}

void manager_schedule(World *world, Unit *unit, const Task *task) {
    if (!task->order) holders_note(&world->holders, task->command, task->input, HOLDER_UNIT, unit->id);
    Frame *root = find_twin(world, unit, task);
    if (root) {
        manager_renew(world, unit, root, task);
        return;
    }
    root = task_create(world, task);
    if (root->channel == WORD_WORK) {
        bank_pay(world, unit->player, task_cost(world, root), &world->globals->spent);
        payment_note(world, root, task_cost(world, root));
    }
    root->expires = expiry(world, root);
    Link *link = &unit->pending;
    for (Frame *ahead; (ahead = state_frames(world->state, *link)) && ahead->priority >= root->priority;)
        link = &ahead->next;
    root->next = *link;
    *link = root->link;
    Actor actor = actor_of_unit(world, unit, root->channel);
    frame_report(&actor, root, WORD_SCHEDULED, task->cause)->is_new = true;
    drop_surplus(world, unit);
}

static bool may_start(const World *world, Unit *unit, Name channel, int32_t priority, bool interrupts) {
    const Frame *top = state_frames(world->state, *unit_stack(unit, channel));
    if (!top) return true;
    return channel != WORD_WORK && top->depth + 1 < LIMIT_STACK_DEPTH && priority + interrupts > top->priority;
}

bool manager_has_room(const World *world, Unit *unit, Name channel, int32_t priority) {
    EACH_LINKED (const Frame, root, world->state, TABLE_FRAMES, unit->pending, next)
        if (root->channel == channel && root->priority >= priority) return false;
    return may_start(world, unit, channel, priority, false);
}

bool manager_can_interrupt(const World *world, const Unit *unit, const Action *action) {
    int32_t frames = unit->body ? state_frames(world->state, unit->body)->depth + 1 : 0;
    EACH_LINKED (const Frame, root, world->state, TABLE_FRAMES, unit->pending, next) frames += root->order != 0;
    return frames + action->height <= LIMIT_STACK_DEPTH;
}

static void promote(World *world, Unit *unit) {
    for (Frame *root = state_frames(world->state, unit->pending), *next; root; root = next) {
        next = state_frames(world->state, root->next);
        if (may_start(world, unit, root->channel, root->priority, root->interrupts)) {
            Actor actor = actor_of_unit(world, unit, root->channel);
            unqueue(world, unit, root);
            stack_start(&actor, root, false);
        } else if (root->expires && root->expires <= world_tick(world)) {
            drop(world, unit, root, WORD_EXPIRED, WORD_OUTRANKED);
        }
    }
}

bool reflex_fires(const Actor *actor, const Reflex *reflex, Task *task) {
    if (!world_beat(actor->world, actor->unit ? actor->unit->id : actor->family->id, reflex->every)) return false;
    Scope scope = actor_scope(actor, NULL);
    *task =
        (Task){.action = reflex->action, .priority = reflex->priority, .cause = reflex->text, .reflex = reflex->name};
    return scope_holds(&scope, reflex->when) && scope_aim(&scope, &reflex->aim, &task->arguments) &&
           !task_refusal(actor, task) && !task_is_moot(actor, task);
}

/* A reflex whose action has no patience fires only when it could start at once. */
static void try_reflexes(World *world, Unit *unit, Reflexes reflexes) {
    for (int32_t i = 0; i < reflexes.count; i++) {
        const Reflex *reflex = reflexes.items[i];
        Name channel = reflex->action->channel;
        if (!world_beat(world, unit->id, reflex->every)) continue;
        if (!reflex->action->patience && !manager_has_room(world, unit, channel, reflex->priority)) continue;
        Actor actor = actor_of_unit(world, unit, channel);
        Task task;
        if (reflex_fires(&actor, reflex, &task)) manager_schedule(world, unit, &task);
    }
}

/* Activity and stance come from the topmost frame of the task that declares them. */
static void show(World *world, Unit *unit) {
    Name activity = 0;
    Stance stance = STANCE_UNSET;
    EACH_LINKED (const Frame, frame, world->state, TABLE_FRAMES, unit->body ? unit->body : unit->work, next) {
        const Action *action = world_action(world, frame->action);
        if (!activity) activity = action->activity || !frame->is_root ? action->activity : action->name;
        if (!stance) stance = action->stance;
        if (frame->is_root) break;
    }
    if (stance == STANCE_LOOSE) stance = STANCE_UNSET;
    if ((int32_t)stance != unit->stance) nav_set_stance(world, unit, stance);
    if (!activity) activity = WORD_IDLE;
    if (activity == unit->activity) return;
    unit->activity = activity;
    world_report(world, unit, (UnitEvent){.event = WORD_ACTIVITY, .detail = activity});
}

void manager_run(World *world, Unit *unit) {
    int32_t events = world->events.list.count;
    if (unit->holder || (unit->statuses && unit_is_stunned(world, unit))) {
        show(world, unit);
        return;
    }
    try_reflexes(world, unit, world_type(world, unit)->reflexes);
    if (unit->pending) promote(world, unit);
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        Actor actor = actor_of_unit(world, unit, channel_name(i));
        if (*actor.top) stack_run(&actor);
    }
    /* A stack changes only with an event, or by a command that leaves it empty or suspended. */
    if (events != world->events.list.count || (!unit->body && unit->activity != WORD_IDLE)) show(world, unit);
}
