/* Bots that are programs.
 *
 * A setup holds only a program's name, as the bot {"name": NAME, "program": true}, and to the simulation that seat is
 * remote. The commands come from the command line alone, so no document and no route can start one. */
#pragma once

#include "debrief/json.h"
#include "store/store.h"

#include <stdatomic.h>

typedef struct Program {
    char *name;
    const char *command; /* for sh; it lies in the block of `name` */
} Program;

typedef struct Programs {
    VEC(Program) list;
    const atomic_bool *stop; /* once it is set, the error is ERROR_STOPPING; may be NULL */
    /* Has them play a hidden match on to a tick, and adds the inputs that they sent to its journal. The caller then
     * plays those ticks. It is given here because it needs the whole service: see host/host.h. */
    bool (*gather_inputs)(const struct Programs *programs, Store *store, int64_t match, int32_t tick, Error *error);
} Programs;

void programs_free(Programs *programs);

/* NULL unless this bot of a setup is one of them. */
const Program *programs_find(const Programs *programs, const cJSON *bot);

/* A bit for each player of a setup that is one of them. `programs` may be NULL. */
uint32_t programs_seats(const Programs *programs, const cJSON *setup);

/* Gives a setup the lockstep clock, if it seats a program. */
void programs_set_clock(cJSON *setup);
