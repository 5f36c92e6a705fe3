/* state_check for a state that changes a little at a time. The verdicts are the same, and the work follows the
 * number of rows that have changed. */
#pragma once

#include "debrief/state.h"

typedef struct StateWatch StateWatch;

/* Both must outlast it, and the names must not change. */
StateWatch *state_watch_create(State *state, const Names *names);
void state_watch_destroy(StateWatch *watch);

/* Call it before any cell of a row changes. The slot must be below `reach`. */
void state_watch_touch(StateWatch *watch, TableId id, int32_t slot);

/* Until the next check, anything may change with no touch. */
void state_watch_reset(StateWatch *watch);

/* The tables need no recount before it. After it their live rows can be read, but `end` may be too high. */
bool state_watch_check(StateWatch *watch, Error *error);
