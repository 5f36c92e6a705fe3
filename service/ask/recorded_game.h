/* A record's games and inputs, ready to be played again. */
#pragma once

#include "debrief/input_queue.h"
#include "store/tape.h"

/* Loads the game that played a tick of a stored match, or will, with the names that its record uses. */
Game *recorded_game_load(Db *db, int64_t match, int32_t tick, const Names *names, Error *error);

/* Restores such a game to a state of its tape. A fork's own seed takes over in the tick that follows. */
bool recorded_game_restore(Game *game, const Tape *tape, const State *state, Error *error);

/* Queues the inputs after the tick `from`, as far as they bear on the ticks up to `to`. One that no longer fits the
 * rules will be refused. */
void recorded_inputs_load(InputQueue *queue, Db *db, int64_t match, const Game *game, int32_t from, int32_t to);
