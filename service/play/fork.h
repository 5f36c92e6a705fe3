/* A new match with the same past as another, up to some tick. */
#pragma once

#include "debrief/json.h"
#include "debrief/warning.h"
#include "play/programs.h"
#include "store/committer.h"

/* `request` has `tick`, `inputs`, `players`, `rules`, `replace_rules`, `seed`, `name`, `label` and the keys of a pace.
 * The fork is played on to `play_to` before it is shown, if that is past its tick. Those of `programs`, which may be
 * NULL, that have seats play in place of the later inputs of those seats. */
bool fork_match(Committer *committer, int64_t parent, const cJSON *request, int32_t play_to, const Programs *programs,
                int64_t *match, Warnings *warnings, Error *error);
