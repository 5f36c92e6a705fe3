#include "store/library.h"

#include "base/assets.h"
#include "debrief/moving_ai.h"

#include <stdlib.h>

enum { MOST_EXTENDS = 16 };

#define FORMATS_READ "documents are JSON, and a map may also be a Moving AI file, which starts with \"type octile\""

const char *const document_titles[DOCUMENT_KIND_COUNT] = {"rules", "map", "bot"};
const char *const document_folders[DOCUMENT_KIND_COUNT] = {"rules", "maps", "bots"};

/* Merging takes time in the square of an object's keys, and no document has a wider object than a bot's nodes. */
static void refuse_wide_objects(Reader *reader, const cJSON *node) {
    if (cJSON_IsObject(node) && json_table(reader, node, LIMIT_BOT_NODES))
        JSON_EACH (member, reader, node) refuse_wide_objects(reader, member);
}

/* A pick has `min` or `max`, so the one that a patch gives takes the place of the other. */
static void displace_rankings(cJSON *merged, const cJSON *patch) {
    bool has_min = json_get(patch, "min"), has_max = json_get(patch, "max");
    if (has_min != has_max && json_get(merged, "from"))
        cJSON_DeleteItemFromObjectCaseSensitive(merged, has_min ? "max" : "min");
    for (const cJSON *member = cJSON_IsObject(patch) ? patch->child : NULL; member; member = member->next)
        if (cJSON_IsObject(member)) displace_rankings(cJSON_GetObjectItemCaseSensitive(merged, member->string), member);
}

cJSON *merge_patch(const cJSON *target, const cJSON *patch, Error *error) {
    Reader reader = {patch, error, false};
    refuse_wide_objects(&reader, patch);
    Db db;
    if (reader.failed || !db_open(&db, ":memory:", SQLITE_OPEN_READWRITE, error)) return NULL;
    char *texts[] = {cJSON_PrintUnformatted(target), cJSON_PrintUnformatted(patch), NULL};
    texts[2] = db_text(&db, "SELECT json_patch(?, ?)", "ss", texts[0], texts[1]);
    cJSON *merged = db_ok(&db, error) ? json_parse(texts[2], strlen(texts[2]), error) : NULL;
    db_close(&db);
    displace_rankings(merged, patch);
    for (int i = 0; i < COUNT_OF(texts); i++) free(texts[i]);
    return merged;
}

void library_each(Db *db, DocumentKind kind,
                  void (*visit)(void *context, const char *name, const char *text, bool shipped), void *context) {
    size_t folder = strlen(document_folders[kind]);
    for (const Asset *asset = shipped_documents; asset->path; asset++) {
        if (strncmp(asset->path, document_folders[kind], folder) != 0) continue;
        char name[LIMIT_TITLE_BYTES];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(asset->path + folder + 1, "."), asset->path + folder + 1);
        visit(context, name, asset->bytes, true);
    }
    if (!db) return;
    Query *rows =
        db_query(db, "SELECT name, body FROM library_row WHERE kind = ? ORDER BY name", "s", document_titles[kind]);
    while (db_next(db, rows)) visit(context, query_text(rows, 0), query_text(rows, 1), false);
}

static const char *shipped_text(DocumentKind kind, const char *name) {
    char path[LIMIT_TITLE_BYTES + 16];
    snprintf(path, sizeof path, "%s/%s.json", document_folders[kind], name);
    for (const Asset *asset = shipped_documents; asset->path; asset++)
        if (!strcmp(asset->path, path)) return asset->bytes;
    return NULL;
}

typedef struct Guess {
    Suggestion suggestion;
    Arena names;
} Guess;

static void offer(void *context, const char *name, const char *text __attribute__((unused)),
                  bool shipped __attribute__((unused))) {
    Guess *guess = context;
    suggestion_offer(&guess->suggestion, arena_copy_text(&guess->names, name));
}

