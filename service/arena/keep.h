/* Environments as the program handles them: by name, and with their episodes recorded. */
#pragma once

#include "arena/environment.h"
#include "store/committer.h"

/* Loads a shipped one by its name, or a document that may have `extends`. Rules, maps and bots are looked up in `db`,
 * which may be NULL. Call environment_free whatever the result. */
bool environment_resolve(Environment *environment, Db *db, const cJSON *reference, Error *error);

/* Plays an episode again through the recorder, with each choice as a decision. It has a `seed`, its `choices` as a list
 * for each step, and perhaps a `name` and a `label`. */
bool episode_keep(const Environment *environment, const cJSON *episode, Committer *committer, int64_t *match,
                  Error *error);
