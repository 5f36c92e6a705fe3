/* Answers drawn from the record: why a unit acts, a decision's trace, and the report. */
#include "api/routes.h"
#include "debrief/limits.h"
#include "explain/report.h"
#include "explain/trace.h"
#include "explain/why.h"

bool api_get_why(Call *call) {
    int64_t unit, tick;
    return call_id(call, 1, &unit) && call_number(call, "tick", 0, LIMIT_MATCH_TICKS, -1, &tick) &&
           why_write(call->db, call->match, unit, (int32_t)tick, call->writer, call->error);
}

bool api_get_decision(Call *call) {
    int64_t decision;
    return call_id(call, 1, &decision) && trace_write(call->db, call->match, decision, call->writer, call->error);
}

bool api_get_report(Call *call) {
    return report_write(call->db, call->match, call->writer, call->error);
}
