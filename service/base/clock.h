#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Never goes back. Only differences and deadlines mean anything. */
int64_t clock_now_us(void);

typedef struct Timestamp {
    char text[32];
} Timestamp;

/* The time of day, like "2031-04-05T06:07:08.009Z". */
Timestamp clock_utc(void);

/* Waits as pthread_cond_wait does, on any condition variable. False once clock_now_us has
 * reached the deadline. */
bool clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline_us);
