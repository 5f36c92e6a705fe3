/* The functions of libdebrief-arena.so, which steps many episodes into its caller's arrays. python/debrief/arena.py is
 * that caller, and the two change together: ARENA_INTERFACE rises with any change to them. */
#include "arena/environment.h"
#include "base/workers.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

enum { ARENA_INTERFACE = 1 };

/* Each has a row for each episode. The first three are read, and the rest written. */
typedef struct Arrays {
    const int64_t *choices;
    const bool *resets; /* it begins again with its seed, in place of a step */
    const uint32_t *seeds;
    float *features, *state;
    bool *mask, *alive, *terminated, *truncated;
    double *rewards; /* of each side */
    int32_t *invalid, *winner;
} Arrays;

typedef struct Arenas {
    Environment environment;
    Arrays arrays;
    Episode *episodes;
    bool *is_running;
    int32_t count;
    atomic_int taken;
    atomic_bool has_failed;
    Error error;
} Arenas;

EXPORTED int32_t debrief_arena_interface(void);
/* `document` is whole, as `debrief arena --json` gives it. Check debrief_arena_error, and close it in any case. */
EXPORTED Arenas *debrief_arena_open(const char *document, int32_t count, const Arrays *arrays);
EXPORTED void debrief_arena_close(Arenas *arenas);
/* Resets or steps each episode, on up to so many threads. A choice out of range fails it, with nothing changed. */
EXPORTED bool debrief_arena_run(Arenas *arenas, int32_t threads);
/* Of the latest call; NULL for none. */
EXPORTED const char *debrief_arena_error(const Arenas *arenas);

int32_t debrief_arena_interface(void) {
    return ARENA_INTERFACE;
}

Arenas *debrief_arena_open(const char *document, int32_t count, const Arrays *arrays) {
    Arenas *arenas = memory_alloc(1, sizeof *arenas);
    cJSON *json = json_parse(document, strlen(document), &arenas->error);
    arenas->has_failed = !json || !environment_load(&arenas->environment, json, &arenas->error);
    if (arenas->has_failed) return arenas;
    arenas->arrays = *arrays;
    arenas->count = count;
    arenas->episodes = memory_alloc((size_t)count, sizeof(Episode));
    arenas->is_running = memory_alloc((size_t)count, sizeof(bool));
    for (int32_t i = 0; i < count; i++) episode_init(&arenas->episodes[i], &arenas->environment);
    return arenas;
}

void debrief_arena_close(Arenas *arenas) {
    for (int32_t i = 0; i < arenas->count; i++) episode_free(&arenas->episodes[i]);
    environment_free(&arenas->environment);
    free(arenas->episodes);
    free(arenas->is_running);
    free(arenas);
}

const char *debrief_arena_error(const Arenas *arenas) {
    return arenas->has_failed ? arenas->error.detail : NULL;
}

static void run_one(Arenas *arenas, ptrdiff_t at) {
    const Environment *environment = &arenas->environment;
    const Arrays *arrays = &arenas->arrays;
    Episode *episode = &arenas->episodes[at];
    ptrdiff_t agent = at * environment->sides * environment->agents;
    Error error;
    if (arrays->resets[at] && !(arenas->is_running[at] = episode_reset(episode, arrays->seeds[at], &error))) {
        if (!atomic_exchange(&arenas->has_failed, true)) arenas->error = error;
        return;
    }
    StepEnd end = arrays->resets[at] ? (StepEnd){0} : episode_step(episode, arrays->choices + agent);
    episode_observe(episode, (Observation){arrays->features + agent * environment->features,
                                           arrays->state + at * environment->state_features,
                                           arrays->mask + agent * environment->choices, arrays->alive + agent});
    for (int32_t side = 0; side < environment->sides; side++)
        arrays->rewards[at * environment->sides + side] = (double)end.rewards[side] / ONE;
    arrays->terminated[at] = end.terminated;
    arrays->truncated[at] = end.truncated;
    arrays->invalid[at] = end.invalid;
    arrays->winner[at] = end.winner;
    arenas->is_running[at] = !end.terminated && !end.truncated;
}

static void *work(void *context) {
    Arenas *arenas = context;
    for (int32_t at; (at = arenas->taken++) < arenas->count;) run_one(arenas, at);
    return NULL;
}

static bool check_step(Arenas *arenas, ptrdiff_t at) {
    const Environment *environment = &arenas->environment;
    int32_t agents = environment->sides * environment->agents;
    const int64_t *choices = arenas->arrays.choices + at * agents;
    if (!arenas->is_running[at])
        return error_set(&arenas->error, ERROR_FINISHED, "no episode is under way; call reset");
    for (int32_t agent = 0; agent < agents; agent++)
        if (choices[agent] < 0 || choices[agent] >= environment->choices)
            return error_set(&arenas->error, ERROR_INVALID, "agent %d chose %lld; the choices are 0 to %d", agent,
                             (long long)choices[agent], environment->choices - 1);
    return true;
}

bool debrief_arena_run(Arenas *arenas, int32_t threads) {
    bool ok = true;
    for (int32_t at = 0; ok && at < arenas->count; at++) ok = arenas->arrays.resets[at] || check_step(arenas, at);
    arenas->has_failed = !ok;
    if (!ok) return false;
    arenas->taken = 0;
    workers_run(MIN_OF(threads, arenas->count), work, arenas);
    return !arenas->has_failed;
}