void library_unknown(Db *db, DocumentKind kind, const char *name, Error *error) {
    bool any = kind == DOCUMENT_KIND_COUNT;
    Guess guess = {.suggestion = {.typed = name}};
    for (DocumentKind each = 0; each < DOCUMENT_KIND_COUNT; each++)
        if (any || each == kind) library_each(db, each, offer, &guess);
    error_unknown(error, ERROR_UNKNOWN_NAME, any ? "rules, map or bot" : document_titles[kind], &guess.suggestion);
    arena_free(&guess.names);
    const char *dot = strrchr(name, '.');
    if (dot && !strcmp(dot, ".json"))
        error_format(
            error, ERROR_UNKNOWN_NAME,
            "no document is named \"%.64s\"; one file names another as ./FILE or ../FILE, and the service opens none",
            name);
}

const Asset *library_schema(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    static const char *const others[] = {"setup", "scenario"};
    for (int kind = 0; kind < DOCUMENT_KIND_COUNT + COUNT_OF(others); kind++) {
        const char *title = kind < DOCUMENT_KIND_COUNT ? document_titles[kind] : others[kind - DOCUMENT_KIND_COUNT];
        char path[LIMIT_NAME_BYTES];
        snprintf(path, sizeof path, "schema/%s.schema.json", title);
        if (!strcmp(name, title) || !strcmp(name, path + strlen("schema/"))) return asset_find(path);
        suggestion_offer(&suggestion, title);
    }
    error_unknown(error, ERROR_NOT_FOUND, "schema", &suggestion);
    return NULL;
}

/* A stored one comes first, so that a name which a later release ships keeps its meaning. */
char *library_text(Db *db, DocumentKind kind, const char *name, Error *error) {
    char *text =
        db ? db_text(db, "SELECT body FROM library_row WHERE kind = ? AND name = ?", "ss", document_titles[kind], name)
           : NULL;
    if (text || (db && !db_ok(db, error))) return text;
    if (shipped_text(kind, name)) return memory_copy_text(shipped_text(kind, name));
    library_unknown(db, kind, name, error);
    return NULL;
}

cJSON *library_parse(DocumentKind kind, const char *text, size_t length, Error *error) {
    if (kind == DOCUMENT_MAP && moving_ai_recognises(text)) return moving_ai_parse(text, length, error);
    cJSON *document = json_parse(text, length, error);
    char first = text[strspn(text, "\xEF\xBB\xBF \t\r\n")];
    if (document || first == '{') return document;
    if (first == '<')
        error_format(error, ERROR_BAD_JSON, "this is XML, which is not read; " FORMATS_READ);
    else if (kind == DOCUMENT_MAP)
        error_prefix(error, FORMATS_READ "; as JSON, ");
    return NULL;
}

/* The named documents that are being resolved, each of which extends the next. */
typedef struct Chain {
    const char *names[MOST_EXTENDS];
    int length, inlined;
} Chain;

static bool lengthen(Chain *chain, const char *name, Error *error) {
    for (int i = 0; i < chain->length; i++)
        if (!strcmp(chain->names[i], name))
            return error_set(error, ERROR_INVALID, "\"%s\" extends itself, by way of \"%s\"", name,
                             chain->names[chain->length - 1]);
    if (chain->length == MOST_EXTENDS)
        return error_set(error, ERROR_INVALID,
                         "\"%s\" starts a chain of more than the limit of %d documents; have it extend one that is "
                         "nearer to \"%s\"",
                         chain->names[0], MOST_EXTENDS, name);
    chain->names[chain->length++] = name;
    return true;
}

static cJSON *extend(Db *db, DocumentKind kind, const cJSON *document, Chain *chain, Error *error);

static cJSON *resolve_name(Db *db, DocumentKind kind, const char *name, Chain *chain, Error *error) {
    if (!lengthen(chain, name, error)) return NULL;
    char *text = library_text(db, kind, name, error);
    cJSON *document = text ? json_parse(text, strlen(text), error) : NULL;
    free(text);
    if (!document || !json_get(document, "extends")) return document;
    cJSON *whole = extend(db, kind, document, chain, error);
    if (!whole && error->code == ERROR_UNKNOWN_NAME) error_prefix(error, "in what \"%s\" extends: ", name);
    cJSON_Delete(document);
    return whole;
}

