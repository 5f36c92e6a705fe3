#include "store/room.h"

#include "store/wal.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The file and the reserve grow by steps. The reserve is an eighth of the file, within these bounds. */
enum { STEP_BYTES = 32 << 10, LEAST_RESERVE_BYTES = 256 << 10, MOST_RESERVE_BYTES = 4 << 20 };

static int64_t reserve_for(int64_t size) {
    return MIN_OF(MAX_OF(size / 8 / STEP_BYTES * STEP_BYTES, LEAST_RESERVE_BYTES), MOST_RESERVE_BYTES);
}

static int64_t file_bytes(const Room *room) {
    struct stat status;
    return stat(room->path, &status) == 0 ? status.st_size : 0;
}

static int64_t reserve_held(const Room *room) {
    struct stat status;
    return fstat(room->lock_file, &status) == 0 ? status.st_size : 0;
}

static bool reserve_cut(const Room *room, int64_t bytes) {
    return ftruncate(room->lock_file, bytes) == 0;
}

/* It keeps as much as it gets. */
static bool reserve_fill(const Room *room, int64_t bytes) {
    int64_t held = reserve_held(room);
    if (held > bytes) return reserve_cut(room, bytes);
    while (held < bytes && !posix_fallocate(room->lock_file, held, MIN_OF(STEP_BYTES, bytes - held)))
        held += STEP_BYTES;
    return held >= bytes;
}

bool room_seems_short(const Room *room) {
    struct statvfs disk;
    if (room->is_short || fstatvfs(room->lock_file, &disk) != 0) return room->is_short;
    int64_t free_bytes = (int64_t)MIN_OF(disk.f_bavail * disk.f_frsize, MOST_RESERVE_BYTES);
    return free_bytes < MOST_RESERVE_BYTES && free_bytes < MAX_OF(reserve_held(room), LEAST_RESERVE_BYTES);
}

/* Asks for as much again as the reserve. It asks as far out as the file's end, so as to meet a limit
 * on the size of files, as well as a quota. */
static bool has_room(const Room *room) {
    int64_t size = file_bytes(room), reserve = reserve_for(size);
    if (!reserve_fill(room, reserve)) return false;
    bool fits = !posix_fallocate(room->lock_file, MAX_OF(size, reserve), reserve);
    return reserve_cut(room, reserve) && fits;
}

static bool is_short(Room *room) {
    if (!room_seems_short(room)) return false;
    wal_empty(room->writer->handle);
    room->is_short = !has_room(room);
    return room->is_short;
}

static int64_t pages_in_bytes(Room *room, const char *count) {
    if (!room->page_bytes) room->page_bytes = db_int(room->writer, "PRAGMA page_size", "");
    return db_int(room->writer, count, "") * room->page_bytes;
}

bool room_is_used_up(Room *room) {
    return is_short(room) && pages_in_bytes(room, "PRAGMA freelist_count") < LEAST_RESERVE_BYTES;
}

void room_begin(Room *room) {
    if (is_short(room)) reserve_cut(room, 0);
    room->changes = sqlite3_total_changes64(room->writer->handle);
}

/* SQLite allocates for a hint only if the file has a size of chunk. */
static int grow(sqlite3 *handle, int64_t bytes) {
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){STEP_BYTES});
    return sqlite3_file_control(handle, "main", SQLITE_FCNTL_SIZE_HINT, &(sqlite3_int64){bytes});
}

void room_make(Room *room, bool deletes) {
    Db *db = room->writer;
    if (room->changes == sqlite3_total_changes64(db->handle)) return;
    int64_t needed = pages_in_bytes(room, "PRAGMA page_count");
    if (needed <= file_bytes(room)) return;
    if (deletes)
        grow(db->handle, needed);
    else if (room->is_short || !reserve_fill(room, reserve_for(needed)) || grow(db->handle, needed) != SQLITE_OK)
        db_check(db, SQLITE_FULL);
}

void room_end(Room *room) {
    if (!room->is_short) return;
    wal_empty(room->writer->handle);
    room_save(room);
}

void room_save(Room *room) {
    reserve_fill(room, reserve_for(file_bytes(room)));
}
