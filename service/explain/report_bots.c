/* Findings about those who give orders: floods of refusals, walks cut short, and nodes never reached. */
#include "debrief/limits.h"
#include "explain/report_parts.h"
#include "explain/trace.h"

enum { REFUSALS_THAT_FLOOD = 20, MOST_NODES_TOLD = 8 };

/* Names the node that issued a refused command. */
static void blame_node(Record *record, Case *found) {
    Trace trace;
    if (!trace_load(record, found->decision_id, &trace)) return;
    found->graph = trace.graph;
    for (int32_t i = 0; i < trace.count; i++)
        if (traced_command(&trace.steps[i]) == found->command_id) found->node = trace.steps[i].node;
}

/* One reason is one cause, whatever was asked for: a player who cannot pay has every kind of order refused. */
static void find_refusals(Report *report) {
    Record *record = report->record;
    Query *row = db_query(
        record->db,
        "SELECT player, reason, command_id, tick, decision_id, refused, last_tick, action,"
        " (SELECT min(unit_id) FROM command_unit_row WHERE match_id = ?1 AND command_id = first_id), " ARGUMENT_COLUMNS
        " FROM (SELECT min(command_id) AS first_id, count(*) AS refused,"
        " max(tick) AS last_tick FROM command_row WHERE match_id = ?1 AND status = ?2"
        " GROUP BY player, reason HAVING refused >= ?3)"
        " CROSS JOIN command_row ON match_id = ?1 AND command_id = first_id ORDER BY command_id",
        "lii", record->match, WORD_REFUSED, REFUSALS_THAT_FLOOD);
    while (db_next(record->db, row)) {
        Case found = {.kind = FINDING_REFUSED_COMMANDS,
                      .player = query_int32(row, 0),
                      .cause = {query_int32(row, 1)},
                      .command_id = query_int32(row, 2),
                      .tick = query_int32(row, 3),
                      .decision_id = query_int32(row, 4),
                      .unit = query_int32(row, 8)};
        blame_node(record, &found);
        Finding *finding = report_add(report, found);
        if (!finding) continue;
        finding->weight = query_int32(row, 5);
        finding->when =
            report_when_event(report, finding, (Sign){"commands", .status = WORD_REFUSED, .reason = found.cause[0]});
        finding->text = phrase(record, "Player %d had %d commands refused as %s, up to tick %d. The first was %s%s.",
                               found.player, finding->weight, phrase_reason(record, found.cause[0]),
                               query_int32(row, 6), phrase_action(record, query_int32(row, 7), query_arguments(row, 9)),
                               found.node ? phrase(record, ", from the node %s", record_name(record, found.node)) : "");
    }
}

static void find_stopped_walks(Report *report) {
    Record *record = report->record;
    Query *row = db_query(record->db,
                          "WITH stop AS MATERIALIZED (SELECT path_id, player, graph, node FROM path_step_row"
                          " CROSS JOIN path_row USING (match_id, path_id) WHERE match_id = ?1 AND reason = ?2)"
                          "SELECT player, graph, node, tick, unit_id, decision_id FROM decision_row CROSS JOIN stop"
                          " USING (path_id) WHERE match_id = ?1 AND EXISTS (SELECT 1 FROM stop) ORDER BY decision_id",
                          "li", record->match, WORD_VISIT_LIMIT);
    while (db_next(record->db, row)) {
        Case found = {.kind = FINDING_VISIT_LIMIT,
                      .player = query_int32(row, 0),
                      .cause = {query_int32(row, 1)},
                      .graph = query_int32(row, 1),
                      .node = query_int32(row, 2),
                      .tick = query_int32(row, 3),
                      .unit = query_int32(row, 4),
                      .decision_id = query_int32(row, 5)};
        Finding *finding = report_add(report, found);
        if (!finding) continue;
        finding->when = report_when_event(report, finding, (Sign){"decision_steps", .reason = WORD_VISIT_LIMIT});
        finding->text =
            phrase(record, "Player %d's graph %s was stopped at the node %s, after %d visits in one walk.",
                   found.player, record_name(record, found.graph), record_name(record, found.node), LIMIT_BOT_VISITS);
    }
}

/* Whether any walk came to a node of player ?2's graph ?3. */
#define IS_REACHED(node)                                                              \
    "EXISTS (SELECT 1 FROM path_step_runs r WHERE r.match_id = ?1 AND r.node = " node \
    " AND r.player = ?2 AND r.graph = ?3 AND r.bot_tick = ?5)"

