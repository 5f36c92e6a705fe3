/* Commits batches, several to a transaction, on a thread of its own or on that of whoever waits.
 *
 * Each match has a lane, whose batches are committed in order. Once one fails, the lane stays
 * failed and the rest of its batches are dropped, so the record never has a gap. Light batches
 * pass the heavy ones of other lanes. */
#pragma once

#include "store/batch.h"
#include "store/store.h"

typedef struct Committer Committer;

/* Guarded by the committer. All zeros is a new one. It must be waited for before it is freed. */
typedef struct Lane {
    int64_t submitted, taken, finished; /* counts of batches */
    int64_t committed;                  /* of the finished ones; the rest failed */
    int64_t backlog_rows;               /* the weight of those not finished */
    int32_t tick;                       /* of the last that was committed */
    Error error;
} Lane;

Committer *committer_start(Store *store);

/* One with no thread: whoever submits a batch commits it, unless another is committing. So a
 * number of jobs take just as many cores. */
Committer *committer_start_shared(Store *store);
void committer_stop(Committer *committer);
Store *committer_store(const Committer *committer);

/* Takes the batch, and gives a ticket to wait with. If the caller is about to wait, the thread is
 * not woken. Blocks while the lane has a long backlog. */
int64_t committer_submit(Committer *committer, Lane *lane, Batch *batch, bool will_wait);

/* Whether committer_submit would not block. */
bool committer_has_room(Committer *committer, const Lane *lane);

/* Whether all up to the ticket was committed. The error says which tick the record reached. */
bool committer_wait(Committer *committer, Lane *lane, int64_t ticket, Error *error);

/* Waits for the committer's thread to get to the ticket, but not past the deadline, nor while another program keeps
 * it out. */
void committer_watch(Committer *committer, const Lane *lane, int64_t ticket, int64_t deadline_us);

bool committer_has_failed(Committer *committer, const Lane *lane);
