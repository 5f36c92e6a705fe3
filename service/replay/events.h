/* Reads a match's history from the public views, in order and a page at a time. */
#pragma once

#include "debrief/event.h"
#include "store/db.h"

/* Which id bounds a view's key within a run of ticks. */
typedef enum ViewKey { KEY_SEQ, KEY_COMMAND, KEY_ACTION, KEY_DECISION, KEY_NONE } ViewKey;

typedef struct EventView {
    const char *name;
    ViewKey key;
    EventKind kind;
    const char *seq, *tick; /* its columns for those; a view with KEY_NONE has neither, and `seq` orders it */
    bool is_log;            /* one of those that together hold each seq exactly once */
    bool is_for_players;    /* whether a player may read its own rows */
} EventView;

/* Every public view but `matches`. */
extern const EventView event_views[];
extern const int32_t event_view_count;

/* Whether it has several rows to a seq. */
static inline bool event_view_has_steps(const EventView *view) {
    return view->key == KEY_DECISION && !view->is_log;
}

typedef struct ColumnFilter {
    const char *column;
    const char *value; /* as typed: a number, true, false, null, or any other text */
} ColumnFilter;

/* Lets a page go on from what the one before it found. It serves one database, and any thread may use it. */
typedef struct EventCache EventCache;

EventCache *event_cache_create(void);
void event_cache_free(EventCache *cache);

typedef struct EventFilter {
    const EventView *view; /* NULL for all the logs that have the filtered columns */
    int32_t from, to;      /* ticks, both included */
    int64_t after, limit;
    int32_t viewer; /* the player to whose own rows it keeps, traces aside; 0 for none */
    VEC(ColumnFilter) columns;
    const Text *page;  /* where the rows are written, so that they end at PAGE_BYTES; may be NULL */
    EventCache *cache; /* may be NULL */
} EventFilter;

#define EVENT_FILTER_ANY ((EventFilter){.to = INT32_MAX, .limit = 1000})

enum { MOST_EVENTS_IN_PAGE = 100000 };

/* Takes `view`, `from`, `to`, `after`, `limit`, or a column. The strings are not copied. */
bool event_filter_set(EventFilter *filter, const char *name, const char *value, Error *error);

/* Whether the columns exist, and the viewer may read the view. */
bool event_filter_check(Db *db, const EventFilter *filter, Error *error);

/* A row in hand, for event_write. */
typedef struct EventRow {
    const EventView *view;
    Query *query;
    const struct EventCell *cells; /* NULL if the query has the view's own columns */
    const Names *names;
} EventRow;

/* `cursor` is what `after` must be to go on past this row. */
typedef void EventVisitor(void *context, const EventRow *row, int64_t cursor);

/* Visits up to `limit` rows, and all the rest of the last one's seq. `next` is 0 if no more match. */
bool events_each(Db *db, int64_t match, const EventFilter *filter, EventVisitor *visit, void *context, int64_t *next,
                 Error *error);

/* One row as an object, with the name of its view. */
void event_write(const EventRow *row, Writer *writer, const char *key);

/* A column that holds an id or a tick; 0 if it is null, or the row has none of that name. */
int32_t event_int(const EventRow *row, const char *column);

/* A page: {"events", "next"}. */
bool events_write(Db *db, int64_t match, const EventFilter *filter, Writer *writer, Error *error);
