#include "cli/output.h"

#include "base/file.h"
#include "store/reader.h"

#include <stdlib.h>
#include <unistd.h>

static bool is_earlier(const Output *output, const char *path) {
    Db db;
    Error error;
    char *real = realpath(path, NULL);
    bool opens = real && reader_open(&db, real, &error);
    free(real);
    if (!opens) return false;
    bool found = output->is_one(&db);
    db_close(&db);
    return found;
}

/* SQLite would read a new file through the log that an old one of that name left. */
static bool may_replace(const Store *store, const Output *output, const char *path, bool by_force, Error *error) {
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
    return !exists || !target.st_size || by_force || is_earlier(output, path) ||
           error_set(error, ERROR_INVALID, "it exists, and is no %s; give -o another name, or --force to replace it",
                     output->title);
}

int cli_write_output(const Invocation *invocation, const Output *output) {
    const char *path = option_text(invocation, "--output");
    Store *store = cli_open(invocation, STORE_READ, false);
    if (!store) return 1;
    Error error;
    Draft draft;
    bool has_draft = may_replace(store, output, path, option_given(invocation, "--force"), &error) &&
                     draft_open(&draft, path, &error);
    bool ok = has_draft && output->write(invocation, store, draft.path, &error) && draft_publish(&draft, path, &error);
    if (has_draft) close(draft.descriptor);
    store_close(store);
    if (ok) return 0;
    bool is_about_source = has_draft && (error.code == ERROR_NOT_FOUND || error.code == ERROR_DAMAGED);
    return cli_fail(is_about_source ? NULL : path, &error);
}
