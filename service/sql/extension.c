/* The entry point of debrief.so. SQLite makes its name from the file's. */
#include "sql/vtable.h"
#include "store/format.h"
#include "store/reader.h"

SQLITE_EXTENSION_INIT1

__attribute__((visibility("default"))) int sqlite3_debrief_init(sqlite3 *handle, char **message,
                                                                const sqlite3_api_routines *routines) {
    SQLITE_EXTENSION_INIT2(routines)
    if (!reader_could_write(handle)) reader_adopt(handle);
    Db db = {.handle = handle};
    Error error;
    int32_t version = 0;
    bool ok = format_read(&db, &version, &error) &&
              (version || error_set(&error, ERROR_BAD_FILE, "the database is empty; open one of Debrief's first"));
    db_forget(&db);
    if (ok) return vtable_register(handle);
    *message = sqlite3_mprintf("%s", error.detail);
    return SQLITE_ERROR;
}
