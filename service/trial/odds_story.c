/* What happened while the odds turned. */
#include "trial/odds_parts.h"

enum { MOST_DRAWS_TOLD = 4, MOST_KINDS_TOLD = 4 };

static void add_if_it_draws(void *sql, const Term *term) {
    if (term->draws) text_format(sql, " OR ' ' || condition || ' ' GLOB '*[^a-z_$@]%s[^a-z_]*'", term->name);
}

/* A draw that was made seldom, or that led to an action, is the likelier to have mattered. */
static void tell_draws(Record *record, int32_t from, int32_t to, Text *text) {
    Text sql = {0};
    text_add_string(&sql, "SELECT player, node, condition, passed, min(tick), decision_id, count(*), kind = "
                          "'condition' FROM decision_steps"
                          " WHERE match_id = ?1 AND tick > ?2 AND tick <= ?3 AND (0");
    game_each_term(add_if_it_draws, &sql);
    text_add_string(&sql, ") GROUP BY 1, 2, 3, 4 ORDER BY 8 DESC, 4 DESC, 7, 5 LIMIT ?4");
    Query *rows = db_query(record->db, sql.bytes, "liii", record->match, from, to, MOST_DRAWS_TOLD);
    text_free(&sql);
    while (db_next(record->db, rows))
        text_format(text, " At tick %d, player %d's bot drew at %s: `%s` %s%s (decision %d).", query_int32(rows, 4),
                    query_int32(rows, 0), query_text(rows, 1), query_text(rows, 2),
                    !query_int32(rows, 7)  ? "was picked"
                    : query_int32(rows, 3) ? "held"
                                           : "failed",
                    query_int32(rows, 6) > 1 ? phrase(record, ", %d times in all", query_int32(rows, 6)) : "",
                    query_int32(rows, 5));
}

/* The rows are a player, a name and a count, in the order of the players. */
static void tell_tallies(Record *record, Query *rows, const char *verb, Text *text) {
    int32_t told = 0;
    for (int32_t player = -1; db_next(record->db, rows); player = query_int32(rows, 0)) {
        if (query_int32(rows, 0) != player) {
            text_format(text, "%s Player %d %s", told ? "." : "", query_int32(rows, 0), verb);
            told = 0;
        }
        if (told < MOST_KINDS_TOLD)
            text_format(text, "%s %d %s", told ? "," : "", query_int32(rows, 2),
                        record_name(record, query_int32(rows, 1)));
        if (told++ == MOST_KINDS_TOLD) text_add_string(text, " and more");
    }
    if (told) text_add_byte(text, '.');
}

const char *odds_tell_story(Record *record, int32_t from, int32_t to) {
    Text text = {0};
    tell_draws(record, from, to, &text);
    tell_tallies(record,
                 db_query(record->db,
                          "SELECT player, action, count(*) FROM command_row WHERE match_id = ? AND tick > ? AND tick "
                          "<= ? AND status != ?"
                          " GROUP BY 1, 2 ORDER BY 1, 3 DESC",
                          "liii", record->match, from, to, WORD_REFUSED),
                 "ordered", &text);
    tell_tallies(record,
                 db_query(record->db,
                          "SELECT player, type, count(*) FROM unit_row WHERE match_id = ? AND died_tick > ? AND "
                          "died_tick <= ? AND player"
                          " GROUP BY 1, 2 ORDER BY 1, 3 DESC",
                          "lii", record->match, from, to),
                 "lost", &text);
    return text.length ? phrase_keep(record, &text) : " No bot drew, no command came and nothing was lost in between.";
}
