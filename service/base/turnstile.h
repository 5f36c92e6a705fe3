/* A lock that threads get in the order they asked, so that one which takes it again and again starves nobody. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Turnstile {
    pthread_mutex_t mutex;
    pthread_cond_t turned;
    _Atomic uint64_t next_turn;
    uint64_t turn;
} Turnstile;

#define TURNSTILE_OPEN \
    { .mutex = PTHREAD_MUTEX_INITIALIZER, .turned = PTHREAD_COND_INITIALIZER }

static inline void turnstile_enter(Turnstile *turnstile) {
    pthread_mutex_lock(&turnstile->mutex);
    for (uint64_t mine = turnstile->next_turn++; turnstile->turn != mine;)
        pthread_cond_wait(&turnstile->turned, &turnstile->mutex);
    pthread_mutex_unlock(&turnstile->mutex);
}

static inline void turnstile_leave(Turnstile *turnstile) {
    pthread_mutex_lock(&turnstile->mutex);
    turnstile->turn++;
    pthread_cond_broadcast(&turnstile->turned);
    pthread_mutex_unlock(&turnstile->mutex);
}

/* For the thread that is inside. */
static inline bool turnstile_has_queue(const Turnstile *turnstile) {
    return turnstile->next_turn > turnstile->turn + 1;
}