/* The unreached children of a node, and all that is unreached beneath them. Sets the case's node to the first. */
static const char *tell_unreached(Record *record, Case *found, Name parent) {
    Query *row = db_query(record->db,
                          "WITH RECURSIVE edge AS MATERIALIZED (SELECT node, parent_node, position FROM node_row n"
                          "  WHERE match_id = ?1 AND player = ?2 AND bot_tick = ?5 AND graph = ?3 AND NOT " IS_REACHED(
                              "n.node") "),"
                                        " lost (node) AS (SELECT node FROM edge WHERE parent_node = ?4"
                                        "  UNION SELECT edge.node FROM lost JOIN edge ON parent_node = lost.node)"
                                        "SELECT node, count(*) OVER () FROM lost",
                          "liiii", record->match, found->player, found->graph, parent, found->cause[2]);
    Text text = {0};
    for (int32_t i = 0; db_next(record->db, row); i++) {
        int32_t count = query_int32(row, 1);
        if (!i) found->node = query_int32(row, 0);
        if (i < MOST_NODES_TOLD)
            text_format(&text, "%s%s", phrase_joint(i, count, " or "), record_name(record, query_int32(row, 0)));
        if (i == MOST_NODES_TOLD) text_format(&text, " or %d more", count - i);
    }
    return phrase_keep(record, &text);
}

/* Why no walk went on from a node to some of its children. */
static const char *tell_obstacle(Record *record, const Case *found, Name parent) {
    const char *name = record_name(record, parent), *text = "";
    Query *row =
        db_query(record->db,
                 "SELECT reached, passed, stopped_by, stop_reason, stop_count FROM all_node_coverage"
                 " WHERE match_id = ? AND player = ? AND graph = ? AND node = ? AND bot_tick = ?",
                 "lissi", record->match, found->player, record_name(record, found->graph), name, found->cause[2]);
    while (db_next(record->db, row)) {
        const char *visits = phrase_count(record, query_int32(row, 0), "visit"), *stop = query_text(row, 2);
        if (query_int32(row, 1) || !stop)
            text = phrase(record, "whenever %s let the walk through, %s", name,
                          found->graph >= NAME_OUTSIDE
                              ? "the program did not go there, and told of no test that kept it out"
                              : "it ended at an earlier child");
        else
            text = phrase(record, "%s let none of its %s through, and %s stopped %s", name, visits,
                          phrase(record, query_text(row, 3) ? "an empty pick from `%s`" : "`%s`", stop),
                          query_int32(row, 4) == query_int32(row, 0) ? "them all"
                                                                     : phrase(record, "%d", query_int32(row, 4)));
    }
    return text;
}

/* One finding for each node at which the walks turned back, and for each graph that never ran. */
static void find_unreached_in(Report *report, int32_t player, Name graph, int32_t bot_tick, const char *whose) {
    Record *record = report->record;
    Query *row = db_query(record->db,
                          "SELECT DISTINCT parent_node FROM node_row n WHERE match_id = ?1 AND player = ?2"
                          " AND bot_tick = ?5 AND graph = ?3 AND NOT " IS_REACHED(
                              "n.node") " AND (NOT parent_node OR " IS_REACHED("n.parent_node") ") ORDER BY 1",
                          "liiii", record->match, player, graph, 0, bot_tick);
    while (db_next(record->db, row)) {
        Name parent = query_int32(row, 0);
        Finding *finding = report_add(report, (Case){.kind = FINDING_UNREACHED_NODE,
                                                     .player = player,
                                                     .cause = {graph, parent, bot_tick},
                                                     .tick = NO_TICK,
                                                     .graph = graph});
        if (!finding) continue;
        const char *nodes = tell_unreached(record, &finding->first, parent);
        finding->text =
            phrase(record, "Player %d's graph %s%s never reached %s: %s.", player, record_name(record, graph), whose,
                   nodes, parent ? tell_obstacle(record, &finding->first, parent) : "the graph never ran");
    }
}

void report_find_bot_faults(Report *report) {
    Record *record = report->record;
    find_refusals(report);
    find_stopped_walks(report);
    Query *row = db_query(record->db,
                          "SELECT DISTINCT player, graph, bot_tick, bot, (SELECT count(*) > 1 FROM tenure_row WHERE "
                          "match_id = ?1 AND player = t.player)"
                          " FROM tenure_row t CROSS JOIN node_row USING (match_id, player, bot_tick) WHERE match_id = "
                          "?1 AND bot_tick <= ?2"
                          " AND (bot_tick OR NOT EXISTS (SELECT 1 FROM tenure_row WHERE match_id = ?1 AND player = "
                          "t.player AND bot_tick = 1))",
                          "li", record->match, record->tape.last_tick);
    while (db_next(record->db, row)) {
        int32_t bot_tick = query_int32(row, 2);
        const char *whose = query_int32(row, 4)
                                ? phrase(record, ", of the bot %s from tick %d,",
                                         query_text(row, 3) ? query_text(row, 3) : "that played", bot_tick)
                                : "";
        find_unreached_in(report, query_int32(row, 0), query_int32(row, 1), bot_tick, whose);
    }
}
