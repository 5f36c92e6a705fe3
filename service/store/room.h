/* Room on the disk, kept so that a full one can be emptied. Deleting is a write, and needs two things:
 *
 * - The WAL can be emptied. So the file is made large enough for each commit before that commit.
 * - An empty WAL can grow a little. So FILE-lock holds a reserve, which is lent to each transaction
 *   while the disk is short, and which the file may take only in order to delete.
 *
 * Every function is for the holder of the write lock, except room_seems_short. */
#pragma once

#include "store/db.h"

#include <stdatomic.h>

typedef struct Room {
    const char *path; /* of the database */
    int lock_file;
    Db *writer;
    atomic_bool is_short; /* set it when a write has found no room */
    int64_t changes;      /* the writer's count, when the transaction began */
    int64_t page_bytes;   /* 0 until it is needed */
} Room;

/* Quick, and for any thread. */
bool room_seems_short(const Room *room);

/* Whether the disk is short and the file has few free pages, so that nothing more can be recorded. */
bool room_is_used_up(Room *room);

/* Before a transaction, before its commit, and after its end. A fault shows in the writer. */
void room_begin(Room *room);
void room_make(Room *room, bool deletes);
void room_end(Room *room);

/* Takes back what it can of the reserve. */
void room_save(Room *room);
