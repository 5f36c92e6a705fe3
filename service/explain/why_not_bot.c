/* The ways through a bot's graphs, held against the walks that it took. */
#include "explain/why_not_parts.h"

#include <stdlib.h>

/* A place at which walks toward the action stopped. */
typedef struct Stop {
    Name graph, node;
    Name condition, reason; /* of the step; with no step, `reason` is the node at which the walk ended first */
    Hindrance hindrance;
    int64_t times;
    int32_t decision, step; /* the latest such walk; the step is -1 for none */
} Stop;

typedef struct Search {
    WhyNot *why;
    int32_t last_decision;
    VEC(BotEdge) edges;
    VEC(Stop) stops;
} Search;

static void add_edge(void *search, const BotEdge *edge) {
    VEC_PUSH(&((Search *)search)->edges, *edge);
}

/* A program's nodes do not say what they would order. So the ways lead to those that have given the order at some time
 * in the match, and to those whose names hold its type or, with no type, its action. */
static void add_outside_edges(Search *search) {
    const WhyNot *why = search->why;
    Record *record = why->record;
    Sought sought = why->sought;
    if (!record->outside.of[sought.player].texts.count) return;
    Query *rows = db_query(
        record->db,
        "WITH RECURSIVE edge AS MATERIALIZED (SELECT * FROM node_row WHERE match_id = ?1 AND player = ?2 AND graph > ?3"
        "  AND bot_tick = (SELECT max(bot_tick) FROM tenure_row WHERE match_id = ?1 AND player = ?2 AND bot_tick <= "
        "?4)),"
        " way (graph, node) AS (SELECT graph, node FROM edge"
        "  WHERE instr(lower((SELECT text FROM name_row WHERE match_id = ?1 AND code = node)), lower(?7))"
        "  UNION SELECT p.graph, s.node FROM command_row c CROSS JOIN decision_step_texts s USING (match_id, "
        "decision_id)"
        "  CROSS JOIN path_row p USING (match_id, path_id) WHERE match_id = ?1 AND c.player = ?2 AND c.input_id"
        "  AND c.action = ?5 AND ?6 IN (0, c.type) AND s.kind = ?8 AND CAST(s.value AS INT) = c.command_id"
        "  UNION SELECT graph, parent_node FROM way JOIN edge USING (graph, node))"
        "SELECT position, graph, node, parent_node FROM edge JOIN way USING (graph, node) ORDER BY graph, position",
        "liiiiisi", record->match, sought.player, NAME_OUTSIDE, MAX_OF(why->tick, 1), sought.action, sought.type,
        record_name(record, sought.type ? sought.type : sought.action), WORD_ACTION);
    while (db_next(record->db, rows))
        add_edge(search, &(BotEdge){sought.player, query_int32(rows, 0), query_int32(rows, 1), query_int32(rows, 2),
                                    query_int32(rows, 3)});
}

/* A node of a program may give other orders too. */
static bool is_sought(const WhyNot *why, const Trace *trace, const TracedStep *step) {
    if (step->kind != WORD_ACTION || !trace_is_outside(trace)) return step->kind == WORD_ACTION;
    return step->condition == why->sought.action &&
           db_int(why->record->db, "SELECT ?3 IN (0, type) FROM command_row WHERE match_id = ?1 AND command_id = ?2",
                  "lii", why->record->match, traced_command(step), why->sought.type);
}

static bool has_edge(const Search *search, Name graph, Name parent, Name node) {
    for (const BotEdge *edge = search->edges.items; edge < search->edges.items + search->edges.count; edge++)
        if (edge->graph == graph && edge->parent == parent && edge->node == node) return true;
    return false;
}

/* A node that two parents share may stop one walk twice, which counts once. */
static void count_stop(Search *search, Stop stop) {
    for (int32_t i = 0; i < search->stops.count; i++) {
        Stop *known = &search->stops.items[i];
        if (known->graph != stop.graph || known->node != stop.node || known->condition != stop.condition ||
            known->reason != stop.reason || known->hindrance != stop.hindrance)
            continue;
        if (known->decision != stop.decision) stop.times += known->times;
        if (known->decision < stop.decision) *known = stop;
        if (known->decision > stop.decision) known->times = stop.times;
        return;
    }
    VEC_PUSH(&search->stops, stop);
}

static bool was_visited(const Trace *trace, Name node) {
    for (int32_t i = 0; i < trace->count; i++)
        if (trace->steps[i].node == node) return true;
    return false;
}

