#include "base/clock.h"

#include <stdio.h>
#include <time.h>

enum { US_PER_S = 1000000, NS_PER_US = 1000, NS_PER_MS = 1000000 };

int64_t clock_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * US_PER_S + now.tv_nsec / NS_PER_US;
}

Timestamp clock_utc(void) {
    struct timespec now;
    struct tm parts;
    Timestamp stamp;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(stamp.text, sizeof stamp.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(stamp.text + length, sizeof stamp.text - length, ".%03dZ", (int)(now.tv_nsec / NS_PER_MS));
    return stamp;
}

bool clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline_us) {
    struct timespec deadline = {deadline_us / US_PER_S, deadline_us % US_PER_S * NS_PER_US};
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &deadline) == 0;
}
