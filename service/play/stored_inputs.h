/* A record's inputs, as commands again. */
#pragma once

#include "debrief/input_queue.h"
#include "store/db.h"

/* Queues those that come after the game's tick. One that no longer fits the rules will be refused. */
void stored_inputs_load(InputQueue *queue, Db *db, int64_t match, const Game *game);
