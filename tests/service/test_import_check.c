/* What an import makes of a tape, and of a file that other tools have touched. */
#include "store/tape.h"
#include "support/process.h"
#include "support/query.h"
#include "transfer/import_check.h"

#include <stdlib.h>
#include <zstd.h>

#define SQL(text) "sqlite3 bad.db \"" text "\""

static void write_tape(const char *bytes, size_t size, bool has_checksum) {
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, has_checksum);
    char *frame = test_keep(malloc(ZSTD_compressBound(size)));
    scratch_write_bytes("frame", frame, ZSTD_compress2(zstd, frame, ZSTD_compressBound(size), bytes, size));
    ZSTD_freeCCtx(zstd);
    expect_exit(shell(SQL("UPDATE tape_row SET bytes = readfile('frame')")), 0);
}

static bool audit(const char *name, int64_t allowance_us, Error *error) {
    ImportFile incoming = {allowance_us};
    bool ok = import_check(&incoming, scratch_path(name), error);
    import_file_close(&incoming);
    return ok;
}

/* The frames are sound, so only reading the ticks can tell. */
TEST(a_tape_that_is_packed_anew_is_judged_by_its_ticks) {
    cli_ok("run", "--ticks", "30", "--seed", "1");
    cli_ok("export", "1", "-o", "bad.db");
    expect_exit(shell(SQL("SELECT writefile('frame', bytes) FROM tape_row")), 0);
    static char bytes[1 << 16];
    size_t size;
    const char *frame = test_read(scratch_path("frame"), &size);
    size = ZSTD_decompress(bytes, sizeof bytes, frame, size);
    Error error;
    write_tape(bytes, size, true);
    ck_assert(audit("bad.db", IMPORT_ALLOWANCE_US, &error));
    write_tape(bytes, size, false);
    ck_assert(!audit("bad.db", IMPORT_ALLOWANCE_US, &error));
    assert_contains(error.detail, "with a checksum");
    write_tape(bytes, size - 1, true);
    ck_assert(!audit("bad.db", IMPORT_ALLOWANCE_US, &error));
    assert_contains(error.detail, "tick 30 of match 1 cannot be read");
    write_tape(bytes, size + 1, true);
    ck_assert(!audit("bad.db", IMPORT_ALLOWANCE_US, &error));
    assert_contains(error.detail, "does not end where");
}

/* A unit has a wrong owner for a tick; or it leaves the map at a steady pace, which takes no bytes, and comes back. */
TEST_EACH(one_unsound_tick_among_sound_ones_is_found, drifts, 2) {
    cli_ok("run", "--ticks", "30", "--seed", "1");
    cli_ok("export", "1", "-o", "bad.db");
    Db db;
    Tape tape;
    Error error;
    ChunkEncoder encoder = {0};
    ck_assert(db_open(&db, scratch_path("bad.db"), SQLITE_OPEN_READONLY, &error) && tape_open(&tape, &db, 1, &error));
    chunk_begin(&encoder);
    for (int32_t tick = 0; tick <= 30; tick++) {
        const State *state = tape_seek(&tape, tick, &error);
        Unit *unit = state_units(state, 1), was = *unit;
        if (drifts && tick <= 11) unit->x = 10 - tick;
        if (!drifts && tick == 11) unit->player = 9;
        chunk_add(&encoder, state, tape.decoder.seq);
        *unit = was;
    }
    tape_close(&tape);
    db_close(&db);
    write_tape(encoder.bytes.bytes, encoder.bytes.length, true);
    chunk_encoder_free(&encoder);
    ck_assert(!audit("bad.db", IMPORT_ALLOWANCE_US, &error));
    assert_contains(error.detail, "tick 11 of match 1 cannot be read");
}

TEST(a_check_ends_when_its_time_is_up) {
    cli_ok("run", "--ticks", "30");
    Error error;
    ck_assert(!audit("debrief.db", 1, &error));
    ck_assert_int_eq(error.code, ERROR_LIMIT);
    assert_contains(error.detail, "longer to check");
}

TEST(a_watched_tape_has_the_same_state_at_every_tick) {
    cli_ok("run", "--ticks", "1500", "--seed", "1");
    Db db;
    Tape plain, watched;
    Error error;
    ck_assert(db_open(&db, scratch_path("debrief.db"), SQLITE_OPEN_READONLY, &error) &&
              tape_open(&plain, &db, 1, &error) && tape_open(&watched, &db, 1, &error));
    tape_watch(&watched);
    for (int32_t tick = 0; tick <= 1500; tick += tick < 1000 ? 1 : 7) {
        const State *state = tape_seek(&watched, tick, &error);
        if (!state || state_hash(state) != state_hash(tape_seek(&plain, tick, &error)))
            ck_abort_msg("at tick %d", tick);
    }
    tape_close(&plain);
    tape_close(&watched);
    db_close(&db);
}

TEST(a_file_that_was_analyzed_comes_in_without_its_statistics) {
    cli_ok("run", "--ticks", "30", "--db", "bad.db");
    expect_exit(shell(SQL("ANALYZE")), 0);
    ck_assert_str_eq(cli_ok("import", "bad.db"), "imported 1 match: 1\n");
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM sqlite_schema WHERE name GLOB 'sqlite_stat*'"), 0);

    expect_exit(shell(SQL(".dbconfig defensive off\" \"PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = "
                          "'CREATE TABLE sqlite_stat1(tbl,idx,stat AS (1))' WHERE name = 'sqlite_stat1'")),
                0);
    assert_contains(expect_exit(cli("import", "bad.db"), 1).err, "'sqlite_stat1' is no part of it");
}
