#include "explain/trace.h"
#include "ask/values.h"
#include "explain/checks.h"

#include <stdlib.h>

enum { MOST_NODES_TOLD = 12, MOST_ITEMS_TOLD = 6 };

static const char *read_value(Record *record, Query *row, int column, ValueType type) {
    const char *value = query_text(row, column);
    if (!value) return NULL;
    if (type == VALUE_TRUTH) return query_int32(row, column) ? "true" : "false";
    if (type != VALUE_NAME) return arena_copy_text(&record->arena, value);
    Text json = {0};
    writer_string(&(Writer){.text = &json}, NULL, record_name(record, query_int32(row, column)));
    return phrase_keep(record, &json);
}

static TracedStep read_step(Record *record, Query *row) {
    ValueType type = (ValueType)query_int32(row, 8);
    return (TracedStep){.node = query_int32(row, 0),
                        .kind = query_int32(row, 1),
                        .condition = query_int32(row, 2),
                        .wrote = query_int32(row, 3),
                        .reason = query_int32(row, 4),
                        .depth = query_int32(row, 5),
                        .enters = query_int32(row, 6),
                        .passed = query_int32(row, 7),
                        .type = type < VALUE_ANY ? type : VALUE_NUMBER,
                        .value = read_value(record, row, 9, type),
                        .bound = read_value(record, row, 10, type),
                        .has_fixed_bound = query_int32(row, 11),
                        .has_bound = query_int32(row, 11) || query_int32(row, 12)};
}

/* Joins each visit's steps, since those that undo its writes come after its children's. */
static void link_visits(Record *record, Trace *trace) {
    int32_t *firsts = ARENA_NEW(&record->arena, int32_t, trace->count), open = 0;
    int32_t *lasts = ARENA_NEW(&record->arena, int32_t, trace->count);
    for (int32_t i = 0; i < trace->count; i++) {
        TracedStep *step = &trace->steps[i];
        step->depth = MAX_OF(0, MIN_OF(step->depth, open));
        step->enters |= step->depth == open;
        if (step->enters)
            firsts[step->depth] = i;
        else
            trace->steps[lasts[step->depth]].next = i;
        lasts[step->depth] = i;
        open = step->depth + 1;
        step->visit = firsts[step->depth];
        step->parent = step->depth ? firsts[step->depth - 1] : -1;
        step->stops = !step->passed && !step->wrote;
        if (i && (step->depth > step[-1].depth || (step->visit == step[-1].visit && (step->passed || !step->wrote))))
            step[-1].stops = false;
    }
}

static bool is_deed(const TracedStep *step) {
    return step->kind == WORD_ACTION && step->passed;
}

static void focus_step(Trace *trace, int32_t action) {
    for (int32_t i = 0; i < trace->count; i++) trace->steps[i].is_told = false;
    trace->action = action;
    if (action < 0) return;
    trace->action_node = trace->steps[action].node;
    for (int32_t at = trace->steps[action].visit; at >= 0; at = trace->steps[at].parent)
        trace->steps[at].is_told = true;
}

static void mark_paths(Trace *trace) {
    int32_t last = -1;
    for (int32_t i = 0; i < trace->count; i++) {
        if (!is_deed(&trace->steps[i])) continue;
        for (int32_t at = trace->steps[i].visit; at >= 0; at = trace->steps[at].parent) trace->steps[at].on_path = true;
        last = i;
    }
    focus_step(trace, last);
}

void trace_focus(Trace *trace, int32_t command) {
    for (int32_t i = 0; i < trace->count; i++)
        if (is_deed(&trace->steps[i]) && traced_command(&trace->steps[i]) == command) focus_step(trace, i);
}

