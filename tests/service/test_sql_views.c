/* The public views: how SQLite reads them, and what the manual says of them. */
#include "sql/rows.h"
#include "store/db.h"
#include "support/follow.h"
#include "support/query.h"

#include <stdlib.h>

static const char *const views[] = {"matches",       "players",        "units",         "inputs",        "commands",
                                    "command_units", "blob_events",    "action_events", "action_spans",  "unit_events",
                                    "decisions",     "decision_steps", "bot_nodes",     "node_coverage", "effects"};

static Db recorded(void) {
    cli_ok("run", "--ticks", "1");
    Db db;
    Error error;
    ck_assert(db_open(&db, scratch_path("debrief.db"), SQLITE_OPEN_READWRITE, &error));
    return db;
}

/* The first step of the plan that reads a table other than by its match; NULL if there is none. What
 * SQLite has copied from a view bears the view's name, or `one` or `two`, and may be read in any way. */
static const char *stray_step(Db *db, const char *sql) {
    Query *plan = db_prepare(db, test_format("EXPLAIN QUERY PLAN %s", sql));
    const char *stray = NULL;
    while (!stray && db_next(db, plan)) {
        const char *step = query_text(plan, 3), *name = strchrnul(step, ' ');
        bool is_own_line = !strcmp(step, "SCAN CONSTANT ROW") || !strcmp(name, " line"); /* of `effects` */
        bool reads = !is_own_line && (!strncmp(step, "SCAN ", 5) || !strncmp(step, "SEARCH ", 7));
        bool is_copy = reads && (!strncmp(name, " one", 4) || !strncmp(name, " two", 4));
        if (reads && !is_copy && !strstr(step, "(match_id=?") && !strstr(step, "(rowid=?") &&
            !strstr(step, "AUTOMATIC"))
            stray = test_format("%s", step);
    }
    sqlite3_finalize(plan);
    ck_assert_msg(!db->error.code, "%s: %s", sql, db->error.detail);
    return stray;
}

static void expect_keyed(Db *db, const char *sql) {
    const char *stray = stray_step(db, sql);
    ck_assert_msg(!stray, "%s: %s", sql, stray);
}

static bool has_column(Db *db, const char *view, const char *column) {
    return db_int(db, "SELECT count(*) FROM pragma_table_info(?) WHERE name = ?", "ss", view, column);
}

TEST(a_view_filtered_on_its_match_reads_no_other) {
    Db db = recorded();
    for (int i = 0; i < COUNT_OF(views); i++) {
        expect_keyed(&db, test_format("SELECT * FROM %s one WHERE match_id = 1", views[i]));
        expect_keyed(&db, test_format("SELECT count(*) FROM %s one WHERE match_id = :match", views[i]));
        ck_assert_ptr_nonnull(stray_step(&db, test_format("SELECT * FROM %s one WHERE match_id + 0 = 1", views[i])));
    }
    db_close(&db);
}

TEST(an_effect_finds_its_causes_by_their_index) {
    Db db = recorded();
    int searches = 0;
    Query *plan = db_prepare(&db, "EXPLAIN QUERY PLAN SELECT * FROM effects WHERE match_id = 1");
    while (db_next(&db, plan)) searches += strstr(query_text(plan, 3), "occasion=?") != NULL;
    sqlite3_finalize(plan);
    ck_assert_int_eq(searches, 3);
    db_close(&db);
}

/* SQLite cannot flatten these two into a LEFT JOIN, so there the match must be named again. */
static bool is_compound(const char *view) {
    return !strcmp(view, "action_events") || !strcmp(view, "decision_steps");
}

