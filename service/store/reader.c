#include "store/reader.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* In SQLite's header: two bytes that say "use a WAL", and what it reads to see whether its cache still holds. */
enum { AT_VERSIONS = 18, WITHOUT_WAL = 1, WITH_WAL = 2, AT_CHANGE_COUNTER = 24, SHM_WRITE_LOCK = 0 };

/* It stands in place of the file's own methods. */
typedef struct Shim {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *real;
    const char *path;
    int folder;     /* open, and locked, while checkpoints must wait; or else -1 */
    bool lacks_shm; /* there is a WAL but no index of it, so SQLite keeps one in memory */
} Shim;

static Shim *shim_of(const sqlite3_file *file) {
    return (Shim *)file->pMethods;
}

/* The lock is on the folder's byte that has the file's inode number. A lock on the file would need a
 * second descriptor, whose closing would drop SQLite's locks. Gives the folder, open, or -1. */
static int lock_folder(const char *path, int command, struct flock *range) {
    struct stat status;
    char *copy = memory_copy_text(path);
    int folder = stat(path, &status) == 0 ? open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    free(copy);
    if (folder < 0) return -1;
    *range = (struct flock){.l_type = range->l_type, .l_start = (off_t)(status.st_ino % INT64_MAX), .l_len = 1};
    if (fcntl(folder, command, range) == 0) return folder;
    close(folder);
    return -1;
}

bool reader_holds_file(sqlite3 *writer) {
    struct flock range = {.l_type = F_WRLCK};
    int folder = lock_folder(sqlite3_db_filename(writer, "main"), F_OFD_GETLK, &range);
    if (folder >= 0) close(folder);
    return folder >= 0 && range.l_type != F_UNLCK;
}

static void allow_checkpoints(Shim *shim) {
    if (shim->folder >= 0) close(shim->folder);
    shim->folder = -1;
}

/* SQLite looks for a WAL once it has this lock, and uses any that it finds, whatever the header says. */
static int shim_lock(sqlite3_file *file, int level) {
    Shim *shim = shim_of(file);
    if (level > SQLITE_LOCK_SHARED) return SQLITE_READONLY;
    int result = shim->real->xLock(file, level);
    if (result == SQLITE_OK && shim->folder < 0)
        shim->folder = lock_folder(shim->path, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    return result;
}

static int shim_unlock(sqlite3_file *file, int level) {
    if (level == SQLITE_LOCK_NONE) allow_checkpoints(shim_of(file));
    return shim_of(file)->real->xUnlock(file, level);
}

/* Commits to a WAL leave the change counter as it is, so it is made to differ for each transaction. */
static int shim_read(sqlite3_file *file, void *buffer, int size, sqlite3_int64 offset) {
    uint8_t *bytes = buffer;
    int result = shim_of(file)->real->xRead(file, bytes, size, offset);
    if (!offset && size > AT_VERSIONS + 1 && bytes[AT_VERSIONS + 1] == WITH_WAL)
        memset(bytes + AT_VERSIONS, WITHOUT_WAL, 2);
    if (offset == AT_CHANGE_COUNTER) bytes[0] ^= 1;
    return result;
}

static bool has_shm(const Shim *shim) {
    Text name = {0};
    text_format(&name, "%s-shm", shim->path);
    bool exists = access(name.bytes, F_OK) == 0;
    text_free(&name);
    return exists;
}

static int shim_map(sqlite3_file *file, int region, int size, int extends, void volatile **memory) {
    Shim *shim = shim_of(file);
    *memory = NULL;
    if (shim->lacks_shm || (shim->lacks_shm = shim->folder >= 0 && !has_shm(shim))) return SQLITE_READONLY_CANTINIT;
    allow_checkpoints(shim);
    return shim->real->xShmMap(file, region, size, extends, memory);
}

/* One who may not write the index asks for that shared lock while a starting writer has yet to fill it.
 * SQLite gives up if it gets the lock, and tries again if not. */
static int shim_lock_shm(sqlite3_file *file, int lock, int count, int flags) {
    if (shim_of(file)->lacks_shm) return SQLITE_OK;
    if (lock == SHM_WRITE_LOCK && flags == (SQLITE_SHM_LOCK | SQLITE_SHM_SHARED)) return SQLITE_BUSY;
    return shim_of(file)->real->xShmLock(file, lock, count, flags);
}

static int shim_close(sqlite3_file *file) {
    Shim *shim = shim_of(file);
    allow_checkpoints(shim);
    file->pMethods = shim->real;
    free(shim);
    return file->pMethods->xClose(file);
}

void reader_adopt(sqlite3 *handle) {
    sqlite3_file *file = db_file(handle);
    const char *path = sqlite3_db_filename(handle, "main");
    if (!path || !*path || !file->pMethods || file->pMethods->xRead == shim_read) return;
    Shim *shim = memory_alloc(1, sizeof *shim);
    *shim = (Shim){*file->pMethods, file->pMethods, path, -1};
    shim->methods.xLock = shim_lock;
    shim->methods.xUnlock = shim_unlock;
    shim->methods.xRead = shim_read;
    shim->methods.xClose = shim_close;
    if (shim->real->iVersion > 1 && shim->real->xShmMap) {
        shim->methods.xShmMap = shim_map;
        shim->methods.xShmLock = shim_lock_shm;
    }
    file->pMethods = &shim->methods;
}

bool reader_open(Db *db, const char *path, Error *error) {
    if (!db_open(db, path, SQLITE_OPEN_READONLY, error)) return false;
    reader_adopt(db->handle);
    return true;
}

bool reader_hides_wal(sqlite3 *handle) {
    sqlite3_file *file = db_file(handle);
    uint8_t version = 0;
    shim_of(file)->real->xRead(file, &version, 1, AT_VERSIONS + 1);
    return version == WITH_WAL;
}

bool reader_could_write(sqlite3 *handle) {
    if (sqlite3_db_readonly(handle, "main")) return false;
    char *copy = memory_copy_text(sqlite3_db_filename(handle, "main"));
    bool could = !*copy || access(dirname(copy), W_OK) == 0;
    free(copy);
    return could;
}
