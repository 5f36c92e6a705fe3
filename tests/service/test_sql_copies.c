/* Each table function against a plain table that holds its rows. Whatever plan SQLite picks, the answers are equal. */
#include "base/random.h"
#include "sql/right_join.h"
#include "sql/rows.h"
#include "sql/statement.h"
#include "sql/vtable.h"
#include "support/json.h"
#include "support/process.h"

#include <stdlib.h>

enum { LAST_TICK = 40, RANDOM_FILTERS = 150 };

/* In a query, $A and $B are two calls in match 1, and $C is the first in match 2. $F is the function with no
 * arguments: $S is then the column for its second, and $a and $b are its two values. $I is the first own column. */
typedef struct Subject {
    Db db;
    const TableFunction *function;
    const char *live[128], *copied[128]; /* what each letter stands for */
    int32_t draws;
} Subject;

static int count_functions(void) {
    int count = 0;
    while (table_functions[count].name) count++;
    return count;
}

static const char *filled(const char *sql, const char *const *meanings) {
    Text text = {0};
    for (; *sql; sql++)
        if (*sql == '$')
            text_add_string(&text, meanings[(int)*++sql]);
        else
            text_add_byte(&text, *sql);
    return test_keep(text.bytes);
}

static const char *text_of(Subject *subject, const char *sql) {
    char *text = db_text(&subject->db, filled(sql, subject->copied), "");
    ck_assert_msg(text, "%s gives nothing: %s", sql, subject->db.error.detail);
    return test_keep(text);
}

static void define(Subject *subject, int letter, const char *live, const char *copied) {
    subject->live[letter] = live;
    subject->copied[letter] = copied ? copied : live;
}

static void copy_call(Subject *subject, int letter, int match, const char *second) {
    const char *call = test_format("%s(%d, %s)", subject->function->name, match, second);
    define(subject, letter, call, test_format("copy_%c", letter));
    db_script(&subject->db, test_format("CREATE TEMP TABLE copy_%c AS SELECT * FROM %s", letter, call));
    text_of(subject, test_format("SELECT 1 FROM $%c", letter));
}

static void subject_free(void *subject) {
    db_close(&((Subject *)subject)->db);
}

