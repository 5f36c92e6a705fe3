#include "transfer/export.h"

#include "base/file.h"
#include "cli/database.h"
#include "store/format.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool stat_beside(const char *path, const char *ending, struct stat *status) {
    Text name = {0};
    text_format(&name, "%s%s", path, ending);
    bool exists = stat(name.bytes, status) == 0;
    text_free(&name);
    return exists;
}

/* Whether it is a Debrief database of one match that has never been played into. */
static bool is_export(const char *path) {
    Db db;
    Error error;
    int32_t version = 0;
    char *real = realpath(path, NULL);
    bool opens = real && db_open(&db, real, SQLITE_OPEN_READWRITE, &error);
    free(real);
    if (!opens) return false;
    bool found =
        format_read(&db, &version, &error) && version &&
        db_int(&db, "SELECT (SELECT count(*) FROM match_row) = 1 AND journal_mode != 'wal' FROM pragma_journal_mode",
               "");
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
        if (stat_beside(store_path(store), endings[i], &other) && other.st_dev == target.st_dev &&
            other.st_ino == target.st_ino)
            return error_set(error, ERROR_INVALID, "it is the database itself, or a part of it; give -o another name");
    if (stat_beside(path, "-wal", &other))
        return error_set(error, ERROR_INVALID,
                         "it has a -wal file, so a database there is in use; give -o another name");
    return !exists || !target.st_size || by_force || is_export(path) ||
           error_set(error, ERROR_INVALID,
                     "it exists, and is no export; give -o another name, or --force to replace it");
}

static bool write_file(Store *store, int64_t match, int file, const char *path, Error *error) {
    mode_t mask = umask(0);
    umask(mask);
    Db *db = store_read(store, error);
    return db && store_release(store, db, export_match(db, match, path, error), error) &&
           ((fchmod(file, 0666 & ~mask) == 0 && fsync(file) == 0) || file_error(error, "write the file"));
}

/* The name is not a bare one, which SQLite could take for a URI. */
static bool replace_file(Store *store, int64_t match, const char *path, Error *error) {
    Text draft = {0};
    text_format(&draft, "%s%s.XXXXXX", *path == '/' ? "" : "./", path);
    int file = mkostemp(draft.bytes, O_CLOEXEC);
    bool ok = (file >= 0 || file_error(error, "make the file")) && write_file(store, match, file, draft.bytes, error) &&
              (rename(draft.bytes, path) == 0 || file_error(error, "put the file in place"));
    if (file >= 0 && !ok) unlink(draft.bytes);
    if (file >= 0) close(file);
    text_free(&draft);
    return ok;
}

static int run(const Invocation *invocation) {
    int64_t match = cli_id(invocation, 0, "MATCH");
    const char *path = option_text(invocation, "--output");
    Store *store = cli_open(invocation, STORE_READ, false);
    if (!store) return 1;
    Error error;
    bool ok = may_replace(store, path, option_given(invocation, "--force"), &error) &&
              replace_file(store, match, path, &error);
    store_close(store);
    return ok ? 0 : cli_fail(path, &error);
}

const Subcommand export_subcommand = {
    .name = "export",
    .usage = "MATCH",
    .summary = "Write a match to a database of its own",
    .details = "There it is match 1. Read it with --db FILE or with sqlite3, or import it elsewhere.",
    .options = (const Option[]){{"--output", "FILE", "The file to write", .alias = "-o", .required = true},
                                {"--force", NULL, "Replace the file even if it is no export"},
                                {0}},
    .min_positionals = 1,
    .max_positionals = 1,
    .run = run,
};
