/* What must hold of a database at every moment, whatever has happened to the process or the disk. */
#pragma once

#include "support/query.h"

/* Each visible match's tape has no gap and ends at its tick, its history ends where its tape does,
 * and no row belongs to a match that is gone. */
void assert_record_is_whole(const char *database);