bool trace_load(Record *record, int32_t decision, Trace *trace) {
    Db *db = record->db;
    Query *row = db_query(db,
                          "SELECT tick, player, unit_id, graph, action_node, (SELECT count(*) FROM path_step_row s"
                          " WHERE s.match_id = ?1 AND s.path_id = d.path_id)"
                          " FROM decision_row d JOIN path_row USING (match_id, path_id)"
                          " WHERE match_id = ?1 AND decision_id = ?2",
                          "li", record->match, decision);
    if (!db_next(db, row)) return false;
    int32_t room = query_int32(row, 5);
    *trace = (Trace){decision,
                     query_int32(row, 0),
                     query_int32(row, 1),
                     query_int32(row, 2),
                     query_int32(row, 3),
                     query_int32(row, 4),
                     ARENA_NEW(&record->arena, TracedStep, room)};
    sqlite3_reset(row);
    row = db_query(
        db,
        "SELECT node, kind, condition, wrote, reason, depth, enters, passed, type,"
        " iif(json_valid(value), value, NULL), iif(json_valid(bound), bound, NULL), fixed_bound NOT NULL, bound_width"
        " FROM decision_step_texts WHERE match_id = ? AND decision_id = ? ORDER BY step",
        "li", record->match, decision);
    while (db_next(db, row))
        if (trace->count < room) trace->steps[trace->count++] = read_step(record, row);
    link_visits(record, trace);
    mark_paths(trace);
    return true;
}

static const TracedStep *next_in_visit(const Trace *trace, const TracedStep *step) {
    return step->next ? &trace->steps[step->next] : NULL;
}

/* A node with nothing to check leaves one step, only to show that it was visited. */
static bool is_blank(const TracedStep *step) {
    return !step->condition && !step->reason && !step->wrote;
}

int32_t traced_command(const TracedStep *step) {
    return step->kind == WORD_ACTION && step->value ? (int32_t)strtol(step->value, NULL, 10) : 0;
}

static const char *tell_value(Record *record, ValueType type, const char *json) {
    cJSON *value = json ? cJSON_Parse(json) : NULL;
    int32_t count = cJSON_GetArraySize(value);
    Text text = {0};
    if (!value) {
        text_add_string(&text, type == VALUE_UNIT ? "nobody" : type == VALUE_POINT ? "nowhere" : "nothing");
    } else if (cJSON_IsString(value)) {
        text_add_string(&text, value->valuestring);
    } else if (type == VALUE_UNIT) {
        text_add_string(&text, phrase_unit(record, value->valueint));
    } else if (type == VALUE_POINT && count == 2) {
        text_format(&text, "(%.7g, %.7g)", value->child->valuedouble, value->child->next->valuedouble);
    } else if (type == VALUE_POINTS || count > MOST_ITEMS_TOLD) {
        text_add_string(&text, phrase_count(record, count, type == VALUE_POINTS ? "point" : "unit"));
    } else if (type == VALUE_GROUP) {
        for (int32_t i = 0; i < count; i++)
            text_format(&text, "%s%s", phrase_joint(i, count, " and "),
                        phrase_unit(record, cJSON_GetArrayItem(value, i)->valueint));
    } else {
        text_add_string(&text, json);
    }
    cJSON_Delete(value);
    return phrase_keep(record, &text);
}

static const char *tell_condition(Record *record, const TracedStep *step) {
    const char *verdict =
        phrase(record, "`%s` %s", record_name(record, step->condition), step->passed ? "held" : "failed");
    if (!step->value && !step->bound) return verdict;
    const char *value = tell_value(record, step->type, step->value);
    const char *bound = tell_value(record, step->type, step->bound);
    const char *last_word = strrchr(record_name(record, step->condition), ' ');
    if (!step->has_bound ||
        ((step->has_fixed_bound || step->node >= NAME_OUTSIDE) && last_word && !strcmp(last_word + 1, bound)))
        return phrase(record, "%s (it was %s)", verdict, value);
    return phrase(record, "%s (%s against %s)", verdict, value, bound);
}

