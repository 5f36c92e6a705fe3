#include "transfer/import.h"

#include "replay/matches.h"
#include "store/bulk.h"

#include <stdlib.h>

typedef struct Arrival {
    int64_t copy;   /* the hidden match that its rows go to; 0 for none */
    int64_t holder; /* the visible match that has its uid; 0 for none */
} Arrival;

static int64_t find_holder(Db *db, Db *source, int64_t match) {
    char *uid = db_text(source, "SELECT uid FROM match_row WHERE match_id = ?", "l", match);
    int64_t holder = db_int(db, "SELECT match_id FROM match_row WHERE uid = ? AND hidden = 0", "s", uid);
    free(uid);
    return holder;
}

static bool copy_match(Store *store, Db *source, int64_t match, Arrival *arrival, Error *error) {
    Db *db = store_begin(store, false);
    int64_t copy = (arrival->holder = find_holder(db, source, match)) ? 0 : bulk_copy_head(db, source, match);
    db_run(
        db,
        "UPDATE match_row SET paused = 1, deaths = 0 WHERE match_id = ? AND clock = 'realtime' AND end_reason IS NULL",
        "l", copy);
    bool is_read = db_ok(source, error), claims = copy && is_read && !db->error.code && store_claim(store, copy);
    bool ok = store_end(store, is_read, error);
    if (claims && !ok) store_unclaim(store, copy);
    if (ok) arrival->copy = copy;
    for (const MatchTable *table = match_tables; ok && copy && table->name; table++)
        ok = bulk_copy(store, copy, table->name, source, bulk_rows(source, table, match), error);
    return ok;
}

/* Another import may have brought the same uid since the copy was begun. A fork is linked to its
 * parent whichever of them comes first. */
static bool publish(Store *store, ImportFile *file, Arrival *arrivals, Error *error) {
    Db *db = store_begin(store, true);
    for (int32_t i = 0; i < file->matches.count; i++) {
        Arrival *arrival = &arrivals[i];
        if (!arrival->copy || (arrival->holder = find_holder(db, &file->db, file->matches.items[i]))) continue;
        db_run(db, "UPDATE match_row SET hidden = 0 WHERE match_id = ?", "l", arrival->holder = arrival->copy);
    }
    db_run(db,
           "UPDATE match_row AS fork SET parent_match_id = parent.match_id FROM match_row AS parent"
           " WHERE parent.uid = fork.parent_uid AND parent.hidden = 0 AND fork.parent_match_id IS NOT parent.match_id",
           "");
    return store_end(store, db_ok(&file->db, error), error);
}

bool import_matches(Store *store, ImportFile *file, Imported *imported, Error *error) {
    int32_t count = file->matches.count;
    Arrival *arrivals = memory_alloc((size_t)count + 1, sizeof *arrivals);
    bool ok = true;
    for (int32_t i = 0; ok && i < count; i++)
        ok = copy_match(store, &file->db, file->matches.items[i], &arrivals[i], error);
    ok = ok && publish(store, file, arrivals, error);
    if (!ok) import_file_may_go_on(file, error);
    for (const Arrival *arrival = arrivals; arrival < arrivals + count; arrival++) {
        Error left_to_sweep;
        if (ok && arrival->holder == arrival->copy) {
            store_unclaim(store, arrival->copy);
            VEC_PUSH(&imported->added, arrival->copy);
            continue;
        }
        if (ok) VEC_PUSH(&imported->already_there, arrival->holder);
        if (arrival->copy) bulk_delete(store, arrival->copy, &left_to_sweep);
    }
    free(arrivals);
    return ok;
}

static void write_list(Db *db, const char *key, const int64_t *matches, int32_t count, Writer *writer) {
    Error deleted_since;
    writer_array(writer, key);
    for (int32_t i = 0; i < count; i++) match_write(db, matches[i], writer, &deleted_since);
    writer_end(writer);
}

bool imported_write(Store *store, const Imported *imported, Writer *writer, Error *error) {
    Db *db = store_read(store, error);
    if (!db) return false;
    writer_object(writer, NULL);
    write_list(db, "matches", imported->added.items, imported->added.count, writer);
    write_list(db, "already_there", imported->already_there.items, imported->already_there.count, writer);
    writer_end(writer);
    return store_release(store, db, true, error);
}

void imported_free(Imported *imported) {
    free(imported->added.items);
    free(imported->already_there.items);
}
