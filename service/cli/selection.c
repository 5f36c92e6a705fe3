#include "cli/selection.h"

#include "replay/matches.h"

#include <stdlib.h>

void cli_check_selection(const Invocation *invocation) {
    for (int32_t i = 0; i < invocation->positionals.count; i++) cli_id(invocation, i, "MATCH");
    if (option_given(invocation, "--label") != (invocation->positionals.count > 0)) return;
    Error error;
    error_format(&error, ERROR_INVALID, "give either MATCH or --label");
    exit(cli_misuse(invocation->subcommand, &error));
}

static bool select_labelled(Db *db, const char *label, MatchIds *matches, Error *error) {
    Query *rows = db_query(db, "SELECT match_id FROM matches WHERE label = ? ORDER BY match_id", "s", label);
    while (db_next(db, rows)) VEC_PUSH(matches, sqlite3_column_int64(rows, 0));
    if (matches->count) return true;
    Arena labels = {0};
    Suggestion known = {.typed = label};
    rows = db_query(db, "SELECT DISTINCT label FROM matches WHERE label NOT NULL", "");
    while (db_next(db, rows)) suggestion_offer(&known, arena_copy_text(&labels, query_text(rows, 0)));
    error_unknown(error, ERROR_NOT_FOUND, "label", &known);
    arena_free(&labels);
    return false;
}

bool cli_select_matches(const Invocation *invocation, Db *db, MatchIds *matches, Error *error) {
    if (!invocation->positionals.count) return select_labelled(db, option_text(invocation, "--label"), matches, error);
    for (int32_t i = 0; i < invocation->positionals.count; i++) {
        int64_t match = cli_id(invocation, i, "MATCH");
        if (!match_exists(db, match, error)) return false;
        int32_t at = 0;
        while (at < matches->count && matches->items[at] != match) at++;
        if (at == matches->count) VEC_PUSH(matches, match);
    }
    return true;
}
