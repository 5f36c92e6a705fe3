#include "store/history.h"

/* Where the cells of the push and of the pop stand in an action's row. */
enum {
    ACTION_PUSH = 7,
    ACTION_COMMAND = ACTION_PUSH + 4,
    ACTION_TARGET,
    ACTION_POP = ACTION_PUSH + ROW_WIDTH_PUSH - 1,
};

#define ARGUMENT_CELLS(given) \
    (given).target, (given).has_point ? (given).x : -1, (given).has_point ? (given).y : -1, (given).type, (given).amount

/* The action's row, if this batch holds it. Action ids have no gaps. */
static int64_t *action_cells(const Batch *batch, int32_t id) {
    int64_t *first = batch->cells[ROW_ACTION].items;
    return batch->cells[ROW_ACTION].count && id >= first[0] ? first + (id - first[0]) * ROW_WIDTH_ACTION : NULL;
}

static void add_action(Batch *batch, const ActionEvent *event, int64_t seq, int32_t tick) {
    if (event->is_new)
        BATCH_ADD(batch, ACTION, event->id, event->action, event->channel, event->player, event->family, event->unit,
                  event->parent);
    int64_t *row = action_cells(batch, event->id);
    if (event->event == WORD_PUSH) {
        const int64_t cells[ROW_WIDTH_PUSH] = {
            event->id, seq, tick, event->reason, event->depth, event->command, ARGUMENT_CELLS(event->arguments)};
        if (row)
            memcpy(row + ACTION_PUSH, cells + 1, sizeof cells - sizeof *cells);
        else
            batch_add(batch, ROW_PUSH, cells, ROW_WIDTH_PUSH);
    } else if (event->event == WORD_POP) {
        int32_t command = row && row[ACTION_COMMAND] == event->command ? 0 : event->command;
        int32_t target = row && row[ACTION_TARGET] == event->arguments.target ? 0 : event->arguments.target;
        const int64_t cells[ROW_WIDTH_POP] = {event->id,        seq,     tick,  event->reason, event->failed,
                                              event->succeeded, command, target};
        if (row)
            memcpy(row + ACTION_POP, cells + 1, sizeof cells - sizeof *cells);
        else
            batch_add(batch, ROW_POP, cells, ROW_WIDTH_POP);
    } else {
        bool is_pending =
            event->event == WORD_SCHEDULED || event->event == WORD_EXPIRED || event->event == WORD_DROPPED;
        BATCH_ADD(batch, MARK, seq, tick, event->id, event->event, event->reason, is_pending ? -1 : event->depth,
                  event->command, ARGUMENT_CELLS(event->arguments));
    }
}

static void add_unit_event(Batch *batch, const UnitEvent *event, int64_t seq, int32_t tick) {
    BATCH_ADD(batch, UNIT_EVENT, seq, tick, event->event, event->unit, event->other, event->resource, event->amount,
              event->detail);
    if (event->event == WORD_BORN)
        BATCH_ADD(batch, UNIT, event->unit, event->detail, event->player, event->family, tick, -1);
    if (event->event == WORD_DIED) BATCH_ADD(batch, DEATH, event->unit, tick);
}

static void add_command(Batch *batch, const CommandEvent *event, int64_t seq, int32_t tick) {
    BATCH_ADD(batch, COMMAND, event->id, seq, tick, event->player, event->action, event->mode, event->family,
              event->input, event->decision, event->status, event->reason, event->created,
              ARGUMENT_CELLS(event->arguments));
}

static void add_blob_event(Batch *batch, const BlobEvent *event, int64_t seq, int32_t tick) {
    BATCH_ADD(batch, BLOB_EVENT, seq, tick, event->event, event->blob, event->player, event->unit, event->command,
              event->by_command, event->reason);
}

int64_t history_add(Batch *batch, Paths *paths, const Events *events, int32_t tick, int64_t seq) {
    for (int32_t i = 0; i < events->list.count; i++) {
        const Event *event = &events->list.items[i];
        seq += event_has_seq(event);
        switch (event->kind) {
        case EVENT_COMMAND: add_command(batch, &event->command, seq, tick); break;
        case EVENT_ANSWER:
            BATCH_ADD(batch, ANSWER, event->answer.command, event->answer.unit, event->answer.refusal);
            break;
        case EVENT_BLOB: add_blob_event(batch, &event->blob, seq, tick); break;
        case EVENT_ACTION: add_action(batch, &event->action, seq, tick); break;
        case EVENT_UNIT: add_unit_event(batch, &event->unit, seq, tick); break;
        case EVENT_DECISION: paths_add(paths, batch, events, &event->decision, seq, tick); break;
        }
    }
    return seq;
}
