/* Tries each rule that could begin an action as the unit's turn would, but begins nothing. */
#include "action/manager.h"
#include "ask/leads.h"
#include "ask/restraints.h"
#include "base/assert.h"
#include "faction/faction.h"
#include "game/parts.h"
#include "mechanics/economy.h"
#include "sense/tracing.h"

#include <stdlib.h>

typedef struct Search {
    World *world;
    Sought sought;
    Unit *unit;
    const bool *leads;
    Tracer *tracer;
    Obstacles *obstacles;
    Obstacle found; /* of the way in hand */
} Search;

/* Notes what blocks the way in hand, with the checks from `first` on. Returns false, for the caller to stop with. */
static bool blocked(Search *search, Hindrance hindrance, int32_t first) {
    search->found.hindrance = hindrance;
    search->found.first_check = first;
    search->found.check_count = search->tracer->checks.count - first;
    return false;
}

static bool stopped(Search *search, Hindrance hindrance) {
    return blocked(search, hindrance, search->tracer->checks.count);
}

static void begin_way(Search *search, Way way, Name rule, const Action *action) {
    search->found = (Obstacle){.way = way, .rule = rule, .action = action->name, .hindrance = HINDRANCE_NONE};
}

static void end_way(Search *search) {
    VEC_PUSH(search->obstacles, search->found);
}

/* Would the conditions hold, and the aim find something, if there were no fog? */
static bool fog_is_to_blame(Scope scope, Conditions when, const Aim *aim, Arguments *arguments) {
    scope.tracer = NULL;
    scope.world->fog = false;
    scope.world->sees_all = true;
    bool passes = scope_holds(&scope, when) && scope_aim(&scope, aim, arguments);
    scope.world->fog = scope.world->setup->fog;
    scope.world->sees_all = false;
    return passes;
}

/* A beat or a draw blocks a way only for the moment, so whatever else blocks it comes first. */
static bool passes_conditions(Search *search, const Scope *scope, Conditions when) {
    for (int32_t i = 0; i < when.count; i++) {
        Conditions one = {&when.items[i], 1};
        int32_t first = search->tracer->checks.count;
        bool holds = scope_holds(scope, one),
             is_passing = expression_traits(one.items->test) & (SENSOR_DRAWS | SENSOR_BEATS);
        if (is_passing && (!holds || search->found.hindrance == HINDRANCE_NONE))
            blocked(search, HINDRANCE_NOT_DUE, first);
        if (holds || is_passing) continue;
        bool is_hidden = fog_is_to_blame(*scope, one, &(Aim){0}, &(Arguments){0});
        return blocked(search, is_hidden ? HINDRANCE_HIDDEN : HINDRANCE_CONDITION, first);
    }
    return true;
}

static bool is_as_sought(const Search *search, Name action, Arguments arguments) {
    const Sought *sought = &search->sought;
    bool is_direct = action == sought->action;
    return (!sought->target || arguments.target == sought->target || (!is_direct && !arguments.target)) &&
           (!sought->type || arguments.type == sought->type || !is_direct);
}

static bool finds_aim(Search *search, const Scope *scope, const Aim *aim) {
    Obstacle *found = &search->found;
    int32_t first = search->tracer->checks.count, target = search->sought.target;
    bool finds = scope_aim(scope, aim, &found->arguments);
    if (finds && is_as_sought(search, found->action, found->arguments)) return true;
    Arguments unfogged = {0};
    if (target && world_unit(search->world, target) && !scope_unit(scope, target))
        found->number = target;
    else if (!finds && !target && fog_is_to_blame(*scope, (Conditions){0}, aim, &unfogged))
        found->number = unfogged.target;
    else
        return blocked(search, finds ? HINDRANCE_OTHER_AIM : HINDRANCE_EMPTY, first);
    return blocked(search, HINDRANCE_HIDDEN, first);
}

/* Of a list of verdicts, only the one that held is of interest. Its conditions are the last that passed. */
static bool judged(Search *search, Hindrance hindrance, Name reason, int32_t first) {
    const Check *checks = search->tracer->checks.items;
    int32_t from = search->tracer->checks.count;
    while (from > first && checks[from - 1].passed) from--;
    search->found.reason = reason;
    return blocked(search, hindrance, from);
}

/* The tracer watches a unit, and would pass over its family. */
static Scope traced_scope(const Search *search, const Actor *actor) {
    Scope scope = actor_scope(actor, NULL);
    scope.tracer = search->tracer;
    return scope;
}

