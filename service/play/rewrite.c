#include "play/rewrite.h"

#include "play/past.h"
#include "store/bulk.h"
#include "store/format.h"
#include "store/history.h"
#include "store/spans.h"

enum { ROWS_AT_ONCE = 8192 };

/* SQLite keeps a database with no name in memory until it grows large, and then in a file that nobody else can open. */
bool rewrite_open(Rewrite *rewrite, const Tape *tape, Error *error) {
    *rewrite = (Rewrite){.batch = batch_create(tape->match)};
    outside_texts_load(&rewrite->paths.outside.texts, tape->db, tape->match);
    if (!db_open(&rewrite->db, "", SQLITE_OPEN_READWRITE, error)) return false;
    db_script(&rewrite->db, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000; BEGIN");
    format_migrate(&rewrite->db, 0, FORMAT_VERSION);
    return db_ok(&rewrite->db, error);
}

void rewrite_close(Rewrite *rewrite) {
    db_close(&rewrite->db);
    batch_free(rewrite->batch);
    paths_free(&rewrite->paths);
}

/* A fork of format 1 also holds the paths that its parent took later, and has gone on with their ids. */
void rewrite_take_past(Rewrite *rewrite, const Tape *tape) {
    bool is_fork = db_int(tape->db, "SELECT fork_tick NOT NULL FROM match_row WHERE match_id = ?", "l", tape->match);
    for (const MatchTable *table = match_tables; table->name; table++) {
        if (!table->view) continue;
        Query *rows = past_rows(tape, table, is_fork && !strcmp(table->key, "path_id") ? "1" : table->up_to);
        bulk_append(&rewrite->db, tape->match, table->name, tape->db, rows);
    }
    past_trim(&rewrite->db, tape->match, tape);
    paths_load(&rewrite->paths, &rewrite->db, tape->match);
    rewrite->seq = tape->decoder.seq;
}

void rewrite_seat_bots(Rewrite *rewrite, const Tape *tape, int32_t tick, const Game *game) {
    paths_seat_bots(&rewrite->paths, tape->db, tape->match, tick);
    spans_store_nodes(&rewrite->db, tape->match, tape->db, tick, game);
}

static void flush(Rewrite *rewrite) {
    Batch *batch = rewrite->batch;
    paths_tally(&rewrite->paths, batch);
    batch_write(batch, &rewrite->db);
    rewrite->batch = batch_create(batch->match);
    batch_free(batch);
}

void rewrite_add(Rewrite *rewrite, const Game *game) {
    rewrite->seq =
        history_add(rewrite->batch, &rewrite->paths, game_events(game), state_tick(game_state(game)), rewrite->seq);
    if (rewrite->batch->row_count >= ROWS_AT_ONCE) flush(rewrite);
}

typedef struct Difference {
    const char *view;
    int64_t seq; /* INT64_MAX for a row that has none */
    int32_t tick;
    Text field; /* as JSON */
} Difference;

/* The record's rows of one table, and the replay's. */
typedef struct Sides {
    const MatchTable *table;
    int64_t match;
    Db *dbs[2];
    Query *rows[2];
    bool has_row[2];
} Sides;

static bool same_cell(const Sides *sides, int column, bool is_foreign) {
    Query *a = sides->rows[0], *b = sides->rows[1];
    int type = sqlite3_column_type(a, column);
    if (type != sqlite3_column_type(b, column)) return type == SQLITE_NULL && is_foreign;
    if (type == SQLITE_INTEGER) return sqlite3_column_int64(a, column) == sqlite3_column_int64(b, column);
    size_t size = (size_t)sqlite3_column_bytes(a, column);
    return size == (size_t)sqlite3_column_bytes(b, column) &&
           (!size || !memcmp(sqlite3_column_blob(a, column), sqlite3_column_blob(b, column), size));
}

static void place_row(const Sides *sides, int side, Difference *found) {
    const MatchTable *table = sides->table;
    Text sql = {0};
    text_format(&sql,
                "SELECT (SELECT min(seq) FROM (%2$s)), (SELECT min(tick) FROM (%2$s)) FROM %1$s t WHERE match_id = ? "
                "AND %3$s = ?",
                table->name, table->place, table->key);
    Query *place =
        db_query(sides->dbs[side], sql.bytes, "ll", sides->match, (int64_t)sqlite3_column_int64(sides->rows[side], 1));
    text_free(&sql);
    if (!db_next(sides->dbs[side], place)) return;
    if (sqlite3_column_int64(place, 0)) found->seq = sqlite3_column_int64(place, 0);
    found->tick = query_int32(place, 1);
    sqlite3_reset(place);
}

/* Where the keys differ, the side with the lower one has a row that the other lacks. */
static void describe(const Sides *sides, int column, int key_count, Difference *found) {
    bool is_paired = sides->has_row[0] && sides->has_row[1] && column > key_count;
    int side =
        !sides->has_row[0] || (sides->has_row[1] && (is_paired || sqlite3_column_int64(sides->rows[1], column) <
                                                                      sqlite3_column_int64(sides->rows[0], column)));
    *found = (Difference){.view = sides->table->view, .seq = INT64_MAX};
    place_row(sides, side, found);
    Writer writer = {.text = &found->field};
    writer_object(&writer, NULL);
    writer_string(&writer, "table", sides->table->name);
    query_write_cell(sides->rows[side], 1, &writer, "id");
    writer_string(&writer, "field", sqlite3_column_name(sides->rows[side], column));
    for (int each = 0; each < 2; each++)
        if (is_paired || each == side)
            query_write_cell(sides->rows[each], column, &writer, each ? "b" : "a");
        else
            writer_null(&writer, each ? "b" : "a");
    writer_end(&writer);
}

/* A table's key is its first columns. */
static void compare_table(Sides *sides, bool is_foreign, Difference *found) {
    Text sql = {0};
    text_format(&sql, "SELECT * FROM %s WHERE match_id = ? ORDER BY %s%s", sides->table->name, sides->table->key,
                sides->table->rest_of_key);
    for (int side = 0; side < 2; side++) sides->rows[side] = db_query(sides->dbs[side], sql.bytes, "l", sides->match);
    text_free(&sql);
    int key_count = 1, width = sqlite3_column_count(sides->rows[1]), column;
    for (const char *at = sides->table->rest_of_key; *at; at++) key_count += *at == ',';
    do {
        for (int side = 0; side < 2; side++) sides->has_row[side] = db_next(sides->dbs[side], sides->rows[side]);
        for (column = 1;
             sides->has_row[0] && sides->has_row[1] && column < width && same_cell(sides, column, is_foreign);)
            column++;
    } while (column == width);
    if (sides->has_row[0] || sides->has_row[1]) describe(sides, column, key_count, found);
    for (int side = 0; side < 2; side++) sqlite3_reset(sides->rows[side]);
}

/* The names that a replay does not use, and the players that inputs are filed under, show nowhere else. */
static const char *find_wrong_label(const Tape *tape, const Names *names, bool is_foreign) {
    Query *words =
        db_query(tape->db, "SELECT code, text FROM name_row WHERE match_id = ? AND code < 0 ORDER BY code DESC", "l",
                 tape->match);
    bool agree = is_foreign || names->texts.count == tape->names.texts.count;
    Name last = 0;
    while (db_next(tape->db, words) && last > -WORD_COUNT)
        agree &= query_int32(words, 0) == --last && !strcmp(query_text(words, 1), names_text(names, last));
    sqlite3_reset(words);
    if (!agree || last > WORD_OUT_OF_IDS) return "names";
    return db_int(tape->db,
                  "SELECT 1 FROM command_row c CROSS JOIN input_row i USING (match_id, input_id) WHERE match_id = ? "
                  "AND c.player != i.player",
                  "l", tape->match)
               ? "inputs"
               : NULL;
}

bool rewrite_find_difference(Rewrite *rewrite, const Tape *tape, const Names *names, bool is_foreign, Writer *writer) {
    Difference first = {0};
    flush(rewrite);
    for (const MatchTable *table = match_tables; table->name; table++) {
        Difference found = {0};
        if (table->view) compare_table(&(Sides){table, tape->match, {tape->db, &rewrite->db}}, is_foreign, &found);
        bool is_earlier = found.view && (!first.view || found.seq < first.seq);
        text_free(is_earlier ? &first.field : &found.field);
        if (is_earlier) first = found;
    }
    if (!first.view) first = (Difference){find_wrong_label(tape, names, is_foreign), INT64_MAX};
    if (!first.view) return false;
    writer_object(writer, NULL);
    writer_int(writer, "tick", first.tick);
    writer_string(writer, "view", first.view);
    writer_int_or_null(writer, "seq", first.seq == INT64_MAX ? 0 : first.seq);
    writer_array(writer, "fields");
    if (first.field.length) writer_raw(writer, NULL, first.field.bytes);
    writer_end(writer);
    writer_int(writer, "more", 0);
    writer_end(writer);
    text_free(&first.field);
    return true;
}
