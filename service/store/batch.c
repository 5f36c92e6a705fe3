#include "store/batch.h"

#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

/* A small piece is soon replaced by its whole chunk, and so is worth no effort. */
enum { ROWS_PER_INSERT = 32, ZSTD_LEVEL = 3, SMALL_PIECE_LEVEL = -1, SMALL_PIECE_BYTES = 1024 };

typedef enum CellType { CELL_INT, CELL_OPTIONAL, CELL_TEXT, CELL_BYTES } CellType;

typedef struct CellSpec {
    const char *parameter; /* a colon, and the column's name */
    CellType type;
} CellSpec;

typedef struct RowSpec {
    const char *sql;
    const CellSpec *cells;
    int width;
} RowSpec;

#define CELL_SPEC(column, type) {":" #column, CELL_##type},
static const RowSpec row_specs[ROW_KIND_COUNT] = {
#define X(constant, Row, sql) {sql, (const CellSpec[]){constant##_CELLS(CELL_SPEC)}, sizeof(Row) / sizeof(int64_t)},
    ROW_KINDS(X)
#undef X
};

#define X(constant, Row, sql) Row constant;
enum { MOST_CELLS = sizeof(union {ROW_KINDS(X)}) / sizeof(int64_t) };
#undef X

/* The statements for one row and for ROWS_PER_INSERT, made once. An UPDATE has only the first. */
static Text statements[ROW_KIND_COUNT][2];
static pthread_key_t compressor_key;

static void free_compressor(void *compressor) {
    ZSTD_freeCCtx(compressor);
}

static bool inserts(const RowSpec *spec) {
    return !strchr(spec->sql, ':');
}

static void compose_insert(Text *sql, const RowSpec *spec, int rows) {
    text_format(sql, "%s (match_id", spec->sql);
    for (int cell = 0; cell < spec->width; cell++) text_format(sql, ", %s", spec->cells[cell].parameter + 1);
    for (int row = 0; row < rows; row++) {
        text_add_string(sql, row ? "), (:match_id" : ") VALUES (:match_id");
        for (int cell = 0; cell < spec->width; cell++) text_add_string(sql, ",?");
    }
    text_add_byte(sql, ')');
}

static void prepare_once(void) {
    pthread_key_create(&compressor_key, free_compressor);
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        const RowSpec *spec = &row_specs[kind];
        if (!inserts(spec)) text_add_string(&statements[kind][0], spec->sql);
        for (int many = 0; inserts(spec) && many < 2; many++)
            compose_insert(&statements[kind][many], spec, many ? ROWS_PER_INSERT : 1);
    }
}

static void prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
}

Batch *batch_create(int64_t match) {
    Batch *batch = memory_alloc(1, sizeof *batch);
    batch->match = match;
    return batch;
}

void batch_free(Batch *batch) {
    if (!batch) return;
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) free(batch->cells[kind].items);
    for (int32_t i = 0; i < batch->pieces.count; i++) text_free(&batch->pieces.items[i].bytes);
    free(batch->pieces.items);
    text_free(&batch->texts);
    free(batch);
}

int64_t batch_text_since(const Batch *batch, size_t start) {
    return (int64_t)(start << 31 | (batch->texts.length - start));
}

int64_t batch_text(Batch *batch, const char *string) {
    if (!string) return -1;
    size_t start = batch->texts.length;
    text_add_string(&batch->texts, string);
    return batch_text_since(batch, start);
}

/* Each thread keeps one, since making one costs more than packing a small piece. */
static ZSTD_CCtx *compressor(void) {
    prepare();
    ZSTD_CCtx *context = pthread_getspecific(compressor_key);
    if (context) return context;
    pthread_setspecific(compressor_key, context = memory_granted(ZSTD_createCCtx()));
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    return context;
}

