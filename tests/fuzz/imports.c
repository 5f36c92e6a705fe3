/* An input is a list of edits to the rows of a sound export. A file that passes the audit is imported, and the match
 * is then read, verified, forked and played on. */
#include "explain/parting.h"
#include "explain/report.h"
#include "explain/why.h"
#include "fuzz/fuzz.h"
#include "play/batch_run.h"
#include "play/fork.h"
#include "play/verify.h"
#include "replay/matches.h"
#include "replay/state_view.h"
#include "store/bulk.h"
#include "transfer/export.h"
#include "transfer/import.h"
#include "transfer/import_check.h"

#include <stdlib.h>
#include <unistd.h>

enum { RECORDED_TICKS = 40, MOST_EDITS = 6, UNITS_EXPLAINED = 6 };

typedef struct Edit {
    uint8_t table, column, row, change;
    int32_t number;
} Edit;

/* What an edit makes of a cell, where %1$s is its column and ?1 the edit's number. An empty one deletes the row. */
static const char *const changes[] = {"?1",
                                      "?1 %% 50",
                                      "%1$s + ?1 %% 3",
                                      "%1$s - 1",
                                      "0",
                                      "NULL",
                                      "?1 * 4294967296",
                                      "substr(%1$s, 1, ?1 %% 40)",
                                      "substr(%1$s, 1, ?1 %% 90) || char(?1 >> 8 & 127) || substr(%1$s, ?1 %% 90 + 2)",
                                      "CAST(substr(%1$s, 1, ?1 %% 9) || char(?1 >> 8 & 127) || %1$s AS BLOB)",
                                      ""};

static struct {
    char folder[32];
    Text database, original, edited;
    Store *store;
    Committer *committer;
} bench = {.folder = "/tmp/debrief-fuzz-XXXXXX"};

static void close_bench(void) {
    Text lock = {0};
    committer_stop(bench.committer);
    store_close(bench.store);
    text_format(&lock, "%s-lock", bench.database.bytes);
    const char *paths[] = {lock.bytes, bench.database.bytes, bench.original.bytes, bench.edited.bytes, bench.folder};
    for (int i = 0; i < COUNT_OF(paths); i++) remove(paths[i]);
    text_free(&lock);
}

/* The export has inputs, since they are read again by a fork and by verify. */
static void open_bench(void) {
    Error error;
    int64_t match;
    require(mkdtemp(bench.folder), "cannot make a folder", NULL);
    text_format(&bench.database, "%s/store.db", bench.folder);
    text_format(&bench.original, "%s/original.db", bench.folder);
    text_format(&bench.edited, "%s/edited.db", bench.folder);
    require((bench.store = store_open(bench.database.bytes, STORE_CREATE, false, &error)), "no store", &error);
    bench.committer = committer_start_shared(bench.store);
    atexit(close_bench);
    require(batch_run(bench.committer, stage_setup(STAGE_SKIRMISH), RECORDED_TICKS, NULL, &match, NULL, &error),
            "no match", &error);
    db_run(store_begin(bench.store, false),
           "INSERT INTO input_row SELECT ?1, key + 1, ?2 + 1, 1, 'k' || key, value, '{\"why\":1}', created_at"
           " FROM match_row, json_each(?3)",
           "lis", match, RECORDED_TICKS,
           "[{\"player\":1,\"action\":\"move\",\"units\":[3,4],\"x\":5,\"y\":6},"
           "{\"player\":1,\"action\":\"cancel\",\"input\":1}]");
    require(store_end(bench.store, true, &error), "no inputs", &error);
    fclose(fopen(bench.original.bytes, "w"));
    Db *db = store_read(bench.store, &error);
    require(store_release(bench.store, db, export_match(db, match, bench.original.bytes, &error), &error) &&
                bulk_delete(bench.store, match, &error),
            "no export", &error);
}

/* An edit that breaks a constraint does nothing. */
static void apply(Db *db, Edit edit) {
    char *table = db_text(db,
                          "WITH t AS (SELECT name FROM sqlite_schema WHERE type = 'table')"
                          " SELECT name FROM t LIMIT 1 OFFSET ? % (SELECT count(*) FROM t)",
                          "i", edit.table);
    char *column = db_text(db,
                           "WITH c AS (SELECT name FROM pragma_table_info(?1))"
                           " SELECT name FROM c LIMIT 1 OFFSET ?2 % (SELECT count(*) FROM c)",
                           "si", table, edit.column);
    const char *change = changes[edit.change % COUNT_OF(changes)];
    Text sql = {0};
    if (*change)
        text_format(&sql, "UPDATE %s SET %s = ", table, column);
    else
        text_format(&sql, "DELETE FROM %s", table);
    text_format(&sql, change, column);
    text_format(&sql, " LIMIT 1 OFFSET %d %% max((SELECT count(*) FROM %s), 1)", edit.row, table);
    Query *query = db_prepare(db, sql.bytes);
    require(query, sql.bytes, &db->error);
    sqlite3_bind_int(query, 1, edit.number);
    sqlite3_step(query);
    sqlite3_finalize(query);
    text_free(&sql);
    free(table);
    free(column);
}

