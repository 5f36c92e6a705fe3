/* A match's history, a page at a time. */
#include "api/events.h"

#include "api/routes.h"
#include "debrief/limits.h"
#include "replay/filter_review.h"
#include "replay/state_view.h"
#include "store/outside.h"
#include "store/tape.h"

#include <stdlib.h>

bool call_filter_events(const Call *call, Parameter parameter, EventFilter *filter) {
    if (strcmp(parameter.name, "as") != 0)
        return event_filter_set(filter, parameter.name, parameter.value, call->error);
    int64_t player;
    int32_t fog_of;
    if (!call_number(call, "as", 1, LIMIT_PLAYERS, 0, &player)) return false;
    if (call->seat && player != call->seat)
        return error_set(call->error, ERROR_FORBIDDEN, "this token sees as player %d alone", call->seat);
    filter->viewer = (int32_t)player;
    return state_view_fog(call->db, call->match, filter->viewer, &fog_of, call->error);
}

/* The match's names include those of other players' bots, so a seat is told of none. */
static void review(Call *call, const EventFilter *filter) {
    Tape tape;
    if (!call->seat && tape_open(&tape, call->db, call->match, call->error))
        filter_review(filter, &tape.names, outside_has_texts(call->db, call->match), NULL, &call->warnings);
    if (!call->seat) tape_close(&tape);
}

bool api_list_events(Call *call) {
    EventFilter filter = EVENT_FILTER_ANY;
    filter.viewer = call->seat;
    filter.cache = call->service->events;
    filter.page = call->writer->text;
    bool ok = true;
    for (int32_t i = 0; ok && i < call->request->query.count; i++)
        ok = call_filter_events(call, call->request->query.items[i], &filter);
    ok = ok && events_write(call->db, call->match, &filter, call->writer, call->error);
    if (ok && (filter.columns.count || filter.from > filter.to)) review(call, &filter);
    free(filter.columns.items);
    return ok;
}
