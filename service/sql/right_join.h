/* SQLite 3.40 calls a table function with no arguments when it stands after RIGHT JOIN, and 3.41 may. They call it
 * rightly in a subquery there. */
#pragma once

#include "store/db.h"

static inline bool right_join_drops_arguments(void) {
    return sqlite3_libversion_number() >= 3040000 && sqlite3_libversion_number() < 3042000;
}

/* Copies the SQL, with each such call made a subquery of the same name. It adds no line. */
void right_join_wrap_calls(const char *sql, Text *out);
