#include "base/file.h"
#include "store/bulk.h"
#include "store/reader.h"
#include "support/query.h"
#include "support/server.h"
#include "transfer/export.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A match with inputs, a bot, two chunks of tape, and the second of them in several pieces. */
static int stage(const Server *server) {
    int match = (int)int_at(
        expect(api(server, "POST /matches", "{'seed': 3, 'label': 'l', 'players': [{'name': 'me'}, {'bot': 'rush'}]}"),
               201),
        "id");
    expect(api(server, "POST /matches/%d/step",
               "{'ticks': 520, 'commands': [{'player': 1, 'action': 'move', 'faction': true, 'x': 20, 'y': 20, 'note': "
               "[1]}]}",
               match),
           200);
    expect(api(server, "POST /matches/%d/step", "{'ticks': 3, 'commands': [{'player': 1, 'action': 'wait'}]}", match),
           200);
    return match;
}

static Reply *upload(const Server *server, const char *name) {
    size_t size;
    const char *bytes = test_read(scratch_path(name), &size);
    return call(server->client, .route = "POST /api/v1/imports", .body = bytes, .size = size);
}

static void download(const Server *server, int match, const char *name) {
    Reply *reply = api(server, "GET /matches/%d/export", NULL, match);
    ck_assert_int_eq(reply->status, 200);
    scratch_write_bytes(name, reply->body, reply->size);
}

static const char *dump(const char *name) {
    return expect_exit(shell("sqlite3 -readonly %s .dump | cksum", name), 0).out;
}

TEST(a_match_exported_imported_and_exported_again_has_the_same_rows) {
    Server *here = server_start("a.db", "--sync", "normal"), *there = server_start("b.db", "--sync", "normal");
    expect(api(here, "POST /matches", "{'rules': 'village', 'map': 'valley'}"), 201);
    download(here, stage(here), "first.db");
    for (int i = 0; i < 2; i++) expect(api(there, "POST /matches", "{}"), 201);
    const cJSON *reply = expect(upload(there, "first.db"), 201), *original = api_get(here, "/matches/2");
    ck_assert_int_eq(int_at(reply, "matches/0/id"), 3);
    ck_assert_str_eq(text_at(reply, "matches/0/uid"), text_at(original, "uid"));
    ck_assert_str_eq(text_at(reply, "matches/0/hash"), text_at(original, "hash"));
    cli_ok("export", "3", "-o", "second.db", "--db", "b.db");
    ck_assert_str_eq(dump("first.db"), dump("second.db"));
    for (const MatchTable *table = match_tables; table->name; table++)
        ck_assert_int_eq(query_int("second.db", "SELECT count(*) FROM %s", table->name),
                         query_int("a.db", "SELECT count(*) FROM %s WHERE match_id = 2", table->name));

    reply = expect(upload(there, "second.db"), 201);
    assert_json(reply, "matches", "[]");
    ck_assert_int_eq(int_at(reply, "already_there/0/id"), 3);
    ck_assert_str_eq(text_at(expect(api(here, "POST /matches/2/step", "{'ticks': 50}"), 200), "hash"),
                     text_at(expect(api(there, "POST /matches/3/step", "{'ticks': 50}"), 200), "hash"));
}

TEST(an_export_stands_alone) {
    cli_ok("run", "--ticks", "5", "--bots", "idle,random");
    cli_ok("run", "--ticks", "50", "--bots", "rush,rush");
    cli_ok("export", "2", "-o", "file:a b?.db");
    cli_ok("verify", "1", "--db", "./file:a b?.db");
    cli_ok("import", "file:a b?.db", "--db", "b.db");
    ck_assert_str_eq(shell("ls -d file*").out, "file:a b?.db\n");
    ck_assert_str_eq(query_rows("file:a b?.db", "PRAGMA journal_mode"), "delete");
    ck_assert_int_eq(query_int("file:a b?.db", "SELECT count(*) FROM document_row"), 4);
}

TEST(every_table_of_a_match_travels) {
    cli_ok("run", "--ticks", "1");
    int count = 0;
    while (match_tables[count].name) count++;
    ck_assert_int_eq(query_int("debrief.db",
                               "SELECT count(*) FROM sqlite_schema s, pragma_table_info(s.name) c"
                               " WHERE s.type = 'table' AND c.name = 'match_id' AND s.name != 'match_row'"),
                     count);
}

