/* A game that is being recorded. It is for one thread at a time. */
#pragma once

#include "ask/recorded_game.h"
#include "play/plan.h"
#include "store/committer.h"
#include "store/recorder.h"

typedef struct Play {
    int64_t match;
    Game *game;
    GameFacts facts;
    Pace pace;
    Recorder recorder;
    InputQueue inputs;

    Committer *committer;
    Lane *lane;           /* the caller's; it must outlive the play */
    int64_t ticket;       /* of the latest batch submitted, */
    int64_t input_ticket; /* and of the latest that held an input */

    int32_t last_input;
    bool is_upgraded;                        /* another engine played its last tick */
    int64_t stored_bytes[LIMIT_PLAYERS + 1]; /* see allowance.h */
    VEC(uint8_t) owners;                     /* of every unit there has been, by id - 1 */
} Play;

/* Makes a match from a whole setup, and commits its tick 0. A hidden one stays claimed until
 * bulk_publish or bulk_delete. */
Play *play_create(Committer *committer, Lane *lane, const cJSON *setup, bool hidden, Error *error);

/* Goes on from the last committed tick. */
Play *play_resume(Committer *committer, Lane *lane, int64_t match, bool hidden, Error *error);

/* Waits for what was submitted, and drops what was not. */
void play_free(Play *play);

static inline int32_t play_tick(const Play *play) {
    return state_tick(game_state(play->game));
}

/* Runs and records one tick of a game that is not over. */
void play_advance(Play *play);

/* Hands what has been recorded to the committer, and gives the ticket that covers it. */
int64_t play_submit(Play *play, TapeCut cut, bool will_wait);

/* Submits, and waits. */
bool play_commit(Play *play, TapeCut cut, Error *error);
