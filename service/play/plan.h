/* Makes a user's setup whole: every default filled in, and every document given in full. */
#pragma once

#include "debrief/json.h"
#include "store/db.h"

typedef enum Clock { CLOCK_STEP, CLOCK_REAL, CLOCK_LOCKSTEP } Clock;

enum { SLOWEST_SPEED = 10, FASTEST_SPEED = 1000000 };

/* What a setup says to whoever runs the match. */
typedef struct Pace {
    Clock clock;
    int32_t speed; /* in thousandths */
    int32_t turn_timeout_ms;
    bool paused;
} Pace;

/* Takes the setup, and deletes it on failure. `db` may be NULL. The simulation checks the rest. */
cJSON *plan_complete(Db *db, cJSON *setup, Error *error);

/* The rules that a bot or a map says it is for, or NULL. */
const char *plan_rules_named(const cJSON *document);

/* Reads a pace, with defaults for what the object lacks. */
Pace plan_pace(Reader *reader, const cJSON *setup);
