/* Gives a database's free pages back to the disk. */
#pragma once

#include "store/store.h"

/* Writes {"bytes_before", "bytes_after"}, of the file and its WAL. Stopping it at any time loses nothing. */
bool compact_store(Store *store, Writer *writer, Error *error);
