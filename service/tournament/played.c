#include "tournament/played.h"

#include "tournament/sides.h"

#include <stdlib.h>

static DocumentHash match_key(const char *outline, const char *rules, const char *map, const char *first,
                              const char *second) {
    char joined[5 * sizeof(DocumentHash)];
    snprintf(joined, sizeof joined, "%s %s %s %s %s", outline, rules, map, first, second);
    return document_hash(joined);
}

static int compare_keys(const void *left, const void *right) {
    return memcmp(left, right, sizeof(DocumentHash));
}

Played played_read(Db *db, const Schedule *schedule) {
    Played played = {0};
    Query *rows = db_query(db,
                           "SELECT setup_hash, rules_hash, map_hash, a.bot_hash, b.bot_hash, m.match_id, " WINNING_SIDE
                           " FROM match_row m" JOIN_SIDES
                           " WHERE label = ? AND NOT hidden AND end_reason NOT NULL AND fork_tick IS NULL"
                           " AND a.bot_hash NOT NULL AND b.bot_hash NOT NULL",
                           "s", schedule_label(schedule));
    while (db_next(db, rows)) {
        DocumentHash key = match_key(query_text(rows, 0), query_text(rows, 1), query_text(rows, 2), query_text(rows, 3),
                                     query_text(rows, 4));
        VEC_PUSH(&played, (PlayedMatch){key, sqlite3_column_int64(rows, 5), query_int32(rows, 6)});
    }
    if (played.count) qsort(played.items, (size_t)played.count, sizeof(PlayedMatch), compare_keys);
    return played;
}

const PlayedMatch *played_find(const Played *played, const Schedule *schedule, const Pairing *pairing, uint32_t seed) {
    if (!played->count) return NULL;
    cJSON *setup = schedule_setup(schedule, pairing, seed);
    DocumentHash key = match_key(journal_outline_hash(setup).text, schedule->rules_hash.text, pairing->map->hash.text,
                                 pairing->bots[0]->hash.text, pairing->bots[1]->hash.text);
    cJSON_Delete(setup);
    return bsearch(&key, played->items, (size_t)played->count, sizeof(PlayedMatch), compare_keys);
}
