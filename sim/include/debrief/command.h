/* A command: the only way in which anyone, person or bot, acts on a match. */
#pragma once

#include "debrief/state.h"

typedef struct Command {
    int32_t player;
    Name action, mode;
    Arguments arguments;
    Ints units;     /* addressed to these ids, each once, */
    int32_t family; /* or to the family with this number, */
    bool faction;   /* or to all */

    int32_t cancel_command, cancel_input;
    bool cancels_ahead; /* cancel_input has not had its tick yet */
    bool does_not_fit;  /* it could not be read under these rules, and is only recorded */

    int32_t input, decision; /* its cause; neither, for an order that the rules give */
    /* Where the expressions for its units and its target stand, as text, in the block `units.items`: an offset plus
     * one, or 0 for none. Only game_read_command sets them. */
    int32_t units_text, target_text;
    /* It stands for a program's decision, which that block holds with its commands. Only game_read_command sets it. */
    bool is_decision;
    Name formation; /* 0 for none */
} Command;

/* The caller frees the copy's `units.items`. */
Command command_copy(const Command *command);

/* The texts of a decision, each once and ended by a NUL, and their whole size. A plain command has none. */
const char *command_texts(const Command *command, size_t *size);