TEST(a_refused_export_changes_no_file) {
    cli_ok("run", "--ticks", "1");
    scratch_write("kept", "precious");
    const char *before = dump("debrief.db");
    expect_exit(shell("ln -s debrief.db link.db"), 0);
    assert_contains(expect_exit(cli("export", "1", "-o", "./debrief.db"), 1).err, "the database itself");
    assert_contains(expect_exit(cli("export", "1", "-o", "debrief.db", "--db", "link.db"), 1).err,
                    "the database itself");
    assert_contains(expect_exit(cli("export", "1", "-o", "debrief.db-wal"), 1).err, "the database itself");
    assert_contains(expect_exit(cli("export", "1", "-o", "."), 1).err, "not a regular file");
    assert_contains(expect_exit(cli("export", "9", "-o", "kept", "--force"), 1).err, "there is no match 9");
    server_start("served.db");
    assert_contains(expect_exit(cli("export", "1", "-o", "served.db"), 1).err, "in use");
    ck_assert_str_eq(shell("cat kept*").out, "precious");
    ck_assert_str_eq(dump("debrief.db"), before);
}

TEST_EACH(a_fork_finds_its_parent_whichever_comes_first, fork_first, 2) {
    cli_ok("run", "--ticks", "300");
    cli_ok("fork", "1", "--tick", "130", "--to", "200");
    cli_ok("export", "1", "-o", "0.db");
    cli_ok("export", "2", "-o", "1.db");
    cli_ok("run", "--ticks", "1", "--db", "b.db");
    cli_ok("import", test_format("%d.db", fork_first), test_format("%d.db", !fork_first), "--db", "b.db");
    ck_assert_str_eq(query_rows("b.db", "SELECT match_id, parent_match_id, fork_tick FROM matches WHERE fork_tick"),
                     fork_first ? "2|3|130" : "3|2|130");
    cli_ok("verify", "--all", "--db", "b.db");
}

TEST(a_village_and_its_fork_pass_the_check) {
    cli_ok("run", "--rules", "village", "--map", "valley", "--bots", "elder", "--seed", "1", "--ticks", "900");
    cli_ok("fork", "1", "--tick", "333");
    ck_assert_str_eq(cli_ok("import", "debrief.db", "--db", "b.db"), "imported 2 matches: 1, 2\n");
    ck_assert_str_eq(cli_ok("import", "b.db", "--db", "b.db"), "imported 0 matches\nalready had 2 matches: 1, 2\n");
}

TEST(a_crashed_database_comes_in_with_its_wal_and_its_clocks_paused) {
    Server *server = server_start("a.db", "--sync", "normal");
    stage(server);
    expect(api(server, "POST /matches", "{'clock': 'realtime'}"), 201);
    server_kill(server);
    expect_exit(shell("cp a.db bare.db && rm a.db-shm"), 0);
    assert_contains(expect_exit(cli("import", "bare.db"), 1).err, "-wal");
    const cJSON *reply = json_of(cli_ok("import", "a.db", "--json"));
    assert_json(reply, "matches/0/status", "'running'");
    assert_json(reply, "matches/0/tick", "523");
    assert_json(reply, "matches/1/status", "'paused'");
}

TEST(a_file_s_matches_appear_together_or_not_at_all) {
    for (int i = 0; i < 2; i++) cli_ok("run", "--ticks", "20", "--db", "two.db");
    cli_ok("run", "--ticks", "1");
    expect_exit(shell("sqlite3 debrief.db \"CREATE TRIGGER full BEFORE INSERT ON tape_row WHEN new.match_id = 3"
                      " BEGIN SELECT raise(ABORT, 'no room'); END\""),
                0);
    assert_contains(expect_exit(cli("import", "two.db"), 1).err, "no room");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT match_id FROM match_row UNION SELECT match_id FROM unit_row"),
                     "1");

    expect_exit(shell("cp two.db bad.db && sqlite3 bad.db 'UPDATE match_row SET winner = 1 WHERE match_id = 2'"), 0);
    assert_contains(expect_exit(cli("import", "bad.db", "--db", "new.db"), 1).err, "match 2: its result");
    ck_assert_int_ne(access(scratch_path("new.db"), F_OK), 0);
    ck_assert_str_eq(expect_exit(cli("import", "bad.db", "two.db", "--db", "new.db"), 1).out,
                     "imported 2 matches: 1, 2\n");
}

