#include "tournament/compare.h"

#include "explain/parting.h"
#include "tournament/played.h"

#include <math.h>
#include <stdlib.h>

enum { OLD, NEW };
enum { LOSS, DRAW, WIN }; /* in half points */

typedef struct Pair {
    int64_t matches[2];
    int results[2];
} Pair;

/* Of some pairs: how many had each result for the old bot, with each for the new. */
typedef struct Tally {
    int64_t pairs[3][3], count;
} Tally;

/* The pairs that first part at one node. */
typedef struct Branching {
    const char *graph, *node;
    Tally tally;
    Pair example; /* one whose result moved most */
    int32_t example_tick;
} Branching;

typedef struct Comparison {
    Db *db;
    const Schedule *schedule;
    const Contender *versions[2];
    Played played;
    Tally all;
    VEC(Branching) branchings;
    int64_t unchanged;
    Arena arena;
} Comparison;

/* Agresti and Min's interval for matched pairs: half a pair is added to each of the four ways to win and lose. */
Estimate compare_interval(double sum, double sum_of_squares, int64_t count) {
    double pairs = (double)count + 2, mean = sum / pairs;
    double margin = 1.959964 * sqrt(sum_of_squares + 1 - sum * mean) / pairs;
    return (Estimate){fmax(mean - margin, -1), fmin(mean + margin, 1)};
}

static void tally_add(Tally *tally, const Pair *pair) {
    tally->pairs[pair->results[OLD]][pair->results[NEW]]++;
    tally->count++;
}

static int64_t tally_results(const Tally *tally, int version, int result) {
    int64_t count = 0;
    for (int other = LOSS; other <= WIN; other++)
        count += version == OLD ? tally->pairs[result][other] : tally->pairs[other][result];
    return count;
}

static int movement(const Pair *pair) {
    return abs(pair->results[NEW] - pair->results[OLD]);
}

static void add_parting(Comparison *comparison, const Pair *pair, const Parting *parting) {
    const char *graph = parting->graph ? parting->graph : "", *node = parting->node ? parting->node : "";
    int32_t at = 0;
    while (at < comparison->branchings.count && (strcmp(comparison->branchings.items[at].graph, graph) != 0 ||
                                                 strcmp(comparison->branchings.items[at].node, node) != 0))
        at++;
    if (at == comparison->branchings.count)
        VEC_PUSH(&comparison->branchings,
                 (Branching){arena_copy_text(&comparison->arena, graph), arena_copy_text(&comparison->arena, node)});
    Branching *branching = &comparison->branchings.items[at];
    if (!branching->tally.count || movement(pair) > movement(&branching->example)) {
        branching->example = *pair;
        branching->example_tick = parting->tick;
    }
    tally_add(&branching->tally, pair);
}

static bool find_parting(Comparison *comparison, const Pair *pair, Error *error) {
    Db *db = comparison->db;
    Record records[2] = {{db}, {db}};
    Parting parting;
    bool ok = record_open(&records[OLD], db, pair->matches[OLD], error) &&
              record_open(&records[NEW], db, pair->matches[NEW], error);
    if (ok && parting_find(records, 0, MIN_OF(records[OLD].tape.last_tick, records[NEW].tape.last_tick), &parting))
        add_parting(comparison, pair, &parting);
    else
        comparison->unchanged++;
    return record_close(&records[OLD], record_close(&records[NEW], ok, error), error);
}

/* `pairing` has the opponent in both seats. */
static bool add_pair(Comparison *comparison, Pairing pairing, uint32_t seed, int seat, Tally *tally, Error *error) {
    Pair pair;
    for (int version = OLD; version <= NEW; version++) {
        pairing.bots[seat] = comparison->versions[version];
        const PlayedMatch *match = played_find(&comparison->played, comparison->schedule, &pairing, seed);
        if (!match)
            return error_set(error, ERROR_NOT_FOUND, "a match was deleted meanwhile; the same command plays it again");
        pair.matches[version] = match->match;
        pair.results[version] = !match->winner ? DRAW : match->winner == seat + 1 ? WIN : LOSS;
    }
    tally_add(tally, &pair);
    tally_add(&comparison->all, &pair);
    return find_parting(comparison, &pair, error);
}

static void write_share(Writer *writer, const char *key, double share) {
    writer_fixed(writer, key, llround(share * ONE));
}

static double score_of(const Tally *tally, int version) {
    return ((double)tally_results(tally, version, WIN) + (double)tally_results(tally, version, DRAW) / 2) /
           (double)tally->count;
}