static void piece_pack(TapePiece *piece) {
    Text packed = {0};
    ZSTD_CCtx_setParameter(compressor(), ZSTD_c_compressionLevel,
                           piece->bytes.length < SMALL_PIECE_BYTES ? SMALL_PIECE_LEVEL : ZSTD_LEVEL);
    size_t room = ZSTD_compressBound(piece->bytes.length);
    size_t size =
        ZSTD_compress2(compressor(), text_reserve(&packed, room), room, piece->bytes.bytes, piece->bytes.length);
    if (ZSTD_isError(size)) memory_exhausted(); /* it had all the room it could need */
    text_advance(&packed, size);
    text_free(&piece->bytes);
    piece->bytes = packed;
}

void batch_pack(Batch *batch) {
    for (int32_t i = 0; i < batch->pieces.count; i++) piece_pack(&batch->pieces.items[i]);
}

static void piece_write(const TapePiece *piece, Db *db, int64_t match) {
    if (piece->first_tick == piece->chunk_tick)
        db_run(db, "DELETE FROM tape_row WHERE match_id = ? AND first_tick >= ?", "li", match, piece->chunk_tick);
    db_run(
        db,
        "INSERT INTO tape_row (match_id, first_tick, last_tick, chunk_tick, last_seq, bytes) VALUES (?, ?, ?, ?, ?, ?)",
        "liiilb", match, piece->first_tick, piece->last_tick, piece->chunk_tick, piece->last_seq, piece->bytes.bytes,
        piece->bytes.length);
}

static void bind_cell(const Batch *batch, Query *query, int at, CellType type, int64_t cell) {
    if (type == CELL_INT || (type == CELL_OPTIONAL && cell >= 0))
        sqlite3_bind_int64(query, at, cell);
    else if (cell < 0)
        sqlite3_bind_null(query, at);
    else if (type == CELL_TEXT)
        sqlite3_bind_text(query, at, text_string(&batch->texts) + (cell >> 31), (int)(cell & INT32_MAX), SQLITE_STATIC);
    else
        sqlite3_bind_blob(query, at, text_string(&batch->texts) + (cell >> 31), (int)(cell & INT32_MAX), SQLITE_STATIC);
}

/* Writes the rows from `cell` on, so many to a statement, while as many are left. Gives the cell after them. */
static const int64_t *write_rows(const Batch *batch, Db *db, RowKind kind, const int64_t *cell, int rows) {
    const RowSpec *spec = &row_specs[kind];
    const int64_t *end = batch->cells[kind].items + batch->cells[kind].count;
    ptrdiff_t cells_at_once = (ptrdiff_t)rows * spec->width;
    Query *query = end - cell >= cells_at_once ? db_query(db, statements[kind][rows > 1].bytes, "") : NULL;
    if (!query) return cell;
    int places[MOST_CELLS] = {0};
    for (int i = 0; i < spec->width; i++)
        places[i] = inserts(spec) ? i + 2 : sqlite3_bind_parameter_index(query, spec->cells[i].parameter);
    sqlite3_bind_int64(query, sqlite3_bind_parameter_index(query, ":match_id"), batch->match);
    while (end - cell >= cells_at_once) {
        for (int row = 0; row < rows; row++)
            for (int i = 0; i < spec->width; i++)
                bind_cell(batch, query, row * spec->width + places[i], spec->cells[i].type, *cell++);
        db_next(db, query);
    }
    return cell;
}

void batch_write(const Batch *batch, Db *db) {
    prepare();
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        const int64_t *cell = batch->cells[kind].items;
        if (cell && inserts(&row_specs[kind])) cell = write_rows(batch, db, kind, cell, ROWS_PER_INSERT);
        if (cell) write_rows(batch, db, kind, cell, 1);
    }
    for (int32_t i = 0; i < batch->pieces.count; i++) piece_write(&batch->pieces.items[i], db, batch->match);
    char hash[17];
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)batch->hash);
    db_run(db, "UPDATE match_row SET tick = ?2, hash = ?3, winner = nullif(?4, 0), end_reason = ?5 WHERE match_id = ?1",
           "lisis", batch->match, batch->tick, hash, batch->winner, batch->end_reason);
}
