/* Results and ratings over the finished two-player matches that have a label.
 *
 * An entrant is a bot's name with its hash, or a remote player's name. What is written depends on
 * the results alone, and not on the ids or the order of the matches. */
#pragma once

#include "store/db.h"

enum { MOST_ENTRANTS = 512 };

/* A NULL label stands for all matches. */
bool standings_write(Db *db, const char *label, Writer *writer, Error *error);
