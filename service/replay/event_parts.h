/* What the files that read events share. Rows are first found, as keys in the order of seq, and then fetched. */
#pragma once

#include "replay/events.h"
#include "store/tape.h"

/* action_events is kept in three forms. The other views have only the first. */
typedef enum EventForm { FORM_PLAIN, FORM_PUSH, FORM_POP, FORM_COUNT } EventForm;

/* Finds the rows of one seq. */
typedef struct EventKey {
    int64_t seq;
    int32_t tick, id;
    uint8_t view, form; /* the view is an index into event_views */
} EventKey;

typedef VEC(EventKey) EventKeys;

/* The keys of all the rows that pass a filter, its ticks aside, from just after one seq up to another. */
typedef struct EventWindow {
    int64_t after, last_seq;
    int32_t whole_tick; /* the last that lies wholly before the window's end */
    EventKeys keys;
} EventWindow;

/* The first LOG_AND_SPAN_VIEWS of event_views have a seq. */
enum { LOG_AND_SPAN_VIEWS = 7, MOST_WINDOW_SEQS = 1 << 19 };

extern const char *const event_key_columns[KEY_NONE];

/* Whether the filter takes rows from the view. */
bool event_view_is_read(Db *db, const EventView *view, const EventFilter *filter);

/* Prepares a query on the rows of a view that pass the filter's columns and viewer. `rest` is more conditions, and
 * the order. The caller finalizes it. */
Query *event_view_select(Db *db, int64_t match, const EventView *view, const char *columns, const EventFilter *filter,
                         const char *rest);

/* Replaces a window by the next, which starts at `first_tick` at the earliest, and spans about so many seqs if
 * `last_tick` allows. False if there is none. */
bool event_window_advance(EventWindow *window, Tape *tape, const EventFilter *filter, int32_t first_tick,
                          int32_t last_tick, int64_t seqs);

/* Replaces `window` by a page's worth of a kept one that goes on from its last seq. False if there is none. */
bool event_cache_advance(EventCache *cache, const Text *question, EventWindow *window, int64_t most_keys);

/* Takes the window's keys. */
void event_cache_keep(EventCache *cache, const Text *question, EventWindow *window);

typedef struct EventCursor {
    EventRow row;
    int key_column;
    int64_t key; /* of the row in hand; 0 if there is none */
} EventCursor;

/* Set the first two members, and the rest to zeros. */
typedef struct EventFetcher {
    Tape *tape;
    const EventFilter *filter;
    EventCursor cursors[LOG_AND_SPAN_VIEWS][FORM_COUNT];
} EventFetcher;

/* The key's first row; NULL if none passes the filter. */
const EventRow *event_fetch(EventFetcher *fetcher, EventKey key);

/* Steps on to the key's next row, if it has one. */
bool event_fetch_more(EventFetcher *fetcher, EventKey key);
void event_fetcher_close(EventFetcher *fetcher);
