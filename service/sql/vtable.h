/* The table functions of rows.h, as SQLite's virtual tables. */
#pragma once

#include "store/db.h"

/* Adds them, and the function `eval`, to a connection whose main database is Debrief's. Gives a SQLite result code. */
int vtable_register(sqlite3 *handle);
