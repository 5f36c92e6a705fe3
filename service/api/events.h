#pragma once

#include "api/call.h"
#include "replay/events.h"

/* Takes one query parameter of /events or /stream. The filter's `viewer` must start as the call's seat. */
bool call_filter_events(const Call *call, Parameter parameter, EventFilter *filter);
