#include "sql/rows.h"
#include "support/json.h"
#include "support/process.h"
#include "support/query.h"

static void play_two(void) {
    cli_ok("run", "--bots", "idle,idle", "--ticks", "1");
    cli_ok("run", "--bots", "macro,rush", "--seed", "1", "--ticks", "250", "--label", "x");
    cli_ok("run", "--rules", "village", "--map", "valley", "--bots", "elder", "--seed", "1", "--ticks", "300",
           "--label", "x");
}

/* Reads the words of a result, one at a time. */
#define EACH_LINE(line, text)                                                             \
    for (char *rest_##line, *(line) = strtok_r((char *)(text), "\n", &rest_##line); line; \
         (line) = strtok_r(NULL, "\n", &rest_##line))

TEST(each_view_that_the_manual_lists_is_a_table_with_the_same_rows) {
    const char *manual = strstr(test_read("docs/sql.md", NULL), "\n## Views");
    play_two();
    cli_ok("unpack", "--label", "x", "-o", "plain.db");
    for (const char *at = manual; (at = strstr(at + 1, "\n### `"));) {
        const char *view = test_format("%.*s", (int)strcspn(at + 6, "`"), at + 6);
        const char *kept = test_format("SELECT * FROM plain.%s", view),
                   *real = test_format("SELECT * FROM main.%s WHERE match_id > 1", view);
        ck_assert_str_eq(
            expect_exit(shell("sqlite3 debrief.db \"ATTACH 'plain.db' AS plain; SELECT (SELECT count(*) FROM (%1$s)) ="
                              " (SELECT count(*) FROM (%2$s)), (SELECT count(*) FROM (%2$s EXCEPT %1$s))\"",
                              kept, real),
                        0)
                .out,
            "1|0\n");
    }
    ck_assert_int_eq(query_int("plain.db", "SELECT count(*) FROM sqlite_schema WHERE type != 'table'"), 0);
}

TEST(each_function_of_a_tick_is_sampled) {
    play_two();
    cli_ok("unpack", "3", "2", "-o", "plain.db", "--every", "100");
    ck_assert_str_eq(query_rows("plain.db", "SELECT DISTINCT match_id, tick FROM players_at"),
                     "3|0\n3|100\n3|200\n3|300\n2|0\n2|100\n2|200");
    scratch_write(
        "mechanics.json",
        json_quotes(
            "{'map': {'width': 20, 'height': 9}, 'rules': {'extends': 'skirmish',"
            " 'stats': {'fame': {'of': 'players'}}, 'statuses': {'hale': {'for': ['worker'], 'while': 'hp > 0'}},"
            " 'weapons': {'dart': {'damage': 1, 'range': 6, 'cooldown': 50, 'projectile': {'speed': 0.01}}},"
            " 'units': {'grenadier': {'weapons': ['dart']}}},"
            " 'units': [{'type': 'grenadier', 'player': 1, 'x': 2, 'y': 4},"
            " {'type': 'worker', 'player': 2, 'x': 7, 'y': 4}]}"));
    cli_ok("run", "--setup", "mechanics.json", "--ticks", "200");
    cli_ok("unpack", "2", "4", "-o", "plain.db", "--every", "100");
    for (const TableFunction *function = table_functions; function->name; function++) {
        if (function->follows_unit) continue;
        int match = strstr("stats_at statuses_at projectiles_at", function->name) ? 4 : 2;
        const cJSON *real =
            json_of(cli_ok("sql", "--json", test_format("SELECT * FROM %s(%d, 200)", function->name, match)));
        const cJSON *kept =
            json_of(expect_exit(shell("sqlite3 -json plain.db 'SELECT * FROM %s WHERE match_id = %d AND tick = 200'",
                                      function->name, match),
                                0)
                        .out);
        ck_assert_int_eq(count_at(kept, ""), count_at(real, "rows"));
        for (int column = 0; column < count_at(real, "columns"); column++)
            ck_assert_str_eq(print_at(kept, test_format("-1/%s", text_at(real, test_format("columns/%d", column)))),
                             print_at(real, test_format("rows/-1/%d", column)));
    }
}

TEST(every_cell_is_of_its_column_s_declared_type) {
    play_two();
    cli_ok("unpack", "2", "3", "-o", "plain.db");
    EACH_LINE(
        check,
        query_rows(
            "plain.db",
            "SELECT printf('SELECT count(*) FROM %%s WHERE typeof(\"%%s\") NOT IN (%%Q, ''null'')',"
            " t.name, c.name, lower(c.type)) FROM sqlite_schema t, pragma_table_info(t.name) c WHERE c.type != 'ANY'"))
    ck_assert_msg(!query_int("plain.db", "%s", check), "%s", check);
    ck_assert_str_eq(query_rows("plain.db", "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
                                            " WHERE c.type NOT IN ('INTEGER', 'REAL', 'TEXT')"),
                     "decision_steps|value\ndecision_steps|bound\nmemory_at|value");
}

TEST(it_replaces_only_its_own_kind_of_file_and_leaves_none_when_it_fails) {
    play_two();
    cli_ok("unpack", "2", "-o", "plain.db");
    cli_ok("unpack", "1", "-o", "plain.db");
    ck_assert_str_eq(expect_exit(cli("unpack", "2", "9", "-o", "plain.db"), 1).err, "debrief: there is no match 9\n");
    ck_assert_str_eq(query_rows("plain.db", "SELECT match_id FROM matches"), "1");
    expect_exit(cli("matches", "--db", "plain.db"), 1);
    cli_ok("export", "1", "-o", "bug.db");
    assert_contains(expect_exit(cli("unpack", "1", "-o", "bug.db"), 1).err, "--force");
    assert_contains(expect_exit(cli("unpack", "1", "-o", "debrief.db", "--force"), 1).err, "the database itself");
    cli_ok("unpack", "1", "-o", "bug.db", "--force");
    expect_exit(shell("sqlite3 debrief.db \"UPDATE tape_row SET bytes = x'00' WHERE match_id = 3\""), 0);
    expect_exit(cli("unpack", "2", "3", "-o", "new.db"), 1);
    ck_assert_str_eq(shell("ls | grep new").out, "");
}