static bool is_too_poor(Search *search, const Actor *actor, Name type) {
    Scope scope = traced_scope(search, actor);
    tracing_cost(&scope, type);
    search->found.reason = WORD_TOO_POOR;
    return blocked(search, HINDRANCE_REFUSED, tracing_close(&scope, (Check){.kind = CHECK_VALUE}));
}

static bool is_taken(Search *search, const Actor *actor, const Task *task) {
    int32_t first = search->tracer->checks.count;
    Name reason = task_refusal(actor, task);
    if (reason == WORD_TOO_POOR) return is_too_poor(search, actor, task->arguments.type);
    return !reason || judged(search, HINDRANCE_REFUSED, reason, first);
}

static bool has_a_point(Search *search, const Actor *actor, const Task *task) {
    int32_t first = search->tracer->checks.count;
    Name reason = task_is_moot(actor, task);
    return !reason || judged(search, HINDRANCE_MOOT, reason, first);
}

static bool has_room(Search *search, const Task *task) {
    const State *state = search->world->state;
    Name channel = task->action->channel;
    search->found.priority = task->priority;
    if (manager_has_room(search->world, search->unit, channel, task->priority)) return true;
    search->found.rival = frame_root(state, *unit_stack(search->unit, channel));
    EACH_LINKED (const Frame, root, state, TABLE_FRAMES, search->unit->pending, next)
        if (root->channel == channel && (!search->found.rival || root->priority > search->found.rival->priority))
            search->found.rival = root;
    return stopped(search, HINDRANCE_OUTRANKED);
}

/* A task that is outranked is not even tried, but it matters more whether it would have fired. */
static void try_reflex(Search *search, Actor actor, const Reflex *reflex) {
    World *world = search->world;
    Scope scope = traced_scope(search, &actor);
    if (!passes_conditions(search, &scope, reflex->when) || !finds_aim(search, &scope, &reflex->aim)) return;
    Task task = {.action = reflex->action, .arguments = search->found.arguments, .priority = reflex->priority};
    if (!is_taken(search, &actor, &task) || !has_a_point(search, &actor, &task)) return;
    if ((actor.unit && !has_room(search, &task)) || search->found.hindrance != HINDRANCE_NONE) return;
    int32_t wait = 1, id = actor.family ? actor.family->id : search->unit->id;
    while (!world_beat(world, id + wait, reflex->every)) wait++;
    search->found.number = world_tick(world) + wait;
    stopped(search, HINDRANCE_NOT_DUE);
}

static void try_reflexes(Search *search) {
    Reflexes own = world_type(search->world, search->unit)->reflexes;
    EACH_MEANING (meaning, search->world->rules) {
        const Reflex *reflex = meaning->reflex;
        if (!reflex || reflex->action->for_groups || !leads_has(search->leads, reflex->action)) continue;
        const Frame *running = frame_root(search->world->state, *unit_stack(search->unit, reflex->action->channel));
        if (running && running->reflex == reflex->name && !search->sought.target) continue;
        int32_t at = 0;
        while (at < own.count && own.items[at] != reflex) at++;
        begin_way(search, WAY_REFLEX, reflex->name, reflex->action);
        if (at < own.count)
            try_reflex(search, actor_of_unit(search->world, search->unit, reflex->action->channel), reflex);
        else
            stopped(search, HINDRANCE_UNLISTED);
        end_way(search);
    }
}

static const Frame *find_job(const State *state, const Family *family, Name action) {
    EACH_LINKED (const Job, job, state, TABLE_JOBS, family->jobs, next)
        if (frame_root(state, job->top)->action == action) return frame_root(state, job->top);
    return NULL;
}

static void try_family_reflexes(Search *search, Family *family) {
    Reflexes reflexes = search->world->rules->family_reflexes;
    for (int32_t i = 0; i < reflexes.count; i++) {
        const Reflex *reflex = reflexes.items[i];
        if (!leads_has(search->leads, reflex->action) || find_job(search->world->state, family, reflex->action->name))
            continue;
        begin_way(search, WAY_REFLEX, reflex->name, reflex->action);
        try_reflex(search, actor_of_group(search->world, family->player, family), reflex);
        end_way(search);
    }
}

static bool would_push(const Scope *scope, const Stacking *stacking) {
    Scope unwatched = *scope;
    unwatched.tracer = NULL;
    return stacking->push && scope_holds(&unwatched, stacking->when) &&
           scope_aim(scope_for_stacking(&unwatched, stacking->push, stacking), &stacking->aim, &(Arguments){0});
}

