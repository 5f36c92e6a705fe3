/* Makes a connection fit for users' SQL: it gains the table functions, and can only read its own database. */
#pragma once

#include "store/db.h"

typedef struct Guard {
    Error refusal; /* why the first thing was denied; its code is ERROR_NONE until then */
} Guard;

/* The guard must last until it is lifted. */
void guard_install(Guard *guard, Db *db);
void guard_lift(Db *db);
