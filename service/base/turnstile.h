/* A lock that threads get in the order they asked, so that one which takes it again and again starves nobody. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Turnstile {
    pthread_mutex_t mutex;
    bool is_taken;
    struct TurnstileWaiter *_Atomic first;
} Turnstile;

#define TURNSTILE_OPEN \
    { .mutex = PTHREAD_MUTEX_INITIALIZER }

void turnstile_enter(Turnstile *turnstile);

/* False, and not inside, if clock_now_us reaches the deadline first. */
bool turnstile_enter_by(Turnstile *turnstile, int64_t deadline_us);
void turnstile_leave(Turnstile *turnstile);

/* For the thread that is inside. */
static inline bool turnstile_has_queue(const Turnstile *turnstile) {
    return turnstile->first;
}