TEST(imports_at_the_same_time_bring_a_match_once) {
    cli_ok("run", "--ticks", "600", "--db", "a.db");
    Process imports[3];
    for (int i = 0; i < 3; i++) imports[i] = process_start(ARGV(debrief_path(), "import", "a.db", "--json"));
    int added = 0;
    for (int i = 0; i < 3; i++) added += count_at(json_of(expect_exit(process_wait(&imports[i]), 0).out), "matches");
    ck_assert_int_eq(added, 1);
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM match_row"), 1);
}

#define SQL(text) "sqlite3 bad.db \"" text "\""
#define FIRST_PIECE " WHERE first_tick = 0"

/* Each line of sh spoils bad.db. */
static const struct {
    const char *spoil, *cause;
} spoilings[] = {
    {"truncate -s -1 bad.db", "cut short"},
    {"truncate -s 8192 bad.db", "cut short"},
    {"echo '{}' > bad.db", "not a database"},
    {"rm bad.db && " SQL("CREATE TABLE t (x)"), "another program's"},
    {SQL("PRAGMA application_id = 7"), "another program's"},
    {SQL("CREATE TRIGGER t AFTER INSERT ON name_row BEGIN SELECT 1; END"), "'t' is no part of it"},
    {SQL("DROP INDEX match_by_uid"), "'match_by_uid' is missing"},
    {SQL("DROP TABLE name_row; CREATE VIEW name_row AS WITH r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT * FROM "
         "r"),
     "'name_row' is different"},
    {"dd if=/dev/zero of=bad.db bs=4096 seek=3 count=1 conv=notrunc", "damaged"},
    {SQL("UPDATE document_row SET body = body || ' '"), "does not have the hash"},
    {SQL("DELETE FROM document_row WHERE hash = (SELECT rules_hash FROM match_row)"),
     "a document that it needs is missing"},
    {SQL("UPDATE span_row SET rules_hash = (SELECT map_hash FROM match_row)"), "its setup does not load"},
    {SQL("UPDATE match_row SET rules_hash = map_hash"), "do not agree with its setup: see rules_hash"},
    {SQL("UPDATE match_row SET speed = 0"), "its setup does not load"},
    {SQL("UPDATE match_row SET seed = 4"), "do not agree with its setup"},
    {SQL("UPDATE player_row SET bot = 'macro' WHERE player = 2"), "do not agree with its setup"},
    {SQL("UPDATE match_row SET uid = 'x'"), "uid is malformed"},
    {SQL("UPDATE match_row SET name = CAST(x'ff' AS TEXT)"), "match_row.name cannot be"},
    {SQL("UPDATE match_row SET hash = NULL"), "does not have the hash that is recorded"},
    {SQL("UPDATE match_row SET end_reason = 'conquest'"), "its result"},
    {SQL("UPDATE match_row SET tick = 600"), "the tape breaks at tick 524"},
    {SQL("UPDATE unit_row SET player = 3"), "unit_row.player cannot be 3"},
    {SQL("UPDATE unit_event_row SET event = NULL"), "unit_event_row.event cannot be NULL"},
    {SQL("UPDATE action_row SET action = 99999"), "action_row.action cannot be 99999"},
    {SQL("UPDATE action_row SET parent_action_id = 1"), "older than its parent"},
    {SQL("UPDATE decision_row SET packed = x'22'"), "decision_row.packed cannot be"},
    {SQL("UPDATE input_row SET note = '[1'"), "an input is not JSON"},
    {SQL("DELETE FROM unit_row WHERE unit_id = 2"), "unit_row.unit_id has gaps"},
    {SQL("DELETE FROM name_row WHERE code = 2"), "name_row.code has gaps"},
    {SQL("DELETE FROM tape_row" FIRST_PIECE), "the tape breaks at tick 0"},
    {SQL("UPDATE tape_row SET last_seq = 1" FIRST_PIECE), "does not end where its row says"},
    {SQL("UPDATE tape_row SET chunk_tick = 0"), "out of place"},
    {SQL("UPDATE tape_row SET bytes = CAST(substr(bytes, 1, length(bytes) - 4) || 'junk' AS BLOB)" FIRST_PIECE),
     "checksum"},
};

