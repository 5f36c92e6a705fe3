/* One database file: a pool of readers, and the process's single writer.
 *
 * Processes take turns to write through a lock on a second file, FILE-lock, held across each commit
 * and checkpoint. SQLite before 3.51.3 can corrupt a file when those two overlap. */
#pragma once

#include "store/db.h"
#include "store/lockout.h"

typedef struct Store Store;

typedef enum StoreUse {
    STORE_READ,   /* the file must exist; nothing is written, to it or beside it */
    STORE_CHANGE, /* the file must exist */
    STORE_CREATE, /* the file is made if need be */
    STORE_SERVE,  /* the same, and refused while another process serves it */
} StoreUse;

/* Brings an older format up to date, or for reading makes it look so. With `sync_full` off, a durable commit survives a
 * crash but perhaps not a power cut. */
Store *store_open(const char *path, StoreUse use, bool sync_full, Error *error);
void store_close(Store *store);

/* Absolute, with links resolved. */
const char *store_path(const Store *store);

/* A connection that sees one snapshot until it is released. Any thread may hold several. */
Db *store_read(Store *store, Error *error);

/* Gives `ok`, unless the connection met a fault, which then replaces the error. */
bool store_release(Store *store, Db *db, bool ok, Error *error);

/* Waits for the writer, and opens a transaction. A fault shows in the Db, and store_end must follow. */
Db *store_begin(Store *store, bool durable);

const Lockout *store_lockout(const Store *store);

/* Commits if `ok` and there was no fault; else rolls back. What failed stays undone, also after a crash. */
bool store_end(Store *store, bool ok, Error *error);

/* The same as store_begin, for a transaction that frees space. It works on a full disk too, if it is small. */
Db *store_begin_removal(Store *store, bool durable);

/* After a removal has failed: whether to try it again, on no more than `most` rows or pages, which this lowers. */
bool store_retry_removal(Store *store, int32_t *most, const Error *error);

/* Runs statements that cannot be in a transaction. */
bool store_script(Store *store, const char *sql, Error *error);

/* Moves the WAL into the file, which then has its true size. It waits a while for readers. */
bool store_empty_wal(Store *store, Error *error);

/* Whether there is no room to record more, on the disk or in the file. */
bool store_is_full(Store *store);

/* Marks a hidden match as this process's, so that no other sweeps it. False if another has it. */
bool store_claim(Store *store, int64_t match);
void store_unclaim(Store *store, int64_t match);

/* The matches whose removal met a fault, for bulk_tidy. Taking one gives 0 when there are none. */
void store_put_leftover(Store *store, int64_t match);
int64_t store_take_leftover(Store *store);
