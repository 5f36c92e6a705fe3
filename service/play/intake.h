/* Checks the commands of a request, and takes them all as inputs or none. */
#pragma once

#include "play/play.h"

enum { MOST_COMMANDS_AT_ONCE = 10000 };

/* `commands` is one command or a list. With a `seat`, they may be that player's alone, and need not
 * say so. Writes a receipt for each as the list `inputs`. The caller submits the play's batch. */
bool intake_accept(Play *play, cJSON *commands, int32_t seat, Writer *writer, Error *error);

/* Adds the row of an input that has been checked. It takes the note out of the JSON. */
void intake_record(Batch *batch, const QueuedInput *input, cJSON *json);
