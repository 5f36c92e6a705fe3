/* Playing a match: its commands, inputs, steps and states. */
#include "api/routes.h"
#include "base/json_edit.h"
#include "debrief/limits.h"
#include "replay/matches.h"
#include "replay/state_view.h"

enum { INPUTS_IN_PAGE = 1000, MOST_INPUTS_IN_PAGE = 100000 };

static bool has_left(const void *request) {
    return request_hung_up(request);
}

static Caller caller_of(const Call *call) {
    return (Caller){call->seat, has_left, call->request};
}

bool api_post_commands(Call *call) {
    call->response->status = 201;
    json_keep_numbers(call->body, call->request->body.bytes, "note");
    return pool_command(call->service->pool, call->match, call->body, caller_of(call), call->writer, call->error);
}

bool api_list_inputs(Call *call) {
    InputFilter filter = {.player = call->seat};
    if (!call_flag(call, "pending", &filter.pending) || !call_number(call, "after", 0, INT64_MAX, 0, &filter.after) ||
        !call_number(call, "limit", 1, MOST_INPUTS_IN_PAGE, INPUTS_IN_PAGE, &filter.limit))
        return false;
    inputs_write(call->db, call->match, &filter, call->writer);
    return true;
}

bool api_post_step(Call *call) {
    json_keep_numbers(call->body, call->request->body.bytes, "note");
    return pool_step(call->service->pool, call->match, call->body, caller_of(call), call->writer, call->error);
}

bool api_get_state(Call *call) {
    StateView view = {.match = call->match, .shows_memory = !call->seat};
    const char *fields = request_query(call->request, "fields");
    int64_t tick, player;
    if (!call_number(call, "tick", 0, INT32_MAX, -1, &tick) ||
        !call_number(call, "player", 1, LIMIT_PLAYERS, call->seat, &player))
        return false;
    if (call->seat && player != call->seat)
        return error_set(call->error, ERROR_FORBIDDEN, "this token sees as player %d alone", call->seat);
    view.viewer = (int32_t)player;
    return (!fields || state_view_fields(fields, &view.fields, call->error)) &&
           state_view_fog(call->db, call->match, (int32_t)player, &view.fog_of, call->error) &&
           state_write_recorded(call->db, &view, (int32_t)tick, call->writer, call->error);
}
