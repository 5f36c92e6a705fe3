/* From a test's short setup to one with its documents in full. */
#include "debrief/data.h"
#include "support/scene_parts.h"

#include <sqlite3.h>
#include <stdlib.h>

cJSON *scene_parse(const char *text) {
    Error error;
    const char *quoted = json_quotes(text);
    cJSON *json = json_parse(quoted, strlen(quoted), &error);
    if (!json) ck_abort_msg("%s in: %s", error.detail, quoted);
    return json;
}

static void release_json(void *json) {
    cJSON_Delete(json);
}

static cJSON *kept(cJSON *json) {
    ck_assert_ptr_nonnull(json);
    test_defer(release_json, json);
    return json;
}

cJSON *scene_document(const char *folder, const char *name) {
    const char *path = test_format("%s/%s.json", folder, name);
    const Asset *asset = shipped_documents;
    while (asset->path && strcmp(asset->path, path) != 0) asset++;
    ck_assert_msg(asset->path, "%s is not shipped", path);
    return kept(cJSON_Parse(asset->bytes));
}

cJSON *scene_patch(const cJSON *document, const cJSON *patch) {
    sqlite3 *database;
    sqlite3_stmt *statement;
    sqlite3_open(":memory:", &database);
    sqlite3_prepare_v2(database, "SELECT json_patch(?, ?)", -1, &statement, NULL);
    sqlite3_bind_text(statement, 1, json_printed(document), -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, json_printed(patch), -1, SQLITE_STATIC);
    ck_assert_int_eq(sqlite3_step(statement), SQLITE_ROW);
    cJSON *patched = cJSON_Parse((const char *)sqlite3_column_text(statement, 0));
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return kept(patched);
}

static void resolve(cJSON *owner, const char *key, const char *folder) {
    cJSON *given = cJSON_GetObjectItem(owner, key);
    const char *name = cJSON_GetStringValue(cJSON_IsObject(given) ? json_get(given, "extends") : given);
    if (!name) return;
    cJSON *document = scene_document(folder, name);
    const char *base = cJSON_GetStringValue(json_get(document, "extends"));
    if (base) document = scene_patch(scene_document(folder, base), document);
    if (cJSON_IsObject(given)) document = scene_patch(document, given);
    cJSON_DeleteItemFromObject(document, "extends");
    cJSON_ReplaceItemInObject(owner, key, cJSON_Duplicate(document, true));
}

static void add_units(cJSON *units, char *text) {
    long count = strtol(text, &text, 10), side = 1;
    const char *type = strtok_r(text, " ", &text);
    if (!type) return;
    double player = strtod(text, &text), x = strtod(text, &text), y = strtod(text, &text), extra = strtod(text, &text);
    while (side * side < count) side++;
    for (long i = 0; i < MAX_OF(count, 1); i++) {
        ldiv_t place = ldiv(i, side);
        cJSON *unit = cJSON_CreateObject();
        cJSON_AddStringToObject(unit, "type", type);
        cJSON_AddNumberToObject(unit, "player", player);
        cJSON_AddNumberToObject(unit, "x", x + (double)place.rem);
        cJSON_AddNumberToObject(unit, "y", y + (double)place.quot);
        if (extra > 0) cJSON_AddNumberToObject(unit, player > 0 ? "family" : "amount", extra);
        cJSON_AddItemToArray(units, unit);
    }
}

static void add_letter(cJSON *units, const cJSON *rows, const cJSON *letter) {
    int y = 0;
    for (const cJSON *row = rows->child; row; row = row->next, y++)
        for (char *at; (at = strchr(row->valuestring, letter->string[0])); *at = '.')
            add_units(units, test_format("%s %d.5 %d.5", letter->valuestring, (int)(at - row->valuestring), y));
}

static void expand_units(cJSON *setup) {
    cJSON *legend = cJSON_DetachItemFromObject(setup, "legend");
    char *text = cJSON_GetStringValue(json_get(setup, "units"));
    if (!text && !legend) return;
    cJSON *units = cJSON_CreateArray();
    for (char *item; (item = strsep(&text, ";"));) add_units(units, item);
    for (const cJSON *letter = legend ? legend->child : NULL; letter; letter = letter->next)
        add_letter(units, json_at(setup, "map/rows"), letter);
    cJSON_Delete(legend);
    cJSON_DeleteItemFromObject(setup, "units");
    cJSON_AddItemToObject(setup, "units", units);
}

cJSON *scene_setup(const char *format, ...) {
    FORMATTED(text, format);
    cJSON *setup = kept(scene_parse(text));
    const cJSON *defaults = kept(scene_parse("{'rules': 'skirmish', 'map': {'width': 32, 'height': 32}, 'players': "
                                             "[{}, {}], 'seed': 1, 'victory': 'none'}"));
    for (const cJSON *item = defaults->child; item; item = item->next)
        if (!json_get(setup, item->string)) cJSON_AddItemToObject(setup, item->string, cJSON_Duplicate(item, true));
    resolve(setup, "rules", "rules");
    resolve(setup, "map", "maps");
    for (cJSON *player = json_get(setup, "players")->child; player; player = player->next)
        resolve(player, "bot", "bots");
    expand_units(setup);
    return setup;
}
