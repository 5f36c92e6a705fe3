#include "ask/recorded_game.h"
#include "base/json_edit.h"
#include "trial/odds_parts.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_STRETCHES = 8, NARROW_TICKS = 100, MOST_NARROWINGS = 10, MOST_CONFIRMED = 2 };

/* In standard errors: a jump that is worth a closer look, and one that is a turn though many were looked at. */
static const double likely = 1.96, sure = 2.8;

static double share(const OddsPoint *point) {
    return (double)point->hits / point->runs;
}

static double change(const OddsPoint *from, const OddsPoint *to) {
    return fabs(share(to) - share(from));
}

static bool differs(const OddsPoint *a, const OddsPoint *b, double errors) {
    double both = (double)(a->hits + b->hits) / (a->runs + b->runs);
    return change(a, b) > errors * sqrt(both * (1 - both) * (1.0 / a->runs + 1.0 / b->runs));
}

static void add_point(Odds *odds, int32_t tick, int32_t runs) {
    int32_t at = 0;
    while (at < odds->points.count && odds->points.items[at].tick < tick) at++;
    if (at < odds->points.count && odds->points.items[at].tick == tick) return;
    VEC_PUSH(&odds->points, (OddsPoint){0});
    OddsPoint *point = odds->points.items + at;
    memmove(point + 1, point, sizeof *point * (size_t)(odds->points.count - 1 - at));
    *point = (OddsPoint){tick, .planned = runs};
}

/* The first of the two neighbours with the largest likely jump, among those that are wide or else among those that are
 * narrow and have had only `runs`. */
static OddsPoint *largest_jump(const Odds *odds, bool is_wide, int32_t runs) {
    OddsPoint *largest = NULL;
    for (OddsPoint *point = odds->points.items; point + 1 < odds->points.items + odds->points.count; point++) {
        bool is_open =
            is_wide ? point[1].tick - point->tick > NARROW_TICKS : MIN_OF(point->runs, point[1].runs) == runs;
        if (is_open && differs(point, point + 1, likely) &&
            (!largest || change(point, point + 1) > change(largest, largest + 1)))
            largest = point;
    }
    return largest;
}

/* Halves the jumps, and then tries the largest again with fresh seeds, since some will be luck. */
static bool explore(Odds *odds, int32_t runs, Error *error) {
    int32_t first = game_facts(odds->game).first_tick;
    int32_t last = MAX_OF(first, MIN_OF(MIN_OF(odds->certain, odds->to), odds->record.tape.last_tick));
    for (int64_t i = 0; i <= FIRST_STRETCHES; i++)
        add_point(odds, first + (int32_t)((last - first) * i / FIRST_STRETCHES), runs);
    bool ok = odds_play(odds, error);
    OddsPoint *jump;
    for (int i = 0; ok && i < MOST_NARROWINGS && (jump = largest_jump(odds, true, runs)); i++) {
        add_point(odds, (jump->tick + jump[1].tick) / 2, runs);
        ok = odds_play(odds, error);
    }
    for (int i = 0; ok && i < MOST_CONFIRMED && (jump = largest_jump(odds, false, runs)); i++) {
        jump->planned = jump[1].planned = 2 * runs;
        ok = odds_play(odds, error);
    }
    return ok;
}

static cJSON *default_condition(const Odds *odds, Error *error) {
    const Record *record = &odds->record;
    int64_t winner = db_int(record->db, "SELECT winner FROM match_row WHERE match_id = ?", "l", record->match);
    if (!winner) {
        error_format(error, ERROR_INVALID, "match %lld has no winner; give a condition, such as `won` for player 1",
                     (long long)record->match);
        return NULL;
    }
    cJSON *when = cJSON_CreateObject();
    json_put(when, "if", cJSON_CreateString("won"));
    json_put(when, "player", cJSON_CreateNumber((double)winner));
    return when;
}

/* A finished match is played to its end, whenever that comes. */
static bool read_request(Odds *odds, int32_t *runs, Error *error) {
    const cJSON *json = odds->request->json, *at = json_get(json, "at");
    Record *record = &odds->record;
    Reader reader = {json, error, false};
    GameFacts facts = game_facts(odds->game);
    bool is_over =
        db_int(record->db, "SELECT end_reason NOT NULL FROM match_row WHERE match_id = ?", "l", record->match);
    json_object(&reader, json, "when runs at to");
    *runs = json_int(&reader, json_get(json, "runs"), 1, ODDS_MOST_RUNS, ODDS_RUNS);
    odds->to = json_int(&reader, json_get(json, "to"), 1, LIMIT_MATCH_TICKS,
                        is_over ? facts.max_ticks : record->tape.last_tick);
    if (!json_list(&reader, at, ODDS_MOST_POINTS) && at)
        json_fail(&reader, at, ERROR_INVALID, "give at least one tick");
    JSON_EACH (tick, &reader, at)
        add_point(odds, json_int(&reader, tick, facts.first_tick, MIN_OF(odds->to, record->tape.last_tick), 0), *runs);
    when_read(&odds->when, &reader, odds->search.when, odds->game, 0);
    return !reader.failed;
}

