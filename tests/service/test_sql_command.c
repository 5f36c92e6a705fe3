/* debrief sql */
#include "support/query.h"
#include "support/server.h"

static void record(void) {
    cli_ok("run", "--ticks", "5", "--seed", "7");
}

TEST(a_table_is_aligned_and_safe_for_a_terminal) {
    record();
    ck_assert_str_eq(cli_ok("sql", "SELECT seed, char(27) || '[2J' AS text, NULL AS none, x'0a' AS bytes FROM matches"),
                     "seed  text     none  bytes\n"
                     "   7  \\x1b[2J        0a\n");
}

TEST(json_holds_no_control_character) {
    record();
    assert_contains(cli_ok("sql", "--json", "SELECT char(27, 127, 155, 160)"), "[[\"\\u001b\\u007f\\u009b\xc2\xa0\"]]");
}

TEST(csv_is_quoted_and_holds_no_formula) {
    record();
    ck_assert_str_eq(
        cli_ok("sql", "--format", "csv",
               "SELECT -1.5 AS \"=a\", '=1+1' b, ' @x' c, 'x,\"y\"' || char(10) d, '' e, NULL f, '-2' g, char(9) h"),
        "'=a,b,c,d,e,f,g,h\r\n-1.5,'=1+1,' @x,\"x,\"\"y\"\"\n\",\"\",,'-2,\"'\t\"\r\n");
}

TEST(json_is_what_the_route_gives_but_has_no_row_limit) {
    record();
    const char *sql = "SELECT * FROM units_at(1, 5)";
    const char *body = api(server_start("debrief.db"), "POST /sql", "{'sql': '%s'}", sql)->body;
    ck_assert(!strcmp(cli_ok("sql", sql, "--json"), body) && !strcmp(cli_ok("sql", sql, "--format", "json"), body));
    const cJSON *many = json_of(
        cli_ok("sql", "--json", "WITH r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r LIMIT 100001"));
    ck_assert_int_eq(count_at(many, "rows"), 100001);
}

TEST(a_parameter_keeps_its_type) {
    record();
    assert_contains(cli_ok("sql", "SELECT :a, :b, :c, :d, :e, :f, :g", "--json", "--param", "a=9007199254740993",
                           "--param=b=-2.5", "--param", "c=x=y", "--param", "d=007", "--param", "e=\"7\"", "--param",
                           "f=null", "--param", "g="),
                    "[[9007199254740993,-2.5,\"x=y\",\"007\",\"7\",null,\"\"]]");
    assert_contains(expect_exit(cli("sql", "deaths"), 2).err, ":match has no value; give it with --param");
    assert_contains(expect_exit(cli("sql", "deaths", "--param", "match"), 2).err, "NAME=VALUE");
    assert_contains(expect_exit(cli("sql", "deaths", "--param", "a=1", "--param", "a=2"), 2).err, "given twice");
}

TEST(a_query_may_come_from_a_file_or_the_cookbook) {
    record();
    scratch_write("saved.sql", "\xef\xbb\xbf-- A comment\r\nSELECT seed\r\nFROM matches;\r\n");
    ck_assert_str_eq(shell("\"$DEBRIEF\" sql - < saved.sql").out, "seed\n   7\n");
    ck_assert_str_eq(cli_ok("sql", "-- A comment\nSELECT seed FROM matches"), "seed\n   7\n");
    scratch_write_bytes("wide.sql", "S\0E\0", 4);
    assert_contains(expect_exit(shell("\"$DEBRIEF\" sql - < wide.sql"), 1).err, "save it as UTF-8");
    assert_contains(cli_ok("sql", "--list"), "Who died, to whom, and doing what?\n");
    assert_contains(expect_exit(cli("sql", "death"), 2).err, "the nearest known is \"deaths\"");
    expect_exit(cli("sql"), 2);
}

TEST(a_query_that_fails_prints_no_rows_and_changes_nothing) {
    assert_contains(expect_exit(cli("sql", "SELECT 1"), 1).err, "no such database");
    record();
    assert_contains(expect_exit(cli("sql", "DELETE FROM match_row"), 1).err, "may only read");
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM matches"), 1);
    for (int i = 0; i < 3; i++)
        ck_assert_str_eq(
            expect_exit(cli("sql", "SELECT * FROM units_at(1, 6)", "--format", ARGV("table", "csv", "json")[i]), 1).out,
            "");
}
