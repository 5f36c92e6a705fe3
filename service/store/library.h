/* Rules, maps and bots by name: the shipped ones, and those that users have stored.
 *
 * `db` may be NULL wherever it is only read: then the shipped ones are all there is. */
#pragma once

#include "base/json_edit.h"
#include "debrief/data.h"
#include "debrief/game.h"
#include "store/store.h"

/* "rules", "map", "bot"; and "rules", "maps", "bots". */
extern const char *const document_titles[DOCUMENT_KIND_COUNT], *const document_folders[DOCUMENT_KIND_COUNT];

/* The document as it was written. The caller frees it. An unknown name is ERROR_UNKNOWN_NAME. */
char *library_text(Db *db, DocumentKind kind, const char *name, Error *error);

/* Fills the error for a name that is not there, with the nearest that is. DOCUMENT_KIND_COUNT stands for any kind. */
void library_unknown(Db *db, DocumentKind kind, const char *name, Error *error);

/* The JSON Schema of "rules", "map", "bot", "setup" or "scenario". The name may end in ".schema.json". */
const Asset *library_schema(const char *name, Error *error);

/* Visits the shipped ones and then the stored ones, each by name. */
void library_each(Db *db, DocumentKind kind,
                  void (*visit)(void *context, const char *name, const char *text, bool shipped), void *context);

/* Reads JSON or, for a map, a Moving AI file. `text[length]` must be NUL. */
cJSON *library_parse(DocumentKind kind, const char *text, size_t length, Error *error);

/* The whole document for a name, or for a document that may have `extends`. It always has a `name`.
 * The caller deletes it. */
cJSON *library_resolve(Db *db, DocumentKind kind, const cJSON *reference, Error *error);
cJSON *library_resolve_name(Db *db, DocumentKind kind, const char *name, Error *error);

/* The rules that a bot or a map holds in full, where others name them; or NULL. Resolving leaves only their name. */
const cJSON *library_inline_rules(const cJSON *document);

/* Resolves and checks a document. A bot is checked against `rules` or, if that is NULL, those that it names. */
bool library_check(Db *db, DocumentKind kind, const cJSON *document, const cJSON *rules, Warnings *warnings,
                   Error *error);

/* Checks the document, and stores it under the name. */
bool library_put(Store *store, DocumentKind kind, const char *name, cJSON *document, bool *is_new, Warnings *warnings,
                 Error *error);
bool library_delete(Store *store, DocumentKind kind, const char *name, Error *error);

/* RFC 7396. The caller deletes the result. */
cJSON *merge_patch(const cJSON *target, const cJSON *patch, Error *error);
