#include "ask/recorded_game.h"
#include "base/workers.h"
#include "trial/odds_parts.h"

#include <pthread.h>
#include <stdlib.h>

/* Where a point's runs begin. The threads only read it. */
typedef struct Start {
    OddsPoint *point;
    Game *game;
    Watch watch;
    int32_t taken; /* runs that have been handed out */
} Start;

typedef struct Round {
    Odds *odds;
    VEC(Start) starts;
    int64_t planned;
    pthread_mutex_t mutex; /* guards the error, the points and what is counted */
    Error error;
} Round;

typedef struct Run {
    uint32_t seed;
    bool hits;
    int64_t inputs, refused;
} Run;

/* Every point has the same seeds: those from 1 on, less the match's own. */
static uint32_t seed_of(const Odds *odds, int32_t run) {
    uint32_t seed = (uint32_t)run + 1, own = game_facts(odds->game).seed;
    return seed + (own && seed >= own);
}

static void count_refusals(const Game *game, Run *run) {
    const Events *events = game_events(game);
    for (int32_t i = 0; i < events->list.count; i++) {
        const Event *event = &events->list.items[i];
        run->refused += event->kind == EVENT_COMMAND && event->command.input && event->command.status == WORD_REFUSED;
    }
}

static bool play(const Odds *odds, const Start *start, Run *run, Error *error) {
    if ((run->hits = start->point->tick >= odds->certain)) return true;
    Game *game = game_clone(start->game);
    InputQueue inputs = {0};
    Watch watch = {&odds->when, start->watch.tick};
    for (int32_t i = 0; i < start->watch.streaks.count; i++) VEC_PUSH(&watch.streaks, start->watch.streaks.items[i]);
    input_queue_copy(&inputs, &odds->inputs, start->point->tick);
    game_reseed(game, run->seed);
    bool ok = true;
    while (!run->hits && !game_is_over(game) && watch.tick < odds->to &&
           (ok = patience_holds(odds->request->patience, error))) {
        watch_tick(&watch, game, &inputs);
        if (inputs.taken > run->inputs) count_refusals(game, run);
        run->inputs = inputs.taken;
        run->hits = watch_hit(&watch);
    }
    watch_free(&watch);
    input_queue_free(&inputs);
    game_destroy(game);
    return ok;
}

static void tally(Round *round, OddsPoint *point, const Run *run) {
    Odds *odds = round->odds;
    int64_t *seed = run->hits ? &point->hit_seed : &point->miss_seed;
    if (!*seed || run->seed < *seed) *seed = run->seed;
    point->runs++;
    point->hits += run->hits;
    odds->inputs_played += run->inputs;
    odds->inputs_refused += run->refused;
    odds->done++;
    if (odds->request->report) odds->request->report(odds->done, round->planned);
}

static void *work(void *context) {
    Round *round = context;
    pthread_mutex_lock(&round->mutex);
    for (Start *start = round->starts.items; start < round->starts.items + round->starts.count; start++)
        while (!round->error.code && start->taken < start->point->planned) {
            Run run = {seed_of(round->odds, start->taken++)};
            Error error;
            pthread_mutex_unlock(&round->mutex);
            bool ok = play(round->odds, start, &run, &error);
            pthread_mutex_lock(&round->mutex);
            if (ok) tally(round, start->point, &run);
            if (!ok) round->error = error;
        }
    pthread_mutex_unlock(&round->mutex);
    return NULL;
}

static bool add_start(Round *round, OddsPoint *point) {
    Odds *odds = round->odds;
    Record *record = &odds->record;
    VEC_PUSH(&round->starts, (Start){point, game_clone(odds->game), {&odds->when}, point->runs});
    Start *start = &round->starts.items[round->starts.count - 1];
    const State *state = tape_seek(&record->tape, point->tick, &round->error);
    return state && game_restore(start->game, state, &round->error) &&
           search_recall(&odds->search, record->db, record->match, point->tick, &start->watch, &round->error);
}

/* Only a few points have a game at a time, which bounds the memory. */
bool odds_play(Odds *odds, Error *error) {
    enum { MOST_STARTS = 16 };
    Round round = {odds, .planned = odds->done, .mutex = PTHREAD_MUTEX_INITIALIZER};
    OddsPoint *point = odds->points.items, *end = point + odds->points.count;
    for (const OddsPoint *each = point; each < end; each++) round.planned += each->planned - each->runs;
    while (point < end && !round.error.code) {
        for (; point < end && round.starts.count < MOST_STARTS; point++)
            if (point->runs < point->planned && !add_start(&round, point)) break;
        if (round.starts.count)
            workers_run(odds->request->jobs ? odds->request->jobs : workers_count_cores(), work, &round);
        while (round.starts.count) {
            game_destroy(round.starts.items[--round.starts.count].game);
            watch_free(&round.starts.items[round.starts.count].watch);
        }
    }
    free(round.starts.items);
    if (round.error.code) *error = round.error;
    return !round.error.code;
}
