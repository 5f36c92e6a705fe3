#include "transfer/export.h"

#include "base/file.h"
#include "cli/database.h"
#include "store/format.h"
#include "store/reader.h"

#include <stdlib.h>
#include <unistd.h>

/* Whether it is a Debrief database of one match that has never been played into. */
static bool is_export(const char *path) {
    Db db;
    Error error;
    int32_t version = 0;
    char *real = realpath(path, NULL);
    bool opens = real && reader_open(&db, real, &error);
    free(real);
    if (!opens) return false;
    bool found = format_read(&db, &version, &error) && version && !reader_hides_wal(db.handle) &&
                 db_int(&db, "SELECT count(*) FROM match_row", "") == 1;
    db_close(&db);
    return found;
}

/* SQLite would read a new file through the log that an old one of that name left. */
static bool may_replace(const Store *store, const char *path, bool by_force, Error *error) {
    static const char *const endings[] = {"", "-wal", "-shm", "-lock"};
    struct stat target, other;
    bool exists = stat(path, &target) == 0;
    if (exists && !S_ISREG(target.st_mode)) return error_set(error, ERROR_INVALID, "it is not a regular file");
    for (int i = 0; exists && i < COUNT_OF(endings); i++)
        if (file_stat_beside(store_path(store), endings[i], &other) && other.st_dev == target.st_dev &&
            other.st_ino == target.st_ino)
            return error_set(error, ERROR_INVALID, "it is the database itself, or a part of it; give -o another name");
    if (file_stat_beside(path, "-wal", &other))
        return error_set(error, ERROR_INVALID,
                         "it has a -wal file, so a database there is in use; give -o another name");
    return !exists || !target.st_size || by_force || is_export(path) ||
           error_set(error, ERROR_INVALID,
                     "it exists, and is no export; give -o another name, or --force to replace it");
}

/* Match 0 stands for the whole database. */
static bool write_file(Store *store, int64_t match, const char *path, Error *error) {
    if (!match) return export_database(store_path(store), path, error);
    Db *db = store_read(store, error);
    return db && store_release(store, db, export_match(db, match, path, error), error);
}

static bool replace_file(Store *store, int64_t match, const char *path, Error *error) {
    Draft draft;
    if (!draft_open(&draft, path, error)) return false;
    bool ok = write_file(store, match, draft.path, error) && draft_publish(&draft, path, error);
    close(draft.descriptor);
    return ok;
}

static int run(const Invocation *invocation) {
    Error error;
    if (option_given(invocation, "--all") == (invocation->positionals.count > 0)) {
        error_format(&error, ERROR_INVALID, "give either MATCH or --all");
        return cli_misuse(invocation->subcommand, &error);
    }
    int64_t match = invocation->positionals.count ? cli_id(invocation, 0, "MATCH") : 0;
    const char *path = option_text(invocation, "--output");
    Store *store = cli_open(invocation, STORE_READ, false);
    if (!store) return 1;
    bool ok = may_replace(store, path, option_given(invocation, "--force"), &error) &&
              replace_file(store, match, path, &error);
    store_close(store);
    return ok ? 0 : cli_fail(path, &error);
}

const Subcommand export_subcommand = {
    .name = "export",
    .usage = "MATCH|--all",
    .summary = "Write a match to a database of its own, or copy them all",
    .details = "There it is match 1. Read it with --db FILE or with sqlite3, or import it elsewhere.",
    .options = (const Option[]){{"--output", "FILE", "The file to write", .alias = "-o", .required = true},
                                {"--all", NULL, "Copy the whole database, as it is at one moment"},
                                {"--force", NULL, "Replace the file even if it is no export"},
                                {0}},
    .max_positionals = 1,
    .run = run,
};
