/* How long the writer waits while another program holds SQLite's write lock.
 *
 * The wait is for all writers together. Once it has run out, each tries once and fails, until one gets in or none has
 * tried for a while. So a queue of them takes no longer than one. */
#pragma once

#include "store/db.h"

#include <stdatomic.h>

/* All zeros is a writer that has not been kept out. */
typedef struct Lockout {
    _Atomic int64_t since_us, tried_us;
} Lockout;

/* Opens a write transaction. */
void lockout_begin(Lockout *lockout, Db *writer);

/* Whether the writer has been kept out for more than a moment. Any thread may ask. */
bool lockout_is_long(const Lockout *lockout);

/* Waits out that moment, if the writer is being kept out. False if it still is. */
bool lockout_await_end(const Lockout *lockout);
