/* The realtime clock: a thread for each running match, so that a heavy one delays no other. */
#include "base/clock.h"
#include "base/log.h"
#include "live/live.h"

enum {
    COMMIT_PERIOD_US = 1000000,
    STAGGER_US = 618034,       /* the golden section of that, which spreads any run of match ids evenly */
    MOST_CATCH_UP_US = 250000, /* a clock that is further behind drops the time, rather than race */
    CLOCK_STACK_BYTES = 8 << 20,
};

static bool should_run(const Play *play) {
    return play->pace.clock == CLOCK_REAL && !play->pace.paused && !game_is_over(play->game);
}

static int64_t period_us(const Play *play) {
    return MAX_OF((int64_t)1000000 * ONE / ((int64_t)play->facts.ticks_per_second * play->pace.speed), 1);
}

static int64_t next_commit_us(const Live *live, int64_t now) {
    return now + COMMIT_PERIOD_US - (now + live->match % COMMIT_PERIOD_US * STAGGER_US) % COMMIT_PERIOD_US;
}

static void report(const Live *live, const Error *error) {
    log_line("match %lld: %s", (long long)live->match, error->detail);
}

/* Waits out trouble with the disk. False once the clock should stop. */
static bool keep_going(Live *live) {
    Error error;
    while (!live->pool->is_stopping) {
        Play *play = live->play;
        bool ends = play && !should_run(play);
        bool is_lost = play && (ends || committer_has_failed(play->committer, play->lane)) &&
                       !play_commit(play, CUT_NEW_TICKS, &error);
        if (is_lost)
            live_unload(live);
        else if (live_load(live, &error))
            return should_run(live->play);
        if (error.code != ERROR_NOT_FOUND) report(live, &error);
        if (!is_lost && error.code != ERROR_STORAGE && error.code != ERROR_DISK_FULL) return false;
        live_wait(live, clock_now_us() + COMMIT_PERIOD_US);
    }
    return false;
}

/* Runs a tick whose time has come. Gives the time from which the next one is reckoned. */
static int64_t run_tick(Live *live, int64_t due_us, int64_t now, int64_t period) {
    PoolCounts *counts = &live->pool->counts;
    bool drops_time = now - due_us > MOST_CATCH_UP_US;
    live_advance(live);
    counts->due_ticks += 1 + (drops_time ? (now - due_us) / period : 0);
    counts->clock_ticks++;
    counts->late_ticks += now - due_us > period;
    return drops_time ? now : due_us;
}

static void *run(void *context) {
    Live *live = context;
    turnstile_enter(&live->turnstile);
    int64_t last_us = clock_now_us(), commit_us = next_commit_us(live, last_us), period = 0, owed_ticks = 0;
    while (keep_going(live)) {
        int64_t now = clock_now_us(), old_period = period;
        period = period_us(live->play);
        /* Time spent waiting at a slower speed is not owed at the new one. */
        if (period < old_period) last_us = MAX_OF(last_us, now - period);
        if (now >= last_us + period) last_us = run_tick(live, last_us + period, now, period);
        if (now >= commit_us || recorder_is_full(&live->play->recorder)) {
            play_submit(live->play, CUT_NEW_TICKS, false);
            commit_us = next_commit_us(live, now);
        }
        bool is_over = game_is_over(live->play->game);
        live_wait(live, is_over ? 0 : last_us + period);
        owed_ticks = is_over ? 0 : (clock_now_us() - last_us) / period;
    }
    live->pool->counts.due_ticks += owed_ticks;
    live->has_clock = false;
    live_announce(live);
    if (!live->play) {
        live_leave(live);
        return NULL;
    }
    /* A loaded match outlasts its users. So the clock can give up its hold first, and the next in turn finds it gone.
     */
    live_let_go(live);
    live_step_out(live);
    return NULL;
}

void realtime_await_stop(Live *live) {
    while (live->has_clock && live->play && !should_run(live->play)) live_wait(live, clock_now_us() + COMMIT_PERIOD_US);
}

void realtime_start(Live *live) {
    if (live->has_clock || live->pool->is_stopping || !should_run(live->play)) return;
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, CLOCK_STACK_BYTES);
    live_hold(live);
    live->has_clock = pthread_create(&thread, &attributes, run, live) == 0;
    pthread_attr_destroy(&attributes);
    if (live->has_clock) return;
    log_line("match %lld: the system gave its clock no thread; pause and resume it to try again",
             (long long)live->match);
    live_let_go(live);
}
