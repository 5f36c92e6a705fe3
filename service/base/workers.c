#include "base/workers.h"

#include "debrief/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

int32_t workers_count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void workers_run(int32_t count, void *(*work)(void *context), void *context) {
    VEC(pthread_t) threads = {0};
    pthread_t thread;
    while (threads.count + 1 < count && pthread_create(&thread, NULL, work, context) == 0) VEC_PUSH(&threads, thread);
    work(context);
    for (int32_t i = 0; i < threads.count; i++) pthread_join(threads.items[i], NULL);
    free(threads.items);
}