/* The command line puts a file's document in the place of its name. */
static cJSON *resolve_inline(Db *db, DocumentKind kind, const cJSON *document, Chain *chain, Error *error) {
    if (!json_get(document, "extends")) return cJSON_Duplicate(document, true);
    if (++chain->inlined <= MOST_EXTENDS) return extend(db, kind, document, chain, error);
    error_format(error, ERROR_INVALID, "a chain of \"extends\" is over the limit of %d documents", MOST_EXTENDS);
    return NULL;
}

/* One that has no name of its own is called after what it extends. */
static cJSON *extend(Db *db, DocumentKind kind, const cJSON *document, Chain *chain, Error *error) {
    bool is_first = !chain->length && !chain->inlined;
    Reader reader = {document, error, false};
    const cJSON *given = json_get(document, "extends");
    bool is_inline = cJSON_IsObject(given);
    const char *name =
        is_inline ? cJSON_GetStringValue(json_get(given, "name")) : json_text(&reader, given, LIMIT_TITLE_BYTES, NULL);
    if (is_inline && !name) name = "custom";
    cJSON *base = !name       ? NULL
                  : is_inline ? resolve_inline(db, kind, given, chain, error)
                              : resolve_name(db, kind, name, chain, error);
    if (name && !base && error->code == ERROR_UNKNOWN_NAME && strstr(name, ".json"))
        error_prefix(error,
                     "this is a name, not a file; only the command line opens files, named as in \"./rules.json\": ");
    if (name && !base && is_first) error_nest(error, "/extends");
    cJSON *whole = base ? merge_patch(base, document, error) : NULL;
    cJSON_Delete(base);
    json_settle_numbers(whole);
    cJSON_DeleteItemFromObjectCaseSensitive(whole, "extends");
    if (!whole || json_get(document, "name")) return whole;
    char derived[LIMIT_TITLE_BYTES + 2];
    snprintf(derived, sizeof derived, "%s%s", name, strlen(name) < LIMIT_TITLE_BYTES ? "+" : "");
    json_put(whole, "name", cJSON_CreateString(derived));
    return whole;
}

static cJSON *resolve(Db *db, DocumentKind kind, const cJSON *reference, Error *error) {
    if (cJSON_IsString(reference)) return library_resolve_name(db, kind, reference->valuestring, error);
    if (json_get(reference, "extends")) return extend(db, kind, reference, &(Chain){0}, error);
    if (!cJSON_IsObject(reference)) {
        error_format(error, ERROR_INVALID, "expected a name, or the %s as an object", document_titles[kind]);
        return NULL;
    }
    cJSON *whole = cJSON_Duplicate(reference, true);
    json_settle_numbers(whole);
    if (!json_get(whole, "name")) json_put(whole, "name", cJSON_CreateString("custom"));
    return whole;
}

const cJSON *library_inline_rules(const cJSON *document) {
    while (document && !json_get(document, "rules")) document = json_get(document, "extends");
    return cJSON_IsObject(json_get(document, "rules")) ? json_get(document, "rules") : NULL;
}

cJSON *library_resolve(Db *db, DocumentKind kind, const cJSON *reference, Error *error) {
    cJSON *whole = resolve(db, kind, reference, error);
    const cJSON *name = json_get(library_inline_rules(reference), "name");
    if (whole && name && kind != DOCUMENT_RULES) json_put(whole, "rules", cJSON_Duplicate(name, false));
    return whole;
}

cJSON *library_resolve_name(Db *db, DocumentKind kind, const char *name, Error *error) {
    return resolve_name(db, kind, name, &(Chain){0}, error);
}

/* The rules that a bot is written for. They are checked apart, so that their faults are not the bot's. */
static cJSON *rules_of_bot(Db *db, const cJSON *given, const cJSON *bot, Error *error) {
    Reader reader = {bot, error, false};
    const char *name = json_text(&reader, json_get(bot, "rules"), LIMIT_TITLE_BYTES, "skirmish");
    if (reader.failed) return NULL;
    const cJSON *own = library_inline_rules(given);
    cJSON *rules =
        own ? library_resolve(db, DOCUMENT_RULES, own, error) : library_resolve_name(db, DOCUMENT_RULES, name, error);
    Error fault;
    if (rules && game_check_document(DOCUMENT_RULES, rules, NULL, &fault)) return rules;
    if (rules) error_format(error, fault.code, "in the rules \"%s\", at %s: %s", name, fault.pointer, fault.detail);
    error_nest(error, "/rules");
    cJSON_Delete(rules);
    return NULL;
}

