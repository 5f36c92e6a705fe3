#include "store/committer.h"

#include "base/clock.h"
#include "store/match_tables.h"
#include "store/tape.h"

#include <pthread.h>
#include <stdlib.h>

/* Work is weighed in rows. */
enum { ROWS_PER_TRANSACTION = 12000, ROWS_PER_BATCH_ITSELF = 100, BYTES_PER_ROW = 256 };
enum { MOST_BACKLOG = 4, MOST_BACKLOG_ROWS = MOST_BACKLOG * ROWS_PER_TRANSACTION, WATCH_PERIOD_US = 20000 };

typedef struct PendingBatch {
    Lane *lane;
    Batch *batch;
    int64_t ticket, rows;
    bool is_packed, has_yielded, is_written;
    struct PendingBatch *next;
} PendingBatch;

struct Committer {
    Store *store;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t has_work, has_finished;
    PendingBatch *first, **last;
    bool has_thread, is_busy, is_stopping;
};

static bool lane_has_failed(const Lane *lane) {
    return lane->committed < lane->finished;
}

/* A batch cannot be split, so one that outweighs a transaction goes alone. It waits until it is at the front, and then
 * lets the light ones pass once more. So nobody waits for more than one heavy batch of other matches. */
static bool is_ready(const Committer *committer, const PendingBatch *pending) {
    return pending->ticket == pending->lane->taken + 1 &&
           (pending->rows <= ROWS_PER_TRANSACTION || (pending == committer->first && pending->has_yielded));
}

/* Takes a transaction's worth from the queue. A failed lane's batches are freed. */
static PendingBatch *take_pending(Committer *committer) {
    PendingBatch *taken = NULL, **end = &taken, **place = &committer->first, *front = committer->first;
    for (int64_t rows = 0; *place && rows < ROWS_PER_TRANSACTION;) {
        PendingBatch *pending = *place;
        if (!is_ready(committer, pending)) {
            place = &pending->next;
            continue;
        }
        if (!(*place = pending->next)) committer->last = place;
        *end = pending;
        *(end = &pending->next) = NULL;
        rows += pending->rows;
        pending->lane->taken++;
        if (!lane_has_failed(pending->lane)) continue;
        batch_free(pending->batch);
        pending->batch = NULL;
    }
    if (front) front->has_yielded = true;
    return taken;
}

/* Another process may delete a match that this one is playing. */
static bool is_deleted(Db *db, int64_t match) {
    return !db_int(db, "SELECT hidden != ? FROM match_row WHERE match_id = ?", "il", HIDDEN_FOR_GOOD, match);
}

static bool write_pending(Store *store, PendingBatch *taken, Error *error) {
    bool durable = false;
    for (const PendingBatch *pending = taken; pending; pending = pending->next) {
        if (!pending->batch) continue;
        durable |= pending->batch->cells[ROW_INPUT].count > 0;
        if (!pending->is_packed) batch_pack(pending->batch);
    }
    Db *db = store_begin(store, durable);
    for (PendingBatch *pending = taken; pending; pending = pending->next)
        if ((pending->is_written = pending->batch && !is_deleted(db, pending->batch->match)))
            batch_write(pending->batch, db);
    return store_end(store, true, error);
}

/* Called and left with the mutex held, which it lets go of while it writes. */
static void commit_some(Committer *committer) {
    PendingBatch *taken;
    while (!(taken = take_pending(committer))) continue;
    committer->is_busy = true;
    pthread_mutex_unlock(&committer->mutex);
    Error error;
    bool ok = write_pending(committer->store, taken, &error);
    pthread_mutex_lock(&committer->mutex);
    for (PendingBatch *pending = taken, *next; pending; pending = next) {
        Lane *lane = pending->lane;
        next = pending->next;
        if (ok && pending->is_written) {
            lane->tick = pending->batch->tick;
            lane->committed++;
        } else if (ok && pending->batch) {
            match_not_found(pending->batch->match, &lane->error);
        } else if (pending->batch) {
            lane->error = error;
        }
        lane->finished++;
        lane->backlog_rows -= pending->rows;
        batch_free(pending->batch);
        free(pending);
    }
    committer->is_busy = false;
    pthread_cond_broadcast(&committer->has_finished);
    if (committer->first) pthread_cond_signal(&committer->has_work);
}

