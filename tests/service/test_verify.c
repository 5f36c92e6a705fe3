/* `verify` notices a change to any part of a record. */
#include "store/match_tables.h"
#include "support/json.h"
#include "support/process.h"
#include "support/query.h"

static void record_match(void) {
    scratch_write(
        "setup.json",
        json_quotes("{'seed': 1, 'map': {'width': 24, 'height': 16}, 'players': [{'bot': 'rush'}, {}], 'units': ["
                    "{'type': 'soldier', 'player': 1, 'x': 3, 'y': 3}, {'type': 'soldier', 'player': 1, 'x': 4, 'y': "
                    "3}, {'type': 'worker', 'player': 2, 'x': 15, 'y': 9}]}"));
    cli_ok("run", "--setup", "setup.json", "--db", "true.db");
    assert_contains(cli_ok("verify", "1", "--db", "true.db"), "ok");
}

static const cJSON *verdict_after(const char *change) {
    scratch_write("change.sql", change);
    ck_assert_str_ne(
        expect_exit(shell("rm -f a.db*; cp true.db a.db && sqlite3 a.db '.read change.sql' 'SELECT total_changes()'"),
                    0)
            .out,
        "0\n");
    Outcome found = cli("verify", "1", "--db", "a.db", "--json");
    ck_assert_msg(found.status == 1 && *found.out, "after %s: %s%s", change, found.out, found.err);
    return json_at(json_of(found.out), "divergence");
}

static int history_table_count(void) {
    int count = 0;
    for (const MatchTable *table = match_tables; table->name; table++) count += table->view != NULL;
    return count;
}

static const MatchTable *history_table(int index) {
    const MatchTable *table = match_tables;
    while (!table->view || index--) table++;
    return table;
}

TEST_EACH(it_names_a_history_row_that_was_changed_deleted_or_added, index, history_table_count()) {
    sanitize_only_if(index < 2);
    record_match();
    const MatchTable *table = history_table(index);
    const char *key = test_format("%s%s", table->key, table->rest_of_key);
    const char *last =
        test_format("(%s) = (SELECT %s FROM %s ORDER BY %s DESC LIMIT 1)", key, key, table->name, table->key);
    char *columns = (char *)query_rows("true.db", "SELECT name FROM pragma_table_info('%s') WHERE cid", table->name),
         *rest;
    for (char *column = strtok_r(columns, "\n", &rest); column; column = strtok_r(NULL, "\n", &rest)) {
        const char *value = !strcmp(column, "packed") ? "x'39'" : test_format("coalesce(%s, 0) + 1000", column);
        const cJSON *found =
            verdict_after(test_format("UPDATE %s SET %s = %s WHERE %s;", table->name, column, value, last));
        ck_assert_str_eq(text_at(found, "view"), table->view);
        ck_assert_str_eq(text_at(found, "fields/0/table"), table->name);
    }
    const cJSON *found = verdict_after(test_format("DELETE FROM %s WHERE %s;", table->name, last));
    ck_assert_str_eq(text_at(found, "view"), table->view);
    assert_json(found, "fields/0/a", "null");
    if (!strcmp(table->key, "seq"))
        ck_assert_int_eq(int_at(found, "seq"), query_int("true.db", "SELECT max(seq) FROM %s", table->name));
    found = verdict_after(test_format("CREATE TEMP TABLE t AS SELECT * FROM %1$s LIMIT 1; UPDATE t SET %2$s = 9999; "
                                      "INSERT INTO %1$s SELECT * FROM t;",
                                      table->name, table->key));
    assert_json(found, "fields/0/id", "9999");
}

TEST(it_names_a_result_that_was_changed) {
    static const char *const changes[][2] = {
        {"winner", "2"}, {"end_reason", "'max_ticks'"}, {"seed", "2"},    {"hash", "'0'"},
        {"fog", "1"},    {"rules_hash", "map_hash"},    {"map", "'duel'"}};
    record_match();
    for (int i = 0; i < COUNT_OF(changes); i++)
        ck_assert_str_eq(
            text_at(verdict_after(test_format("UPDATE match_row SET %s = %s;", changes[i][0], changes[i][1])),
                    "result"),
            changes[i][0]);
    assert_json(verdict_after("UPDATE player_row SET bot = 'macro' WHERE player = 1;"), "result", "'players'");
    assert_json(verdict_after("UPDATE name_row SET text = 'won' WHERE text = 'died';"), "view", "'names'");
    assert_json(verdict_after("UPDATE match_row SET tick = tick - 1;"), "view", "'units'");
    verdict_after("DELETE FROM action_row; DELETE FROM decision_row; DELETE FROM unit_event_row;");
    assert_contains(expect_exit(cli("verify", "1", "--db", "a.db"), 1).out, "at tick 0, in unit_events at seq 1");
}
