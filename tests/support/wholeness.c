#include "support/wholeness.h"

#define COUNT(table, condition) "(SELECT count(*) FROM " table " WHERE match_id = m.match_id AND " condition ")"

static void check_ticks(const char *database) {
    // clang-format off
    const char *torn = query_rows(database,
        "SELECT match_id, tick, last_tick, taped, last_seq, events FROM (SELECT m.match_id, m.tick, t.last_tick, t.last_seq,"
        " (SELECT sum(last_tick - first_tick + 1) FROM tape_row WHERE match_id = m.match_id) AS taped,"
        COUNT("command_row", "1") "+" COUNT("blob_event_row", "1") "+" COUNT("unit_event_row", "1") "+"
        COUNT("decision_row", "1") "+" COUNT("action_mark_row", "1") "+" COUNT("action_row", "push_seq") "+"
        COUNT("action_row", "pop_seq") " AS events"
        " FROM match_row m LEFT JOIN tape_row t ON t.match_id = m.match_id"
        " AND t.first_tick = (SELECT max(first_tick) FROM tape_row WHERE match_id = m.match_id) WHERE NOT hidden)"
        " WHERE last_tick IS NOT tick OR taped != tick + 1 OR events != last_seq");
    // clang-format on
    ck_assert_msg(!*torn, "torn (match, tick, last on tape, ticks on tape, last seq, events): %s", torn);
}

static void check_owners(const char *database) {
    static const char *owners;
    if (!owners)
        owners =
            query_rows(database, "SELECT group_concat(printf('SELECT DISTINCT %%Q, match_id FROM %%s', t.name, t.name),"
                                 " ' UNION ALL ') FROM sqlite_schema t, pragma_table_info(t.name) c"
                                 " WHERE t.type = 'table' AND c.name = 'match_id'");
    const char *orphans =
        query_rows(database, "SELECT * FROM (%s) WHERE match_id NOT IN (SELECT match_id FROM match_row)", owners);
    ck_assert_msg(!*orphans, "rows of matches that are gone: %s", orphans);
}

static void check_documents(const char *database) {
    const char *odd = query_rows(
        database,
        "SELECT 'unused', hash FROM document_row WHERE hash NOT IN (SELECT hash FROM match_document_row) UNION"
        " SELECT 'missing', hash FROM match_document_row WHERE hash NOT IN (SELECT hash FROM document_row)");
    ck_assert_msg(!*odd, "documents: %s", odd);
}

void assert_record_is_whole(const char *database) {
    check_ticks(database);
    check_owners(database);
    check_documents(database);
}
