#include "explain/parting.h"

#include "replay/diff.h"

#include <stdlib.h>

enum { FIRST_WINDOW_TICKS = 512, MOST_UNITS_TOLD = 6 };

/* The first decision or command that one match has more often than the other, in a tick. It gives that match's side and
 * row. */
static const char first_unmatched[] =
    "WITH node AS MATERIALIZED (SELECT player, graph, node FROM all_bot_nodes WHERE match_id = ?1"
    "  INTERSECT SELECT player, graph, node FROM all_bot_nodes WHERE match_id = ?2),"
    " given AS (SELECT match_id = ?2 AS side, tick, seq, player, decision_id, command_id,"
    "  json_array(action, mode, formation, type, target_id, x, y, amount, family_id, status, reason,"
    "   (SELECT group_concat(unit_id) FROM (SELECT unit_id FROM command_unit_row u"
    "    WHERE u.match_id = c.match_id AND u.command_id = c.command_id ORDER BY unit_id))) AS what"
    "  FROM commands c WHERE match_id IN (?1, ?2) AND tick BETWEEN ?3 AND ?4"
    "  UNION ALL SELECT match_id = ?2, tick, seq, player, decision_id, NULL, json_array(graph, action_node, unit_id)"
    "  FROM decisions WHERE match_id IN (?1, ?2) AND tick BETWEEN ?3 AND ?4 AND (player, graph, action_node) IN node)"
    "SELECT tick, player, sum(side) > sum(NOT side), max(iif(side, 0, decision_id)), max(iif(side, 0, command_id)),"
    " max(iif(side, decision_id, 0)), max(iif(side, command_id, 0))"
    " FROM given GROUP BY tick, player, what HAVING sum(side) != sum(NOT side) ORDER BY tick, min(seq), 3 LIMIT 1";

/* The last is the one that was not refused, if any is. */
static int32_t last_command(const Trace *trace) {
    int32_t command = 0;
    for (int32_t i = 0; i < trace->count; i++) command = MAX_OF(command, traced_command(&trace->steps[i]));
    return command;
}

/* Of a program's many commands, the one that stands for the odd one is the last from the same node. */
static int32_t counterpart_command(const Record *record, const Trace *trace, const Record *other,
                                   const PartingSide *odd) {
    if (!trace_is_outside(trace)) return last_command(trace);
    int32_t command = 0;
    for (const TracedStep *step = trace->steps; step < trace->steps + trace->count; step++)
        if (!strcmp(record_name(record, step->node), record_name(other, odd->trace.action_node)))
            command = MAX_OF(command, traced_command(step));
    return command;
}

/* The run of the same graph for the same unit or, failing that, a command that has the same place in the tick. */
static PartingSide find_counterpart(Record *record, const Parting *parting, Record *other, const PartingSide *odd) {
    PartingSide taken = {0};
    int64_t decision = db_int(record->db,
                              "SELECT decision_id FROM decisions WHERE match_id = ? AND tick = ? AND player = ? AND "
                              "graph = ? AND unit_id IS nullif(?, 0)",
                              "liisi", record->match, parting->tick, parting->player,
                              record_name(other, odd->trace.graph), odd->trace.unit);
    if (trace_load(record, (int32_t)decision, &taken.trace))
        return (PartingSide){taken.trace, counterpart_command(record, &taken.trace, other, odd)};
    Query *row = db_query(record->db,
                          "SELECT command_id, decision_id FROM command_row WHERE match_id = ? AND command_id = ? AND "
                          "tick = ? AND player = ?",
                          "liii", record->match, odd->command, parting->tick, parting->player);
    if (!db_next(record->db, row)) return taken;
    taken.command = query_int32(row, 0);
    trace_load(record, query_int32(row, 1), &taken.trace);
    sqlite3_reset(row);
    return taken;
}

/* How far a walk got at a node. */
typedef enum Fate { FATE_STOPPED, FATE_ABSENT, FATE_UNVISITED, FATE_PASSED } Fate;

static Fate fate_in(const Record *record, const Trace *trace, const char *node) {
    Fate fate = FATE_UNVISITED;
    for (const TracedStep *step = trace->steps; step < trace->steps + trace->count; step++) {
        if (strcmp(record_name(record, step->node), node) != 0) continue;
        if (step->on_path) return FATE_PASSED;
        if (step->enters) fate = FATE_PASSED;
        if (step->stops) fate = FATE_STOPPED;
    }
    bool is_absent =
        fate == FATE_UNVISITED &&
        !db_int(record->db, "SELECT 1 FROM all_bot_nodes WHERE match_id = ? AND player = ? AND graph = ? AND node = ?",
                "liss", record->match, trace->player, record_name(record, trace->graph), node);
    return is_absent ? FATE_ABSENT : fate;
}

/* Of the nodes on the way to one side's action, the first that had the worst fate on the other. If all passed there
 * too, the node that gave the odd command. */
static const char *find_node(Record records[2], const Parting *parting, int odd_side) {
    for (Fate fate = FATE_STOPPED; fate < FATE_PASSED; fate++)
        for (int side = 1; side >= 0; side--) {
            const Trace *trace = &parting->sides[side].trace, *other = &parting->sides[!side].trace;
            for (int32_t i = 0; other->id && i < trace->count; i++) {
                const char *node = record_name(&records[side], trace->steps[i].node);
                if (trace->steps[i].is_told && fate_in(&records[!side], other, node) == fate) return node;
            }
        }
    const PartingSide *odd = &parting->sides[odd_side];
    Name node = odd->trace.action_node;
    for (int32_t i = 0; odd->command && i < odd->trace.count; i++)
        if (traced_command(&odd->trace.steps[i]) == odd->command) node = odd->trace.steps[i].node;
    return record_name(&records[odd_side], node);
}

