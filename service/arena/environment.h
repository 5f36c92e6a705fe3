/* An environment: a match in which a learner makes a bot's choices. docs/learning.md describes the document.
 *
 * It needs the simulation alone, so that the same code runs in the shared library and in the program. */
#pragma once

#include "debrief/choice.h"

enum { ARENA_FORMAT = 1, ARENA_MOST_SLOTS = 16, ARENA_MOST_MEMBERS = 1024, ARENA_MOST_COLUMNS = 4096 };

/* A number that an expression gives. */
typedef struct Measure {
    Question *question;
    const char *name;
    bool is_shared;   /* it is the same for every agent of a side */
    bool is_relative; /* less its value for the agent's own unit */
    bool is_truth;
    float scale, low, high;
} Measure;

/* Some measures, or a choice: alone, or for each member of a slot. */
typedef struct Block {
    const cJSON *json;
    int32_t slot; /* -1 for none */
    Question *condition;
    VEC(Measure) measures;
    Choice *choices[LIMIT_PLAYERS]; /* for each side */
} Block;

typedef VEC(Block) Blocks;

typedef struct Slot {
    const char *name;
    Question *group;
    int32_t size, first; /* its places among a side's members */
} Slot;

/* Once it is loaded it is only read, by any thread. */
typedef struct Environment {
    cJSON *document;
    Game *game;
    int32_t every, sides, players[LIMIT_PLAYERS];
    Slot slots[ARENA_MOST_SLOTS];
    int32_t slot_count, member_count; /* of one side */
    int32_t agent_slot;               /* -1 if one agent plays the faction */
    Blocks observe, state, choose, reward;
    Question *end, *exists;
    int32_t agents, features, state_features, choices; /* the first is of one side; the last counts choice 0 */
    Arena texts;
} Environment;

/* Takes a whole document: it has no `extends`, and its setup is whole. Call environment_free whatever the result. */
bool environment_load(Environment *environment, cJSON *document, Error *error);
void environment_free(Environment *environment);

static inline int32_t block_repeats(const Environment *environment, const Block *block) {
    return block->slot < 0 ? 1 : environment->slots[block->slot].size;
}

/* One column of a row of measures, or of a mask. */
typedef struct Label {
    char name[LIMIT_NAME_BYTES + 1]; /* as in "enemies[3].health" */
    const Block *block;
    const Measure *measure; /* NULL for a choice */
} Label;

typedef VEC(Label) Labels;

/* The caller frees them. Those of the choices start with choice 1. */
Labels environment_labels(const Environment *environment, const Blocks *blocks);

/* One game of an environment. It is for one thread at a time. */
typedef struct Episode {
    const Environment *environment;
    Game *game;
    int32_t *members; /* of each side's slots: ids, or 0 */
    bool *is_there;   /* of one side's, whether each is alive and in sight */
    Value *shared;    /* by column: the shared measures, for the side in hand */
    Value *own;       /* of the block in hand: what each relative measure gives for the agent */
    Value scores[LIMIT_PLAYERS];
    Command *commands; /* of each agent of each side; one with no action is none */
    VEC(Command) given;
    Command spare;
} Episode;

void episode_init(Episode *episode, const Environment *environment);
void episode_free(Episode *episode);
bool episode_reset(Episode *episode, uint32_t seed, Error *error);

/* The unit of an agent, counted over all sides; NULL if it is dead, or plays the faction. */
const Unit *episode_unit(const Episode *episode, int32_t agent);

/* Arrays with a row for each agent of each side, but `state`, which has one. */
typedef struct Observation {
    float *features, *state;
    bool *mask, *alive;
} Observation;

void episode_observe(Episode *episode, Observation seen);

typedef struct StepEnd {
    Value rewards[LIMIT_PLAYERS]; /* of each side, in thousandths */
    int32_t invalid, winner;
    bool terminated, truncated;
} StepEnd;

/* Runs a step of an episode that has not ended. Each agent's choice is below `choices`. */
StepEnd episode_step(Episode *episode, const int64_t *choices);
