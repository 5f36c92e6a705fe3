/* Reading a file of an older format, with no write to it.
 *
 * Temporary tables and views, which hide the file's own, make it look as it would after its migrations. That takes
 * a migration which only adds tables and columns, and fills the tables by statements that start a line with INSERT.
 * It may also make a table anew with the same rows, by any other statement: a reader keeps the old one. */
#pragma once

#include "store/db.h"

/* It lasts as long as the connection, and does nothing for a file of today's format. A fault shows in the Db. */
void old_format_disguise(Db *db);