static bool took_command(const WhyNot *why, int32_t command) {
    return !why->sought.unit ||
           db_int(why->record->db,
                  "SELECT NOT EXISTS (SELECT 1 FROM command_unit_row WHERE match_id = ?1 AND command_id = ?2) OR EXISTS"
                  " (SELECT 1 FROM command_unit_row WHERE match_id = ?1 AND command_id = ?2 AND unit_id = ?3 AND NOT "
                  "reason)",
                  "lii", why->record->match, command, why->sought.unit);
}

static Hindrance hindrance_of(const WhyNot *why, const TracedStep *step) {
    if (step->passed) return took_command(why, traced_command(step)) ? HINDRANCE_NONE : HINDRANCE_OTHER_AIM;
    if (step->kind == WORD_CONDITION) return HINDRANCE_CONDITION;
    return step->kind == WORD_ACTION && step->value ? HINDRANCE_REFUSED : HINDRANCE_EMPTY;
}

/* Whether a visit left off with no failed step of its own, so that a child it did not reach had another go first. */
static bool is_passed_through(const Trace *trace, const TracedStep *visit) {
    if (!trace_is_outside(trace) || !visit->enters) return visit->on_path;
    while (visit->next) visit = &trace->steps[visit->next];
    return !visit->stops;
}

/* The last node under a visit. */
static Name ended_at(const Trace *trace, const TracedStep *visit) {
    const TracedStep *last = visit;
    while (last + 1 < trace->steps + trace->count && (last[1].depth > visit->depth || last[1].visit == visit->visit))
        last++;
    return last->node;
}

/* A visit is on a way only if all that led to it are. */
static void count_walk(Search *search, const Trace *trace, int64_t times) {
    Name *nodes = ARENA_NEW(&search->why->record->arena, Name, trace->count + 1);
    int32_t depth_on_way = 0;
    for (int32_t i = 0; i < trace->count; i++) {
        const TracedStep *step = &trace->steps[i];
        nodes[step->depth + 1] = step->node;
        if (step->enters && step->depth <= depth_on_way)
            depth_on_way = step->depth + has_edge(search, trace->graph, nodes[step->depth], step->node);
        if (step->depth >= depth_on_way) continue;
        if (step->kind == WORD_ACTION ? is_sought(search->why, trace, step) : step->stops)
            count_stop(search, (Stop){trace->graph, step->node, step->condition, step->reason,
                                      hindrance_of(search->why, step), times, trace->id, i});
        for (const BotEdge *edge = search->edges.items;
             is_passed_through(trace, step) && edge < search->edges.items + search->edges.count; edge++)
            if (edge->graph == trace->graph && edge->parent == step->node && !was_visited(trace, edge->node))
                count_stop(search, (Stop){trace->graph, edge->node, 0, ended_at(trace, step), HINDRANCE_OUTRANKED,
                                          times, trace->id, -1});
    }
}

/* Walks that took one path stopped at the same places. */
static void count_graph(Search *search, const BotEdge *root) {
    WhyNot *why = search->why;
    Record *record = why->record;
#define WALKS                                                                                                    \
    " FROM decision_row CROSS JOIN path_row USING (match_id, path_id) WHERE match_id = ?1 AND decision_id <= ?2" \
    " AND player = ?3 AND graph = ?4 AND (?5 IN (0, unit_id) OR NOT unit_id) AND tick >= ?6"
    Query *rows = db_query(record->db,
                           why->from < 0 ? "SELECT decision_id, 1" WALKS " ORDER BY decision_id DESC LIMIT 1"
                                         : "SELECT max(decision_id), count(*)" WALKS " GROUP BY path_id",
                           "liiiii", record->match, search->last_decision, why->sought.player, root->graph,
                           why->sought.unit, why->from);
    bool has_run = false;
    for (Trace trace; db_next(record->db, rows); has_run = true)
        if (trace_load(record, query_int32(rows, 0), &trace)) count_walk(search, &trace, sqlite3_column_int64(rows, 1));
    if (!has_run) count_stop(search, (Stop){root->graph, root->node, .hindrance = HINDRANCE_NOT_RUNNING, .step = -1});
}

/* The step that turned the unit away from a pick, if one did. */
static Checks find_turned_away(const Retrace *retrace, int32_t unit, int32_t last_step) {
    for (int32_t step = last_step; step >= 0; step--) {
        Checks checks = retrace_step(retrace, step);
        for (; checks.count; checks.first++, checks.count--) {
            const Check *check = &retrace->tracer.checks.items[checks.first];
            if (check->kind == CHECK_WHERE && check->value == unit)
                return (Checks){checks.game, checks.tracer, checks.first, 1};
        }
    }
    return retrace_step(retrace, last_step);
}

