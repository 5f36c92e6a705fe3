/* A new match with the same past as another, up to some tick. */
#pragma once

#include "debrief/json.h"
#include "debrief/warning.h"
#include "store/committer.h"

/* `request` has `tick`, `inputs`, `players`, `rules`, `replace_rules`, `seed`, `name`, `label` and the keys of a pace.
 * The fork is played on to `play_to` before it is shown, if that is past its tick. */
bool fork_match(Committer *committer, int64_t parent, const cJSON *request, int32_t play_to, int64_t *match,
                Warnings *warnings, Error *error);