TEST_EACH(a_join_of_two_views_reads_no_other_match, key, 6) {
    const char *id = ARGV("unit_id", "command_id", "action_id", "input_id", "decision_id", "player")[key];
    Db db = recorded();
    int pairs = 0;
    for (int i = 0; i < COUNT_OF(views) * COUNT_OF(views); i++) {
        const char *one = views[i / COUNT_OF(views)], *two = views[i % COUNT_OF(views)];
        if (!has_column(&db, one, id) || !has_column(&db, two, id)) continue;
        pairs++;
        expect_keyed(&db, test_format("SELECT * FROM %s one JOIN %s two USING (match_id, %s) WHERE match_id = :match",
                                      one, two, id));
        expect_keyed(&db, test_format("SELECT * FROM %s one LEFT JOIN %s two ON two.match_id = %s AND two.%s = one.%s"
                                      " WHERE one.match_id = 1",
                                      one, two, is_compound(two) ? "1" : "one.match_id", id, id));
    }
    ck_assert_int_ge(pairs, 4);
    db_close(&db);
}

/* The names in the first cells of the table under a heading, as "a,b,c". */
static const char *documented_columns(const char *doc, const char *name) {
    const char *at = strstr(doc, test_format("\n### `%s", name));
    while (at && !strchr("`(", at[strlen("\n### `") + strlen(name)]))
        at = strstr(at + 1, test_format("\n### `%s", name));
    ck_assert_msg(at, "docs/sql.md has no heading for %s", name);
    const char *end = strstr(at + 1, "\n#"), *columns = "";
    while ((at = strstr(at + 1, "\n| `")) && (!end || at < end))
        for (const char *word = at + 3; *word == '`'; word += strspn(word, ", ")) {
            int length = (int)strcspn(word + 1, "`");
            columns = test_format("%s%s%.*s", columns, *columns ? "," : "", length, word + 1);
            word += length + 2;
        }
    return columns;
}

static void expect_documented(const Server *server, const char *doc, const char *name, const char *heading) {
    const cJSON *reply =
        expect(api(server, "POST /sql",
                   "{'sql': 'SELECT group_concat(name) FROM pragma_table_info(?)', 'params': ['%s']}", name),
               200);
    const char *real = text_at(reply, "rows/0/0"), *documented = documented_columns(doc, heading);
    ck_assert_msg(!strcmp(real, documented), "%s has %s, and docs/sql.md says %s", name, real, documented);
}

TEST(the_manual_lists_the_real_columns_and_queries) {
    const char *doc = test_read(test_keep(realpath("docs/sql.md", NULL)), NULL);
    Server *server = server_start("debrief.db");
    for (int i = 0; i < COUNT_OF(views); i++) expect_documented(server, doc, views[i], views[i]);
    for (const TableFunction *function = table_functions; function->name; function++)
        expect_documented(server, doc, function->name, function->follows_unit ? "units_at" : function->name);
    const cJSON *query;
    cJSON_ArrayForEach (query, json_at(api_get(server, "/queries"), "queries"))
        ck_assert_msg(strstr(doc, test_format("| `%s` |", text_at(query, "name"))), "docs/sql.md lacks %s",
                      text_at(query, "name"));
}

TEST(the_manual_can_be_followed) {
    follow_doc("docs/sql.md", server_start("debrief.db"));
}

TEST(a_unit_s_event_tells_where_it_stood) {
    scratch_write("setup.json", json_quotes("{'map': {'width': 32, 'height': 16}, 'units': ["
                                            "{'type': 'soldier', 'player': 1, 'x': 9.25, 'y': 3.5},"
                                            "{'type': 'base', 'player': 2, 'x': 12.5, 'y': 4.5}]}"));
    cli_ok("run", "--setup", "setup.json", "--seed", "1");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT DISTINCT event, unit_id, at_x, at_y FROM unit_events"
                                              " WHERE event != 'activity' ORDER BY 1, 2"),
                     "born|1|9.25|3.5\nborn|2|12.5|4.5\ndamaged|2|12.5|4.5\ndied|2|12.5|4.5");
    cli_ok("run", "--seed", "1", "--ticks", "400");
    const char *sql = "SELECT count(*) > 10, min(at_x IS x AND at_y IS y) FROM unit_events e"
                      " JOIN units_at(2, e.tick) USING (unit_id) WHERE e.match_id = 2 AND event = 'mined'";
    assert_json(json_of(cli_ok("sql", "--json", sql)), "rows", "[[1, 1]]");
}
