#include "tournament/standings.h"

#include "tournament/rating.h"
#include "tournament/sides.h"

#include <math.h>
#include <stdlib.h>

typedef struct Score {
    int64_t wins, draws, losses;
} Score;

typedef struct Entrant {
    const char *name, *hash; /* a remote player's hash is "" */
    int32_t index;           /* in the order of names and hashes */
    Score score;
    Rating rating;
    double median_win_ticks; /* infinite with no win */
} Entrant;

typedef struct Standings {
    VEC(Entrant) entrants;
    Score *scores; /* [a * count + b]: of a in the first seat, against b in the second */
    int64_t counted;
    Arena arena;
} Standings;

/* A team goes by its different bots, joined with plus signs. */
#define OF_SIDE(side, column, own)                                                                        \
    "iif(" side ".team IS NULL, " own ", (SELECT group_concat(" column ", '+') FROM (SELECT DISTINCT"     \
    " coalesce(bot, name, 'remote') AS who, bot_hash AS hash FROM player_row WHERE match_id = m.match_id" \
    " AND team = " side ".team ORDER BY 1, 2)))"
#define SIDE_COLUMNS(side)                                                  \
    OF_SIDE(side, "who", "coalesce(" side ".bot, " side ".name, 'remote')") \
    " AS " side ", coalesce(" OF_SIDE(side, "hash", side ".bot_hash") ", '') AS " side "_hash"

/* The test of the label is part of the text, so that its index is used. */
static Query *query_results(Db *db, const char *label, const char *select) {
    Text sql = {0};
    text_format(&sql,
                "WITH result AS (SELECT %s, %s, " WINNING_SIDE " AS winner, tick FROM match_row m" JOIN_SIDES
                " WHERE %s AND NOT hidden AND end_reason NOT NULL AND " HAS_NO_THIRD_SIDE ") %s",
                SIDE_COLUMNS("a"), SIDE_COLUMNS("b"), label ? "label = ?1" : "?1 IS NULL", select);
    Query *rows = db_query(db, sql.bytes, "s", label);
    text_free(&sql);
    return rows;
}

static void read_entrants(Standings *standings, Db *db, const char *label) {
    Query *rows =
        query_results(db, label, "SELECT a, a_hash FROM result UNION SELECT b, b_hash FROM result ORDER BY 1, 2");
    while (db_next(db, rows)) {
        Entrant entrant = {arena_copy_text(&standings->arena, query_text(rows, 0)),
                           arena_copy_text(&standings->arena, query_text(rows, 1)), standings->entrants.count,
                           .median_win_ticks = INFINITY};
        VEC_PUSH(&standings->entrants, entrant);
    }
}

static int compare_names(const void *left, const void *right) {
    const Entrant *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->hash, b->hash);
}

static Entrant *find_entrant(const Standings *standings, Query *row, int column) {
    return bsearch(&(Entrant){query_text(row, column), query_text(row, column + 1)}, standings->entrants.items,
                   (size_t)standings->entrants.count, sizeof(Entrant), compare_names);
}

static Score *first_seat(const Standings *standings, const Entrant *a, const Entrant *b) {
    return &standings->scores[a->index * standings->entrants.count + b->index];
}

static Score sum(Score a, Score b) {
    return (Score){a.wins + b.wins, a.draws + b.draws, a.losses + b.losses};
}

static Score turned(Score score) {
    return (Score){score.losses, score.draws, score.wins};
}

static Score both_seats(const Standings *standings, const Entrant *a, const Entrant *b) {
    return sum(*first_seat(standings, a, b), turned(*first_seat(standings, b, a)));
}

static int64_t played(Score score) {
    return score.wins + score.draws + score.losses;
}

static void read_scores(Standings *standings, Db *db, const char *label) {
    standings->scores = ARENA_NEW(&standings->arena, Score, standings->entrants.count * standings->entrants.count);
    Query *rows = query_results(db, label,
                                "SELECT a, a_hash, b, b_hash, sum(winner IS 1), sum(winner IS NULL), sum(winner IS 2)"
                                " FROM result GROUP BY 1, 2, 3, 4");
    while (db_next(db, rows)) {
        Entrant *a = find_entrant(standings, rows, 0), *b = find_entrant(standings, rows, 2);
        Score score = {sqlite3_column_int64(rows, 4), sqlite3_column_int64(rows, 5), sqlite3_column_int64(rows, 6)};
        *first_seat(standings, a, b) = score;
        a->score = sum(a->score, score);
        b->score = sum(b->score, turned(score));
        standings->counted += played(score);
    }
}

