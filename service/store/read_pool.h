/* The connections through which a process reads one database. Any thread may use it. */
#pragma once

#include "store/db.h"

#include <pthread.h>

/* Set the first three, and the rest to zeros. */
typedef struct ReadPool {
    pthread_mutex_t mutex;
    const char *path;
    bool has_writer; /* in this process: so the file is of today's format, and its WAL is there */
    VEC(Db *) spares;
} ReadPool;

/* As store_read and store_release. */
Db *read_pool_take(ReadPool *pool, Error *error);
bool read_pool_return(ReadPool *pool, Db *db, Error *error);

void read_pool_close(ReadPool *pool);