static void read_parting(Record records[2], Query *row, Parting *parting) {
    int side = query_int32(row, 2);
    *parting = (Parting){query_int32(row, 0), query_int32(row, 1)};
    PartingSide *odd = &parting->sides[side];
    trace_load(&records[side], query_int32(row, 3 + 2 * side), &odd->trace);
    odd->command = query_int32(row, 4 + 2 * side) ? query_int32(row, 4 + 2 * side) : last_command(&odd->trace);
    sqlite3_reset(row);
    trace_focus(&odd->trace, odd->command);
    parting->sides[!side] = find_counterpart(&records[!side], parting, &records[side], odd);
    trace_focus(&parting->sides[!side].trace, parting->sides[!side].command);
    if (!odd->trace.id) side = !side;
    if (!parting->sides[side].trace.id) return;
    parting->graph = record_name(&records[side], parting->sides[side].trace.graph);
    parting->node = find_node(records, parting, side);
}

bool parting_find(Record records[2], int32_t from, int32_t to, Parting *parting) {
    Db *db = records[0].db;
    if (records[0].match == records[1].match) return false;
    for (int64_t first = from, ticks = FIRST_WINDOW_TICKS; first <= to; first += ticks, ticks *= 4) {
        Query *row = db_query(db, first_unmatched, "llll", records[0].match, records[1].match, first,
                              MIN_OF(first + ticks - 1, to));
        if (!db_next(db, row)) continue;
        read_parting(records, row, parting);
        return true;
    }
    return false;
}

static const char *tell_units(Record *record, int32_t command) {
    Ints units = {0};
    Text text = {0};
    Query *row = db_query(record->db,
                          "SELECT unit_id FROM command_unit_row WHERE match_id = ? AND command_id = ? ORDER BY unit_id",
                          "li", record->match, command);
    while (db_next(record->db, row)) VEC_PUSH(&units, query_int32(row, 0));
    if (units.count) text_add_string(&text, ", for ");
    if (units.count > MOST_UNITS_TOLD) text_add_string(&text, phrase_count(record, units.count, "unit"));
    for (int32_t i = 0; units.count <= MOST_UNITS_TOLD && i < units.count; i++)
        text_format(&text, "%s%s", phrase_joint(i, units.count, " and "), phrase_unit(record, units.items[i]));
    free(units.items);
    return phrase_keep(record, &text);
}

static void write_side(Record *record, const Parting *parting, const PartingSide *taken, Writer *writer,
                       const char *key) {
    Query *row = db_query(record->db,
                          "SELECT input_id, action, reason, " ARGUMENT_COLUMNS
                          " FROM command_row WHERE match_id = ? AND command_id = ?",
                          "li", record->match, taken->command);
    bool has_command = db_next(record->db, row);
    Text text = {0};
    if (taken->trace.id) text_format(&text, "%s%s", trace_text(record, &taken->trace), has_command ? " " : "");
    if (has_command) {
        Name reason = query_int32(row, 2);
        text_format(&text, "Command %d was %s%s%s%s.", taken->command,
                    phrase_action(record, query_int32(row, 1), query_arguments(row, 3)),
                    tell_units(record, taken->command), reason ? "; refused: " : "", phrase_reason(record, reason));
    }
    if (!text.length) text_format(&text, "Player %d did no such thing in this tick.", parting->player);
    writer_object(writer, key);
    writer_int_or_null(writer, "decision_id", taken->trace.id);
    writer_string(writer, "action_node", record_text(record, taken->trace.action_node));
    writer_int_or_null(writer, "command_id", taken->command);
    writer_int_or_null(writer, "input_id", has_command ? query_int32(row, 0) : 0);
    writer_string(writer, "text", phrase_keep(record, &text));
    writer_end(writer);
    sqlite3_reset(row);
}

static void write_decision(Record records[2], int32_t from, int32_t to, Writer *writer) {
    Parting parting;
    if (!parting_find(records, from, to, &parting)) {
        writer_null(writer, "decision");
        return;
    }
    writer_object(writer, "decision");
    writer_int(writer, "tick", parting.tick);
    writer_int(writer, "player", parting.player);
    writer_string(writer, "graph", parting.graph);
    writer_string(writer, "node", parting.node);
    for (int side = 0; side < 2; side++)
        write_side(&records[side], &parting, &parting.sides[side], writer, side ? "b" : "a");
    writer_end(writer);
}

bool parting_write_diff(Db *db, int64_t a, int64_t b, int32_t tick, int64_t skip, Writer *writer, bool *differs,
                        Error *error) {
    Record records[2] = {{db}, {db}};
    bool ok = record_open(&records[0], db, a, error) && record_open(&records[1], db, b, error);
    int32_t from = MAX_OF(tick, 0), to = tick < 0 ? MIN_OF(records[0].tape.last_tick, records[1].tape.last_tick) : tick;
    writer_object(writer, NULL);
    ok = ok && diff_write_divergence(&records[0].tape, &records[1].tape, from, to, skip, writer, differs, error);
    writer_int(writer, "compared_to", to);
    if (ok) write_decision(records, from, to, writer);
    writer_end(writer);
    return record_close(&records[0], record_close(&records[1], ok, error), error);
}
