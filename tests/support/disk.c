#include "support/disk.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>

/* SQLite's own files have one table of methods for a database, and one for a journal. */
enum { MOST_SHIMS = 4 };

typedef struct Shim {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *real;
} Shim;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sqlite3_vfs vfs, *real_vfs;
static Shim shims[MOST_SHIMS];
static const Ailment *ailing;
static int countdown;
static atomic_int failures, syncs;

static int next_result(bool in_sync) {
    pthread_mutex_lock(&mutex);
    const Ailment *ailment = ailing;
    bool fails = ailment && ailment->in_sync == in_sync && countdown-- <= 0 && (ailment->lasts || !failures);
    failures += fails;
    pthread_mutex_unlock(&mutex);
    if (fails && ailment->kills) raise(SIGKILL);
    if (fails) errno = ailment->cause;
    return fails ? ailment->result : SQLITE_OK;
}

static const sqlite3_io_methods *real_methods(const sqlite3_file *file) {
    return ((const Shim *)file->pMethods)->real;
}

/* A write that fails leaves its first half behind. */
static int shim_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    int result = next_result(false);
    int written = real_methods(file)->xWrite(file, bytes, result ? size / 2 : size, offset);
    return result ? result : written;
}

/* No test here cuts the power, so none waits for a real sync. */
static int shim_sync(sqlite3_file *file, int flags) {
    (void)file, (void)flags;
    int result = next_result(true);
    syncs += !result;
    return result;
}

static int shim_open(sqlite3_vfs *self, const char *name, sqlite3_file *file, int flags, int *flags_out) {
    (void)self;
    int result = real_vfs->xOpen(real_vfs, name, file, flags, flags_out);
    if (!file->pMethods) return result;
    pthread_mutex_lock(&mutex);
    Shim *shim = shims;
    while (shim->real && shim->real != file->pMethods) shim++;
    if (!shim->real) {
        *shim = (Shim){*file->pMethods, file->pMethods};
        shim->methods.xWrite = shim_write;
        shim->methods.xSync = shim_sync;
    }
    file->pMethods = &shim->methods;
    pthread_mutex_unlock(&mutex);
    return result;
}

void disk_install(void) {
    real_vfs = sqlite3_vfs_find(NULL);
    vfs = *real_vfs;
    vfs.zName = "ailing";
    vfs.xOpen = shim_open;
    sqlite3_vfs_register(&vfs, true);
}

void disk_fail(const Ailment *ailment, int sound_calls) {
    pthread_mutex_lock(&mutex);
    ailing = ailment;
    countdown = sound_calls;
    failures = 0;
    pthread_mutex_unlock(&mutex);
}

int disk_failures(void) {
    return failures;
}

int disk_heal(void) {
    pthread_mutex_lock(&mutex);
    ailing = NULL;
    pthread_mutex_unlock(&mutex);
    return failures;
}

int disk_syncs(void) {
    return syncs;
}
