/* /matches, and each match as a whole. */
#include "replay/matches.h"

#include "api/access.h"
#include "explain/parting.h"
#include "play/verify.h"
#include "store/journal.h"

enum { MATCHES_IN_PAGE = 100, MOST_MATCHES_IN_PAGE = 10000 };

bool api_create_match(Call *call) {
    int64_t match;
    cJSON *setup = call->body;
    call->body = NULL;
    return pool_create(call->service->pool, setup, &match, &call->warnings, call->error) &&
           call_reply_created(call, match);
}

bool api_list_matches(Call *call) {
    MatchFilter filter = {.status = request_query(call->request, "status"),
                          .label = request_query(call->request, "label")};
    if (filter.status && strcmp(filter.status, "running") != 0 && strcmp(filter.status, "paused") != 0 &&
        strcmp(filter.status, "finished") != 0)
        return error_set(call->error, ERROR_BAD_QUERY, "status must be running, paused or finished");
    if (!call_number(call, "after", 0, INT64_MAX, 0, &filter.after) ||
        !call_number(call, "limit", 1, MOST_MATCHES_IN_PAGE, MATCHES_IN_PAGE, &filter.limit))
        return false;
    matches_write(call->db, &filter, call->writer);
    return true;
}

bool api_get_match(Call *call) {
    return call_reply_match(call, call->match);
}

bool api_patch_match(Call *call) {
    return pool_patch(call->service->pool, call->match, call->body, call->error) && call_reply_match(call, call->match);
}

bool api_delete_match(Call *call) {
    return call_reply_match(call, call->match) && pool_delete(call->service->pool, call->match, call->error);
}

bool api_get_setup(Call *call) {
    int64_t tick;
    if (!call_number(call, "tick", 0, INT32_MAX, INT32_MAX, &tick)) return false;
    cJSON *setup = journal_setup_at(call->db, call->match, (int32_t)tick, call->error);
    if (setup && call->seat) access_censor_setup(setup, call->seat);
    return setup && call_reply_json(call, setup);
}

bool api_post_verify(Call *call) {
    bool agrees;
    return verify_match(call->db, call->match, pool_stopping(call->service->pool), call->writer, &agrees, call->error);
}

bool api_post_fork(Call *call) {
    int64_t match;
    pool_settle(call->service->pool, call->match);
    return pool_fork(call->service->pool, call->match, call->body, &match, &call->warnings, call->error) &&
           call_reply_created(call, match);
}

bool api_get_diff(Call *call) {
    int64_t other, tick, skip;
    bool differs;
    return call_id(call, 1, &other) && call_number(call, "tick", 0, INT32_MAX, -1, &tick) &&
           call_number(call, "skip", 0, INT32_MAX, 0, &skip) &&
           parting_write_diff(call->db, call->match, other, (int32_t)tick, skip, call->writer, &differs, call->error);
}