static void write_moves(Writer *writer, const Tally *tally) {
    const int64_t(*pairs)[3] = tally->pairs;
    writer_int(writer, "pairs", tally->count);
    writer_int(writer, "better", pairs[LOSS][DRAW] + pairs[LOSS][WIN] + pairs[DRAW][WIN]);
    writer_int(writer, "worse", pairs[DRAW][LOSS] + pairs[WIN][LOSS] + pairs[WIN][DRAW]);
}

static void write_difference(Writer *writer, const Tally *tally) {
    double sum = 0, sum_of_squares = 0;
    for (int old = LOSS; old <= WIN; old++)
        for (int new = LOSS; new <= WIN; new ++) {
            double difference = (new - old) / 2.0, count = (double)tally->pairs[old][new];
            sum += count * difference;
            sum_of_squares += count * difference * difference;
        }
    Estimate interval = compare_interval(sum, sum_of_squares, tally->count);
    write_moves(writer, tally);
    write_share(writer, "difference", sum / (double)tally->count);
    write_share(writer, "low", interval.low);
    write_share(writer, "high", interval.high);
}

static bool write_opponent(Comparison *comparison, const Contender *opponent, Writer *writer, Error *error) {
    const Schedule *schedule = comparison->schedule;
    Tally tally = {0};
    for (int32_t seed = 0; seed < schedule->seeds.count; seed++)
        for (int32_t place = 0; place < 2 * schedule->maps.count; place++) {
            Pairing pairing = {&schedule->maps.items[place / 2], {opponent, opponent}};
            if (!add_pair(comparison, pairing, schedule->seeds.items[seed], place % 2, &tally, error)) return false;
        }
    writer_object(writer, NULL);
    writer_string(writer, "opponent", opponent->name);
    writer_string(writer, "opponent_hash", opponent->hash.text);
    write_share(writer, "old_score", score_of(&tally, OLD));
    write_share(writer, "new_score", score_of(&tally, NEW));
    write_difference(writer, &tally);
    writer_end(writer);
    return true;
}

static void write_version(const Comparison *comparison, int version, Writer *writer) {
    writer_object(writer, version == OLD ? "old" : "new");
    writer_string(writer, "bot", comparison->versions[version]->name);
    writer_string(writer, "bot_hash", comparison->versions[version]->hash.text);
    writer_int(writer, "wins", tally_results(&comparison->all, version, WIN));
    writer_int(writer, "draws", tally_results(&comparison->all, version, DRAW));
    writer_int(writer, "losses", tally_results(&comparison->all, version, LOSS));
    write_share(writer, "score", score_of(&comparison->all, version));
    writer_end(writer);
}

static int compare_branchings(const void *left, const void *right) {
    const Branching *a = left, *b = right;
    if (a->tally.count != b->tally.count) return a->tally.count > b->tally.count ? -1 : 1;
    int order = strcmp(a->graph, b->graph);
    return order ? order : strcmp(a->node, b->node);
}

static void write_branchings(const Comparison *comparison, Writer *writer) {
    Branching *branchings = comparison->branchings.items;
    int32_t count = comparison->branchings.count;
    if (count) qsort(branchings, (size_t)count, sizeof *branchings, compare_branchings);
    writer_array(writer, "nodes");
    for (int32_t i = 0; i < count; i++) {
        writer_object(writer, NULL);
        writer_string(writer, "graph", branchings[i].graph);
        writer_string(writer, "node", branchings[i].node);
        write_moves(writer, &branchings[i].tally);
        writer_int(writer, "old_match", branchings[i].example.matches[OLD]);
        writer_int(writer, "new_match", branchings[i].example.matches[NEW]);
        writer_int(writer, "tick", branchings[i].example_tick);
        writer_end(writer);
    }
    writer_end(writer);
    writer_int(writer, "unchanged", comparison->unchanged);
}

bool compare_write(Db *db, const Schedule *schedule, Writer *writer, Error *error) {
    Comparison comparison = {
        db, schedule, {schedule_entrant(schedule, OLD), schedule_entrant(schedule, NEW)}, played_read(db, schedule)};
    bool ok = true;
    writer_object(writer, NULL);
    writer_string(writer, "label", schedule_label(schedule));
    writer_array(writer, "opponents");
    for (const Contender *bot = schedule->bots.items; ok && bot < schedule->bots.items + schedule->bots.count; bot++)
        ok = !bot->is_opponent || write_opponent(&comparison, bot, writer, error);
    writer_end(writer);
    if (ok) {
        write_version(&comparison, OLD, writer);
        write_version(&comparison, NEW, writer);
        write_difference(writer, &comparison.all);
        write_branchings(&comparison, writer);
    }
    writer_end(writer);
    free(comparison.played.items);
    free(comparison.branchings.items);
    arena_free(&comparison.arena);
    return ok;
}
