#include "ask/find.h"

#include <stdlib.h>

enum { EVENTS_AT_ONCE = 4096 };

typedef struct Finder {
    Search *search;
    Probe probe;
    When when;
    int32_t loads; /* of the probe, when the condition was read */
    bool fits, has_fitted;
    Watch watch;
    int32_t first; /* where this match's finds begin */
    Streak sought; /* without `all`, the first that counted; it is followed to its end */
    bool is_done;
    Error *error, misfit;
    bool ok;
} Finder;

bool search_read(Search *search, const cJSON *request, Error *error) {
    Reader reader = {request, error, false};
    json_object(&reader, request, "when from to all");
    search->root = request;
    search->pointer = "/when";
    search->when = json_need(&reader, request, "when");
    search->from = json_int(&reader, json_get(request, "from"), 0, INT32_MAX, 0);
    search->to = json_int(&reader, json_get(request, "to"), search->from, INT32_MAX, INT32_MAX);
    search->all = json_bool(&reader, json_get(request, "all"), false);
    return !reader.failed;
}

/* Brings the probe to a tick, and the condition to the probe's game. */
static bool seek(Finder *finder, int32_t tick) {
    Search *search = finder->search;
    Probe *probe = &finder->probe;
    finder->ok = patience_holds(search->patience, finder->error) && probe_seek(probe, tick, finder->error);
    if (!finder->ok || finder->loads == probe->loads) return finder->ok;
    Reader reader = {search->root, &finder->misfit, false};
    finder->loads = probe->loads;
    when_free(&finder->when);
    when_read(&finder->when, &reader, search->when, probe->game, search->seat);
    finder->fits = !reader.failed;
    if (finder->fits && !search->was_read && search->warnings)
        when_review(&finder->when, probe->game, probe_last_unit(probe), search->pointer, search->warnings);
    search->was_read |= finder->fits;
    finder->has_fitted |= finder->fits;
    return true;
}

static void keep(Finder *finder, const Streaks *streaks, int32_t last_tick) {
    Search *search = finder->search;
    for (int32_t i = 0; i < streaks->count && !finder->is_done; i++) {
        const Streak *streak = &streaks->items[i];
        bool is_sought = finder->sought.since == streak->since && finder->sought.unit == streak->unit;
        if (search->all ? !watch_counts(&finder->watch, streak, last_tick) : !is_sought) continue;
        search->is_cut = search->found.count == MOST_FOUND;
        if (!search->is_cut)
            VEC_PUSH(&search->found, (Found){finder->probe.tape->match, streak->since, last_tick, streak->unit});
        finder->is_done = search->is_cut || !search->all;
    }
}

/* Follows the closing of a tick. `before` is the one that the watch had seen last. */
static void take_stock(Finder *finder, int32_t before) {
    keep(finder, &finder->watch.ended, before);
    const Streak *hit = finder->sought.since < 0 ? watch_hit(&finder->watch) : NULL;
    if (hit) finder->sought = *hit;
}

static void follow_states(Finder *finder, int32_t from, int32_t to) {
    for (int32_t tick = from; tick <= to && !finder->is_done && seek(finder, tick); tick++) {
        if (!finder->fits) {
            tick = MIN_OF(finder->probe.span_to, to);
            continue;
        }
        int32_t before = finder->watch.tick;
        watch_after(&finder->watch, finder->probe.game, 0, 0);
        take_stock(finder, before);
    }
}

typedef VEC(Happening) Happenings;

static void add_happening(void *context, const EventRow *row, int64_t cursor __attribute__((unused))) {
    VEC_PUSH((Happenings *)context, (Happening){event_int(row, row->view->tick),
                                                {event_int(row, "unit_id"), event_int(row, "player")},
                                                row->view->kind,
                                                event_int(row, "action_id"),
                                                event_int(row, "decision_id")});
}

static void close_tick(Finder *finder, int32_t tick) {
    int32_t before = finder->watch.tick;
    if (!finder->watch.holding.count) return;
    watch_close_tick(&finder->watch, tick);
    take_stock(finder, before);
}

static bool was_ready(Finder *finder, bool has_test, Happening happening) {
    return !has_test || (happening.tick && seek(finder, happening.tick - 1) && finder->fits &&
                         when_holds_for(&finder->when, finder->probe.game, happening.owner));
}

/* Of one tick's events, those of the lowest unit are found first. */
static bool precedes(Happening happening, Happening first) {
    return happening.tick != first.tick || happening.owner.unit < first.owner.unit;
}

