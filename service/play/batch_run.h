/* Plays a whole match with no service. It stays hidden until it is all there. */
#pragma once

#include "play/play.h"
#include "play/programs.h"

/* Plays a whole setup until the match ends, or for `ticks`. Threads may share the committer. Once
 * `stop`, which may be NULL, is set, the match is given up and the error is ERROR_STOPPING. */
bool batch_run(Committer *committer, const cJSON *setup, int32_t ticks, const atomic_bool *stop, int64_t *match,
               Warnings *warnings, Error *error);

/* The same, where the setup may seat some of these programs. */
bool batch_run_with(Committer *committer, const cJSON *setup, int32_t ticks, const Programs *programs, int64_t *match,
                    Warnings *warnings, Error *error);

/* Goes on with a hidden match that is all committed, as batch_finish does. `programs` is NULL unless some play in it.
 */
bool batch_resume(Committer *committer, int64_t match, int32_t tick, const Programs *programs, Error *error);

/* Plays a hidden match on to that tick and shows it, or removes it. Frees the play. */
bool batch_finish(Play *play, int32_t tick, const atomic_bool *stop, Error *error);