/* `above` is the frame on top of this one, if there is one. */
static void try_stacking(Search *search, const Frame *frame, const Frame *above, const Stacking *stacking) {
    Actor actor = actor_of_unit(search->world, search->unit, frame->channel);
    Scope scope = actor_scope(&actor, frame);
    Obstacle *found = &search->found;
    found->arguments = stacking->aim.any ? (Arguments){0} : ARGUMENTS_OF(frame);
    if (!passes_conditions(search, &scope, stacking->when) ||
        !finds_aim(search, scope_for_stacking(&scope, stacking->push, stacking), &stacking->aim))
        return;
    found->priority = frame->priority;
    const Frame *root = frame_root(search->world->state, *actor.top);
    if (above) {
        bool is_suspended = root != frame_root(search->world->state, frame->link);
        found->rival = is_suspended ? root : above;
        stopped(search, is_suspended ? HINDRANCE_OUTRANKED : HINDRANCE_COVERED);
        return;
    }
    const Stacking *earlier = world_action(search->world, frame->action)->stackings;
    while (earlier < stacking && !would_push(&scope, earlier)) earlier++;
    if (earlier == stacking) return;
    found->reason = earlier->push->name;
    stopped(search, HINDRANCE_PRECEDED);
}

/* False if the unit is not running the action. A child that it has pushed already is a way that is open. */
static bool try_stackings(Search *search, const Action *action) {
    bool is_running = false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const Frame *above = NULL;
        EACH_LINKED (const Frame, frame, search->world->state, TABLE_FRAMES,
                     *unit_stack(search->unit, channel_name(channel)), next) {
            is_running |= frame->action == action->name;
            for (int32_t i = 0; frame->action == action->name && i < action->stacking_count; i++) {
                const Stacking *stacking = &action->stackings[i];
                if (!leads_has(search->leads, stacking->push)) continue;
                if (above && !above->is_root && above->action == stacking->push->name) continue;
                begin_way(search, WAY_STACKING, action->name, stacking->push);
                try_stacking(search, frame, above, stacking);
                end_way(search);
            }
            above = frame;
        }
    }
    return is_running;
}

static void try_share(Search *search, const Frame *dealer, const Dealing *dealing) {
    Actor actor = actor_of_unit(search->world, search->unit, WORD_BODY);
    Scope scope = actor_scope(&actor, dealer);
    Task task = {dealing->to_members, ARGUMENTS_OF(dealer), dealer->priority, .dealer = dealer};
    search->found.arguments = task.arguments;
    if (finds_aim(search, &scope, &(Aim){0}) && passes_conditions(search, &scope, dealing->where) &&
        is_taken(search, &actor, &task) && has_a_point(search, &actor, &task) && has_room(search, &task))
        stopped(search, HINDRANCE_NOT_NEEDED);
}

/* False if the unit's family is not running the action. */
static bool try_dealing(Search *search, const Action *action) {
    const State *state = search->world->state;
    const Family *family = state_families(state, search->unit->family);
    bool is_running = false;
    EACH_LINKED (const Job, job, state, TABLE_JOBS, family ? family->jobs : 0, next) {
        const Frame *dealer = state_frames(state, job->top), *task = frame_root(state, search->unit->body);
        if (dealer->action != action->name) continue;
        is_running = true;
        if (!leads_has(search->leads, action->dealing.to_members) || (task && task->dealer == dealer->link)) continue;
        begin_way(search, WAY_DEALER, action->name, action->dealing.to_members);
        try_share(search, dealer, &action->dealing);
        end_way(search);
    }
    return is_running;
}

static void try_parent(Search *search, const Action *parent) {
    const Action *sought = world_action(search->world, search->sought.action);
    if (parent->for_groups ? try_dealing(search, parent) : try_stackings(search, parent)) return;
    bool begins_it = parent->dealing.to_members == sought;
    for (int32_t i = 0; i < parent->stacking_count; i++) begins_it |= parent->stackings[i].push == sought;
    if (!begins_it) return;
    begin_way(search, parent->for_groups ? WAY_DEALER : WAY_STACKING, parent->name, sought);
    stopped(search, HINDRANCE_NOT_RUNNING);
    end_way(search);
}