/* Whether a JSON pointer leads to a value. A patch replaces a list whole, so the walk ends at one. */
static bool patch_holds(const cJSON *patch, const char *pointer) {
    while (*pointer && cJSON_IsObject(patch)) {
        char key[sizeof((Error){0}).pointer], *end = key;
        for (pointer++; *pointer && *pointer != '/'; pointer++)
            *end++ = (char)(*pointer != '~' || !pointer[1] ? *pointer : *++pointer == '1' ? '/' : '~');
        *end = '\0';
        patch = json_get(patch, key);
    }
    return patch != NULL;
}

bool library_check(Db *db, DocumentKind kind, const cJSON *document, const cJSON *rules, Warnings *warnings,
                   Error *error) {
    cJSON *whole = library_resolve(db, kind, document, error), *named = NULL;
    bool ok = whole && (kind != DOCUMENT_BOT || rules || (rules = named = rules_of_bot(db, document, whole, error))) &&
              game_review_document(kind, whole, rules, warnings, error);
    const cJSON *extended = json_get(document, "extends");
    const char *base = cJSON_GetStringValue(cJSON_IsObject(extended) ? json_get(extended, "name") : extended);
    if (!ok && whole && extended && !patch_holds(document, error->pointer))
        error_prefix(error, "inherited from \"%s\": ", base ? base : "custom");
    cJSON_Delete(whole);
    cJSON_Delete(named);
    return ok;
}

static bool refuse_shipped(DocumentKind kind, const char *name, Error *error) {
    return error_set(error, ERROR_READ_ONLY,
                     "the %s \"%s\" is shipped; store one under another name, with \"extends\": \"%s\"",
                     document_titles[kind], name, name);
}

/* It is checked before the writer is taken, since that may be slow; and resolved again once it is
 * in place, since only then can it be seen to extend itself. */
bool library_put(Store *store, DocumentKind kind, const char *name, cJSON *document, bool *is_new, Warnings *warnings,
                 Error *error) {
    if (!cJSON_IsObject(document))
        return error_set(error, ERROR_INVALID, "expected the %s as an object", document_titles[kind]);
    json_put(document, "name", cJSON_CreateString(name));
    if (!json_get(document, "extends")) json_settle_numbers(document);
    Db *db = store_read(store, error);
    if (!db) return false;
    bool is_shipped = shipped_text(kind, name) && !db_int(db, "SELECT 1 FROM library_row WHERE kind = ? AND name = ?",
                                                          "ss", document_titles[kind], name);
    bool is_sound =
        is_shipped ? refuse_shipped(kind, name, error) : library_check(db, kind, document, NULL, warnings, error);
    if (!store_release(store, db, is_sound, error)) return false;
    char *body = cJSON_PrintUnformatted(document);
    db = store_begin(store, true);
    *is_new = !db_run(db, "DELETE FROM library_row WHERE kind = ? AND name = ?", "ss", document_titles[kind], name);
    db_run(db, "INSERT INTO library_row (kind, name, body) VALUES (?, ?, ?)", "sss", document_titles[kind], name, body);
    free(body);
    cJSON *whole = json_get(document, "extends") ? library_resolve_name(db, kind, name, error) : cJSON_CreateNull();
    if (!whole) error_nest(error, "/extends");
    bool ok = store_end(store, whole != NULL, error);
    cJSON_Delete(whole);
    return ok;
}

bool library_delete(Store *store, DocumentKind kind, const char *name, Error *error) {
    bool found = db_run(store_begin_removal(store, true), "DELETE FROM library_row WHERE kind = ? AND name = ?", "ss",
                        document_titles[kind], name);
    if (!store_end(store, true, error)) return false;
    if (!found && shipped_text(kind, name)) return refuse_shipped(kind, name, error);
    return found || error_set(error, ERROR_NOT_FOUND, "no %s \"%s\" is stored", document_titles[kind], name);
}
