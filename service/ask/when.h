/* A condition on a match: an event, an expression about the state, or both. docs/questions.md gives its shape. */
#pragma once

#include "ask/event_test.h"
#include "debrief/question.h"

enum { MOST_LASTING = 1000000 };

/* Once read, it is only read, by any thread. All zeros is ready to be read into. */
typedef struct When {
    bool has_event;
    EventTest event;
    Question *question; /* NULL for an event alone */
    Name of;            /* `for` */
    int32_t unit, player, lasting;
    bool fog, is_seat;
} When;

/* For the games that share this one's setup. A `seat` may ask only what its player sees. Call when_free whatever the
 * result, which is in the reader. */
void when_read(When *when, Reader *reader, const cJSON *json, const Game *game, int32_t seat);
void when_free(When *when);

/* Warns of what can never hold. `pointer` is where it stands in its document. */
void when_review(const When *when, const Game *game, int32_t last_unit, const char *pointer, Warnings *warnings);

/* Of the units that it names; 0 for none. */
int32_t when_highest_unit(const When *when);

/* Warns of a unit that is named, and is past the last that there ever was. */
void when_review_unit(int32_t unit, int32_t last_unit, const char *pointer, Warnings *warnings);

/* Whose eyes the expression is asked with, for a unit or an event. False if it is not asked of that one. */
bool when_asker(const When *when, const Game *game, EventOwner owner, Asker *asker);

/* Whether the expression is asked of that one, and is true as the game stands. */
bool when_holds_for(const When *when, Game *game, EventOwner owner);
