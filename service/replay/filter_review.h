/* Finds the filters on events that no row can match. */
#pragma once

#include "debrief/warning.h"
#include "replay/events.h"

/* `pointer` is where the filter stands in a body, or NULL for a query. With `has_outside`, programs may bring texts of
 * their own to the columns of decisions. */
void filter_review(const EventFilter *filter, const Names *names, bool has_outside, const char *pointer,
                   Warnings *warnings);

bool filter_takes_outside_texts(const char *column);

/* With no view, whether any has it. */
bool filter_view_has_event(const char *view, Name event);