static void read_medians(Standings *standings, Db *db, const char *label) {
    Query *rows = query_results(db, label,
                                ", win AS (SELECT iif(winner = 1, a, b) AS name, iif(winner = 1, a_hash, b_hash) AS "
                                "hash, tick FROM result WHERE winner IN (1, 2))"
                                " SELECT name, hash, avg(tick) FROM (SELECT *, row_number() OVER (own ORDER BY tick) "
                                "AS place, count(*) OVER own AS wins"
                                " FROM win WINDOW own AS (PARTITION BY name, hash)) WHERE place IN ((wins + 1) / 2, "
                                "wins / 2 + 1) GROUP BY 1, 2");
    while (db_next(db, rows)) find_entrant(standings, rows, 0)->median_win_ticks = sqlite3_column_double(rows, 2);
}

static int compare_ranks(const void *left, const void *right) {
    const Entrant *a = left, *b = right;
    long gap = lround(b->rating.value) - lround(a->rating.value);
    int slower = (a->median_win_ticks > b->median_win_ticks) - (a->median_win_ticks < b->median_win_ticks);
    return gap ? (int)gap : slower ? slower : a->index - b->index;
}

static void rank(Standings *standings) {
    int32_t count = standings->entrants.count;
    Entrant *entrants = standings->entrants.items;
    double *points = ARENA_NEW(&standings->arena, double, count *count);
    Rating *ratings = ARENA_NEW(&standings->arena, Rating, count);
    for (int32_t cell = 0; cell < count * count; cell++) {
        Score score = both_seats(standings, &entrants[cell / count], &entrants[cell % count]);
        points[cell] = (double)score.wins + (double)score.draws / 2;
    }
    ratings_fit(points, count, ratings);
    for (int32_t i = 0; i < count; i++) entrants[i].rating = ratings[i];
    qsort(entrants, (size_t)count, sizeof *entrants, compare_ranks);
}

static void write_who(Writer *writer, const char *name_key, const char *hash_key, const Entrant *entrant) {
    writer_string(writer, name_key, entrant->name);
    writer_string(writer, hash_key, *entrant->hash ? entrant->hash : NULL);
}

static void write_score(Writer *writer, Score score) {
    writer_int(writer, "played", played(score));
    writer_int(writer, "wins", score.wins);
    writer_int(writer, "draws", score.draws);
    writer_int(writer, "losses", score.losses);
}

static void write_entrant(Writer *writer, const Entrant *entrant) {
    Rating rating = entrant->rating;
    writer_object(writer, NULL);
    write_who(writer, "bot", "bot_hash", entrant);
    write_score(writer, entrant->score);
    writer_int(writer, "rating", lround(rating.value));
    writer_int(writer, "rating_low", lround(rating.value - rating.margin));
    writer_int(writer, "rating_high", lround(rating.value + rating.margin));
    writer_real(writer, "median_win_ticks", entrant->median_win_ticks);
    writer_end(writer);
}

/* Against itself, a bot's results are those of the first seat. */
static void write_pairing(Writer *writer, const Standings *standings, const Entrant *a, const Entrant *b) {
    Score score = a == b ? *first_seat(standings, a, b) : both_seats(standings, a, b);
    if (!played(score)) return;
    writer_object(writer, NULL);
    write_who(writer, "bot", "bot_hash", a);
    write_who(writer, "opponent", "opponent_hash", b);
    write_score(writer, score);
    writer_end(writer);
}

static void write_all(Writer *writer, const Standings *standings, const char *label, int64_t labelled) {
    const Entrant *entrants = standings->entrants.items;
    int32_t count = standings->entrants.count;
    writer_object(writer, NULL);
    writer_string(writer, "label", label);
    writer_int(writer, "matches", standings->counted);
    writer_int(writer, "left_out", labelled - standings->counted);
    writer_array(writer, "standings");
    for (int32_t a = 0; a < count; a++) write_entrant(writer, &entrants[a]);
    writer_end(writer);
    writer_array(writer, "pairings");
    for (int32_t a = 0; a < count; a++)
        for (int32_t b = a; b < count; b++) write_pairing(writer, standings, &entrants[a], &entrants[b]);
    writer_end(writer);
    writer_end(writer);
}

bool standings_write(Db *db, const char *label, Writer *writer, Error *error) {
    Standings standings = {0};
    read_entrants(&standings, db, label);
    int32_t count = standings.entrants.count;
    bool ok =
        count <= MOST_ENTRANTS ||
        error_set(error, ERROR_LIMIT, "these matches have %d entrants, and the limit is %d; give a label with fewer",
                  count, MOST_ENTRANTS);
    if (ok && count) {
        read_scores(&standings, db, label);
        read_medians(&standings, db, label);
        rank(&standings);
    }
    int64_t labelled = label ? db_int(db, "SELECT count(*) FROM matches WHERE label = ?", "s", label)
                             : db_int(db, "SELECT count(*) FROM matches", "");
    if (ok) write_all(writer, &standings, label, labelled);
    free(standings.entrants.items);
    arena_free(&standings.arena);
    return db_ok(db, error) && ok;
}