static void *work(void *context) {
    Committer *committer = context;
    pthread_mutex_lock(&committer->mutex);
    while (!committer->is_stopping) {
        if (committer->first && !committer->is_busy)
            commit_some(committer);
        else
            pthread_cond_wait(&committer->has_work, &committer->mutex);
    }
    pthread_mutex_unlock(&committer->mutex);
    return NULL;
}

Committer *committer_start_shared(Store *store) {
    Committer *committer = memory_alloc(1, sizeof *committer);
    *committer = (Committer){.store = store,
                             .mutex = PTHREAD_MUTEX_INITIALIZER,
                             .has_work = PTHREAD_COND_INITIALIZER,
                             .has_finished = PTHREAD_COND_INITIALIZER,
                             .last = &committer->first};
    return committer;
}

Committer *committer_start(Store *store) {
    Committer *committer = committer_start_shared(store);
    committer->has_thread = true;
    if (pthread_create(&committer->thread, NULL, work, committer) != 0) abort();
    return committer;
}

void committer_stop(Committer *committer) {
    pthread_mutex_lock(&committer->mutex);
    committer->is_stopping = true;
    pthread_cond_signal(&committer->has_work);
    pthread_mutex_unlock(&committer->mutex);
    if (committer->has_thread) pthread_join(committer->thread, NULL);
    free(committer);
}

Store *committer_store(const Committer *committer) {
    return committer->store;
}

static void help(Committer *committer) {
    if (committer->is_busy)
        pthread_cond_wait(&committer->has_finished, &committer->mutex);
    else
        commit_some(committer);
}

static bool has_room(const Lane *lane) {
    return lane->submitted - lane->finished <= MOST_BACKLOG && lane->backlog_rows <= MOST_BACKLOG_ROWS;
}

bool committer_has_room(Committer *committer, const Lane *lane) {
    pthread_mutex_lock(&committer->mutex);
    bool has = has_room(lane);
    pthread_mutex_unlock(&committer->mutex);
    return has;
}

static bool has_idle_thread(Committer *committer) {
    pthread_mutex_lock(&committer->mutex);
    bool has = committer->has_thread && !committer->is_busy && !committer->first;
    pthread_mutex_unlock(&committer->mutex);
    return has;
}

/* Compressing falls to the committer's thread only when that has nothing else to do. */
int64_t committer_submit(Committer *committer, Lane *lane, Batch *batch, bool will_wait) {
    PendingBatch *pending = memory_alloc(1, sizeof *pending);
    *pending = (PendingBatch){
        lane, batch, .rows = ROWS_PER_BATCH_ITSELF + batch->row_count + (int64_t)batch->texts.length / BYTES_PER_ROW};
    if ((pending->is_packed = will_wait || !has_idle_thread(committer))) batch_pack(batch);
    pthread_mutex_lock(&committer->mutex);
    while (!has_room(lane)) help(committer);
    lane->backlog_rows += pending->rows;
    *committer->last = pending;
    committer->last = &pending->next;
    int64_t ticket = pending->ticket = ++lane->submitted;
    if (!will_wait) pthread_cond_signal(&committer->has_work);
    if (!committer->has_thread && !committer->is_busy) commit_some(committer);
    pthread_mutex_unlock(&committer->mutex);
    return ticket;
}

bool committer_wait(Committer *committer, Lane *lane, int64_t ticket, Error *error) {
    pthread_mutex_lock(&committer->mutex);
    while (lane->finished < ticket) help(committer);
    bool ok = lane->committed >= ticket;
    if (!ok) {
        *error = lane->error;
        error_prefix(error, "the record could not be written, so the match stands at tick %d: ", lane->tick);
    }
    pthread_mutex_unlock(&committer->mutex);
    return ok;
}

void committer_watch(Committer *committer, const Lane *lane, int64_t ticket, int64_t deadline_us) {
    pthread_mutex_lock(&committer->mutex);
    while (lane->finished < ticket && clock_now_us() < deadline_us && !lockout_is_long(store_lockout(committer->store)))
        clock_wait_until(&committer->has_finished, &committer->mutex, clock_now_us() + WATCH_PERIOD_US);
    pthread_mutex_unlock(&committer->mutex);
}

bool committer_has_failed(Committer *committer, const Lane *lane) {
    pthread_mutex_lock(&committer->mutex);
    bool failed = lane_has_failed(lane);
    pthread_mutex_unlock(&committer->mutex);
    return failed;
}
