/* Stores the matches of a file that import_check has passed. They appear together or not at all. */
#pragma once

#include "store/store.h"
#include "transfer/import_file.h"

/* Ids in the store. All zeros is an empty one. */
typedef struct Imported {
    VEC(int64_t) added;
    VEC(int64_t) already_there; /* those whose uid the store had; they are left as they were */
} Imported;

/* Appends to `imported`. A realtime match that was running comes in paused. */
bool import_matches(Store *store, ImportFile *file, Imported *imported, Error *error);

/* Writes {"matches": [...], "already_there": [...]}. */
bool imported_write(Store *store, const Imported *imported, Writer *writer, Error *error);
void imported_free(Imported *imported);