/* Whether some form of the order needs no more than is sought, a point and an amount aside. */
static bool can_be_tried(const Action *action, Sought sought, Arguments *arguments) {
    uint32_t given = (sought.target ? 1U << ARGUMENT_TARGET : 0) | (sought.type ? 1U << ARGUMENT_TYPE : 0);
    const uint32_t open = 1U << ARGUMENT_POINT | 1U << ARGUMENT_AMOUNT;
    *arguments = (Arguments){.target = sought.target, .type = sought.type};
    for (uint32_t form = 0; form < 1U << ARGUMENT_COUNT; form++)
        if (action->forms >> form & 1 && (form & ~open) == given) return true;
    return false;
}

/* What an order given now would meet. */
static void try_order(Search *search, const Action *action) {
    Actor actor = actor_of_unit(search->world, search->unit, action->channel);
    Scope scope = actor_scope(&actor, NULL);
    Task task = {.action = action, .priority = action->priority ? action->priority : PRIORITY_ORDER};
    if (!can_be_tried(action, search->sought, &task.arguments)) return;
    search->found.arguments = task.arguments;
    if (task.arguments.target && !scope_unit(&scope, task.arguments.target)) {
        search->found.reason = WORD_TARGET_GONE;
        search->found.number = task.arguments.target;
        stopped(search, world_unit(search->world, task.arguments.target) ? HINDRANCE_HIDDEN : HINDRANCE_REFUSED);
        return;
    }
    const Recipe *recipe =
        action->places && action->pays ? rules_recipe(search->world->rules, task.arguments.type) : NULL;
    if (!is_taken(search, &actor, &task)) return;
    if (recipe && !bank_covers(search->world, actor.player, recipe->cost))
        is_too_poor(search, &actor, task.arguments.type);
    else if (!action->places)
        has_a_point(search, &actor, &task);
}

static void note_task(Search *search, Arguments arguments, int32_t priority, const Frame *rival) {
    if (!is_as_sought(search, search->sought.action, arguments)) return;
    begin_way(search, WAY_TASK, 0, world_action(search->world, search->sought.action));
    search->found.arguments = arguments;
    search->found.priority = priority;
    search->found.rival = rival;
    stopped(search, rival ? HINDRANCE_OUTRANKED : HINDRANCE_RUNNING);
    end_way(search);
}

/* The unit may have it already: running, suspended, pending, or queued in its blob. */
static void find_tasks(Search *search) {
    const State *state = search->world->state;
    Unit *unit = search->unit;
    const Link lists[] = {unit->body, unit->aux, unit->work, unit->pending};
    for (int i = 0; i < COUNT_OF(lists); i++)
        EACH_LINKED (const Frame, frame, state, TABLE_FRAMES, lists[i], next) {
            const Frame *running = frame_root(state, *unit_stack(unit, frame->channel));
            if (frame->action == search->sought.action)
                note_task(search, ARGUMENTS_OF(frame), frame->priority,
                          running == frame_root(state, frame->link) ? NULL : running);
        }
    const Listing *cursor = state_listings(state, unit->cursor);
    EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, cursor && unit->body ? cursor->next : 0, next) {
        const Order *order = state_orders(state, listing->order);
        if (order->action == search->sought.action)
            note_task(search, ARGUMENTS_OF(order), 0, frame_root(state, unit->body));
    }
}

void game_find_obstacles(Game *game, Sought sought, Tracer *tracer, Obstacles *obstacles) {
    World *world = &game->world;
    const Action *action = world_action(world, sought.action);
    bool *leads = leads_find(world->rules, sought.action);
    Search search = {world, sought, world_unit(world, sought.unit), leads, tracer, obstacles};
    assert(search.unit);
    int32_t draws = world->globals->draws;
    tracer->unit = sought.unit;
    tracer->candidate = sought.target;
    world->tracer = tracer;
    if (!action->for_groups) {
        restraints_find(world, sought, obstacles);
        find_tasks(&search);
        try_reflexes(&search);
        EACH_MEANING (meaning, world->rules)
            if (leads_has(leads, meaning->action)) try_parent(&search, meaning->action);
    }
    Family *family = state_families(world->state, search.unit->family);
    const Frame *job = family ? find_job(world->state, family, sought.action) : NULL;
    if (job) note_task(&search, ARGUMENTS_OF(job), job->priority, NULL);
    if (family) try_family_reflexes(&search, family);
    if (action->forms && sought.player) {
        begin_way(&search, WAY_ORDER, 0, action);
        if (!action->for_groups) try_order(&search, action);
        end_way(&search);
    }
    world->tracer = NULL;
    world->globals->draws = draws;
    free(leads);
}
