/* Bots on the command line of a subcommand that can start programs: a name, a file, or NAME=exec:COMMAND. What gives
 * NULL or false has printed why. */
#pragma once

#include "play/programs.h"

#define CLI_PROGRAM_DETAILS "A bot may also be a program, as NAME=exec:COMMAND."

/* No programs yet, with the means to play them. */
Programs cli_programs(void);

/* What a setup holds for an argument. A program joins `programs`. */
cJSON *cli_bot(const char *argument, Programs *programs);
/* One of those for each item of a list. */
cJSON *cli_bots(const char *list, Programs *programs);

/* Gives each seat its team from a list such as "1,2,1,2". With no list, it does nothing. */
bool cli_seat_teams(cJSON *setup, const char *list);

/* Each bot of a list takes the seat at its place, and leaves the rest of that player as the setup has it. */
bool cli_seat_bots(cJSON *setup, const char *list, Programs *programs);
