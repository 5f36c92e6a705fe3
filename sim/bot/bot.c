#include "bot/bot.h"

#include "command/apply.h"
#include "mechanics/figures.h"
#include "sense/tracing.h"

#include <stdlib.h>

/* A write made on the way down, which is undone if the walk backs up past it. */
typedef struct Write {
    const SlotWrite *slot;
    const MemoryWrite *memory;
    Value value;   /* what a slot held before; what a memory will hold */
    Value holders; /* for a group, its members */
} Write;

typedef struct Run {
    Scope scope;
    Value slots[LIMIT_BOT_SLOTS];
    VEC(Write) writes;
    int32_t decision, visits;
    Name action_node;
} Run;

typedef struct Visit {
    Run *run;
    const Node *node;
    int32_t depth;
    bool is_traced;
} Visit;

/* A list is copied, since it must outlast the run. */
static void trace(Visit *visit, TraceStep step) {
    const Scope *scope = &visit->run->scope;
    Events *events = &scope->world->events;
    step.node = visit->node->name;
    step.depth = visit->depth;
    step.enters = !visit->is_traced;
    visit->is_traced = true;
    if (step.type >= VALUE_GROUP) {
        int32_t first = events->values.count, count = value_list_count(step.value);
        for (int32_t i = 0; i < count; i++) VEC_PUSH(&events->values, scope_list_item(scope, step.value, i));
        step.value = value_of_list(first, count);
    }
    VEC_PUSH(&events->steps, step);
}

static bool check(Visit *visit, const Condition *condition) {
    const Scope *scope = &visit->run->scope;
    const Expression *test = condition->test;
    int32_t lists = scope->world->lists.count;
    TraceStep step = {.kind = WORD_CONDITION, .condition = condition->text};
    if (operator_compares(test->op)) {
        step.has_value = step.has_bound = true;
        step.fixed_bound = test->operands[1]->op == OP_CONSTANT;
        step.type = test->operands[0]->type;
        step.value = scope_operand(scope, test->operands[0]);
        step.bound = scope_operand(scope, test->operands[1]);
        step.passed = scope_compare(test->op, step.value, step.bound);
    } else {
        step.passed = (scope->tracer ? tracing_evaluate : scope_evaluate)(scope, test);
    }
    if (scope->tracer) step.passed = tracing_condition(scope, condition, step.passed);
    scope->world->lists.count = lists;
    trace(visit, step);
    return step.passed;
}

static bool focus(Visit *visit, const SlotWrite *write) {
    Run *run = visit->run;
    TraceStep step = {.kind = WORD_PICK, .condition = write->pick->text, .type = write->pick->type};
    step.passed = step.has_value = scope_pick(&run->scope, write->pick, &step.value);
    step.wrote = step.passed ? write->name : 0;
    step.reason = step.passed ? 0 : WORD_EMPTY;
    trace(visit, step);
    if (!step.passed) return false;
    VEC_PUSH(&run->writes, (Write){.slot = write, .value = run->slots[write->slot]});
    run->slots[write->slot] = step.value;
    return true;
}

static bool is_of_group(const Write *write) {
    return write->memory->value->type == VALUE_GROUP;
}

static int32_t holder_count(const Write *write) {
    const Expression *holders = is_of_group(write) ? write->memory->value : write->memory->holders;
    return !holders ? 0 : holders->type == VALUE_GROUP ? value_list_count(write->holders) : 1;
}

/* NULL unless it is a living unit of the bot's own. */
static Unit *holder(const Scope *scope, const Write *write, int32_t index) {
    bool is_group = is_of_group(write) || write->memory->holders->type == VALUE_GROUP;
    Unit *unit = scope_unit(scope, is_group ? scope_list_item(scope, write->holders, index) : write->holders);
    return unit && unit->player == scope->player ? unit : NULL;
}

