#include "base/turnstile.h"

#include "base/clock.h"

#include <stddef.h>

/* It lies on the stack of the thread that waits. */
typedef struct TurnstileWaiter {
    pthread_cond_t called;
    bool has_turn;
    struct TurnstileWaiter *_Atomic next;
} Waiter;

static void replace(Turnstile *turnstile, const Waiter *old, Waiter *new) {
    Waiter *_Atomic *place = &turnstile->first;
    while (*place != old) place = &(*place)->next;
    *place = new;
}

static bool await_turn(Turnstile *turnstile, int64_t deadline_us) {
    Waiter waiter = {.called = PTHREAD_COND_INITIALIZER};
    replace(turnstile, NULL, &waiter);
    while (!waiter.has_turn && clock_wait_until(&waiter.called, &turnstile->mutex, deadline_us)) continue;
    replace(turnstile, &waiter, waiter.next);
    pthread_cond_destroy(&waiter.called);
    return waiter.has_turn;
}

bool turnstile_enter_by(Turnstile *turnstile, int64_t deadline_us) {
    pthread_mutex_lock(&turnstile->mutex);
    bool enters = !turnstile->is_taken || await_turn(turnstile, deadline_us);
    turnstile->is_taken = true;
    pthread_mutex_unlock(&turnstile->mutex);
    return enters;
}

void turnstile_enter(Turnstile *turnstile) {
    turnstile_enter_by(turnstile, INT64_MAX);
}

/* It stays taken while it passes to the next, so nobody slips in between. */
void turnstile_leave(Turnstile *turnstile) {
    pthread_mutex_lock(&turnstile->mutex);
    Waiter *next = turnstile->first;
    if ((turnstile->is_taken = next)) {
        next->has_turn = true;
        pthread_cond_signal(&next->called);
    }
    pthread_mutex_unlock(&turnstile->mutex);
}
