#include "store/outside.h"

#include <stdlib.h>

static Names *names_of_code(const OutsideTexts *texts, Name code) {
    int32_t player = code > NAME_OUTSIDE ? (code - NAME_OUTSIDE) / OUTSIDE_CODES_PER_PLAYER : 0;
    return player >= 1 && player <= LIMIT_PLAYERS ? (Names *)&texts->of[player] : NULL;
}

bool outside_has_texts(Db *db, int64_t match) {
    return db_int(db, "SELECT 1 FROM name_row WHERE match_id = ? AND code > ?", "li", match, NAME_OUTSIDE);
}

void outside_texts_load(OutsideTexts *texts, Db *db, int64_t match) {
    Query *rows = db_query(db, "SELECT code, text FROM name_row WHERE match_id = ? AND code > ? ORDER BY code", "li",
                           match, NAME_OUTSIDE);
    while (db_next(db, rows)) {
        Names *names = names_of_code(texts, query_int32(rows, 0));
        if (names) names_append(names, query_text(rows, 1) ? query_text(rows, 1) : "");
    }
}

void outside_texts_free(OutsideTexts *texts) {
    for (int32_t player = 1; player <= LIMIT_PLAYERS; player++) names_free(&texts->of[player]);
}

const char *outside_text(const OutsideTexts *texts, Name code) {
    const Names *names = names_of_code(texts, code);
    return names ? names_text(names, code % OUTSIDE_CODES_PER_PLAYER) : NULL;
}

Name outside_code(OutsideTexts *texts, Batch *batch, int32_t player, const char *text) {
    Name first = NAME_OUTSIDE + player * OUTSIDE_CODES_PER_PLAYER, known = names_find(&texts->of[player], text);
    if (known > 0) return first + known;
    Name code = first + names_append(&texts->of[player], text);
    BATCH_ADD(batch, NAME, .code = code, .text = batch_text(batch, text));
    return code;
}

/* Gives the edge's position among its parent's children; or -1 if it is known already, or is one too many. */
static int32_t add_edge(OutsideGraphs *graphs, int32_t bot_tick, Name graph, TraceEdge edge) {
    char key[64];
    int length = snprintf(key, sizeof key, "%d %d %d", bot_tick, graph, edge.parent);
    snprintf(key + length, sizeof key - (size_t)length, " %d", edge.node);
    if (graphs->edges.texts.count == OUTSIDE_MOST_EDGES || names_find(&graphs->edges, key)) return -1;
    names_append(&graphs->edges, key);
    key[length] = '\0';
    Name parent = names_intern(&graphs->parents, key);
    if (parent > graphs->child_counts.count) VEC_PUSH(&graphs->child_counts, 0);
    return graphs->child_counts.items[parent - 1]++;
}

void outside_load_graphs(Outside *outside, Db *db, int64_t match) {
    Query *rows = db_query(db,
                           "SELECT player, bot_tick, graph, node, parent_node FROM node_row"
                           " WHERE match_id = ? AND graph > ? AND player BETWEEN 1 AND ?",
                           "lii", match, NAME_OUTSIDE, LIMIT_PLAYERS);
    while (db_next(db, rows))
        add_edge(&outside->graphs[query_int32(rows, 0)], query_int32(rows, 1), query_int32(rows, 2),
                 (TraceEdge){query_int32(rows, 3), query_int32(rows, 4)});
}

void outside_free(Outside *outside) {
    outside_texts_free(&outside->texts);
    for (OutsideGraphs *graphs = outside->graphs; graphs <= &outside->graphs[LIMIT_PLAYERS]; graphs++) {
        names_free(&graphs->edges);
        names_free(&graphs->parents);
        free(graphs->child_counts.items);
    }
    free(outside->coded.steps.items);
}

typedef struct Coder {
    Outside *outside;
    Batch *batch;
    const Events *events;
    int32_t player;
} Coder;

static Name coded(const Coder *coder, Value name) {
    if (name < NAME_OUTSIDE) return (Name)name;
    return outside_code(&coder->outside->texts, coder->batch, coder->player,
                        events_text(coder->events, NULL, (Name)name));
}

static TraceStep coded_step(const Coder *coder, TraceStep step) {
    step.node = coded(coder, step.node);
    step.condition = coded(coder, step.condition);
    step.wrote = coded(coder, step.wrote);
    if (step.type == VALUE_NAME) step.value = coded(coder, step.value);
    if (step.type == VALUE_NAME) step.bound = coded(coder, step.bound);
    return step;
}

/* A seat with no bot gets its tenure with its first root. */
static void record_edge(const Coder *coder, Name graph, TraceEdge edge, int32_t bot_tick, int32_t tick) {
    edge.parent = coded(coder, edge.parent);
    edge.node = coded(coder, edge.node);
    int32_t position = add_edge(&coder->outside->graphs[coder->player], bot_tick, graph, edge);
    if (position < 0) return;
    if (!edge.parent) BATCH_ADD(coder->batch, TENURE, .player = coder->player, .bot_tick = bot_tick);
    BATCH_ADD(coder->batch, NODE, .player = coder->player, .bot_tick = bot_tick, .graph = graph, .node = edge.node,
              .parent_node = edge.parent, .position = position, .seen_tick = tick);
}

const Events *outside_record(Outside *outside, Batch *batch, const Events *events, DecisionEvent *decision,
                             int32_t bot_tick, int32_t tick) {
    Coder coder = {outside, batch, events, decision->player};
    decision->graph = coded(&coder, decision->graph);
    decision->action_node = coded(&coder, decision->action_node);
    outside->coded.values = events->values;
    outside->coded.steps.count = 0;
    for (int32_t i = 0; i < decision->step_count; i++)
        VEC_PUSH(&outside->coded.steps, coded_step(&coder, events->steps.items[decision->first_step + i]));
    decision->first_step = 0;
    for (int32_t i = 0; i < decision->edge_count; i++)
        record_edge(&coder, decision->graph, events->edges.items[decision->first_edge + i], bot_tick, tick);
    return &outside->coded;
}

/* Ids rise with ticks and have no gaps, so strides that grow and then shrink find the last. */
int32_t outside_last_decision(Db *db, int64_t match, const State *state) {
    int64_t last = state_globals(state, 1)->last_decision;
    for (int64_t stride = 1, growth = 2; stride;) {
        bool is_past = db_int(db, "SELECT tick <= ?3 FROM decision_row WHERE match_id = ?1 AND decision_id = ?2", "lli",
                              match, last + stride, state_tick(state));
        if (!is_past) growth = 1;
        last += is_past ? stride : 0;
        stride = is_past ? stride * growth : stride / 2;
    }
    return (int32_t)last;
}
