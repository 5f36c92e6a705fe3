/* The inputs that wait for their ticks. Whoever feeds a game through one gets the same match from the same inputs,
 * whether they arrive one by one or are all known from the start. */
#pragma once

#include "debrief/game.h"

typedef struct QueuedInput {
    int32_t tick;
    Command command; /* its `input` is set */
} QueuedInput;

/* All zeros is an empty one. */
typedef struct InputQueue {
    VEC(QueuedInput) inputs; /* by id; one that has had its tick has tick 0 */
    Ints waiting;            /* places in `inputs`, as a heap with the next on top */
    VEC(Command) due;        /* those that were taken last */
    int64_t taken;           /* how many so far */
} InputQueue;

/* Takes the command's units. Its tick is 1 or later, and its `input` is higher than that of any before it. */
void input_queue_add(InputQueue *queue, QueuedInput input);

/* Adds copies of those of another queue's inputs that come after a tick. */
void input_queue_copy(InputQueue *queue, const InputQueue *from, int32_t tick);

/* Moves the inputs up to a tick to `due`, in the order that they apply. */
void input_queue_take(InputQueue *queue, int32_t tick);

/* Runs the game's next tick, with the inputs that are due in it. */
void input_queue_tick(InputQueue *queue, Game *game);

void input_queue_free(InputQueue *queue);
