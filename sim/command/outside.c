/* Plays a decision that came as an input: its walk becomes a trace, and its commands are applied in their order. */
#include "rules/outside.h"

#include "command/apply.h"

#include <string.h>

#define APPEND(vec, input, stretch)                                     \
    (VEC_RESERVE(vec, (vec)->count + (stretch).count),                  \
     memcpy((vec)->items + (vec)->count, outside_items(input, stretch), \
            sizeof *(vec)->items * (size_t)(stretch).count),            \
     (void)((vec)->count += (stretch).count))

/* How many texts and values the tick's events held before this decision. */
typedef struct Shift {
    int32_t texts, values;
} Shift;

static Name shifted_name(Shift shift, Name name) {
    return name >= NAME_OUTSIDE ? name + shift.texts : name;
}

static Value shifted_value(Shift shift, ValueType type, Value value) {
    if (type == VALUE_NAME) return shifted_name(shift, (Name)value);
    return type < VALUE_GROUP ? value : value_of_list(value_list_first(value) + shift.values, value_list_count(value));
}

static DecisionEvent copy_trace(Events *events, const Command *input) {
    const OutsideDecision *given = outside_decision(input);
    Shift shift = {events->texts.count, events->values.count};
    DecisionEvent event = {.player = input->player,
                           .graph = shifted_name(shift, given->graph),
                           .first_step = events->steps.count,
                           .step_count = given->steps.count,
                           .first_edge = events->edges.count,
                           .edge_count = given->edges.count};
    APPEND(&events->texts, input, given->texts);
    APPEND(&events->values, input, given->values);
    APPEND(&events->steps, input, given->steps);
    APPEND(&events->edges, input, given->edges);
    for (TraceStep *step = events->steps.items + event.first_step; step < events->steps.items + events->steps.count;
         step++) {
        step->node = shifted_name(shift, step->node);
        step->condition = shifted_name(shift, step->condition);
        step->wrote = shifted_name(shift, step->wrote);
        step->value = shifted_value(shift, step->type, step->value);
        step->bound = shifted_value(shift, step->type, step->bound);
    }
    for (TraceEdge *edge = events->edges.items + event.first_edge; edge < events->edges.items + events->edges.count;
         edge++)
        *edge = (TraceEdge){shifted_name(shift, edge->node), shifted_name(shift, edge->parent)};
    return event;
}

/* The step's value is the id of the command. */
static void give(World *world, const Command *input, const OutsideCommand *given, DecisionEvent *event) {
    Command command = given->command;
    command.units.items = (int32_t *)outside_items(input, outside_decision(input)->cells) + given->first_cell;
    command.input = input->input;
    command.decision = event->id;
    Name refusal = command_apply(world, &command);
    TraceStep *step = &world->events.steps.items[event->first_step + given->step];
    step->reason = refusal;
    step->passed = !refusal;
    step->has_value = true;
    step->value = (Value)world->globals->last_command * ONE;
    if (step->passed) event->action_node = step->node;
}

/* A fork may lack the unit that the decision was for. */
void command_apply_decision(World *world, const Command *input) {
    const OutsideDecision *given = outside_decision(input);
    const OutsideCommand *commands = outside_items(input, given->commands);
    int32_t place = world->events.list.count;
    world_event(world, EVENT_DECISION);
    DecisionEvent event = copy_trace(&world->events, input);
    event.id = world->globals->last_decision + ++world->outside_decisions;
    event.unit = given->unit <= world->globals->last_unit ? given->unit : 0;
    cancel_spend_void(world, input);
    for (int32_t i = 0; i < given->commands.count; i++) give(world, input, &commands[i], &event);
    world->events.list.items[place].decision = event;
}
