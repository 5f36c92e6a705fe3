/* Tries the filters of /events on a tick's events, in memory. It sees them as their views would at the end of that
 * tick. */
#pragma once

#include "debrief/game.h"
#include "debrief/json.h"
#include "debrief/warning.h"
#include "replay/events.h"

enum { EVENT_VIEW_COUNT = 7 };

typedef struct Wanted {
    bool is_null, is_number;
    int64_t thousandths;
    const char *text;
    int8_t places[EVENT_VIEW_COUNT]; /* of its column in each view */
} Wanted;

/* All zeros is ready to be read into. */
typedef struct EventTest {
    EventFilter filter;
    uint32_t views;                      /* a bit for each that it reads */
    const char *lacks[EVENT_VIEW_COUNT]; /* the column for want of which a view is not read */
    VEC(Wanted) wanted;
    Arena texts;
    bool has_outside; /* it may be about the decisions of a program */
} EventTest;

/* From an object of filters. A name that the game lacks is a fault, since it would never match. */
void event_test_read(EventTest *test, Reader *reader, const cJSON *json, const Game *game);
void event_test_free(EventTest *test);

/* Warns of filters that no event can match. */
void event_test_review(const EventTest *test, const Names *names, const char *pointer, Warnings *warnings);

/* The unit that it filters on; 0 for none. */
int32_t event_test_unit(const EventTest *test);

/* Whose an event is. */
typedef struct EventOwner {
    int32_t unit, player;
} EventOwner;

typedef VEC(EventOwner) EventOwners;

/* Appends the owners of the latest tick's matching events. `seq` is that of the tick's last event; it and `match` are 0
 * for a game that is not being recorded. */
void event_test_run(const EventTest *test, const Game *game, int64_t match, int64_t seq, EventOwners *owners);

/* Gives that owner's first matching event of the latest tick, and tells the names in it: "event = pop, action = move".
 * NULL if there is none. */
const Event *event_test_tell(const EventTest *test, const Game *game, EventOwner owner, Text *text);