/* The two matches are alike, so that only the match tells their rows apart. */
static Subject *subject_create(int index) {
    Subject *subject = test_keep(memory_alloc(1, sizeof *subject));
    const TableFunction *function = subject->function = &table_functions[index];
    scratch_write("noter.json",
                  json_quotes("{'extends': 'macro', 'graphs': {'note': {'nodes': {'n': {"
                              "'set': {'@goal(units(worker))': 'centre'}, 'do': {'action': 'wait'}}}}}}"));
    scratch_write("rich.json",
                  json_quotes("{'extends': 'skirmish', 'stats': {'zeal': {'for': ['worker'], 'rate': 1, 'start': 0}},"
                              " 'weapons': {'flare': {'damage': 1, 'projectile': {'speed': 0.1}}},"
                              " 'statuses': {'lit': {'for': ['worker'], 'triggers': [{'on': 'gained',"
                              " 'effects': [{'fire': 'flare', 'at': 'centre'}]}]}}}"));
    for (int i = 0; i < 2; i++)
        cli_ok("run", "--db", "a.db", "--seed", "1", "--ticks", test_format("%d", LAST_TICK), "--bots",
               "noter.json,rush", "--rules", "rich.json");
    Error error;
    ck_assert(db_open(&subject->db, scratch_path("a.db"), SQLITE_OPEN_READWRITE, &error));
    test_defer(subject_free, subject);
    db_check(&subject->db, vtable_register(subject->db.handle));
    define(subject, 'S', function->follows_unit ? "of_unit" : "at_tick", NULL);
    define(subject, 'I', test_format("%.*s", (int)strcspn(function->columns + 2, " "), function->columns + 2), NULL);
    define(subject, 'a', function->follows_unit ? "2" : "21", NULL);
    define(subject, 'b', function->follows_unit ? "3" : "40", NULL);
    copy_call(subject, 'A', 1, subject->live['a']);
    copy_call(subject, 'B', 1, subject->live['b']);
    copy_call(subject, 'C', 2, subject->live['a']);
    define(subject, 'F', function->name, "copy_all");
    db_script(&subject->db,
              filled(test_format("CREATE TEMP TABLE copy_all (of_match INT, $S INT, match_id INT, tick INT%s);"
                                 "INSERT INTO copy_all SELECT 1, $a, * FROM $A UNION ALL SELECT 1, $b, *"
                                 " FROM $B UNION ALL SELECT 2, $a, * FROM $C",
                                 function->columns),
                     subject->copied));
    define(subject, 'K', function->key, NULL);
    define(subject, 'i', text_of(subject, "SELECT min($I) FROM $A"), NULL);
    define(subject, 'j', text_of(subject, "SELECT max($I) FROM $A"), NULL);
    return subject;
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* By the road that users' queries take. The rows are sorted, unless the query orders them. */
static char *answer(Subject *subject, const char *sql) {
    Statement statement;
    Error error;
    VEC(char *) lines = {0};
    for (bool ok = statement_open(&statement, &subject->db, sql, NULL); ok && statement_next(&statement);) {
        Writer line = {.text = &(Text){0}};
        for (int i = 0; i < sqlite3_column_count(statement.query); i++) statement_write_cell(&statement, i, &line);
        VEC_PUSH(&lines, line.text->bytes);
    }
    ck_assert_msg(statement_close(&statement, &error), "%s: %s", sql, error.detail);
    if (lines.count && !strstr(sql, "ORDER BY")) qsort(lines.items, (size_t)lines.count, sizeof(char *), compare_lines);
    Text all = {0};
    text_format(&all, "%d rows:", lines.count);
    for (int32_t i = 0; i < lines.count; i++) {
        text_format(&all, " [%s]", lines.items[i]);
        free(lines.items[i]);
    }
    free(lines.items);
    return all.bytes;
}

static void assert_same(Subject *subject, const char *sql) {
    char *live = answer(subject, filled(sql, subject->live)), *copied = answer(subject, filled(sql, subject->copied));
    ck_assert_msg(!strcmp(live, copied), "%s\ngives %.500s\n  for %.500s", filled(sql, subject->live), live, copied);
    free(live);
    free(copied);
}

TEST_EACH(a_key_tells_the_rows_apart, index, count_functions()) {
    Subject *subject = subject_create(index);
    cli_ok("run", "--db", "a.db", "--ticks", "600", "--rules", "village", "--map", "valley", "--bots", "elder");
    const char *sql = test_format("WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 3),"
                                  " f AS MATERIALIZED (SELECT f.* FROM n, $F(3, %s) f UNION ALL SELECT * FROM $A)"
                                  " SELECT count(*) FROM (SELECT 1 FROM f GROUP BY match_id, tick, $K"
                                  " HAVING count(*) > 1 OR (($K) = ($K)) IS NULL)",
                                  subject->function->follows_unit ? "n" : "200 * n");
    ck_assert_str_eq(test_keep(answer(subject, filled(sql, subject->live))), "1 rows: [0]");
}

TEST_EACH(calls_orders_and_limits_give_the_rows_of_a_copy, index, count_functions()) {
    static const char *const queries[] = {
        "SELECT * FROM $A WHERE tick BETWEEN 1 AND 3 OR tick BETWEEN 20 AND 23",
        "SELECT tick FROM $F WHERE (of_match=1 AND $S=$a AND tick=21) OR (of_match=1 AND $S=$b AND tick=40)",
        "SELECT match_id, tick, $I FROM $F WHERE (of_match = 1 AND $S = $a) OR (of_match = 2 AND $S = $a)",
        "SELECT tick, $I FROM $F WHERE (of_match=1 AND $S=$a AND $I=$j) OR (of_match=1 AND $S=$a AND tick>9)",
        "SELECT tick, $I FROM $F WHERE of_match = 1 AND ($S = $b OR $S = $a OR $S = $b)",
        "SELECT tick, $I FROM $F WHERE of_match IN (1, '1', 1.0, NULL) AND $S IN ($a, '$a', $b)",
        "SELECT tick, $I FROM $F WHERE of_match = 1 AND $S IN (SELECT $a UNION ALL SELECT '$a' UNION ALL SELECT $a.0)",
        "SELECT tick, $I FROM $F WHERE (of_match, $S) IN (SELECT 1, column1 FROM (VALUES ($a), ($b), ($a)))",
        "SELECT tick FROM $F WHERE of_match IN (2, 1) AND $S = $a ORDER BY tick",
        "SELECT tick FROM $F WHERE of_match = 1 AND $S IN ($b, $a) ORDER BY tick LIMIT 7 OFFSET 2",
        "SELECT tick FROM $F WHERE (of_match = 1 AND $S = $b) OR (of_match = 2 AND $S = $a) ORDER BY tick",
        "SELECT tick, count(*) FROM $F WHERE of_match = 1 AND $S IN ($b, $a) GROUP BY tick",
        "SELECT DISTINCT tick FROM $F WHERE of_match IN (2, 1) AND $S = $a",
        "SELECT DISTINCT match_id, tick, $K FROM $A, (VALUES (1), (2))",
        "SELECT tick FROM $A ORDER BY tick DESC LIMIT 3",
        "SELECT tick FROM $A WHERE $I = $j ORDER BY tick LIMIT 3 OFFSET 1",
        "SELECT $I FROM $A ORDER BY tick, $I DESC",
        "SELECT count(*) FROM (SELECT * FROM $A WHERE $I = $i OR $I = $j OR tick = 3 LIMIT 5 OFFSET 1)",
        "SELECT min(tick) FROM $F WHERE of_match = 1 AND $S IN ($b, $a)",
        "SELECT max(tick) FROM $A",
        "SELECT f.tick FROM (VALUES ($b), ($a), ($b)) v JOIN $F f ON of_match = 1 AND $S = column1 ORDER BY f.tick",
        "SELECT f.tick FROM match_row m CROSS JOIN $F f ON of_match = m.match_id AND $S = $a ORDER BY f.tick",
        "SELECT f.tick, count(*) FROM match_row m CROSS JOIN $F f ON of_match = m.match_id AND $S = $a GROUP BY f.tick",
        "SELECT v.*, f.$I FROM (VALUES ($a), (NULL), ($a)) v LEFT JOIN $F f ON of_match = 1 AND $S = column1",
        "SELECT (SELECT count(*) FROM $B b WHERE b.$I = a.$I OR b.tick = a.tick) FROM $A a",
        "SELECT * FROM $A a WHERE EXISTS (SELECT 1 FROM $A b WHERE b.$I = a.$I + 1 OR b.tick = a.tick + 30)",
        "SELECT * FROM $A WHERE $I NOT IN (SELECT $I FROM $C WHERE $I = $i OR tick = 99)",
        "SELECT * FROM $A UNION ALL SELECT * FROM $A UNION ALL SELECT * FROM $C",
        "SELECT tick, count(*) OVER (ORDER BY tick) FROM $A",
    };
    Subject *subject = subject_create(index);
    for (int i = 0; i < COUNT_OF(queries); i++) assert_same(subject, queries[i]);
}

TEST_EACH(every_kind_of_join_gives_the_rows_of_a_copy, index, count_functions()) {
    static const char *const kinds[] = {"JOIN", "CROSS JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
    static const char *const pairs[][2] = {
        {"$A", "$B"}, {"$A", "$A"}, {"$C", "$A"}, {"copy_B", "$A"}, {"$A", "copy_B"}};
    static const char *const terms[] = {
        "USING ($I)",
        "USING (match_id, tick, $K)",
        "ON b.tick = a.tick + 19 AND b.$I >= a.$I",
        "ON b.$I = a.$I + 1 OR b.tick = a.tick - 30",
        "ON b.$I IN (a.$I - $i, $j) AND b.tick IN (a.tick, 3.5, 3)",
        "ON b.$I = a.$I + 1 WHERE a.tick IS NULL OR b.match_id IS NULL",
        "ON b.tick = a.tick + 1 WHERE b.$I = $j OR b.tick < 2",
        "ON b.tick = a.tick AND b.$I = $j LEFT JOIN $B c ON c.$I = b.$I AND c.tick = 40"};
    Subject *subject = subject_create(index);
    int kind_count = sqlite3_libversion_number() < 3039000 ? 3 : COUNT_OF(kinds);
    for (int kind = 0; kind < kind_count; kind++) {
        for (int pair = 0; pair < COUNT_OF(pairs); pair++)
            for (int term = 0; term < COUNT_OF(terms); term++)
                assert_same(subject, test_format("SELECT a.tick, a.$I, b.tick, b.$I FROM %s a %s %s b %s",
                                                 pairs[pair][0], kinds[kind], pairs[pair][1], terms[term]));
        assert_same(subject, test_format("SELECT * FROM $A NATURAL %s $B", kinds[kind]));
        assert_same(subject,
                    test_format("SELECT b.tick FROM $A a %s $B b ON b.tick = a.tick + 19 ORDER BY 1", kinds[kind]));
    }
}

static int32_t draw(Subject *subject, int32_t bound) {
    return random_below(1, 0, subject->draws++, bound);
}

/* Mostly a value that the column holds, in one of the forms that SQLite may take for equal or near. */
static const char *random_value(Subject *subject, const char *column) {
    static const char *const odd[] = {"0", "-1", "NULL", "'a'", "x'02'", "1e30", "-1e30", "4294967298"};
    static const char *const endings[] = {"", "", "", " + 0.5", " + 0.0", " || ''", " || ' ' COLLATE RTRIM", " + 1"};
    if (!draw(subject, 4)) return odd[draw(subject, COUNT_OF(odd))];
    const char *held =
        text_of(subject, test_format("SELECT quote(%s) FROM $A LIMIT 1 OFFSET %d %% (SELECT count(*) FROM $A)", column,
                                     draw(subject, 1000)));
    return test_format("%s%s", held, endings[draw(subject, COUNT_OF(endings))]);
}

static const char *random_filter(Subject *subject, int depth) {
    static const char *const tests[] = {"=", "=", "<", "<=", ">", ">=", "IS", "<>"};
    if (depth && draw(subject, 4)) {
        const char *left = random_filter(subject, depth - 1), *right = random_filter(subject, depth - 1);
        return test_format("(%s %s %s)", left, draw(subject, 3) ? "OR" : "AND", right);
    }
    const char *column = draw(subject, 2) ? "tick" : "$I", *values[3];
    for (int i = 0; i < COUNT_OF(values); i++) values[i] = random_value(subject, column);
    switch (draw(subject, 6)) {
    case 0: return test_format("%s BETWEEN %s AND %s", column, values[0], values[1]);
    case 1: return test_format("%s IN (%s, %s, %s)", column, values[0], values[1], values[2]);
    case 2: return test_format("%s IN (SELECT %s UNION ALL SELECT %s)", column, values[0], values[1]);
    case 3: return test_format("(%s, match_id) > (%s, 0)", column, values[0]);
    default: return test_format("%s %s %s", column, tests[draw(subject, COUNT_OF(tests))], values[0]);
    }
}

TEST_EACH(random_filters_give_the_rows_of_a_copy, index, count_functions()) {
    Subject *subject = subject_create(index);
    for (int i = 0; i < RANDOM_FILTERS; i++) {
        const char *filter = random_filter(subject, i % 3);
        assert_same(subject, test_format("SELECT * FROM $A WHERE %s", filter));
        assert_same(subject, test_format("SELECT tick FROM $A WHERE %s ORDER BY tick", filter));
    }
}

TEST(only_a_call_after_right_join_is_made_a_subquery) {
    static const char *const cases[][2] = {
        {"a RIGHT JOIN f(1, (2)) USING (x)", "a RIGHT JOIN (SELECT * FROM f(1, (2))) AS f  USING (x)"},
        {"a right /* ( */ outer\njoin \"f\" (')') after",
         "a right /* ( */ outer\njoin (SELECT * FROM \"f\" (')')) after"},
        {"a RIGHT JOIN f(1) AS b RIGHT JOIN g(2)",
         "a RIGHT JOIN (SELECT * FROM f(1)) AS b RIGHT JOIN (SELECT * FROM g(2)) AS g "},
        {"'RIGHT JOIN f(1)' -- RIGHT JOIN f(1)"},
        {"a LEFT JOIN f(1) RIGHT JOIN t USING (x) JOIN f(2) RIGHT JOIN ((SELECT 1))"},
        {"a RIGHT JOIN f(1, '"},
        {"a RIGHT JOIN"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Text out = {0};
        right_join_wrap_calls(cases[i][0], &out);
        ck_assert_str_eq(test_keep(out.bytes), cases[i][cases[i][1] != NULL]);
    }
}
