#include "store/spans.h"

#include "store/bulk.h"

/* Their JSON makes each span's bots one value, which is easy to compare. */
#define OF_PLAYERS(column) \
    "(SELECT json_group_array(" column ") FROM (SELECT * FROM player_row WHERE match_id = ?1 ORDER BY player))"

void spans_inherit(Db *db, int64_t match, Db *source, int64_t parent, int32_t tick) {
    bulk_append(db, match, "span_row", source,
                db_query(source, "SELECT * FROM span_row WHERE match_id = ? AND from_tick <= ?", "li", parent, tick));
    bulk_append(db, match, "tenure_row", source,
                db_query(source, "SELECT * FROM tenure_row WHERE match_id = ? AND bot_tick <= ?", "li", parent, tick));
    Query *documents =
        db_query(source,
                 "SELECT hash, body FROM document_row WHERE hash IN (SELECT rules_hash FROM span_row WHERE match_id = "
                 "?1 AND from_tick <= ?2"
                 " UNION SELECT value FROM span_row, json_each(bot_hashes) WHERE match_id = ?1 AND from_tick <= ?2)",
                 "li", parent, tick);
    while (db_next(source, documents))
        db_run(db, "INSERT OR IGNORE INTO document_row (hash, body) VALUES (?, ?)", "ss", query_text(documents, 0),
               query_text(documents, 1));
}

typedef struct Filing {
    Db *db;
    int64_t match;
    int32_t tick;
    uint32_t players; /* a bit for each whose bot is new */
} Filing;

static void store_edge(void *context, const BotEdge *edge) {
    const Filing *filing = context;
    if (filing->players >> edge->player & 1)
        db_run(filing->db,
               "INSERT INTO node_row (match_id, player, bot_tick, graph, node, parent_node, position) VALUES (?, ?, ?, "
               "?, ?, ?, ?)",
               "liiiiii", filing->match, edge->player, filing->tick, edge->graph, edge->node, edge->parent,
               edge->position);
}

void spans_store_nodes(Db *db, int64_t match, Db *seats, int32_t tick, const Game *game) {
    int64_t players =
        db_int(seats, "SELECT sum(1 << player) FROM tenure_row WHERE match_id = ? AND bot_tick = ?", "li", match, tick);
    game_each_bot_edge(game, store_edge, &(Filing){db, match, tick, (uint32_t)players});
}

void spans_begin(Db *db, int64_t match, int32_t tick, const Game *game) {
    db_run(db,
           "INSERT INTO span_row (match_id, from_tick, engine, rules_hash, seed, bots, bot_hashes)"
           " SELECT ?1, ?2, * FROM (SELECT engine, rules_hash, seed, " OF_PLAYERS("bot") ", " OF_PLAYERS(
               "bot_hash") " AS hashes"
                           " FROM match_row WHERE match_id = ?1) WHERE (engine, rules_hash, seed, hashes) IS NOT"
                           " (SELECT s.engine, s.rules_hash, s.seed, s.bot_hashes FROM span_row s WHERE match_id = ?1 "
                           "ORDER BY from_tick DESC)",
           "li", match, tick);
    db_run(db,
           "INSERT INTO tenure_row (match_id, player, bot_tick, bot, bot_hash) SELECT ?1, player, ?2, bot, bot_hash "
           "FROM player_row p"
           " WHERE match_id = ?1 AND bot_hash NOT NULL AND bot_hash IS NOT"
           " (SELECT bot_hash FROM tenure_row WHERE match_id = ?1 AND player = p.player ORDER BY bot_tick DESC)",
           "li", match, tick);
    db_run(db,
           "INSERT INTO match_document_row (match_id, hash) SELECT ?1, hash FROM (SELECT setup_hash AS hash FROM "
           "match_row WHERE match_id = ?1"
           " UNION SELECT map_hash FROM match_row WHERE match_id = ?1 UNION SELECT rules_hash FROM span_row WHERE "
           "match_id = ?1"
           " UNION SELECT value FROM span_row, json_each(bot_hashes) WHERE match_id = ?1) WHERE hash NOT NULL",
           "l", match);
    spans_store_nodes(db, match, db, tick, game);
}

int32_t spans_next(Db *db, int64_t match, int32_t tick) {
    return (int32_t)db_int(db,
                           "SELECT coalesce(min(from_tick), ?3) FROM span_row WHERE match_id = ?1 AND from_tick > ?2",
                           "lii", match, tick, INT32_MAX);
}

int32_t spans_engine(Db *db, int64_t match, int32_t tick) {
    return (int32_t)db_int(
               db,
               "SELECT engine + 1 FROM span_row WHERE match_id = ? AND from_tick <= ? ORDER BY from_tick DESC LIMIT 1",
               "li", match, tick) -
           1;
}