static void write_edited(const Text *input) {
    Error error;
    Db original, edited;
    unlink(bench.edited.bytes);
    require(db_open(&original, bench.original.bytes, SQLITE_OPEN_READONLY, &error) &&
                db_open(&edited, bench.edited.bytes, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, &error),
            "no file", &error);
    db_script(&edited, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    sqlite3_backup *backup = sqlite3_backup_init(edited.handle, "main", original.handle, "main");
    sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    for (size_t i = 0; i < MIN_OF(input->length / sizeof(Edit), MOST_EDITS); i++)
        apply(&edited, ((const Edit *)input->bytes)[i]);
    db_close(&original);
    db_close(&edited);
}

/* Checks that an answer is JSON, and makes ready for the next. */
static void answered(bool ok, Writer *writer) {
    Error error;
    cJSON *json = ok ? json_parse(writer->text->bytes, writer->text->length, &error) : cJSON_CreateNull();
    require(json, "an answer is not JSON", &error);
    cJSON_Delete(json);
    text_truncate(writer->text, 0);
    *writer = (Writer){.text = writer->text};
}

static void read_match(int64_t match, int64_t fork) {
    Error error;
    bool same;
    Text json = {0};
    Writer writer = {.text = &json};
    Db *db = store_read(bench.store, &error);
    answered(match_write(db, match, &writer, &error), &writer);
    inputs_write(db, match, &(InputFilter){.limit = 10}, &writer);
    answered(true, &writer);
    answered(state_write_recorded(db, &(StateView){match}, -1, &writer, &error), &writer);
    for (int unit = 1; unit <= UNITS_EXPLAINED; unit++)
        answered(why_write(db, match, unit, -1, NULL, &writer, &error), &writer);
    answered(report_write(db, match, &writer, &error), &writer);
    answered(verify_match(db, match, NULL, &writer, &same, &error), &writer);
    answered(parting_write_diff(db, match, fork, -1, 0, &writer, &same, &error), &writer);
    store_release(bench.store, db, true, &error);
    text_free(&json);
}

static void use(int64_t match) {
    Error error;
    int64_t fork = 0;
    cJSON *request = cJSON_CreateObject();
    cJSON_AddNumberToObject(request, "tick", RECORDED_TICKS - 5);
    bool forked = fork_match(bench.committer, match, request, RECORDED_TICKS + 5, NULL, &fork, NULL, &error);
    read_match(match, fork);
    require((!forked || bulk_delete(bench.store, fork, &error)) && bulk_delete(bench.store, match, &error),
            "a match cannot be deleted", &error);
    cJSON_Delete(request);
}

static void run(const Text *input) {
    Error error;
    ImportFile incoming = {IMPORT_ALLOWANCE_US};
    Imported imported = {0};
    if (!bench.store) open_bench();
    write_edited(input);
    bool ok = import_check(&incoming, bench.edited.bytes, &error) &&
              import_matches(bench.store, &incoming, &imported, &error);
    require(ok || input->length >= sizeof(Edit), "the export itself is refused", &error);
    import_file_close(&incoming);
    for (int32_t i = 0; i < imported.added.count; i++) use(imported.added.items[i]);
    imported_free(&imported);
}

static void seed(void) {
    keep_seed(&(Edit){0}, sizeof(Edit));
}

/* Replaces an edit, or adds one. */
static size_t mutate(uint8_t *data, size_t size, size_t most, uint32_t random) {
    size_t count = MIN_OF(size / sizeof(Edit), MOST_EDITS - 1), at = (size_t)draw(&random, (int32_t)count + 1);
    Edit edit = {(uint8_t)draw(&random, 256), (uint8_t)draw(&random, 256), (uint8_t)draw(&random, 256),
                 (uint8_t)draw(&random, 256), draw(&random, 2) ? draw_edge(&random) : draw(&random, INT32_MAX)};
    if ((at + 1) * sizeof edit > most) return size;
    memcpy(data + at * sizeof edit, &edit, sizeof edit);
    return MAX_OF(count, at + 1) * sizeof edit;
}

const Target imports_target = {"imports", seed, run, mutate};
