/* Plays a whole match with no service. It stays hidden until it is all there. */
#pragma once

#include "play/play.h"

#include <stdatomic.h>

/* Plays a whole setup until the match ends, or for `ticks`. Threads may share the committer. Once
 * `stop`, which may be NULL, is set, the match is given up and the error is ERROR_STOPPING. */
bool batch_run(Committer *committer, const cJSON *setup, int32_t ticks, const atomic_bool *stop, int64_t *match,
               Warnings *warnings, Error *error);

/* Plays a hidden match on to that tick and shows it, or removes it. Frees the play. */
bool batch_finish(Play *play, int32_t tick, const atomic_bool *stop, Error *error);
