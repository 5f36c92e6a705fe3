#include "store/history.h"

#define ARGUMENTS(given)                                                                                           \
    .target_id = (given).target, .x = (given).has_point ? (given).x : -1, .y = (given).has_point ? (given).y : -1, \
    .type = (given).type, .amount = (given).amount

#define COPY_CELL(column, type) row->column = change.column;

/* The action's row, if this batch holds it. Action ids have no gaps, except among those of a kept state,
 * which are then changed as an earlier batch's would be. */
static ActionRow *action_row(const Batch *batch, int32_t id) {
    ActionRow *rows = (ActionRow *)batch->cells[ROW_ACTION].items;
    int64_t count = batch->cells[ROW_ACTION].count / (int64_t)(sizeof *rows / sizeof(int64_t));
    int64_t at = count ? count - 1 - (rows[count - 1].action_id - id) : -1;
    return at >= 0 && at < count && rows[at].action_id == id ? &rows[at] : NULL;
}

static void add_push(Batch *batch, const ActionEvent *event, int64_t seq, int32_t tick) {
    ActionRow *row = action_row(batch, event->id);
    const PushRow change = {.action_id = event->id,
                            .push_seq = seq,
                            .pushed_tick = tick,
                            .push_reason = event->reason,
                            .depth = event->depth,
                            .command_id = event->command,
                            ARGUMENTS(event->arguments),
                            .reflex = event->reflex};
    if (!row) batch_add(batch, ROW_PUSH, &change, sizeof change);
    if (!row) return;
    PUSHED_CELLS(COPY_CELL)
}

static void add_pop(Batch *batch, const ActionEvent *event, int64_t seq, int32_t tick) {
    ActionRow *row = action_row(batch, event->id);
    int32_t target = event->arguments.target;
    const PopRow change = {.action_id = event->id,
                           .pop_seq = seq,
                           .popped_tick = tick,
                           .pop_reason = event->reason,
                           .failed = event->failed,
                           .succeeded = event->succeeded,
                           .pop_command_id = row && row->command_id == event->command ? 0 : event->command,
                           .pop_target_id = row && row->target_id == target ? 0 : target};
    if (!row) batch_add(batch, ROW_POP, &change, sizeof change);
    if (!row) return;
    POPPED_CELLS(COPY_CELL)
}

static void add_mark(Batch *batch, const ActionEvent *event, int64_t seq, int32_t tick) {
    bool is_pending = event->event == WORD_SCHEDULED || event->event == WORD_EXPIRED || event->event == WORD_DROPPED;
    BATCH_ADD(batch, MARK, .seq = seq, .tick = tick, .action_id = event->id, .event = event->event,
              .reason = event->reason, .depth = is_pending ? -1 : event->depth, .command_id = event->command,
              ARGUMENTS(event->arguments));
}

static void add_action(Batch *batch, const ActionEvent *event, int64_t seq, int32_t tick) {
    if (event->is_new)
        BATCH_ADD(batch, ACTION, .action_id = event->id, .action = event->action, .channel = event->channel,
                  .player = event->player, .family_id = event->family, .unit_id = event->unit,
                  .parent_action_id = event->parent);
    (event->event == WORD_PUSH ? add_push : event->event == WORD_POP ? add_pop : add_mark)(batch, event, seq, tick);
}

static void add_unit_event(Batch *batch, const UnitEvent *event, int64_t seq, int32_t tick) {
    BATCH_ADD(batch, UNIT_EVENT, .seq = seq, .tick = tick, .event = event->event, .unit_id = event->unit,
              .other_id = event->other, .resource = event->resource, .amount = event->amount, .detail = event->detail,
              .at_x = event->at.x, .at_y = event->at.y, .occasion = event->occasion ? event->occasion : -1,
              .cause = event->cause ? event->cause : -1, .action_id = event->action ? event->action : -1);
    if (event->event == WORD_BORN)
        BATCH_ADD(batch, UNIT, .unit_id = event->unit, .type = event->detail, .player = event->player,
                  .family_id = event->family, .born_tick = tick, .died_tick = -1);
    if (event->event == WORD_DIED) BATCH_ADD(batch, DEATH, .unit_id = event->unit, .died_tick = tick);
}

static void add_command(Batch *batch, const CommandEvent *event, int64_t seq, int32_t tick) {
    BATCH_ADD(batch, COMMAND, .command_id = event->id, .seq = seq, .tick = tick, .player = event->player,
              .action = event->action, .mode = event->mode, .family_id = event->family, .input_id = event->input,
              .decision_id = event->decision, .status = event->status, .reason = event->reason,
              .created_id = event->created, .formation = event->formation, ARGUMENTS(event->arguments));
}

static void add_answer(Batch *batch, const AnswerEvent *event) {
    BATCH_ADD(batch, ANSWER, .command_id = event->command, .unit_id = event->unit, .reason = event->refusal);
}

static void add_blob_event(Batch *batch, const BlobEvent *event, int64_t seq, int32_t tick) {
    BATCH_ADD(batch, BLOB_EVENT, .seq = seq, .tick = tick, .event = event->event, .blob_id = event->blob,
              .player = event->player, .unit_id = event->unit, .command_id = event->command,
              .by_command_id = event->by_command, .reason = event->reason);
}

int64_t history_add(Batch *batch, Paths *paths, const Events *events, int32_t tick, int64_t seq) {
    for (int32_t i = 0; i < events->list.count; i++) {
        const Event *event = &events->list.items[i];
        seq += event_has_seq(event);
        switch (event->kind) {
        case EVENT_COMMAND: add_command(batch, &event->command, seq, tick); break;
        case EVENT_ANSWER: add_answer(batch, &event->answer); break;
        case EVENT_BLOB: add_blob_event(batch, &event->blob, seq, tick); break;
        case EVENT_ACTION: add_action(batch, &event->action, seq, tick); break;
        case EVENT_UNIT: add_unit_event(batch, &event->unit, seq, tick); break;
        case EVENT_DECISION: paths_add(paths, batch, events, &event->decision, seq, tick); break;
        }
    }
    return seq;
}
