/* Reading needs no write, and leaves nothing behind. */
#include "store/reader.h"
#include "store/store.h"
#include "support/query.h"
#include "support/server.h"

#include <linux/capability.h>
#include <sys/prctl.h>

static void copy_old(const char *fixture, const char *name) {
    size_t size;
    const char *bytes = test_read(test_format("tests/fixtures/format1/%s", fixture), &size);
    scratch_write_bytes(name, bytes, size);
}

/* The folder's own time shows even a file that came and went. */
static const char *look_at_folder(void) {
    return expect_exit(shell("ls -lA --full-time kept && stat -c %%y kept && cksum kept/*"), 0).out;
}

static void let_folder_be_removed(void *unused __attribute__((unused))) {
    shell("chmod -R u+w kept");
}

/* From here on, the programs that root runs obey permissions too. */
static void forbid_writes(void) {
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    expect_exit(shell("chmod -R a-w kept && ! touch kept/new"), 0);
    test_defer(let_folder_be_removed, NULL);
}

static void make_played(void) {
    cli_ok("run", "--ticks", "60", "--db", "kept/a.db");
}

static void make_old(void) {
    copy_old("database.db", "kept/a.db");
}

static void make_old_export(void) {
    copy_old("export.db", "kept/a.db");
}

/* All of it is in the WAL. */
static void make_crashed(void) {
    Server *server = server_start("kept/a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 60}"), 200);
    server_kill(server);
    expect_exit(shell("rm kept/a.db-shm"), 0);
}

/* Recent shells do, and so make SQLite's two files before any extension is loaded. */
static bool shell_reads_as_it_opens(void) {
    cli_ok("run", "--ticks", "1", "--db", "probe.db");
    return shell("sqlite3 -readonly probe.db .print && test -e probe.db-shm").status == 0;
}

TEST_EACH(no_reader_changes_the_folder_or_needs_to, index, 8) {
    sanitize_only_if(index % 2);
    void (*const makers[])(void) = {make_played, make_old, make_old_export, make_crashed};
    static const char *const readings[] = {"matches",
                                           "state 1 --tick 9",
                                           "why 1 2 --tick 45",
                                           "report 1",
                                           "standings",
                                           "diff 1 1",
                                           "export 1 -o one.db",
                                           "export --all -o all.db",
                                           "sql 'SELECT * FROM match_spans, units_at(1, 5)'"};
    expect_exit(shell("mkdir kept"), 0);
    makers[index / 2]();
    if (index % 2) forbid_writes();
    const char *before = look_at_folder();
    for (int i = 0; i < COUNT_OF(readings); i++) expect_exit(shell("\"$DEBRIEF\" %s --db kept/a.db", readings[i]), 0);
    cli_ok("import", "kept/a.db", "one.db", "all.db", "--db", "other.db");
    ck_assert_str_eq(look_at_folder(), before);
    Outcome loaded = shell(
        "sqlite3 %s kept/a.db \".load $DEBRIEF_EXTENSION\" 'SELECT count(*) FROM unit_track(1, 1) WHERE tick < 50'",
        index % 2 ? "" : "-readonly");
    ck_assert_str_eq(expect_exit(loaded, 0).out, "50\n");
    if (index % 2) assert_contains(expect_exit(cli("delete", "1", "--db", "kept/a.db"), 1).err, "not write");
    if (index % 2 || !shell_reads_as_it_opens()) ck_assert_str_eq(look_at_folder(), before);
}

static const char *rows_of(const char *database, const char *table) {
    return expect_exit(shell("\"$DEBRIEF\" sql --db %s --format csv 'SELECT * FROM %s' > rows && sort rows | cksum",
                             database, table),
                       0)
        .out;
}

TEST(an_older_format_reads_as_it_will_once_migrated) {
    copy_old("database.db", "old.db");
    copy_old("database.db", "new.db");
    cli_ok("compact", "--db", "new.db");
    char *names =
        test_format("%s", query_rows("new.db", "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')"));
    for (const char *name; (name = strsep(&names, "\n"));)
        ck_assert_msg(!strcmp(rows_of("old.db", name), rows_of("new.db", name)), "%s differs", name);
    ck_assert_str_eq(cli("verify", "--all", "--db", "old.db").out, cli("verify", "--all", "--db", "new.db").out);
    ck_assert_int_eq(query_int("old.db", "PRAGMA user_version"), 1);
}

static int64_t count_events(Db *db) {
    return db_int(db, "SELECT count(*) FROM unit_event_row", "");
}

/* It began with no WAL, so only its own lock keeps checkpoints from the pages that it has yet to read. */
TEST(a_reader_keeps_its_snapshot_while_a_writer_comes_and_goes) {
    cli_ok("run", "--ticks", "900", "--seed", "1");
    const char *events = cli_ok("sql", "--format", "csv", "SELECT count(*) AS n FROM unit_event_row");
    Error error;
    Store *store = store_open(scratch_path("debrief.db"), STORE_READ, false, &error);
    Db *db = store_read(store, &error);
    ck_assert_int_eq(db_int(db, "SELECT max(match_id) FROM match_row", ""), 1);
    cli_ok("delete", "1");
    cli_ok("tournament", "--bots", "rush,macro", "--seeds", "1-3", "--ticks", "4000", "--jobs", "1");
    ck_assert_str_eq(test_format("n\r\n%lld\r\n", (long long)count_events(db)), events);
    ck_assert(store_release(store, db, true, &error));

    db = store_read(store, &error);
    ck_assert_int_eq(db_int(db, "SELECT count(*) FROM matches", ""), 6);
    ck_assert(store_release(store, db, true, &error));
    store_close(store);
    ck_assert_str_eq(shell("ls debrief*").out, "debrief.db\ndebrief.db-lock\n");
    ck_assert_str_eq(query_rows("debrief.db", "PRAGMA integrity_check"), "ok");
}

TEST(a_reader_sees_what_was_written_between_its_snapshots) {
    cli_ok("run", "--ticks", "1");
    Db db;
    Error error;
    ck_assert(reader_open(&db, scratch_path("debrief.db"), &error));
    for (int64_t count = 1; count <= 3; count++) {
        ck_assert_int_eq(db_int(&db, "SELECT count(*) FROM matches", ""), count);
        cli_ok("run", "--ticks", "1");
    }
    db_close(&db);
}
