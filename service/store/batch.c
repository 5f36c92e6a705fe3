#include "store/batch.h"

#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

/* A small piece is soon replaced by its whole chunk, and so is worth no effort. */
enum { ROWS_PER_INSERT = 32, ZSTD_LEVEL = 3, SMALL_PIECE_LEVEL = -1, SMALL_PIECE_BYTES = 1024 };

typedef struct RowSpec {
    const char *sql, *cells;
} RowSpec;

static const RowSpec row_specs[ROW_KIND_COUNT] = {
#define X(constant, sql, cells) {sql, cells},
    ROW_KINDS(X)
#undef X
};

/* The statements for one row and for ROWS_PER_INSERT, made once. An UPDATE has only the first. */
static Text statements[ROW_KIND_COUNT][2];
static pthread_key_t compressor_key;

static void free_compressor(void *compressor) {
    ZSTD_freeCCtx(compressor);
}

static void prepare_once(void) {
    pthread_key_create(&compressor_key, free_compressor);
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        const RowSpec *spec = &row_specs[kind];
        bool inserts = !strchr(spec->sql, '?');
        for (int many = 0; many <= inserts; many++) {
            Text *sql = &statements[kind][many];
            text_add_string(sql, spec->sql);
            for (int row = 0; inserts && row < (many ? ROWS_PER_INSERT : 1); row++) {
                text_add_string(sql, row ? ", (?1" : " VALUES (?1");
                for (const char *cell = spec->cells; *cell; cell++) text_add_string(sql, ",?");
                text_add_byte(sql, ')');
            }
        }
    }
}

static void prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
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
    pthread_setspecific(compressor_key, context = ZSTD_createCCtx());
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
    if (ZSTD_isError(size)) abort(); /* it had all the room it could need, so memory has run out */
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
    db_run(db, "INSERT INTO tape_row VALUES (?, ?, ?, ?, ?, ?)", "liiilb", match, piece->first_tick, piece->last_tick,
           piece->chunk_tick, piece->last_seq, piece->bytes.bytes, piece->bytes.length);
}

static void bind_cell(const Batch *batch, Query *query, int at, char letter, int64_t cell) {
    if (letter == 'i' || (letter == 'n' && cell >= 0))
        sqlite3_bind_int64(query, at, cell);
    else if (cell < 0)
        sqlite3_bind_null(query, at);
    else if (letter == 's')
        sqlite3_bind_text(query, at, text_string(&batch->texts) + (cell >> 31), (int)(cell & INT32_MAX), SQLITE_STATIC);
    else
        sqlite3_bind_blob(query, at, text_string(&batch->texts) + (cell >> 31), (int)(cell & INT32_MAX), SQLITE_STATIC);
}

static void write_rows(const Batch *batch, Db *db, RowKind kind) {
    const char *letters = row_specs[kind].cells;
    const int64_t *cell = batch->cells[kind].items;
    int32_t left = batch->cells[kind].count / (int32_t)strlen(letters);
    for (int many = statements[kind][1].bytes != NULL; many >= 0; many--) {
        int32_t rows = many ? ROWS_PER_INSERT : 1;
        Query *query = left >= rows ? db_query(db, statements[kind][many].bytes, "l", batch->match) : NULL;
        for (; query && left >= rows; left -= rows) {
            for (int row = 0, at = 2; row < rows; row++)
                for (const char *letter = letters; *letter; letter++) bind_cell(batch, query, at++, *letter, *cell++);
            db_next(db, query);
        }
    }
}

void batch_write(const Batch *batch, Db *db) {
    prepare();
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) write_rows(batch, db, kind);
    for (int32_t i = 0; i < batch->pieces.count; i++) piece_write(&batch->pieces.items[i], db, batch->match);
    char hash[17];
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)batch->hash);
    db_run(db, "UPDATE match_row SET tick = ?2, hash = ?3, winner = nullif(?4, 0), end_reason = ?5 WHERE match_id = ?1",
           "lisis", batch->match, batch->tick, hash, batch->winner, batch->end_reason);
}