/* A write that cannot be kept fails its step, but not its node. */
static void stage(Visit *visit, const MemoryWrite *memory) {
    Run *run = visit->run;
    Write write = {.memory = memory, .value = scope_operand(&run->scope, memory->value)};
    write.holders = memory->holders ? scope_operand(&run->scope, memory->holders) : 0;
    if (run->scope.tracer)
        tracing_close(&run->scope, (Check){.kind = CHECK_VALUE, .text = memory->text, .passed = true});
    if (is_of_group(&write)) write.holders = write.value;
    VEC_PUSH(&run->writes, write);
    bool is_kept = true;
    for (int32_t i = 0; i < holder_count(&write); i++) is_kept &= holder(&run->scope, &write, i) != NULL;
    trace(visit, (TraceStep){.kind = WORD_PICK,
                             .condition = memory->text,
                             .wrote = memory->name,
                             .passed = is_kept,
                             .reason = is_kept ? 0 : WORD_NOT_OWN,
                             .has_value = true,
                             .type = memory->value->type,
                             .value = write.value});
}

/* The step shows what a slot holds again. */
static void undo(Visit *visit, int32_t kept) {
    Run *run = visit->run;
    while (run->writes.count > kept) {
        Write write = run->writes.items[--run->writes.count];
        TraceStep step = {.kind = WORD_PICK, .reason = WORD_UNDONE};
        step.wrote = write.slot ? write.slot->name : write.memory->name;
        if (write.slot) {
            step.value = run->slots[write.slot->slot] = write.value;
            step.type = write.slot->pick->type;
            step.has_value = true;
        }
        trace(visit, step);
    }
}

bool bot_compose(const Scope *scope, const CommandSpec *spec, Command *command) {
    *command = (Command){.player = scope->player,
                         .action = spec->action,
                         .mode = spec->mode,
                         .faction = spec->faction,
                         .formation = spec->formation,
                         .units = {command->units.items, 0, command->units.capacity}};
    for (Argument which = 0; which < ARGUMENT_COUNT; which++) {
        if (!spec->arguments[which]) continue;
        Value value = scope_operand(scope, spec->arguments[which]);
        if (which == ARGUMENT_AMOUNT ? value < ONE : !value) return false;
        arguments_put(scope->world, &command->arguments, which, value);
    }
    if (spec->family) command->family = clamp32(scope_operand(scope, spec->family) / ONE, 0, LIMIT_UNITS);
    Value group = spec->units ? scope_operand(scope, spec->units) : 0;
    for (int32_t i = 0; i < value_list_count(group); i++)
        VEC_PUSH(&command->units, (int32_t)scope_list_item(scope, group, i));
    ints_make_set(&command->units);
    return (!spec->units || group) && (!spec->family || command->family);
}

/* The step's value is the id of the command that it issued. */
static bool act(Visit *visit, const CommandSpec *spec) {
    Run *run = visit->run;
    World *world = run->scope.world;
    TraceStep step = {.kind = WORD_ACTION, .condition = spec->action, .type = VALUE_NUMBER};
    Command command = {0};
    bool is_whole = bot_compose(&run->scope, spec, &command);
    command.decision = run->decision;
    if (run->scope.tracer)
        tracing_close(&run->scope, (Check){.kind = CHECK_VALUE, .text = spec->action, .passed = is_whole});
    if (!is_whole) {
        step.reason = WORD_EMPTY;
    } else if (spec->action != WORD_WAIT) {
        step.reason = command_apply(world, &command);
        step.value = whole(world->globals->last_command);
        step.has_value = true;
    }
    free(command.units.items);
    step.passed = !step.reason;
    if (step.passed) run->action_node = visit->node->name;
    trace(visit, step);
    return step.passed;
}

static bool walk(Run *run, const Node *node, int32_t depth);

static bool enter(Visit *visit) {
    const Node *node = visit->node;
    for (int32_t i = 0; i < node->when.count; i++)
        if (!check(visit, &node->when.items[i])) return false;
    for (int32_t i = 0; i < node->pick_count; i++)
        if (!focus(visit, &node->picks[i])) return false;
    for (int32_t i = 0; i < node->write_count; i++) stage(visit, &node->writes[i]);
    if (node->command) return act(visit, node->command);
    if (!visit->is_traced) trace(visit, (TraceStep){.kind = WORD_CONDITION, .passed = true});
    for (int32_t i = 0; i < node->child_count && visit->run->visits <= LIMIT_BOT_VISITS; i++)
        if (walk(visit->run, node->children[i], visit->depth + 1)) return true;
    return false;
}

