/* Files of each released format open whole. */
#include "debrief/game.h"
#include "support/server.h"

#define FOLDER "tests/fixtures/format1/"

static void copy_in(const char *name) {
    size_t size;
    const char *bytes = test_read(test_format(FOLDER "%s", name), &size);
    scratch_write_bytes(name, bytes, size);
}

/* Every row of every view, and of the table functions at every tick. */
static void assert_rows(const char *database, const char *sums) {
    copy_in("queries.txt");
    Outcome found = shell("while read -r query; do \"$DEBRIEF\" sql --db %s --format csv \"$query\" > rows || exit;"
                          " LC_ALL=C sort rows | cksum; done < queries.txt",
                          database);
    ck_assert_str_eq(expect_exit(found, 0).out, test_read(test_format(FOLDER "%s", sums), NULL));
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

TEST(a_database_of_format_1_opens_whole) {
    copy_in("database.db");
    assert_rows("database.db", "database.sums");
    Server *server = server_start("database.db");
    ck_assert_str_eq(text_at(api_get(server, "/bots/keen"), "about"), "A stored bot.");
    ck_assert_int_eq(int_at(api_get(server, "/matches/2/inputs?pending=true"), "inputs/0/tick"), 400);
    for (int match = 1; match <= 3; match++) assert_usable(server, match);
}

TEST(an_export_of_format_1_opens_and_imports_whole) {
    copy_in("export.db");
    cli_ok("import", "export.db", "--db", "a.db");
    assert_rows("a.db", "export.sums");
    assert_rows("export.db", "export.sums");
    assert_usable(server_start("a.db"), 1);
}
