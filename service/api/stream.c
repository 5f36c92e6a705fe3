/* A match as server-sent events.
 *
 * A stream is a cursor into the record, and the match knows nothing of it. It reads a page, lets go
 * of the snapshot and only then sends, so a slow reader holds up nobody. */
#include "api/events.h"
#include "api/routes.h"
#include "base/clock.h"
#include "base/log.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    PEEK_PERIOD_US = 25000,
    /* How often the record is read: while the match is known to be ahead of it, and otherwise. */
    BUSY_PERIOD_US = 100000,
    QUIET_PERIOD_US = 250000,
    HEARTBEAT_US = 5000000,
    MOST_TICKS_IN_READ = 16384, /* keeps a snapshot short when few rows pass the filter */
};

typedef struct Progress {
    int32_t tick;     /* the latest run */
    int32_t recorded; /* the latest whose history has all been sent */
    char status[12];
} Progress;

typedef struct Follower {
    Service *service;
    Peer *peer;
    int64_t match;
    EventFilter filter; /* its `from` and `after` move on as rows are sent */
    bool wants_history, is_behind;
    Progress known, told;
    int64_t read_us, sent_us;
    Text *out;
} Follower;

static Writer begin_event(Text *out, const char *name) {
    Writer writer = {.text = out};
    text_format(out, "event: %s\ndata: ", name);
    writer_object(&writer, NULL);
    return writer;
}

static void end_event(Writer *writer) {
    writer_end(writer);
    text_add_string(writer->text, "\n\n");
}

/* Rows that share a seq make one event, so that no cut can fall between them. */
static void add_row(void *context, const EventRow *row, int64_t seq) {
    Follower *follower = context;
    Text *out = follower->out;
    if (seq == follower->filter.after)
        text_truncate(out, out->length - 1);
    else
        text_format(out, "event: history\nid: %lld\n", (long long)seq);
    follower->filter.after = seq;
    text_add_string(out, "data: ");
    event_write(row, &(Writer){.text = out}, NULL);
    text_add_string(out, "\n\n");
}

static bool add_history(Follower *follower, Db *db, int32_t last_tick, Error *error) {
    EventFilter page = follower->filter;
    int64_t next = 0;
    page.page = follower->out;
    page.to = last_tick = MIN_OF(page.to, last_tick);
    if (follower->wants_history && page.from <= last_tick) {
        page.to = MIN_OF(last_tick, page.from + MOST_TICKS_IN_READ);
        if (!events_each(db, follower->match, &page, add_row, follower, &next, error)) return false;
        if (!next) follower->filter.from = page.to + 1;
    }
    if (!next) follower->known.recorded = page.to;
    follower->is_behind = next || page.to < last_tick;
    return true;
}

static void add_progress(Follower *follower) {
    const Progress *known = &follower->known, *told = &follower->told;
    if (follower->is_behind ||
        (known->tick == told->tick && known->recorded == told->recorded && !strcmp(known->status, told->status)))
        return;
    Writer writer = begin_event(follower->out, "tick");
    writer_int(&writer, "tick", known->tick);
    writer_int(&writer, "recorded", known->recorded);
    writer_string(&writer, "status", known->status);
    end_event(&writer);
    follower->told = *known;
}

/* `match` is a row of its status, tick, winner and end_reason; NULL if there is none. */
static void add_end(Follower *follower, const char *reason, Query *match) {
    Writer writer = begin_event(follower->out, "end");
    writer_string(&writer, "reason", reason);
    if (match) query_write_members(match, &writer);
    end_event(&writer);
}

