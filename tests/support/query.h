/* Runs one statement on a database file, read-only and without the extension, as any SQLite
 * client could. A relative path is in the scratch folder. An SQL error fails the test. */
#pragma once

#include "support/test.h"

/* All rows, as "a|b\nc|d". NULL is an empty cell. */
const char *query_rows(const char *database, const char *format, ...) PRINTF_LIKE(2);

/* The result must be one integer. */
int64_t query_int(const char *database, const char *format, ...) PRINTF_LIKE(2);
