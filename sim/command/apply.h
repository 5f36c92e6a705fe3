/* Judges a command in its tick, routes it, and records its fate. */
#pragma once

#include "blob/blob.h"

/* The command must have a sound shape. Returns why it was refused, or 0 if anyone took it. */
Name command_apply(World *world, const Command *command);

void command_apply_decision(World *world, const Command *input);

/* Whether somebody would take a command that has no expressions, if it came now. It changes nothing. */
bool command_would_be_taken(World *world, const Command *command);

/* Begins a tick: gives each player its budget of work afresh, and applies the inputs. */
void command_apply_inputs(World *world, const Command *commands, int32_t count);

/* Takes a unit out of its blob, its tasks and the world. */
void unit_retire(World *world, Unit *unit, Name reason, int32_t killer);
void unit_bury(World *world, Unit *unit, Death death);

/* Takes a player out of the match, with all that it owns. */
void player_retire(World *world, int32_t player, Name reason);

/* A command while it is being applied. For the files of this folder. */
typedef struct Applying {
    World *world;
    const Command *command;
    CommandEvent event;
    Command addressed;  /* stands in for one that has expressions */
    Name first_refusal; /* by any of the units addressed */
} Applying;

/* Takes work out of the player's budget for this tick, if that much is left. */
bool command_spend(World *world, int32_t player, int32_t work);

/* Copies a command, with its expressions worked out. Returns why nobody can take it, or 0. The caller frees the copy's
 * units. */
Name command_address(World *world, const Command *command, Command *addressed);

/* The ids that the command addresses, whether by name, by family or by faction. The caller frees them. */
Ints command_addressees(const Applying *applying);
void command_answer(Applying *applying, int32_t unit, Name refusal);

/* Each returns why nobody took the command, or 0. */
Name command_order(Applying *applying, const Action *action);
Name command_built_in(Applying *applying);
Name command_cancel(Applying *applying);

/* Whether an input was cancelled before its tick. */
bool cancel_spend_void(World *world, const Command *command);
/* Follows a tick's inputs. */
void cancel_tidy(World *world);