static bool read_record(Follower *follower, Db *db, int32_t live_tick, bool *ended, Error *error) {
    Query *row =
        db_query(db, "SELECT status, tick, winner, end_reason FROM matches WHERE match_id = ?", "l", follower->match);
    if (!db_next(db, row)) {
        if ((*ended = db_ok(db, error))) add_end(follower, "deleted", NULL);
        return *ended;
    }
    Progress *known = &follower->known;
    known->tick = MAX_OF(live_tick, query_int32(row, 1));
    snprintf(known->status, sizeof known->status, "%s", query_text(row, 0));
    if (!add_history(follower, db, query_int32(row, 1), error)) return false;
    add_progress(follower);
    bool is_finished = !strcmp(known->status, "finished");
    if ((*ended = !follower->is_behind && (is_finished || known->recorded == follower->filter.to)))
        add_end(follower, is_finished ? "finished" : "to", row);
    return true;
}

/* After a fault the stream stops without an `end`, and so a client resumes it. */
static bool follow(void *state, Text *out) {
    Follower *follower = state;
    Store *store = follower->service->store;
    if (!follower->is_behind) usleep(PEEK_PERIOD_US);
    int32_t live_tick = pool_peek(follower->service->pool, follower->match);
    int64_t now = clock_now_us();
    bool ended = false;
    follower->out = out;
    if (follower->is_behind ||
        now - follower->read_us >= (live_tick > follower->known.recorded ? BUSY_PERIOD_US : QUIET_PERIOD_US)) {
        Error error;
        peer_begin_work(follower->peer, WORK_READING);
        Db *db = store_read(store, &error);
        bool ok = db && store_release(store, db, read_record(follower, db, live_tick, &ended, &error), &error);
        peer_end_work(follower->peer, WORK_READING);
        follower->read_us = now;
        if (!ok) {
            log_line("the stream of match %lld: %s", (long long)follower->match, error.detail);
            text_truncate(out, 0);
            return false;
        }
    } else if (live_tick > follower->known.tick) {
        follower->known.tick = live_tick;
        add_progress(follower);
    }
    if (!out->length && now - follower->sent_us >= HEARTBEAT_US) text_add_string(out, ": alive\n\n");
    if (out->length) follower->sent_us = now;
    return !ended;
}

static void unfollow(void *state) {
    Follower *follower = state;
    free(follower->filter.columns.items);
    free(follower);
}

/* A client that reconnects repeats its first query, so the header outranks `after`. */
static bool read_request(const Call *call, Follower *follower) {
    EventFilter *filter = &follower->filter;
    const char *last_id = request_header(call->request, "Last-Event-ID");
    if (request_query(call->request, "limit"))
        return error_set(call->error, ERROR_BAD_QUERY, "a stream takes no limit; end it at a tick with `to`");
    if (request_query(call->request, "history") && !call_flag(call, "history", &follower->wants_history)) return false;
    for (int32_t i = 0; i < call->request->query.count; i++) {
        Parameter parameter = call->request->query.items[i];
        if (strcmp(parameter.name, "history") != 0 && !call_filter_events(call, parameter, filter)) return false;
    }
    if (last_id && *last_id && !event_filter_set(filter, "after", last_id, call->error))
        return error_set(call->error, ERROR_BAD_QUERY, "Last-Event-ID must be the id of an event of this stream");
    if (!event_filter_check(call->db, filter, call->error)) return false;
    return !filter->view || filter->view->key != KEY_NONE ||
           error_set(call->error, ERROR_INVALID, "the view %s has no seq to stream by; read it from /events",
                     filter->view->name);
}

bool api_get_stream(Call *call) {
    Service *service = call->service;
    Follower *follower = memory_alloc(1, sizeof *follower);
    *follower = (Follower){.service = service,
                           .peer = call->request->peer,
                           .match = call->match,
                           .filter = EVENT_FILTER_ANY,
                           .wants_history = true,
                           .is_behind = true,
                           .sent_us = clock_now_us()};
    follower->filter.viewer = call->seat;
    follower->filter.cache = service->events;
    call->response->stream = (Stream){follow, unfollow, follower};
    if (!read_request(call, follower)) return false;
    call->response->content_type = "text/event-stream";
    response_header(call->response, "Cache-Control", "no-store");
    response_header(call->response, "X-Accel-Buffering", "no");
    return true;
}
