/* A match's history. */
#include "replay/events.h"

#include "api/routes.h"

#include <stdlib.h>

bool api_list_events(Call *call) {
    EventFilter filter = EVENT_FILTER_ANY;
    bool ok = true;
    for (int32_t i = 0; ok && i < call->request->query.count; i++)
        ok = event_filter_set(&filter, call->request->query.items[i].name, call->request->query.items[i].value,
                              call->error);
    ok = ok && events_write(call->db, call->match, &filter, call->writer, call->error);
    free(filter.columns.items);
    return ok;
}