/* The record has the events, so only an `if` needs the game. */
static void follow_events(Finder *finder, int32_t from, int32_t to) {
    EventTest event = finder->when.event;
    finder->when.event = (EventTest){0};
    EventFilter filter = event.filter;
    filter.from = MAX_OF(filter.from, from);
    filter.to = MIN_OF(filter.to, to);
    filter.limit = EVENTS_AT_ONCE;
    bool has_test = finder->when.question;
    int32_t open = -1;
    Happenings page = {0};
    Happening *first = &finder->search->first_event;
    do {
        page.count = 0;
        finder->ok = patience_holds(finder->search->patience, finder->error) &&
                     events_each(finder->probe.tape->db, finder->probe.tape->match, &filter, add_happening, &page,
                                 &filter.after, finder->error);
        for (int32_t i = 0; i < page.count && finder->ok && !finder->is_done; i++) {
            Happening happening = page.items[i];
            if (happening.tick != open) close_tick(finder, open);
            open = happening.tick;
            if (finder->sought.since >= 0 && !finder->search->all && open > finder->watch.tick + 1)
                keep(finder, &finder->watch.streaks, finder->watch.tick);
            if (!was_ready(finder, has_test, happening)) continue;
            VEC_PUSH(&finder->watch.holding, happening.owner.unit);
            if (finder->sought.since < 0 && precedes(happening, *first)) *first = happening;
        }
    } while (filter.after && finder->ok && !finder->is_done);
    close_tick(finder, open);
    free(page.items);
    event_test_free(&event);
}

static int compare_found(const void *left, const void *right) {
    const Found *a = left, *b = right;
    return a->tick != b->tick ? a->tick - b->tick : a->unit - b->unit;
}

static int compare_streaks(const void *left, const void *right) {
    return ((const Streak *)left)->unit - ((const Streak *)right)->unit;
}

static void follow(Finder *finder) {
    Search *search = finder->search;
    int32_t to = MIN_OF(search->to, finder->probe.tape->last_tick);
    for (int32_t tick = to; seek(finder, tick) && !finder->fits && finder->probe.span_from > search->from;)
        tick = finder->probe.span_from - 1;
    if (!finder->ok || !finder->fits) return;
    int32_t from = MAX_OF(search->from, game_facts(finder->probe.game).first_tick);
    (finder->when.has_event ? follow_events : follow_states)(finder, from, to);
    keep(finder, &finder->watch.streaks, finder->watch.tick);
    if (search->found.count > finder->first)
        qsort(search->found.items + finder->first, (size_t)(search->found.count - finder->first), sizeof(Found),
              compare_found);
}

/* `fits` says whether the condition could be read for any of the match. */
static bool search_one(Search *search, Db *db, int64_t match, bool *fits, Error *error) {
    Tape tape;
    Finder finder = {search, {&tape}, .first = search->found.count, .sought.since = -1, .error = error};
    finder.watch.when = &finder.when;
    if (tape_open(&tape, db, match, error)) follow(&finder);
    *fits = finder.has_fitted;
    if (finder.ok && !*fits) *error = finder.misfit;
    watch_free(&finder.watch);
    when_free(&finder.when);
    probe_free(&finder.probe);
    tape_close(&tape);
    return finder.ok;
}

bool search_match(Search *search, Db *db, int64_t match, Error *error) {
    bool fits;
    return search_one(search, db, match, &fits, error) && fits;
}

bool search_matches(Search *search, Db *db, const int64_t *matches, int32_t count, Error *error) {
    int32_t misfits = 0;
    Error misfit = {0};
    for (int32_t i = 0; i < count && !search->is_cut; i++) {
        bool fits;
        if (!search_one(search, db, matches[i], &fits, error)) return false;
        if (!fits && !misfits++) misfit = *error;
    }
    if (misfits == count) *error = misfit;
    if (misfits && misfits < count)
        warnings_add(search->warnings, "does_not_fit", NULL, NULL, "%d of the %d matches were passed over: %s", misfits,
                     count, misfit.detail);
    return misfits < count;
}

bool search_recall(const Search *search, Db *db, int64_t match, int32_t tick, Watch *watch, Error *error) {
    watch->tick = tick;
    watch->streaks.count = 0;
    if (watch->when->lasting == 1) return true;
    cJSON *at_once = cJSON_Duplicate(search->when, true);
    cJSON_DeleteItemFromObjectCaseSensitive(at_once, "lasting");
    Search past = {at_once, at_once, "",           MAX_OF(tick - watch->when->lasting + 1, 0),
                   tick,    true,    search->seat, search->patience};
    bool fits, ok = search_one(&past, db, match, &fits, error);
    for (int32_t i = 0; i < past.found.count; i++)
        if (past.found.items[i].last_tick == tick)
            VEC_PUSH(&watch->streaks, (Streak){past.found.items[i].unit, past.found.items[i].tick});
    if (watch->streaks.count)
        qsort(watch->streaks.items, (size_t)watch->streaks.count, sizeof(Streak), compare_streaks);
    free(past.found.items);
    cJSON_Delete(at_once);
    return ok;
}

void search_write(const Search *search, Writer *writer) {
    writer_object(writer, NULL);
    writer_array(writer, "found");
    for (int32_t i = 0; i < search->found.count; i++) {
        const Found *found = &search->found.items[i];
        writer_object(writer, NULL);
        writer_int(writer, "match_id", found->match);
        writer_int(writer, "tick", found->tick);
        writer_int(writer, "last_tick", found->last_tick);
        writer_int_or_null(writer, "unit_id", found->unit);
        writer_end(writer);
    }
    writer_end(writer);
    writer_bool(writer, "truncated", search->is_cut);
    writer_end(writer);
}
