#include "ask/event_rows.h"

#include "ask/values.h"
#include "store/history.h"

static void put_length(PlayedEvent *row, const char *column, bool is_there, int64_t thousandths) {
    row->cells[row->count++] = (PlayedCell){column, NULL, is_there, thousandths};
}

static void put_maybe(PlayedEvent *row, const char *column, bool is_there, int64_t number) {
    put_length(row, column, is_there, number * ONE);
}

static void put_number(PlayedEvent *row, const char *column, int64_t number) {
    put_maybe(row, column, true, number);
}

static void put_id(PlayedEvent *row, const char *column, int64_t id) {
    put_maybe(row, column, id, id);
}

static void put_text(PlayedEvent *row, const char *column, const char *text) {
    row->cells[row->count++] = (PlayedCell){column, text};
}

static void put_name(PlayedEvent *row, const char *column, Name name) {
    put_text(row, column, events_text(game_events(row->game), game_names(row->game), name));
}

static void put_owner(PlayedEvent *row, int32_t unit, int32_t player) {
    row->owner = (EventOwner){unit, player};
    put_number(row, "match_id", row->match);
    put_number(row, "player", player);
}

static void put_log(PlayedEvent *row, int32_t unit, int32_t player) {
    put_owner(row, unit, player);
    put_number(row, "seq", row->seq);
    put_number(row, "tick", row->tick);
}

static void put_arguments(PlayedEvent *row, const Arguments *given) {
    put_id(row, "target_id", given->target);
    put_length(row, "x", given->has_point, given->x);
    put_length(row, "y", given->has_point, given->y);
    put_name(row, "type", given->type);
    put_id(row, "amount", given->amount);
}

void event_row_of_command(PlayedEvent *row) {
    const CommandEvent *event = &row->event->command;
    put_log(row, 0, event->player);
    put_number(row, "command_id", event->id);
    put_name(row, "action", event->action);
    put_name(row, "mode", event->mode);
    put_arguments(row, &event->arguments);
    put_id(row, "input_id", event->input);
    put_id(row, "decision_id", event->decision);
    put_name(row, "status", event->status);
    put_name(row, "reason", event->reason);
    put_id(row, "family_id", event->family);
    put_id(row, "created_id", event->created);
    put_name(row, "formation", event->formation);
}

void event_row_of_blob(PlayedEvent *row) {
    const BlobEvent *event = &row->event->blob;
    put_log(row, event->unit, event->player);
    put_name(row, "event", event->event);
    put_number(row, "blob_id", event->blob);
    put_id(row, "unit_id", event->unit);
    put_id(row, "command_id", event->command);
    put_id(row, "by_command_id", event->by_command);
    put_name(row, "reason", event->reason);
}

static void put_action(PlayedEvent *row, const ActionEvent *event) {
    bool is_pending = event->event == WORD_SCHEDULED || event->event == WORD_EXPIRED || event->event == WORD_DROPPED;
    put_number(row, "action_id", event->id);
    put_name(row, "action", event->action);
    put_text(row, "level", event->unit ? "unit" : event->family ? "family" : "faction");
    put_id(row, "family_id", event->family);
    put_id(row, "unit_id", event->unit);
    put_name(row, "channel", event->channel);
    put_maybe(row, "depth", !is_pending, event->depth);
    put_id(row, "parent_action_id", event->parent);
    put_id(row, "command_id", event->command);
    put_arguments(row, &event->arguments);
}

void event_row_of_action(PlayedEvent *row) {
    const ActionEvent *event = &row->event->action;
    put_log(row, event->unit, event->player);
    put_name(row, "event", event->event);
    put_name(row, "reason", event->reason);
    put_action(row, event);
    put_maybe(row, "failed", event->event == WORD_POP, event->failed);
}

/* The pop of an action that was pushed in this tick, if that came in the same tick. Its seq is then `seq`. */
static const ActionEvent *find_pop(const PlayedEvent *row, int64_t *seq) {
    const Events *events = game_events(row->game);
    int32_t id = row->event->action.id;
    *seq = row->seq;
    for (const Event *event = row->event + 1; id && event < events->list.items + events->list.count; event++) {
        *seq += event_has_seq(event);
        if (event->kind == EVENT_ACTION && event->action.id == id && event->action.event == WORD_POP)
            return &event->action;
    }
    return NULL;
}

void event_row_of_span(PlayedEvent *row) {
    const ActionEvent *event = &row->event->action;
    int64_t pop_seq;
    const ActionEvent *pop = find_pop(row, &pop_seq);
    put_owner(row, event->unit, event->player);
    put_number(row, "pushed_tick", row->tick);
    put_number(row, "push_seq", row->seq);
    put_name(row, "push_reason", event->reason);
    put_action(row, event);
    put_name(row, "reflex", event->reflex);
    put_maybe(row, "popped_tick", pop, row->tick);
    put_maybe(row, "pop_seq", pop, pop_seq);
    put_name(row, "pop_reason", pop ? pop->reason : 0);
    put_maybe(row, "failed", pop, pop && pop->failed);
    put_maybe(row, "succeeded", pop, pop ? pop->succeeded : 0);
}

void event_row_of_unit(PlayedEvent *row) {
    const UnitEvent *event = &row->event->unit;
    put_log(row, event->unit, event->player);
    put_name(row, "event", event->event);
    put_number(row, "unit_id", event->unit);
    put_id(row, "other_id", event->other);
    put_name(row, "resource", event->resource);
    put_id(row, "amount", event->amount);
    put_name(row, "detail", event->detail);
    put_length(row, "at_x", true, event->at.x);
    put_length(row, "at_y", true, event->at.y);
}

static void put_decision(PlayedEvent *row, const DecisionEvent *event) {
    put_log(row, event->unit, event->player);
    put_number(row, "decision_id", event->id);
    put_id(row, "unit_id", event->unit);
    put_name(row, "graph", event->graph);
}

void event_row_of_decision(PlayedEvent *row) {
    put_decision(row, &row->event->decision);
    put_name(row, "action_node", row->event->decision.action_node);
}

static void put_value(PlayedEvent *row, const char *column, bool is_there, Value value, Text *text) {
    ValueType type = row->step->type;
    text_truncate(text, 0);
    if (type >= VALUE_POINT && is_there && value)
        value_write((Values){row->game, game_events(row->game)->values.items}, type, value, &(Writer){.text = text},
                    NULL);
    if (type >= VALUE_POINT)
        put_text(row, column, text->length ? text->bytes : NULL);
    else if (type == VALUE_NAME)
        put_name(row, column, is_there ? (Name)value : 0);
    else
        put_length(row, column, is_there && (value || type != VALUE_UNIT), type == VALUE_NUMBER ? value : value * ONE);
}

void event_row_of_step(PlayedEvent *row) {
    const TraceStep *step = row->step;
    bool is_bare_test = step->type == VALUE_TRUTH && step->condition && !step->has_value;
    put_decision(row, &row->event->decision);
    put_number(row, "step", row->step_number);
    put_name(row, "node", step->node);
    put_name(row, "kind", step->kind);
    put_name(row, "condition", step->condition);
    put_number(row, "passed", step->passed);
    put_value(row, "value", step->has_value || is_bare_test, is_bare_test ? step->passed : step->value, &row->texts[0]);
    put_value(row, "bound", step->has_bound, step->bound, &row->texts[1]);
    put_name(row, "wrote", step->wrote);
    put_name(row, "reason", step->reason);
    put_number(row, "depth", step->depth);
    put_number(row, "enters", step->enters);
}