static bool walk(Run *run, const Node *node, int32_t depth) {
    Visit visit = {.run = run, .node = node, .depth = depth};
    if (++run->visits > LIMIT_BOT_VISITS) {
        trace(&visit, (TraceStep){.kind = WORD_CONDITION, .reason = WORD_VISIT_LIMIT});
        return false;
    }
    int32_t writes = run->writes.count, lists = run->scope.world->lists.count;
    if (enter(&visit)) return true;
    if (run->visits <= LIMIT_BOT_VISITS) undo(&visit, writes);
    run->scope.world->lists.count = lists;
    return false;
}

static void store(World *world, Link *memories, const Write *write) {
    Entry *entry = world_entry(world, TABLE_MEMORIES, memories, write->memory->memory);
    entry->value = (int32_t)(uint32_t)write->value;
    entry->extra = (int32_t)(uint32_t)((uint64_t)write->value >> 32);
}

/* The player's entry says that the group has been written, and each member's that it is in it. Those who stay keep
 * their rows. */
static void remember_group(const Scope *scope, const Write *write) {
    World *world = scope->world;
    const Roster *roster = &world->rosters[scope->player];
    Name key = write->memory->memory;
    world_entry(world, TABLE_MEMORIES, &world_player(world, scope->player)->memory, key);
    for (int32_t i = 0; i < holder_count(write); i++) {
        Unit *unit = holder(scope, write, i);
        if (unit) world_entry(world, TABLE_MEMORIES, &unit->memory, key)->extra = 1;
    }
    for (int32_t i = 0; i < roster->all.count; i++) {
        Unit *unit = roster->all.items[i];
        Entry *entry = state_entry(world->state, TABLE_MEMORIES, unit->memory, key);
        if (entry && entry->extra)
            entry->extra = 0;
        else if (entry)
            world_remove_entry(world, TABLE_MEMORIES, &unit->memory, key);
    }
}

static void remember(const Scope *scope, const Write *write) {
    if (is_of_group(write)) {
        remember_group(scope, write);
        return;
    }
    if (!write->memory->holders) store(scope->world, &world_player(scope->world, scope->player)->memory, write);
    for (int32_t i = 0; i < holder_count(write); i++) {
        Unit *unit = holder(scope, write, i);
        if (unit) store(scope->world, &unit->memory, write);
    }
}

/* The decision's event goes before the commands that it issues, and is filled in last. */
static void decide(World *world, int32_t player, const Graph *graph, const Unit *unit) {
    Events *events = &world->events;
    DecisionEvent event = {.id = ++world->globals->last_decision + world->outside_decisions,
                           .player = player,
                           .unit = unit ? unit->id : 0,
                           .graph = graph->name,
                           .first_step = events->steps.count};
    int32_t place = events->list.count;
    world_event(world, EVENT_DECISION);
    Run run = {.scope = {.world = world, .player = player, .is_bot = true, .self = unit, .slots = run.slots},
               .decision = event.id};
    if (world->tracer && (world->tracer->decision == event.id || world->tracer->player == player))
        run.scope.tracer = world->tracer;
    if (walk(&run, graph->root, 0))
        for (int32_t i = 0; i < run.writes.count; i++)
            if (run.writes.items[i].memory) remember(&run.scope, &run.writes.items[i]);
    free(run.writes.items);
    world->lists.count = 0;
    event.action_node = run.action_node;
    event.step_count = events->steps.count - event.first_step;
    events->list.items[place].decision = event;
}

static bool is_for(const World *world, const Graph *graph, const Unit *unit) {
    for (int32_t i = 0; i < graph->unit_types.count; i++)
        if (unit_is(world, unit, graph->unit_types.items[i])) return !unit->site;
    return false;
}

void bot_run(World *world, int32_t player, const Bot *bot) {
    const Roster *roster = &world->rosters[player];
    for (int32_t at = 0; at < bot->graph_count && !world_player(world, player)->resigned; at++) {
        const Graph *graph = &bot->graphs[at];
        if (!graph->unit_types.count && (world_tick(world) - 1) % graph->every == 0) decide(world, player, graph, NULL);
        for (int32_t i = 0; graph->unit_types.count && i < roster->all.count; i++) {
            const Unit *unit = roster->all.items[i];
            if (world_beat(world, unit->id, graph->every) && is_for(world, graph, unit))
                decide(world, player, graph, unit);
        }
    }
}
