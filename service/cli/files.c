#include "cli/files.h"

#include "base/file.h"
#include "base/json_edit.h"
#include "debrief/moving_ai.h"
#include "http/http.h"
#include "store/library.h"

#include <libgen.h>
#include <stdlib.h>

enum { MOST_NESTED_FILES = 16 };

void files_name(cJSON *document, const char *path) {
    if (!cJSON_IsObject(document) || json_get(document, "name")) return;
    char name[LIMIT_TITLE_BYTES + 1];
    const char *slash = strrchr(path, '/');
    snprintf(name, sizeof name, "%s", slash ? slash + 1 : path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name) *dot = '\0';
    json_put(document, "name", cJSON_CreateString(name));
}

typedef struct Source {
    const char *path;
    int depth;
    Reader reader;
} Source;

static cJSON *read_file(const char *path, DocumentKind kind, int depth, Error *error);
static void take_in_files(Source *source, cJSON *holder, DocumentKind kind);

static void take_in(Source *source, cJSON *holder, const char *key, DocumentKind kind) {
    cJSON *member = cJSON_GetObjectItemCaseSensitive(holder, key);
    const char *name = cJSON_GetStringValue(member), *slash = strrchr(source->path, '/');
    take_in_files(source, member, kind);
    if (source->reader.failed || !name || (strncmp(name, "./", 2) != 0 && strncmp(name, "../", 3) != 0)) return;
    Text path = {0};
    text_format(&path, "%.*s%s", slash ? (int)(slash + 1 - source->path) : 0, source->path,
                name + (slash && name[1] == '/' ? 2 : 0));
    Error fault;
    cJSON *document = read_file(path.bytes, kind, source->depth + 1, &fault);
    files_name(document, name);
    if (document)
        json_put(holder, key, document);
    else if (fault.code == ERROR_LIMIT)
        json_fail(&source->reader, member, fault.code, "%s", fault.detail);
    else
        json_fail(&source->reader, member, fault.code, "in %s%s%s: %s", path.bytes, *fault.pointer ? ", at " : "",
                  fault.pointer, fault.detail);
    text_free(&path);
}

/* The places are the same in a scenario, a setup and a document, so it need not know which it has. */
static void take_in_files(Source *source, cJSON *holder, DocumentKind kind) {
    if (!cJSON_IsObject(holder)) return;
    take_in(source, holder, "extends", kind);
    for (DocumentKind each = 0; each < DOCUMENT_KIND_COUNT; each++)
        take_in(source, holder, document_titles[each], each);
    take_in_files(source, cJSON_GetObjectItemCaseSensitive(holder, "setup"), kind);
    cJSON *player;
    cJSON_ArrayForEach (player, json_get(holder, "players")) take_in_files(source, player, kind);
}

static cJSON *read_file(const char *path, DocumentKind kind, int depth, Error *error) {
    Text text = {0};
    if (depth > MOST_NESTED_FILES) {
        error_format(error, ERROR_LIMIT, "files name one another more than %d deep, or in a circle, by way of %s",
                     MOST_NESTED_FILES, path);
        return NULL;
    }
    if (!file_read(path, HTTP_BODY_LIMIT, &text, error)) return NULL;
    cJSON *document =
        library_parse(moving_ai_recognises(text.bytes) ? DOCUMENT_MAP : kind, text.bytes, text.length, error);
    if (json_get(document, "expect")) json_keep_numbers(document, text.bytes, "note");
    text_free(&text);
    Source source = {path, depth, {document, error, false}};
    take_in_files(&source, document, kind);
    if (!source.reader.failed) return document;
    cJSON_Delete(document);
    return NULL;
}

cJSON *files_read(const char *path, DocumentKind kind, Error *error) {
    return read_file(path, kind, 0, error);
}

static char *real_folder(const char *path) {
    char *copy = memory_copy_text(path), *real = realpath(dirname(copy), NULL);
    free(copy);
    return real;
}

char *files_reference(const char *from, const char *path, Error *error) {
    char *folders[] = {real_folder(from), real_folder(path)};
    Text here = {0}, there = {0}, way = {0};
    if (folders[0] && folders[1]) {
        const char *slash = strrchr(path, '/');
        text_format(&here, "%s/", folders[0] + !folders[0][1]);
        text_format(&there, "%s/%s", folders[1] + !folders[1][1], slash ? slash + 1 : path);
        size_t shared = 0;
        for (size_t i = 0; here.bytes[i] && here.bytes[i] == there.bytes[i]; i++)
            if (here.bytes[i] == '/') shared = i + 1;
        for (const char *at = here.bytes + shared; (at = strchr(at, '/')); at++) text_add_string(&way, "../");
        text_format(&way, "%s%s", way.length ? "" : "./", there.bytes + shared);
    } else {
        file_error(error, "find the folder");
    }
    text_free(&here);
    text_free(&there);
    free(folders[0]);
    free(folders[1]);
    return way.bytes;
}
