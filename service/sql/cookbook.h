/* The queries of schema/queries. Each is named after its file, and its opening comment says what it answers. */
#pragma once

#include "base/writer.h"

/* The text of a query; NULL, and the nearest name in the error, if there is none. */
const char *cookbook_find(const char *name, Error *error);

/* Writes {"queries": [{"name", "about", "sql"}]}. */
void cookbook_write(Writer *writer);
