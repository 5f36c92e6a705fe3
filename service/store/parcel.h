/* A database file from outside, which nothing is known of.
 *
 * It is copied to a private temporary file first, so what is checked is what is later read, and an
 * older format is migrated without a change to the original. */
#pragma once

#include "store/db.h"

#include <stdatomic.h>

#define PARCEL_MOST_BYTES ((int64_t)2 << 30)

/* Checking may take this much of the thread's processor time, and as much again for each MiB. A
 * tape in which little moves is small for the work that it takes. */
enum { PARCEL_ALLOWANCE_US = 30000000 };

/* Set the first two, and the rest to zeros. It must stay at one address, and with one thread. */
typedef struct Parcel {
    int64_t allowance_us;
    const atomic_bool *stop; /* may be NULL */

    Db db;
    VEC(int64_t) matches; /* the visible ones */
    int64_t deadline_us;
} Parcel;

/* Takes in the file, and its -wal file if it has one. Checks its marks, schema, integrity and documents.
 * Call parcel_close whatever the result. */
bool parcel_open(Parcel *parcel, const char *path, Error *error);
void parcel_close(Parcel *parcel);

/* Checks the type and range of each value in a match's rows. */
bool parcel_check_rows(Parcel *parcel, int64_t match, Error *error);

/* False once the time is up, or a stop is asked for. From then on its queries fail too. */
bool parcel_may_go_on(const Parcel *parcel, Error *error);