const char *trace_tell_step(Record *record, const TracedStep *step) {
    const char *source = record_name(record, step->condition), *wrote = record_name(record, step->wrote);
    if (step->reason == WORD_VISIT_LIMIT) return "the walk was stopped, having visited too many nodes";
    if (step->reason == WORD_UNDONE) return phrase(record, "the write to %s was undone", wrote);
    if (step->kind == WORD_CONDITION) return tell_condition(record, step);
    if (step->reason == WORD_NOT_OWN)
        return phrase(record, "the write to %s failed: %s", wrote, phrase_reason(record, step->reason));
    if (step->kind == WORD_PICK && !step->passed) return phrase(record, "the pick from `%s` found nothing", source);
    if (step->kind == WORD_PICK)
        return phrase(record, "%s became %s", wrote, tell_value(record, step->type, step->value));
    if (!step->value) return step->passed ? "it chose to wait" : phrase(record, "an argument of %s was empty", source);
    if (step->passed) return phrase(record, "it issued %s as command %d", source, traced_command(step));
    return phrase(record, "%s, command %d, was refused: %s", source, traced_command(step),
                  phrase_reason(record, step->reason));
}

/* What follows the action in focus, and a visit's other commands, did not lead to it. */
static void tell_visit(Record *record, const Trace *trace, const TracedStep *visit, Text *text) {
    const TracedStep *action = &trace->steps[trace->action];
    int32_t told = 0;
    for (const TracedStep *step = visit; step && step <= action; step = next_in_visit(trace, step)) {
        if (is_blank(step) || (step->kind == WORD_ACTION && step != action)) continue;
        if (!told++) text_format(text, " At %s", record_name(record, visit->node));
        text_format(text, "%s%s", told == 1 ? ", " : "; ", trace_tell_step(record, step));
    }
    if (told) text_add_byte(text, '.');
}

static void tell_path(Record *record, const Trace *trace, Text *text) {
    int32_t first_told = trace->steps[trace->action].depth + 1 - MOST_NODES_TOLD, commands = 0;
    const TracedStep *end = trace->steps + trace->count;
    text_add_string(text, first_told > 0 ? " and took ..." : " and took");
    for (const TracedStep *visit = trace->steps; visit < end; visit++)
        if (visit->is_told && visit->depth >= first_told)
            text_format(text, "%s%s", visit->depth ? " > " : " ", record_name(record, visit->node));
    text_add_byte(text, '.');
    for (const TracedStep *step = trace->steps; step < end; step++) {
        if (step->is_told && step->depth >= first_told) tell_visit(record, trace, step, text);
        commands += is_deed(step);
    }
    if (commands > 1) text_format(text, " In all, the walk gave %d commands.", commands);
}

static void tell_obstacles(Record *record, const Trace *trace, Text *text) {
    int32_t count = 0;
    text_add_string(text, " and did nothing.");
    for (const TracedStep *step = trace->steps; step < trace->steps + trace->count; step++) {
        if (step->passed || step->wrote) continue;
        if (++count <= MOST_NODES_TOLD || step->reason == WORD_VISIT_LIMIT)
            text_format(text, " At %s, %s.", record_name(record, step->node), trace_tell_step(record, step));
    }
    if (count > MOST_NODES_TOLD) text_format(text, " In all, %d visits failed.", count);
}

const char *trace_text(Record *record, const Trace *trace) {
    Text text = {0};
    text_format(&text, "Player %d's bot ran the graph %s", trace->player, record_name(record, trace->graph));
    if (trace->unit) text_format(&text, " for %s", phrase_unit(record, trace->unit));
    (trace->action >= 0 ? tell_path : tell_obstacles)(record, trace, &text);
    return phrase_keep(record, &text);
}

static void write_step(Record *record, const Trace *trace, const TracedStep *step, Writer *writer) {
    bool is_bare_test = step->kind == WORD_CONDITION && step->type == VALUE_TRUTH && step->condition && !step->value;
    writer_object(writer, NULL);
    writer_int(writer, "step", step - trace->steps + 1);
    writer_string(writer, "kind", record_text(record, step->kind));
    writer_string(writer, "condition", record_text(record, step->condition));
    writer_bool(writer, "passed", step->passed);
    writer_string(writer, "type", value_type_names[step->type]);
    writer_raw(writer, "value", !is_bare_test ? step->value : step->passed ? "true" : "false");
    writer_raw(writer, "bound", step->bound);
    writer_string(writer, "wrote", record_text(record, step->wrote));
    writer_string(writer, "reason", record_text(record, step->reason));
    writer_int_or_null(writer, "command_id", traced_command(step));
    writer_string(writer, "text", trace_tell_step(record, step));
    if (trace->retrace) checks_write_parts(retrace_step(trace->retrace, (int32_t)(step - trace->steps)), writer);
    writer_end(writer);
}

