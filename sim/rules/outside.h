/* A decision that a program made, and sent as an input.
 *
 * It is packed into its command's one block, `units.items`, so that it is queued, copied and freed as any command is.
 */
#pragma once

#include "debrief/command.h"
#include "debrief/event.h"

/* Some items of the block. */
typedef struct Stretch {
    int32_t offset, count;
} Stretch;

/* A command that a step gave. */
typedef struct OutsideCommand {
    Command command; /* with no `units.items` */
    int32_t step;
    int32_t first_cell; /* of its own block, in `cells` */
} OutsideCommand;

/* The head of the block. Names from NAME_OUTSIDE on are offsets into `texts`, and lists are runs of `values`. */
typedef struct OutsideDecision {
    Name graph;
    int32_t unit;
    Stretch steps, values, edges, texts, commands, cells;
} OutsideDecision;

static inline const OutsideDecision *outside_decision(const Command *input) {
    return (const OutsideDecision *)input->units.items;
}

static inline void *outside_items(const Command *input, Stretch stretch) {
    return (char *)input->units.items + stretch.offset;
}
