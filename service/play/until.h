/* Breakpoints. A tick's events are first tried in memory, on the columns that are quick to test;
 * only a tick that passes is committed and asked in SQL, which has the last word. */
#pragma once

#include "play/play.h"
#include "replay/events.h"

typedef struct Until {
    EventFilter filter;
    Arena texts;
    Warnings warnings;
} Until;

/* From an object with the filters of /events. Call until_free whatever the result. */
bool until_read(Until *until, const cJSON *json, const Play *play, Error *error);
void until_free(Until *until);

/* Whether the play's latest tick has a matching event, which is then appended to `hit` as JSON. */
bool until_check(Until *until, Play *play, Text *hit, Error *error);