/* Leaves the visit's object open. */
static void begin_visit(Record *record, const Trace *trace, const TracedStep *visit, Writer *writer) {
    writer_object(writer, NULL);
    writer_string(writer, "node", record_name(record, visit->node));
    writer_bool(writer, "succeeded", visit->on_path);
    writer_array(writer, "steps");
    for (const TracedStep *step = visit; step; step = next_in_visit(trace, step))
        if (!is_blank(step)) write_step(record, trace, step, writer);
    writer_end(writer);
}

void trace_write_path(Record *record, const Trace *trace, Writer *writer) {
    writer_array(writer, "path");
    for (int32_t i = 0; i < trace->count; i++) {
        if (!trace->steps[i].is_told) continue;
        begin_visit(record, trace, &trace->steps[i], writer);
        writer_end(writer);
    }
    writer_end(writer);
}

/* A graph may be deeper than a Writer can nest, so each visit has its own, and is closed by hand. */
static void write_visits(Record *record, const Trace *trace, Writer *writer) {
    int32_t open = 0;
    writer_array(writer, "visits");
    for (const TracedStep *visit = trace->steps; visit < trace->steps + trace->count; visit++) {
        if (!visit->enters) continue;
        Writer own = {.text = writer->text, .needs_comma = open > visit->depth};
        for (; open > visit->depth; open--) text_add_string(writer->text, "]}");
        begin_visit(record, trace, visit, &own);
        writer_array(&own, "children");
        open++;
    }
    while (open--) text_add_string(writer->text, "]}");
    writer_end(writer);
}

static void write_command(Record *record, const Trace *trace, Writer *writer) {
    int32_t command = trace->action >= 0 ? traced_command(&trace->steps[trace->action]) : 0;
    Query *row = db_query(record->db, "SELECT * FROM commands WHERE match_id = ? AND command_id = ?", "li",
                          record->match, command);
    if (!db_next(record->db, row)) {
        writer_null(writer, "command");
        return;
    }
    writer_object(writer, "command");
    query_write_members(row, writer);
    writer_array(writer, "units");
    sqlite3_reset(row);
    row = db_query(record->db, "SELECT unit_id FROM command_unit_row WHERE match_id = ? AND command_id = ?", "li",
                   record->match, command);
    while (db_next(record->db, row)) writer_int(writer, NULL, query_int32(row, 0));
    writer_end(writer);
    writer_end(writer);
}

bool trace_write(Db *db, int64_t match, int64_t decision, bool with_parts, Writer *writer, Warnings *warnings,
                 Error *error) {
    Record record;
    Retrace retrace = {{&record.tape}};
    Trace trace;
    bool ok = record_open(&record, db, match, error);
    if (ok && (decision > INT32_MAX || !trace_load(&record, (int32_t)decision, &trace)))
        ok = error_set(error, ERROR_NOT_FOUND, "match %lld has no decision %lld; the view `decisions` lists them",
                       (long long)match, (long long)decision);
    if (ok && with_parts && (ok = retrace_load(&retrace, &trace, 0, error))) trace.retrace = &retrace;
    if (ok && with_parts && retrace.first_step < 0 && !trace_is_outside(&trace))
        warnings_add(warnings, "other_engine", NULL, NULL,
                     "this engine does not walk the decision as it is recorded, so its steps have no parts");
    if (ok) {
        writer_object(writer, NULL);
        writer_int(writer, "match", match);
        writer_int(writer, "id", decision);
        writer_int(writer, "tick", trace.tick);
        writer_int(writer, "player", trace.player);
        writer_int_or_null(writer, "unit_id", trace.unit);
        writer_string(writer, "graph", record_name(&record, trace.graph));
        writer_string(writer, "action_node", record_text(&record, trace.action_node));
        writer_string(writer, "text", trace_text(&record, &trace));
        write_command(&record, &trace, writer);
        write_visits(&record, &trace, writer);
        writer_end(writer);
    }
    retrace_free(&retrace);
    return record_close(&record, ok, error);
}
