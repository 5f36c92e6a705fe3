/* The SQL function eval(match, tick, expression[, unit[, player]]). */
#pragma once

#include "store/db.h"

/* Gives a SQLite result code. */
int eval_function_register(sqlite3 *handle);
