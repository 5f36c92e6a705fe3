/* A database file from outside, which nothing is known of.
 *
 * It is copied to a private temporary file first, so what is checked is what is later read, and an
 * older format is migrated without a change to the original. */
#pragma once

#include "store/db.h"

#include <stdatomic.h>

#define IMPORT_MOST_BYTES ((int64_t)2 << 30)

/* Checking may take this much of the thread's processor time for each MiB of the file. Its work follows the changes
 * on the tape, and not the ticks or the units. */
enum { IMPORT_ALLOWANCE_US = 30000000 };

/* Set the first two, and the rest to zeros. It must stay at one address, and with one thread. */
/* SQL for how many unit ids were given out before match ?1 began: 0 unless it starts from a kept state, and then 1
 * more. */
#define KEPT_UNITS                                                                      \
    "(SELECT iif(json_type(body, '$.state') = 'object', 1 + ifnull(json_extract(body, " \
    "'$.state.globals[0].last_unit'), 0), 0)"                                           \
    " FROM match_row JOIN document_row ON document_row.hash = setup_hash WHERE match_id = ?1 AND json_valid(body))"

typedef struct ImportFile {
    int64_t allowance_us;
    const atomic_bool *stop; /* may be NULL */

    Db db;
    VEC(int64_t) matches; /* the visible ones */
    int64_t deadline_us;
} ImportFile;

/* Takes in the file, and its -wal file if it has one. Checks its marks, schema, integrity and documents.
 * Call import_file_close whatever the result. */
bool import_file_open(ImportFile *file, const char *path, Error *error);
void import_file_close(ImportFile *file);

/* Checks the type and range of each value in a match's rows. */
bool import_file_check_rows(ImportFile *file, int64_t match, Error *error);

/* False once the time is up, or a stop is asked for. From then on its queries fail too. */
bool import_file_may_go_on(const ImportFile *file, Error *error);
