#include "store/lockout.h"

#include "base/clock.h"

#include <unistd.h>

enum { RETRY_US = 2000, MOMENT_US = 200000, FORGET_US = 3000000 };

static bool is_kept_out(const Lockout *lockout) {
    return lockout->since_us && clock_now_us() - lockout->tried_us < FORGET_US;
}

static int try_again(void *context, int tries __attribute__((unused))) {
    Lockout *lockout = context;
    int64_t now = clock_now_us();
    if (!is_kept_out(lockout)) lockout->since_us = now;
    lockout->tried_us = now;
    if (now - lockout->since_us >= BUSY_TIMEOUT_MS * 1000LL) return false;
    usleep(RETRY_US);
    return true;
}

void lockout_begin(Lockout *lockout, Db *writer) {
    if (writer->error.code) return;
    sqlite3_busy_handler(writer->handle, try_again, lockout);
    db_run(writer, "BEGIN IMMEDIATE", "");
    if (writer->error.code && sqlite3_errcode(writer->handle) == SQLITE_BUSY)
        error_format(&writer->error, ERROR_STORAGE,
                     "the database is locked: another program has held a write transaction open for over %d s; "
                     "have it commit or roll back",
                     BUSY_TIMEOUT_MS / 1000);
    else
        lockout->since_us = 0;
    sqlite3_busy_timeout(writer->handle, BUSY_TIMEOUT_MS);
}

bool lockout_is_long(const Lockout *lockout) {
    int64_t since_us = lockout->since_us;
    return since_us && is_kept_out(lockout) && clock_now_us() - since_us >= MOMENT_US;
}

bool lockout_await_end(const Lockout *lockout) {
    while (is_kept_out(lockout) && !lockout_is_long(lockout)) usleep(RETRY_US);
    return !lockout_is_long(lockout);
}