TEST(a_spoilt_file_is_refused_with_the_cause_and_changes_nothing) {
    Server *here = server_start("a.db", "--sync", "normal"), *there = server_start("b.db");
    download(here, stage(here), "good.db");
    const char *before = dump("b.db");
    for (int i = 0; i < COUNT_OF(spoilings); i++) {
        expect_exit(shell("cp good.db bad.db && %s", spoilings[i].spoil), 0);
        assert_contains(text_at(expect_problem(upload(there, "bad.db"), 400, "bad_file"), "detail"),
                        spoilings[i].cause);
    }
    expect_exit(shell("cp good.db bad.db && " SQL("PRAGMA user_version = 99")), 0);
    assert_contains(text_at(expect_problem(upload(there, "bad.db"), 422, "newer_format"), "detail"), "format 99");
    expect_problem(api(there, "POST /imports", ""), 400, "bad_file");
    expect_problem(
        call(client_create(there->port), .route = "POST /api/v1/imports", .headers = "Content-Length: 2147483649\r\n"),
        413, "too_large");
    ck_assert_str_eq(dump("b.db"), before);
    ck_assert_int_eq(count_at(expect(upload(there, "good.db"), 201), "matches"), 1);
}

TEST(an_export_replaces_only_an_export_unless_it_is_forced) {
    cli_ok("run", "--ticks", "5");
    cli_ok("run", "--ticks", "9", "--db", "other.db");
    const char *const precious[] = {"other.db", scratch_write("notes.txt", "mine")};
    for (int i = 0; i < COUNT_OF(precious); i++)
        assert_contains(expect_exit(cli("export", "1", "-o", precious[i]), 1).err, "--force");
    ck_assert_str_eq(test_read(precious[1], NULL), "mine");
    ck_assert_int_eq(query_int("other.db", "SELECT tick FROM matches"), 9);
    cli_ok("export", "1", "-o", "notes.txt", "--force");
    cli_ok("export", "1", "-o", "notes.txt", "--db", "other.db");
    ck_assert_int_eq(query_int("notes.txt", "SELECT tick FROM matches"), 9);
}

static bool export_unless_killed(rlim_t most_bytes) {
    pid_t child = fork();
    if (!child) {
        Db db;
        Draft draft;
        Error error;
        const char *path = scratch_path("out/a.db");
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){most_bytes, most_bytes});
        signal(SIGXFSZ, SIG_DFL);
        _exit(!(reader_open(&db, scratch_path("debrief.db"), &error) && draft_open(&draft, path, &error) &&
                export_match(&db, 1, draft.path, &error) && draft_publish(&draft, path, &error)));
    }
    int status;
    waitpid(child, &status, 0);
    ck_assert(WIFSIGNALED(status) || !WEXITSTATUS(status));
    return !WIFSIGNALED(status);
}

/* A limit on the size of files kills it in mid-write. */
TEST(an_export_that_is_killed_leaves_no_file) {
    cli_ok("run", "--ticks", "900");
    expect_exit(shell("mkdir out && echo old > out/a.db"), 0);
    rlim_t most_bytes = 0;
    while (!export_unless_killed(most_bytes += 1 << 16))
        ck_assert_str_eq(shell("ls -A out; cat out/a.db").out, "a.db\nold\n");
    ck_assert_uint_gt(most_bytes, 100000);
    ck_assert_str_eq(shell("ls -A out").out, "a.db\n");
    cli_ok("verify", "1", "--db", "out/a.db");
}

TEST(a_whole_database_is_exported_while_it_is_served) {
    Server *server = server_start("a.db", "--sync", "normal");
    stage(server);
    expect(api(server, "PUT /maps/mine", "{'width': 8, 'height': 8}"), 201);
    cli_ok("export", "--all", "-o", "all.db", "--db", "a.db");
    expect_exit(shell("for f in a all; do sqlite3 -readonly $f.db .dump | sort > $f.sql; done; cmp a.sql all.sql"), 0);
    ck_assert_str_eq(query_rows("all.db", "PRAGMA journal_mode"), "delete");
    assert_contains(expect_exit(cli("export", "1", "--all", "-o", "b.db"), 2).err, "either MATCH or --all");
}
