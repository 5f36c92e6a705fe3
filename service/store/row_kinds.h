/* The rows that a batch can hold. Each list makes a struct with a member for each cell, and the SQL that writes it.
 *
 * X(column, type), where the type is INT; OPTIONAL, an integer or NULL if it is negative; or TEXT or BYTES, which
 * batch_text gives. */
#pragma once

#include <stdint.h>

// clang-format off
#define ARGUMENT_CELLS(X) X(target_id, INT) X(x, OPTIONAL) X(y, OPTIONAL) X(type, INT) X(amount, INT)

#define NAME_CELLS(X) X(code, INT) X(text, TEXT)
#define INPUT_CELLS(X) \
    X(input_id, INT) X(tick, INT) X(player, INT) X(key, TEXT) X(body, TEXT) X(note, TEXT) X(received_at, TEXT)
#define UNIT_CELLS(X) \
    X(unit_id, INT) X(type, INT) X(player, INT) X(family_id, INT) X(born_tick, INT) X(died_tick, OPTIONAL)
#define UNIT_EVENT_CELLS(X) \
    X(seq, INT) X(tick, INT) X(event, INT) X(unit_id, INT) X(other_id, INT) X(resource, INT) X(amount, INT) \
    X(detail, INT) X(at_x, INT) X(at_y, INT) X(occasion, OPTIONAL) X(cause, OPTIONAL) X(action_id, OPTIONAL)
#define COMMAND_CELLS(X) \
    X(command_id, INT) X(seq, INT) X(tick, INT) X(player, INT) X(action, INT) X(mode, INT) X(family_id, INT) \
    X(input_id, INT) X(decision_id, INT) X(status, INT) X(reason, INT) X(created_id, INT) ARGUMENT_CELLS(X) \
    X(formation, INT)
#define ANSWER_CELLS(X) X(command_id, INT) X(unit_id, INT) X(reason, INT)
#define BLOB_EVENT_CELLS(X) \
    X(seq, INT) X(tick, INT) X(event, INT) X(blob_id, INT) X(player, INT) X(unit_id, INT) X(command_id, INT) \
    X(by_command_id, INT) X(reason, INT)
#define PUSHED_CELLS(X) \
    X(push_seq, INT) X(pushed_tick, INT) X(push_reason, INT) X(depth, INT) X(command_id, INT) ARGUMENT_CELLS(X) \
    X(reflex, INT)
#define POPPED_CELLS(X) \
    X(pop_seq, INT) X(popped_tick, INT) X(pop_reason, INT) X(failed, INT) X(succeeded, INT) X(pop_command_id, INT) \
    X(pop_target_id, INT)
#define ACTION_CELLS(X) \
    X(action_id, INT) X(action, INT) X(channel, INT) X(player, INT) X(family_id, INT) X(unit_id, INT) \
    X(parent_action_id, INT) PUSHED_CELLS(X) POPPED_CELLS(X)
#define MARK_CELLS(X) \
    X(seq, INT) X(tick, INT) X(action_id, INT) X(event, INT) X(reason, INT) X(depth, OPTIONAL) X(command_id, INT) \
    ARGUMENT_CELLS(X)
#define DECISION_CELLS(X) X(decision_id, INT) X(seq, INT) X(tick, INT) X(unit_id, INT) X(path_id, INT) X(packed, BYTES)
#define PATH_CELLS(X) \
    X(path_id, INT) X(player, INT) X(graph, INT) X(action_node, INT) X(digest, INT) X(runs, INT) X(bot_tick, INT)
/* From `node` on, these go into a path's stored digest, in this order. */
#define PATH_STEP_CELLS(X) \
    X(path_id, INT) X(step, INT) X(node, INT) X(depth, INT) X(enters, INT) X(kind, INT) X(condition, INT) \
    X(passed, INT) X(wrote, INT) X(reason, INT) X(type, INT) X(value_at, INT) X(value_width, INT) \
    X(bound_width, INT) X(fixed_bound, TEXT)
