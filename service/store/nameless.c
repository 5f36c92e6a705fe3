#include "store/nameless.h"

#include "base/text.h"

#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

typedef struct PlainFile {
    sqlite3_file base;
    int descriptor;
} PlainFile;

static sqlite3_vfs vfs, *usual;

static int descriptor_of(const sqlite3_file *file) {
    return ((const PlainFile *)file)->descriptor;
}

static int plain_close(sqlite3_file *file) {
    return close(descriptor_of(file)) == 0 ? SQLITE_OK : SQLITE_IOERR_CLOSE;
}

static int plain_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    ssize_t got = pread(descriptor_of(file), bytes, (size_t)size, offset);
    if (got < 0) return SQLITE_IOERR_READ;
    memset((char *)bytes + got, 0, (size_t)(size - got));
    return got == size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int plain_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    ssize_t put = pwrite(descriptor_of(file), bytes, (size_t)size, offset);
    return put == size ? SQLITE_OK : put < 0 ? SQLITE_IOERR_WRITE : SQLITE_FULL;
}

static int plain_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return ftruncate(descriptor_of(file), size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
}

static int plain_size(sqlite3_file *file, sqlite3_int64 *size) {
    *size = lseek(descriptor_of(file), 0, SEEK_END);
    return *size < 0 ? SQLITE_IOERR_FSTAT : SQLITE_OK;
}

static int do_nothing(sqlite3_file *file UNUSED, int how UNUSED) {
    return SQLITE_OK;
}

static int is_unlocked(sqlite3_file *file UNUSED, int *locked) {
    *locked = 0;
    return SQLITE_OK;
}

static int know_nothing(sqlite3_file *file UNUSED, int question UNUSED, void *answer UNUSED) {
    return SQLITE_NOTFOUND;
}

static int promise_nothing(sqlite3_file *file UNUSED) {
    return 0;
}

/* A journal is kept in memory. */
static int plain_open(sqlite3_vfs *self UNUSED, const char *path, sqlite3_file *file, int flags, int *granted) {
    static const sqlite3_io_methods methods = {.iVersion = 1,
                                               .xClose = plain_close,
                                               .xRead = plain_read,
                                               .xWrite = plain_write,
                                               .xTruncate = plain_truncate,
                                               .xSync = do_nothing,
                                               .xFileSize = plain_size,
                                               .xLock = do_nothing,
                                               .xUnlock = do_nothing,
                                               .xCheckReservedLock = is_unlocked,
                                               .xFileControl = know_nothing,
                                               .xSectorSize = promise_nothing,
                                               .xDeviceCharacteristics = promise_nothing};
    if (!path) return usual->xOpen(usual, NULL, file, flags, granted);
    int descriptor = flags & SQLITE_OPEN_MAIN_DB
                         ? open(path, (flags & SQLITE_OPEN_READWRITE ? O_RDWR : O_RDONLY) | O_CLOEXEC)
                         : memfd_create("journal", MFD_CLOEXEC);
    *(PlainFile *)file = (PlainFile){{descriptor < 0 ? NULL : &methods}, descriptor};
    if (granted) *granted = flags;
    return descriptor < 0 ? SQLITE_CANTOPEN : SQLITE_OK;
}

static int keep_path(sqlite3_vfs *self UNUSED, const char *path, int room, char *full) {
    sqlite3_snprintf(room, full, "%s", path);
    return SQLITE_OK;
}

static int delete_nothing(sqlite3_vfs *self UNUSED, const char *path UNUSED, int syncs UNUSED) {
    return SQLITE_OK;
}

static void install(void) {
    vfs = *(usual = sqlite3_vfs_find("unix"));
    vfs.zName = "debrief-nameless";
    vfs.xOpen = plain_open;
    vfs.xDelete = delete_nothing;
    vfs.xFullPathname = keep_path;
    sqlite3_vfs_register(&vfs, 0);
}

char *nameless_uri(const char *path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    Text uri = {0};
    text_add_string(&uri, "file:");
    for (const char *at = path; *at; at++) text_format(&uri, "%%%02x", (unsigned char)*at);
    text_format(&uri, "?vfs=%s", vfs.zName);
    return uri.bytes;
}
