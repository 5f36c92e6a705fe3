/* A step's breakpoint. */
#pragma once

#include "ask/watch.h"
#include "play/play.h"

/* All zeros is ready to be read into. */
typedef struct Until {
    When when;
    Watch watch;
} Until;

/* Reads the member `until` of a request. Call until_free whatever the result. */
bool until_read(Until *until, const cJSON *request, Play *play, int32_t seat, Error *error);
void until_free(Until *until);

/* These two stand round each tick. If the condition holds in it, the second appends what stopped the step to `hit`, as
 * JSON. */
void until_before(Until *until, const Play *play);
bool until_check(Until *until, Play *play, Text *hit, Error *error);

/* Writes the member "warnings", if there are any. */
void until_warn(const Until *until, const Play *play, Writer *writer);