#define TENURE_CELLS(X) X(player, INT) X(bot_tick, INT)
#define NODE_CELLS(X) \
    X(player, INT) X(bot_tick, INT) X(graph, INT) X(node, INT) X(parent_node, INT) X(position, INT) X(seen_tick, INT)
#define DEATH_CELLS(X) X(unit_id, INT) X(died_tick, INT)
#define RUNS_CELLS(X) X(path_id, INT) X(runs, INT)
#define SPAN_CELLS(X) X(from_tick, INT) X(engine, INT)
#define ENGINE_CELLS(X) X(engine, INT)
#define PUSH_CELLS(X) X(action_id, INT) PUSHED_CELLS(X)
#define POP_CELLS(X) X(action_id, INT) POPPED_CELLS(X)

/* X(constant, struct, SQL), in the order that they are written. The SQL is the head of an INSERT, or a whole
 * statement that names its cells as parameters. */
#define ROW_KINDS(X) \
    X(NAME,       NameRow,      "INSERT OR IGNORE INTO name_row") \
    X(INPUT,      InputRow,     "INSERT INTO input_row") \
    X(UNIT,       UnitRow,      "INSERT INTO unit_row") \
    X(UNIT_EVENT, UnitEventRow, "INSERT INTO unit_event_row") \
    X(COMMAND,    CommandRow,   "INSERT INTO command_row") \
    X(ANSWER,     AnswerRow,    "INSERT INTO command_unit_row") \
    X(BLOB_EVENT, BlobEventRow, "INSERT INTO blob_event_row") \
    X(ACTION,     ActionRow,    "INSERT INTO action_row") \
    X(MARK,       MarkRow,      "INSERT INTO action_mark_row") \
    X(DECISION,   DecisionRow,  "INSERT INTO decision_row") \
    X(PATH,       PathRow,      "INSERT INTO path_row") \
    X(PATH_STEP,  PathStepRow,  "INSERT INTO path_step_row") \
    X(TENURE,     TenureRow,    "INSERT OR IGNORE INTO tenure_row") \
    X(NODE,       NodeRow,      "INSERT INTO node_row") \
    X(DEATH,      DeathRow,     "UPDATE unit_row SET died_tick = :died_tick" ROW_WITH(unit_id)) \
    X(RUNS,       RunsRow,      "UPDATE path_row SET runs = runs + :runs" ROW_WITH(path_id)) \
    X(PUSH,       PushRow,      "UPDATE action_row SET push_seq = :push_seq, pushed_tick = :pushed_tick," \
        " push_reason = :push_reason, depth = :depth, command_id = :command_id, target_id = :target_id, x = :x," \
        " y = :y, type = :type, amount = :amount, reflex = :reflex" ROW_WITH(action_id)) \
    X(POP,        PopRow,       "UPDATE action_row SET pop_seq = :pop_seq, popped_tick = :popped_tick," \
        " pop_reason = :pop_reason, failed = :failed, succeeded = :succeeded," \
        " pop_command_id = :pop_command_id * (:pop_command_id != command_id)," \
        " pop_target_id = :pop_target_id * (:pop_target_id != target_id)" ROW_WITH(action_id)) \
    X(SPAN,       SpanRow,      "REPLACE INTO span_row SELECT match_id, :from_tick, :engine, rules_hash, seed, bots," \
        " bot_hashes FROM span_row WHERE match_id = :match_id ORDER BY from_tick DESC LIMIT 1") \
    X(ENGINE,     EngineRow,    "UPDATE match_row SET engine = :engine WHERE match_id = :match_id")
#define ROW_WITH(key) " WHERE match_id = :match_id AND " #key " = :" #key
// clang-format on

typedef enum RowKind {
#define X(constant, Row, sql) ROW_##constant,
    ROW_KINDS(X)
#undef X
        ROW_KIND_COUNT
} RowKind;

/* Each struct is also RowOf_<constant>. */
#define ROW_MEMBER(column, type) int64_t column;
#define X(constant, Row, sql)        \
    typedef struct Row {             \
        constant##_CELLS(ROW_MEMBER) \
    } Row, RowOf_##constant;
ROW_KINDS(X)
#undef X
