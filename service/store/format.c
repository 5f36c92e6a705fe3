#include "store/format.h"

#include "base/assets.h"

bool format_read(Db *db, int32_t *version, Error *error) {
    Query *marks = db_query(db,
                            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
                            " FROM pragma_application_id, pragma_user_version",
                            "");
    if (!db_next(db, marks)) return db_ok(db, error);
    int32_t application = query_int32(marks, 0), objects = query_int32(marks, 2);
    *version = query_int32(marks, 1);
    sqlite3_reset(marks);
    if (application == FORMAT_APPLICATION_ID ? *version < 1 : application || objects || *version)
        return error_set(error, ERROR_BAD_FILE, "this is another program's database, not Debrief's");
    if (*version > FORMAT_VERSION)
        return error_set(error, ERROR_NEWER_FORMAT,
                         "the file has format %d, and this release reads up to %d; upgrade Debrief", *version,
                         FORMAT_VERSION);
    return true;
}

const char *format_migration(int32_t version) {
    char name[48];
    snprintf(name, sizeof name, "schema/migrations/%03d.sql", version);
    return asset_find(name)->bytes;
}

void format_migrate(Db *db, int32_t from, int32_t to) {
    char text[96];
    for (int32_t version = from + 1; version <= to; version++) {
        db_script(db, format_migration(version));
        snprintf(text, sizeof text, "PRAGMA application_id = %d; PRAGMA user_version = %d", FORMAT_APPLICATION_ID,
                 version);
        db_script(db, text);
    }
}