static bool look_at_record(Odds *odds, Error *error) {
    Record *record = &odds->record;
    odds->search.to = odds->to;
    bool ok = search_match(&odds->search, record->db, record->match, error);
    odds->certain = odds->search.found.count ? odds->search.found.items->tick + odds->when.lasting - 1 : INT32_MAX;
    recorded_inputs_load(&odds->inputs, record->db, record->match, odds->game, 0, INT32_MAX);
    return ok;
}

/* Wilson's interval, at 95%. */
static void write_point(const OddsPoint *point, Writer *writer) {
    double square = likely * likely / point->runs, middle = (share(point) + square / 2) / (1 + square);
    double margin = sqrt(square * share(point) * (1 - share(point)) + square * square / 4) / (1 + square);
    writer_object(writer, NULL);
    writer_int(writer, "tick", point->tick);
    writer_int(writer, "runs", point->runs);
    writer_int(writer, "hits", point->hits);
    writer_fixed(writer, "low", lround((middle - margin) * ONE));
    writer_fixed(writer, "high", lround((middle + margin) * ONE));
    writer_int_or_null(writer, "hit_seed", point->hit_seed);
    writer_int_or_null(writer, "miss_seed", point->miss_seed);
    writer_end(writer);
}

typedef struct Turn {
    const OddsPoint *from, *to;
} Turn;

static int compare_turns(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    double lead = change(b->from, b->to) - change(a->from, a->to);
    return lead != 0 ? (lead > 0) - (lead < 0) : a->from->tick - b->from->tick;
}

static void write_turn(Record *record, Turn turn, Writer *writer) {
    writer_object(writer, NULL);
    writer_int(writer, "from", turn.from->tick);
    writer_int(writer, "to", turn.to->tick);
    writer_fixed(writer, "change", lround((share(turn.to) - share(turn.from)) * ONE));
    writer_string(writer, "text",
                  phrase(record, "The odds %s from %d in %d at tick %d to %d in %d at tick %d.%s",
                         share(turn.to) > share(turn.from) ? "rose" : "fell", turn.from->hits, turn.from->runs,
                         turn.from->tick, turn.to->hits, turn.to->runs, turn.to->tick,
                         odds_tell_story(record, turn.from->tick, turn.to->tick)));
    writer_end(writer);
}

/* A turn is a run of points whose ends differ, with no shorter such run in it. */
static void write_turns(Odds *odds, double errors, Writer *writer) {
    const OddsPoint *points = odds->points.items;
    Turn *turns = ARENA_NEW(&odds->record.arena, Turn, odds->points.count);
    int32_t count = 0;
    for (int32_t to = 1, earliest = 0; to < odds->points.count; to++)
        for (int32_t from = to - 1; from >= earliest; from--)
            if (differs(&points[from], &points[to], errors))
                turns[count++] = (Turn){&points[from], &points[earliest = to]};
    qsort(turns, (size_t)count, sizeof *turns, compare_turns);
    writer_array(writer, "turns");
    for (int32_t i = 0; i < count; i++) write_turn(&odds->record, turns[i], writer);
    writer_end(writer);
}

static void write_odds(Odds *odds, double errors, Writer *writer) {
    char *when = cJSON_PrintUnformatted(odds->search.when);
    writer_object(writer, NULL);
    writer_int(writer, "match", odds->record.match);
    writer_raw(writer, "when", when);
    writer_int(writer, "to", odds->to);
    writer_array(writer, "points");
    for (int32_t i = 0; i < odds->points.count; i++) write_point(&odds->points.items[i], writer);
    writer_end(writer);
    write_turns(odds, errors, writer);
    writer_end(writer);
    free(when);
    if (odds->inputs_played)
        warnings_add(odds->request->warnings, "inputs_replayed", NULL, NULL,
                     "outside players cannot answer a match that goes otherwise, so their inputs were replayed as they "
                     "were; %lld of %lld were refused",
                     (long long)odds->inputs_refused, (long long)odds->inputs_played);
}

bool odds_write(Db *db, int64_t match, const OddsRequest *request, Writer *writer, Error *error) {
    Odds odds = {request, .search = {request->json, json_get(request->json, "when"), "/when",
                                     .patience = request->patience, .warnings = request->warnings}};
    cJSON *own = NULL;
    int32_t runs;
    bool ok = record_open(&odds.record, db, match, error) &&
              (odds.game = recorded_game_load(db, match, INT32_MAX, &odds.record.tape.names, error)) &&
              (odds.search.when || (odds.search.when = own = default_condition(&odds, error))) &&
              read_request(&odds, &runs, error) && look_at_record(&odds, error);
    bool chooses = !odds.points.count;
    ok = ok && (chooses ? explore(&odds, runs, error) : odds_play(&odds, error));
    if (ok) write_odds(&odds, chooses ? sure : likely, writer);
    cJSON_Delete(own);
    free(odds.points.items);
    free(odds.search.found.items);
    when_free(&odds.when);
    input_queue_free(&odds.inputs);
    game_destroy(odds.game);
    return record_close(&odds.record, ok, error);
}
