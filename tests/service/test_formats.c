/* Files of each released format open whole. */
#include "debrief/game.h"
#include "store/format.h"
#include "store/store.h"
#include "support/disk.h"
#include "support/query.h"
#include "support/server.h"

#include <sys/wait.h>
#include <unistd.h>

#define FIXTURE "tests/fixtures/format%d/%s"

static void copy_in(int format, const char *name) {
    size_t size;
    const char *bytes = test_read(test_format(FIXTURE, format, name), &size);
    scratch_write_bytes(name, bytes, size);
}

/* Every row of every view, and of the table functions at every tick. */
static void assert_rows(int format, const char *database, const char *sums) {
    copy_in(format, "queries.txt");
    Outcome found = shell("while read -r query; do \"$DEBRIEF\" sql --db %s --format csv \"$query\" > rows || exit;"
                          " LC_ALL=C sort rows | cksum; done < queries.txt",
                          database);
    ck_assert_str_eq(expect_exit(found, 0).out, test_read(test_format(FIXTURE, format, sums), NULL));
}

/* It explains itself, and a fork of it plays on. Only the engine that played it can verify it. */
static void assert_usable(const Server *server, int match) {
    const cJSON *recorded = api_get(server, "/matches/%d", match);
    ck_assert_str_eq(text_at(api_get(server, "/matches/%d/state", match), "hash"), text_at(recorded, "hash"));
    ck_assert(*text_at(api_get(server, "/matches/%d/units/2/why?tick=45", match), "chain/0/text"));
    if (int_at(recorded, "engine") == ENGINE_NUMBER)
        assert_json(expect(api(server, "POST /matches/%d/verify", "", match), 200), "ok", "true");
    int fork = (int)int_at(expect(api(server, "POST /matches/%d/fork", "{'tick': 60}", match), 201), "id");
    ck_assert_int_eq(int_at(expect(api(server, "POST /matches/%d/step", "{'ticks': 5}", fork), 200), "tick"), 65);
}

TEST_EACH(a_database_of_each_format_opens_whole, index, FORMAT_VERSION) {
    static const struct {
        const char *spans, *verdict;
    } kept[FORMAT_VERSION] = {
        {"1|0|1|[null,\"keen\"]\n2|0|1|[\"elder\"]\n3|0|1|[null,\"keen\"]\n3|51|1|[null,\"keen\"]",
         "ok, 450 ticks; replayed 306 to 450"},
        {"1|0|2|[null,\"keen\",null]\n2|0|2|[null,\"champion\"]\n3|0|2|[null,\"keen\",null]\n3|51|2|[null,\"idle\","
         "null]",
         "ok, 450 ticks; replayed 0 to 450"},
    };
    int format = index + 1;
    copy_in(format, "database.db");
    assert_rows(format, "database.db", "database.sums");
    Server *server = server_start("database.db");
    assert_rows(format, "database.db", "database.sums");
    ck_assert_str_eq(text_at(api_get(server, "/bots/keen"), "about"), "A stored bot.");
    ck_assert_int_eq(int_at(api_get(server, "/matches/2/inputs?pending=true"), "inputs/0/tick"), 400);
    for (int match = 1; match <= 3; match++) assert_usable(server, match);

    ck_assert_str_eq(
        query_rows("database.db", "SELECT match_id, from_tick, engine, bots FROM match_spans WHERE match_id <= 3"),
        kept[index].spans);
    const cJSON *step = expect(api(server, "POST /matches/2/step", "{'to': 450}"), 200);
    assert_json(step, "results/0/tick", "400");
    assert_contains(cli_ok("verify", "2", "--db", "database.db"), kept[index].verdict);
}

TEST(a_fork_of_format_1_takes_its_past_from_the_parent_if_that_is_there) {
    copy_in(1, "database.db");
    expect_exit(
        shell("sqlite3 database.db 'UPDATE match_row SET engine = 0 WHERE match_id = 1' && cp database.db orphan.db &&"
              " sqlite3 orphan.db 'UPDATE match_row SET hidden = 1 WHERE match_id = 1'"),
        0);
    const char *sql = "SELECT from_tick, engine, bots NOT NULL FROM match_spans WHERE match_id = 3";
    assert_contains(cli_ok("sql", "--db", "database.db", "--format", "csv", sql), "\n0,0,1\r\n51,1,1");
    assert_contains(cli_ok("sql", "--db", "orphan.db", "--format", "csv", sql), "\n0,,0\r\n51,1,1");
}

TEST_EACH(an_export_of_each_format_opens_and_imports_whole, index, FORMAT_VERSION) {
    copy_in(index + 1, "export.db");
    cli_ok("import", "export.db", "--db", "a.db");
    assert_rows(index + 1, "a.db", "export.sums");
    assert_rows(index + 1, "export.db", "export.sums");
    assert_usable(server_start("a.db"), 1);
}

static bool migrate_unless_killed(int sound_writes) {
    pid_t child = fork();
    if (!child) {
        disk_install();
        disk_fail(&(Ailment){.kills = true}, sound_writes);
        Store *store = store_open(scratch_path("database.db"), STORE_CHANGE, true, &(Error){0});
        store_close(store);
        _exit(!store);
    }
    int status;
    waitpid(child, &status, 0);
    ck_assert(WIFSIGNALED(status) || !WEXITSTATUS(status));
    return !WIFSIGNALED(status);
}

static const char *dump(void) {
    return expect_exit(shell("sqlite3 database.db 'PRAGMA integrity_check' 'PRAGMA user_version' .dump | cksum"), 0)
        .out;
}

TEST(a_migration_killed_at_any_write_leaves_the_old_file_or_the_new) {
    copy_in(1, "database.db");
    const char *old = dump();
    ck_assert(migrate_unless_killed(INT32_MAX));
    const char *new = dump();
    int olds = 0, news = 0;
    for (bool is_done = false; !is_done;) {
        copy_in(1, "database.db");
        is_done = migrate_unless_killed(olds + news);
        const char *found = dump();
        ck_assert_msg(!strcmp(found, old) || !strcmp(found, new), "after %d writes", olds + news);
        ++*(strcmp(found, old) ? &news : &olds);
    }
    ck_assert(olds > 10 && news > 10);
}