static const char *tell_stop(WhyNot *why, const Stop *stop, const Trace *trace, Checks checks) {
    Record *record = why->record;
    const char *told = checks_tell(record, checks);
    if (stop->hindrance == HINDRANCE_NOT_RUNNING)
        return why->sought.unit ? "the graph has not run for this unit" : "the graph has not run";
    if (stop->step < 0)
        return phrase(record, "the walk ended at %s %s", record_name(record, stop->reason),
                      trace_is_outside(trace) ? "without coming there, and the program told of no test that kept it out"
                                              : "before it came there");
    const char *step = trace_tell_step(record, &trace->steps[stop->step]);
    if (stop->hindrance == HINDRANCE_OTHER_AIM)
        return phrase(record, "%s, but not to this unit%s%s", step, *told == '`' ? ": " : "", told);
    return *told == '`' ? told : phrase(record, "%s%s", step, told);
}

static bool add_way(WhyNot *why, const Stop *stop, Retrace *retrace, Error *error) {
    static const char *const causes[] = {[HINDRANCE_OUTRANKED] = "outranked",    [HINDRANCE_REFUSED] = "refused",
                                         [HINDRANCE_OTHER_AIM] = "other_units",  [HINDRANCE_NONE] = "none",
                                         [HINDRANCE_CONDITION] = "condition",    [HINDRANCE_EMPTY] = "empty",
                                         [HINDRANCE_NOT_RUNNING] = "not_running"};
    Record *record = why->record;
    Trace trace = {0};
    Checks checks = {0};
    if (trace_load(record, stop->decision, &trace) && stop->step >= 0) {
        if (!retrace_load(retrace, &trace, why->sought.unit, error)) return false;
        checks = stop->hindrance == HINDRANCE_OTHER_AIM ? find_turned_away(retrace, why->sought.unit, stop->step)
                                                        : retrace_step(retrace, stop->step);
    }
    const char *graph = record_name(record, stop->graph), *node = record_name(record, stop->node);
    const char *when = !trace.id       ? ""
                       : why->from < 0 ? phrase(record, " in its run at tick %d,", trace.tick)
                                       : phrase(record, " in %s, the last at tick %d,",
                                                phrase_count(record, stop->times, "run"), trace.tick);
    Text json = {0};
    Writer writer = {.text = &json};
    writer_string(&writer, "graph", graph);
    writer_string(&writer, "node", node);
    writer_string(&writer, "condition", record_text(record, stop->condition));
    writer_string(&writer, "reason", stop->step < 0 ? NULL : record_text(record, stop->reason));
    writer_int_or_null(&writer, "decision_id", trace.id);
    writer_int(&writer, "times", stop->times);
    checks_write_parts(checks, &writer);
    const char *text = phrase(record, "At the bot's node %s, of the graph %s,%s %s.", node, graph, when,
                              tell_stop(why, stop, &trace, checks));
    /* A walk that went elsewhere says less than a step that failed. */
    int rank = why_not_rank(stop->step < 0 && trace.id ? HINDRANCE_EMPTY : stop->hindrance, !why->sought.unit);
    VEC_PUSH(&why->ways, (Blocked){"node", causes[stop->hindrance], text, why->from < 0 ? rank : 0, stop->times,
                                   phrase_keep(record, &json)});
    return true;
}

/* A program's graph may have several. */
static bool is_first_root(const Search *search, const BotEdge *edge) {
    for (const BotEdge *other = search->edges.items; !edge->parent && other < edge; other++)
        if (other->graph == edge->graph && !other->parent) return false;
    return !edge->parent;
}

bool why_not_in_bot(WhyNot *why, Error *error) {
    Search search = {why, outside_last_decision(why->record->db, why->record->match, game_state(why->probe.game))};
    Retrace retrace = {{&why->record->tape}};
    game_each_edge_toward(why->probe.game, why->sought, add_edge, &search);
    add_outside_edges(&search);
    for (int32_t i = 0; i < search.edges.count; i++)
        if (is_first_root(&search, &search.edges.items[i])) count_graph(&search, &search.edges.items[i]);
    bool ok = true;
    for (int32_t i = 0; ok && i < search.stops.count; i++) ok = add_way(why, &search.stops.items[i], &retrace, error);
    retrace_free(&retrace);
    free(search.edges.items);
    free(search.stops.items);
    return ok;
}
