/* Finds the filters on events that no row can match. */
#pragma once

#include "debrief/warning.h"
#include "replay/events.h"

/* `pointer` is where the filter stands in a body, or NULL for a query. */
void filter_review(const EventFilter *filter, const Names *names, const char *pointer, Warnings *warnings);
