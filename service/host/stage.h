/* Where programs play one match: a private database, served on loopback to them alone. Only their inputs are kept, and
 * the match is then played from those as any other is. So it still shows whole or not at all. */
#pragma once

#include "live/referee.h"
#include "play/programs.h"

typedef struct Stage {
    Text folder;
    Store *store;
    int64_t match; /* the caller puts it there */
} Stage;

/* Call stage_close whatever the result. */
bool stage_open(Stage *stage, Error *error);
void stage_close(Stage *stage);

/* Starts the match's programs, and ends them when they have played. Of the referee it needs all but the seats. One that
 * crashes or stalls forfeits, which is no error. */
bool stage_play(Stage *stage, const Programs *programs, Referee referee, Error *error);
