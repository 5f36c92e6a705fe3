/* A scenario: a setup, its inputs, and what is expected of them. docs/scenarios.md describes the document. */
#pragma once

#include "ask/watch.h"
#include "tournament/seeds.h"

/* X(constant, key) */
#define EXPECTATIONS(X)         \
    X(ALWAYS, "always")         \
    X(FINALLY, "finally")       \
    X(EVENTUALLY, "eventually") \
    X(NEVER, "never")           \
    X(SQL, "sql")

#define X(constant, key) EXPECT_##constant,
typedef enum ExpectationKind { EXPECTATIONS(X) EXPECT_KIND_COUNT } ExpectationKind;
#undef X

extern const char *const expectation_keys[EXPECT_KIND_COUNT];

typedef struct Expectation {
    const cJSON *json;
    ExpectationKind kind;
    When when;
    int32_t from, to, count;
} Expectation;

typedef struct ScenarioInput {
    cJSON *json;  /* the command, as the API would take it */
    int32_t tick; /* 0 if it waits for its condition */
    When when;
    Command command;      /* its `input` is its place in the list, from 1 */
    bool is_from_program; /* and not from the document */
} ScenarioInput;

/* Once it is loaded it is only read, by any thread. */
typedef struct Scenario {
    cJSON *document;
    cJSON *setup; /* whole */
    Game *game;
    Seeds seeds;
    int32_t last_tick;
    VEC(ScenarioInput) inputs;
    VEC(Expectation) expectations;
    Warnings warnings;
} Scenario;

/* Takes the document. Names are looked up in `db`, which may be NULL. Call scenario_free whatever the result. */
bool scenario_load(Scenario *scenario, Db *db, cJSON *document, Error *error);
void scenario_free(Scenario *scenario);

/* One playing of a scenario. */
typedef struct Take {
    const Scenario *scenario;
    Game *game;
    InputQueue queue;
    Ints ticks;     /* of each input; 0 while it waits for its condition */
    Watch *watches; /* of each input's condition */
    bool is_fed;    /* take_feed has been called */
} Take;

/* Stands at tick 0. Call take_free whatever the result. */
bool take_begin(Take *take, const Scenario *scenario, uint32_t seed, Error *error);
void take_free(Take *take);

static inline int32_t take_tick(const Take *take) {
    return state_tick(game_state(take->game));
}

/* Runs the next tick, with the inputs that are due. */
void take_advance(Take *take);

/* For a take whose game someone else runs, from a queue that also holds inputs with higher ids. Call it at the start,
 * and after each tick. */
void take_feed(Take *take, InputQueue *queue);

static inline bool take_is_over(const Take *take) {
    return game_is_over(take->game) || take_tick(take) >= take->scenario->last_tick;
}
