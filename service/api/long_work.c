#include "api/long_work.h"

#include "base/clock.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

/* Long work yields to the clocks, but still gets a tenth of a core beside a build or a tournament. */
enum { NICENESS = 10, LOOK_PERIOD_US = 20000, SEAT_MOST_S = 10 };

typedef struct Running {
    Call *call;
    LongWork *work;
    int32_t most_s;
    int64_t deadline_us;
    _Atomic int64_t look_us; /* when the client is next looked at */
    atomic_bool has_left;
    bool ok;
} Running;

static bool is_wanted(void *context, Error *error) {
    Running *job = context;
    int64_t now_us = clock_now_us();
    if (now_us >= job->look_us) {
        job->look_us = now_us + LOOK_PERIOD_US;
        if (request_hung_up(job->call->request)) job->has_left = true;
    }
    if (job->has_left) return error_set(error, ERROR_HUNG_UP, "the client hung up, so the work was ended");
    if (*pool_stopping(job->call->service->pool))
        return error_set(error, ERROR_STOPPING, "ask again when the service is back");
    return now_us < job->deadline_us ||
           error_set(error, ERROR_LIMIT,
                     "the answer would take more than the limit of %d s; ask for less, or use the command line",
                     job->most_s);
}

/* A thread cannot raise its priority again, so each job has a new one. Those that it starts inherit it. */
static void *run(void *context) {
    Running *job = context;
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    job->ok = job->work(job->call, &(Patience){is_wanted, job});
    return NULL;
}

bool long_work_run(Call *call, LongWork *work) {
    atomic_int *running = &call->service->long_work[call->seat != 0];
    Running job = {call, work, call->seat ? SEAT_MOST_S : LONG_WORK_MOST_S};
    job.deadline_us = clock_now_us() + (int64_t)job.most_s * 1000000;
    pthread_t thread;
    if (++*running <= LONG_WORK_AT_ONCE && pthread_create(&thread, NULL, run, &job) == 0)
        pthread_join(thread, NULL);
    else
        error_format(call->error, ERROR_BUSY, "%d long questions are being answered already; ask again soon",
                     LONG_WORK_AT_ONCE);
    --*running;
    return job.ok;
}
