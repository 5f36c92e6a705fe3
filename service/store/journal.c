#include "store/journal.h"

#include "base/clock.h"
#include "base/json_edit.h"
#include "store/spans.h"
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

static int32_t team_of(const cJSON *player) {
    return json_int(&(Reader){.error = &(Error){0}}, json_get(player, "team"), 0, INT32_MAX, 0);
}

static void store_players(Db *db, int64_t match, const cJSON *setup) {
    int32_t number = 0;
    const cJSON *player;
    cJSON_ArrayForEach (player, json_get(setup, "players")) {
        const cJSON *bot = json_get(player, "bot");
        DocumentHash hash = bot ? store_document(db, bot) : (DocumentHash){0};
        db_run(db,
               "INSERT INTO player_row (match_id, player, name, bot, bot_hash, team)"
               " VALUES (?, ?, ?, ?, nullif(?, ''), nullif(?, 0))",
               "lisssi", match, ++number, text_of(player, "name"), text_of(bot, "name"), hash.text, team_of(player));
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
    int64_t match = sqlite3_last_insert_rowid(db->handle);
    store_players(db, match, setup);
    if (origin.parent) spans_inherit(db, match, origin.source, origin.parent, origin.tick);
    spans_begin(db, match, origin.parent ? origin.tick + 1 : 0, game);
    return match;
}

/* Parses a stored document, and adds it to `object` if there is one. NULL if it is missing or damaged. */
static cJSON *load_document(Db *db, const char *hash, cJSON *object, const char *key) {
    Error error;
    char *body = db_text(db, "SELECT body FROM document_row WHERE hash = ?", "s", hash);
    cJSON *document = body && !strcmp(document_hash(body).text, hash) ? json_parse(body, strlen(body), &error) : NULL;
    free(body);
    if (cJSON_IsObject(document) && (!key || cJSON_AddItemToObject(object, key, document))) return document;
    cJSON_Delete(document);
    return NULL;
}

static bool load_bots(Db *db, const char *hashes, cJSON *setup) {
    cJSON *list = cJSON_Parse(hashes), *player = cJSON_GetArrayItem(json_get(setup, "players"), 0);
    bool ok = cJSON_IsArray(list);
    for (const cJSON *hash = ok ? list->child : NULL; hash && ok; hash = hash->next) {
        ok = cJSON_IsObject(player) && (!cJSON_IsString(hash) || load_document(db, hash->valuestring, player, "bot"));
        if (ok) player = player->next;
    }
    cJSON_Delete(list);
    return ok;
}

static cJSON *load_setup(Db *db, Query *row) {
    cJSON *setup = load_document(db, query_text(row, 0), NULL, NULL);
    if (query_text(row, 3)) cJSON_AddStringToObject(setup, "name", query_text(row, 3));
    cJSON_AddNumberToObject(setup, "speed", sqlite3_column_double(row, 4) / ONE);
    cJSON_AddBoolToObject(setup, "paused", query_int32(row, 5) != 0);
    if (setup && !query_int32(row, 8)) json_put(setup, "seed", cJSON_CreateNumber(sqlite3_column_double(row, 7)));
    if (setup && load_document(db, query_text(row, 1), setup, "rules") &&
        load_document(db, query_text(row, 2), setup, "map") && load_bots(db, query_text(row, 6), setup))
        return setup;
    cJSON_Delete(setup);
    return NULL;
}

cJSON *journal_setup_at(Db *db, int64_t match, int32_t tick, Error *error) {
    Query *row = db_query(db,
                          "SELECT setup_hash, s.rules_hash, map_hash, name, speed, paused, bot_hashes, s.seed,"
                          " from_tick = (SELECT max(from_tick) FROM span_row WHERE match_id = ?1)"
                          " FROM match_row JOIN span_row s USING (match_id) WHERE match_id = ?1 AND from_tick <= ?2"
                          " ORDER BY from_tick DESC LIMIT 1",
                          "li", match, tick);
    if (!db_next(db, row)) {
        if (db_ok(db, error)) match_not_found(match, error);
        return NULL;
    }
    bool is_known = query_text(row, 1);
    cJSON *setup = is_known ? load_setup(db, row) : NULL;
    sqlite3_reset(row);
    if (!is_known)
        error_format(error, ERROR_NOT_FOUND, "the rules that played tick %d of match %lld were lost with its parent",
                     tick, (long long)match);
    else if (!setup && db_ok(db, error))
        error_format(error, ERROR_DAMAGED, "a document of match %lld is missing, changed or unreadable",
                     (long long)match);
    return setup;
}

cJSON *journal_setup(Db *db, int64_t match, Error *error) {
    return journal_setup_at(db, match, INT32_MAX, error);
}

static bool players_agree(Db *db, int64_t match, const cJSON *setup) {
    int number = 0;
    bool agree = true;
    const cJSON *player;
    cJSON_ArrayForEach (player, json_get(setup, "players"))
        agree &= db_int(db,
                        "SELECT (name, bot, team) IS (?3, ?4, nullif(?5, 0)) FROM player_row"
                        " WHERE match_id = ?1 AND player = ?2",
                        "lissi", match, ++number, text_of(player, "name"), text_of(json_get(player, "bot"), "name"),
                        team_of(player)) != 0;
    return agree &&
           db_int(
               db,
               "SELECT count(*) = ?2 AND (json_group_array(bot), json_group_array(bot_hash)) = (SELECT bots, bot_hashes"
               " FROM span_row WHERE match_id = ?1 ORDER BY from_tick DESC)"
               " FROM (SELECT * FROM player_row WHERE match_id = ?1 ORDER BY player)",
               "li", match, number);
}

const char *journal_find_lie(Db *db, int64_t match, const cJSON *setup) {
    static const char *const columns[] = {"label", "clock", "seed", "fog", "rules", "map", "rules_hash", "engine"};
    Query *row =
        db_query(db,
                 "SELECT label IS ?2, clock IS ?3, m.seed IS ?4 AND s.seed IS ?4, fog IS ?5, rules IS ?6, map IS ?7,"
                 " m.rules_hash IS s.rules_hash, m.engine IS s.engine FROM match_row m JOIN span_row s USING (match_id)"
                 " WHERE match_id = ?1 ORDER BY from_tick DESC LIMIT 1",
                 "lssliss", match, text_of(setup, "label"), text_of(setup, "clock"),
                 json_integer(&(Reader){.error = &(Error){0}}, json_get(setup, "seed"), 0, UINT32_MAX, -1),
                 cJSON_IsTrue(json_get(setup, "fog")), text_of(json_get(setup, "rules"), "name"),
                 text_of(json_get(setup, "map"), "name"));
    int column = 0;
    for (bool has_row = db_next(db, row); has_row && column < COUNT_OF(columns) && query_int32(row, column);) column++;
    sqlite3_reset(row);
    return column < COUNT_OF(columns) ? columns[column] : players_agree(db, match, setup) ? NULL : "players";
}
