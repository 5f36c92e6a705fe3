/* A run of ticks, for a viewer. */
#include "replay/frames.h"

#include "api/routes.h"
#include "debrief/limits.h"
#include "replay/state_view.h"

bool api_get_frames(Call *call) {
    int64_t from, to, every, player;
    bool totals = false;
    if (!call_number(call, "from", 0, INT32_MAX, 0, &from) ||
        !call_number(call, "to", from, INT32_MAX, INT32_MAX, &to) ||
        !call_number(call, "every", 1, INT32_MAX, 1, &every) ||
        !call_number(call, "player", 1, LIMIT_PLAYERS, call->seat, &player) || !call_flag(call, "totals", &totals))
        return false;
    if (call->seat && player != call->seat)
        return error_set(call->error, ERROR_FORBIDDEN, "this token sees as player %d alone", call->seat);
    FramesView view = {call->match,    (int32_t)from,    (int32_t)to,
                       (int32_t)every, .totals = totals, .viewer = (int32_t)player};
    return state_view_fog(call->db, call->match, (int32_t)player, &view.fog_of, call->error) &&
           frames_write(call->db, &view, call->writer, call->error);
}
