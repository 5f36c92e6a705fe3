#include "transfer/export.h"

#include "store/bulk.h"
#include "store/format.h"
#include "store/nameless.h"
#include "store/reader.h"
#include "store/tape.h"

#include <stdlib.h>

enum { EXPORTED_MATCH = 1 };

bool export_match(Db *source, int64_t match, const char *path, Error *error) {
    Db target;
    if (!db_int(source, "SELECT 1 FROM match_row WHERE match_id = ? AND NOT hidden", "l", match))
        return db_ok(source, error) && match_not_found(match, error);
    char *uri = nameless_uri(path);
    bool opens = db_open(&target, uri, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, error);
    free(uri);
    if (!opens) return false;
    db_script(&target, "PRAGMA journal_mode = OFF; BEGIN");
    format_migrate(&target, 0, FORMAT_VERSION);
    bulk_copy_head(&target, source, match);
    for (const MatchTable *table = match_tables; table->name; table++)
        bulk_append(&target, EXPORTED_MATCH, table->name, source, bulk_rows(source, table, match));
    db_script(&target, "UPDATE match_row SET hidden = 0; COMMIT");
    bool ok = db_ok(source, error) && db_ok(&target, error);
    db_close(&target);
    return ok;
}

bool export_database(const char *database, const char *path, Error *error) {
    Db source;
    if (!db_open(&source, database, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error)) return false;
    reader_adopt(source.handle);
    char *uri = nameless_uri(path);
    db_run(&source, "VACUUM INTO ?", "s", uri);
    bool ok = db_ok(&source, error);
    db_close(&source);
    free(uri);
    return ok;
}
