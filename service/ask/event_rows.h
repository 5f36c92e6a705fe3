/* An event as the row that its view shows, made without the database. A test holds the two against each other. */
#pragma once

#include "ask/event_test.h"

enum { MOST_EVENT_CELLS = 32 };

/* With no number and no text, it is null. */
typedef struct PlayedCell {
    const char *column, *text;
    bool is_number;
    int64_t thousandths;
} PlayedCell;

typedef struct PlayedEvent {
    const Game *game;
    int64_t match, seq;
    int32_t tick;
    const Event *event;
    const TraceStep *step; /* of a decision, for its steps' view */
    int32_t step_number;

    EventOwner owner;
    PlayedCell cells[MOST_EVENT_CELLS];
    int8_t count;
    Text texts[2]; /* for a step's value and bound; the caller frees them */
} PlayedEvent;

/* Each sets the owner, and appends the cells. */
void event_row_of_command(PlayedEvent *row);
void event_row_of_blob(PlayedEvent *row);
void event_row_of_action(PlayedEvent *row);
void event_row_of_unit(PlayedEvent *row);
void event_row_of_decision(PlayedEvent *row);
void event_row_of_span(PlayedEvent *row);
void event_row_of_step(PlayedEvent *row);
