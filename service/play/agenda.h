/* The inputs that wait for their ticks. Live play and verification both feed the game through one. */
#pragma once

#include "debrief/game.h"
#include "store/db.h"

typedef struct Appointment {
    int32_t tick;
    Command command; /* its `input` is set */
} Appointment;

/* All zeros is an empty one. */
typedef struct Agenda {
    VEC(Appointment) waiting; /* once sorted, the next is last */
    bool is_sorted;
    VEC(Command) due;
    int64_t applied; /* inputs given to the game so far */
} Agenda;

/* Takes the command's units. */
void agenda_add(Agenda *agenda, Appointment appointment);

/* Adds the stored inputs that come after the game's tick. One that no longer fits the rules will be refused. */
void agenda_load(Agenda *agenda, Db *db, int64_t match, const Game *game);

/* Runs the game's next tick, with the inputs that are due in it. */
void agenda_tick(Agenda *agenda, Game *game);
void agenda_free(Agenda *agenda);
