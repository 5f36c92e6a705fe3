#include "sql/cookbook.h"

#include "base/assets.h"
#include "debrief/memory.h"

static const char folder[] = "schema/queries/";

/* NULL for an asset that is no query. */
static const char *name_of(const Asset *asset, Arena *arena) {
    if (strncmp(asset->path, folder, strlen(folder)) != 0) return NULL;
    char *name = arena_copy_text(arena, asset->path + strlen(folder));
    name[strcspn(name, ".")] = '\0';
    return name;
}

const char *cookbook_find(const char *name, Error *error) {
    Arena arena = {0};
    Suggestion suggestion = {.typed = name};
    const Asset *asset = service_assets;
    for (; asset->path; asset++) {
        const char *known = name_of(asset, &arena);
        if (known && !strcmp(known, name)) break;
        if (known) suggestion_offer(&suggestion, known);
    }
    if (!asset->path) error_unknown(error, ERROR_UNKNOWN_NAME, "query", &suggestion);
    arena_free(&arena);
    return asset->bytes;
}

static void write_about(const char *sql, Writer *writer) {
    Text about = {0};
    for (; !strncmp(sql, "-- ", 3); sql += *sql == '\n') {
        int length = (int)strcspn(sql, "\n");
        text_format(&about, "%s%.*s", about.length ? " " : "", length - 3, sql + 3);
        sql += length;
    }
    writer_string(writer, "about", text_string(&about));
    text_free(&about);
}

void cookbook_write(Writer *writer) {
    Arena arena = {0};
    writer_object(writer, NULL);
    writer_array(writer, "queries");
    for (const Asset *asset = service_assets; asset->path; asset++) {
        const char *name = name_of(asset, &arena);
        if (!name) continue;
        writer_object(writer, NULL);
        writer_string(writer, "name", name);
        write_about(asset->bytes, writer);
        writer_string(writer, "sql", asset->bytes);
        writer_end(writer);
    }
    writer_end(writer);
    writer_end(writer);
    arena_free(&arena);
}
