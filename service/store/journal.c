#include "store/journal.h"

#include "base/clock.h"
#include "store/tape.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>

DocumentHash document_hash(const char *body) {
    DocumentHash hash;
    unsigned char digest[sizeof hash.text / 2];
    crypto_generichash(digest, sizeof digest, (const unsigned char *)body, strlen(body), NULL, 0);
    sodium_bin2hex(hash.text, sizeof hash.text, digest, sizeof digest);
    return hash;
}

static DocumentHash store_document(Db *db, const cJSON *document) {
    char *body = cJSON_PrintUnformatted(document);
    DocumentHash hash = document_hash(body);
    db_run(db, "INSERT OR IGNORE INTO document_row (hash, body) VALUES (?, ?)", "ss", hash.text, body);
    free(body);
    return hash;
}

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

/* The setup less its documents, and less what the match's own row holds because it may change. */
static cJSON *outline_of(const cJSON *setup) {
    cJSON *outline = cJSON_CreateObject();
    const cJSON *member;
    cJSON_ArrayForEach (member, setup)
        if (strcmp(member->string, "rules") != 0 && strcmp(member->string, "map") != 0)
            cJSON_AddItemToObject(outline, member->string, cJSON_Duplicate(member, true));
    cJSON *player;
    cJSON_ArrayForEach (player, json_get(outline, "players")) cJSON_DeleteItemFromObjectCaseSensitive(player, "bot");
    const char *const changing[] = {"name", "speed", "paused"};
    for (int i = 0; i < COUNT_OF(changing); i++) cJSON_DeleteItemFromObjectCaseSensitive(outline, changing[i]);
    return outline;
}

static DocumentHash store_outline(Db *db, const cJSON *setup) {
    cJSON *outline = outline_of(setup);
    DocumentHash hash = store_document(db, outline);
    cJSON_Delete(outline);
    return hash;
}

DocumentHash journal_hash(const cJSON *document) {
    char *body = cJSON_PrintUnformatted(document);
    DocumentHash hash = document_hash(body);
    free(body);
    return hash;
}

DocumentHash journal_outline_hash(const cJSON *setup) {
    cJSON *outline = outline_of(setup);
    DocumentHash hash = journal_hash(outline);
    cJSON_Delete(outline);
    return hash;
}

typedef struct Filing {
    Db *db;
    int64_t match;
} Filing;

static void store_edge(void *context, const BotEdge *edge) {
    const Filing *filing = context;
    db_run(filing->db,
           "INSERT INTO bot_node_row (match_id, player, graph, node, parent_node, position) VALUES (?, ?, ?, ?, ?, ?)",
           "liiiii", filing->match, edge->player, edge->graph, edge->node, edge->parent, edge->position);
}

static void store_players(Db *db, int64_t match, const cJSON *setup) {
    int32_t number = 0;
    const cJSON *player;
    cJSON_ArrayForEach (player, json_get(setup, "players")) {
        const cJSON *bot = json_get(player, "bot");
        DocumentHash hash = bot ? store_document(db, bot) : (DocumentHash){0};
        db_run(db, "INSERT INTO player_row (match_id, player, name, bot, bot_hash) VALUES (?, ?, ?, ?, nullif(?, ''))",
               "lisss", match, ++number, text_of(player, "name"), text_of(bot, "name"), hash.text);
    }
}

int64_t journal_create(Db *db, const cJSON *setup, const Game *game, Origin origin) {
    unsigned char random[16];
    char uid[2 * sizeof random + 1];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(uid, sizeof uid, random, sizeof random);
    const cJSON *rules = json_get(setup, "rules"), *map = json_get(setup, "map");
    DocumentHash outline = store_outline(db, setup), of_rules = store_document(db, rules),
                 of_map = store_document(db, map);
    db_run(db,
           "INSERT INTO match_row (hidden, uid, name, label, clock, speed, paused, tick, seed, fog, rules, map, "
           "setup_hash,"
           " rules_hash, map_hash, engine, created_at, parent_match_id, parent_uid, fork_tick)"
           " VALUES (1, ?1, ?2, ?3, ?4, ?5, ?6, 0, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, nullif(?16, 0),"
           " (SELECT uid FROM match_row WHERE match_id = ?16), iif(?16, ?17, NULL))",
           "ssssiilisssssisli", uid, text_of(setup, "name"), text_of(setup, "label"), text_of(setup, "clock"),
           (int)lround(cJSON_GetNumberValue(json_get(setup, "speed")) * ONE), cJSON_IsTrue(json_get(setup, "paused")),
           (int64_t)cJSON_GetNumberValue(json_get(setup, "seed")), game_facts(game).fog, text_of(rules, "name"),
           text_of(map, "name"), outline.text, of_rules.text, of_map.text, ENGINE_NUMBER, clock_utc().text,
           origin.parent, origin.tick);
    Filing filing = {db, sqlite3_last_insert_rowid(db->handle)};
    store_players(db, filing.match, setup);
    game_each_bot_edge(game, store_edge, &filing);
    return filing.match;
}

/* Parses a stored document, and adds it to `object` if there is one. NULL if it is missing or damaged. */
static cJSON *load_document(Db *db, const char *hash, cJSON *object, const char *key) {
    Error error;
    char *body = db_text(db, "SELECT body FROM document_row WHERE hash = ?", "s", hash);
    cJSON *document = body ? json_parse(body, strlen(body), &error) : NULL;
    free(body);
    if (cJSON_IsObject(document) && (!key || cJSON_AddItemToObject(object, key, document))) return document;
    cJSON_Delete(document);
    return NULL;
}

static bool load_bots(Db *db, int64_t match, cJSON *setup) {
    bool ok = true;
    Query *bots =
        db_query(db, "SELECT player, bot_hash FROM player_row WHERE match_id = ? AND bot_hash NOT NULL", "l", match);
    while (db_next(db, bots)) {
        cJSON *player = cJSON_GetArrayItem(json_get(setup, "players"), query_int32(bots, 0) - 1);
        ok &= cJSON_IsObject(player) && load_document(db, query_text(bots, 1), player, "bot");
    }
    return ok;
}

cJSON *journal_setup(Db *db, int64_t match, Error *error) {
    Query *row =
        db_query(db, "SELECT setup_hash, rules_hash, map_hash, name, speed, paused FROM match_row WHERE match_id = ?",
                 "l", match);
    if (!db_next(db, row)) {
        if (db_ok(db, error)) match_not_found(match, error);
        return NULL;
    }
    cJSON *setup = load_document(db, query_text(row, 0), NULL, NULL);
    if (query_text(row, 3)) cJSON_AddStringToObject(setup, "name", query_text(row, 3));
    cJSON_AddNumberToObject(setup, "speed", sqlite3_column_double(row, 4) / ONE);
    cJSON_AddBoolToObject(setup, "paused", query_int32(row, 5) != 0);
    bool ok = setup && load_document(db, query_text(row, 1), setup, "rules") &&
              load_document(db, query_text(row, 2), setup, "map") && load_bots(db, match, setup);
    sqlite3_reset(row);
    if (ok && db_ok(db, error)) return setup;
    if (db_ok(db, error))
        error_format(error, ERROR_DAMAGED, "a document of match %lld is missing or unreadable", (long long)match);
    cJSON_Delete(setup);
    return NULL;
}
