/* Answers drawn from the record: why a unit acts, a decision's trace, and the report. */
#include "api/routes.h"
#include "debrief/limits.h"
#include "explain/report.h"
#include "explain/trace.h"
#include "explain/why.h"
#include "explain/why_not.h"

static bool read_number(const Call *call, const char *name, int64_t low, int32_t *value) {
    int64_t wide;
    bool ok = call_number(call, name, low, INT32_MAX, low - 1, &wide);
    *value = (int32_t)wide;
    return ok;
}

static bool read_why(const Call *call, WhyNotRequest *request) {
    request->action = request_query(call->request, "not");
    request->type = request_query(call->request, "type");
    bool ok = read_number(call, "tick", 0, &request->tick) && read_number(call, "from", 0, &request->from) &&
              read_number(call, "to", 0, &request->to) && read_number(call, "target", 1, &request->target) &&
              call_flag(call, "checks", &request->with_checks);
    return ok && (request->action || (request->unit && !request->type && !request->target) ||
                  error_set(call->error, ERROR_BAD_QUERY, "say which action is meant, as in ?not=build"));
}

bool api_get_why(Call *call) {
    WhyNotRequest request = {0};
    if (!call_id(call, 1, &request.unit) || !read_why(call, &request)) return false;
    if (request.action)
        return why_not_write(call->db, call->match, &request, call->writer, &call->warnings, call->error);
    return why_write(call->db, call->match, request.unit, request.tick, request.with_checks ? &call->warnings : NULL,
                     call->writer, call->error);
}

bool api_get_player_why(Call *call) {
    WhyNotRequest request = {0};
    int64_t player;
    if (!call_id(call, 1, &player) || !read_why(call, &request)) return false;
    request.player = (int32_t)MIN_OF(player, INT32_MAX);
    return why_not_write(call->db, call->match, &request, call->writer, &call->warnings, call->error);
}

bool api_get_decision(Call *call) {
    int64_t decision;
    bool with_parts;
    return call_id(call, 1, &decision) && call_flag(call, "parts", &with_parts) &&
           trace_write(call->db, call->match, decision, with_parts, call->writer, &call->warnings, call->error);
}

bool api_get_report(Call *call) {
    return report_write(call->db, call->match, call->writer, call->error);
}
