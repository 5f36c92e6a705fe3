/* What the service says of itself: /healthz, /metrics and /openapi.json. */
#include "api/health.h"

#include "base/assets.h"
#include "base/version.h"

enum { FIRST_STATUS = 200, STATUS_COUNT = 400 };

typedef struct Tally {
    _Atomic int64_t by_status[STATUS_COUNT], duration_us;
} Tally;

/* The last is for the requests that reached no route. */
static Tally tallies[ROUTE_COUNT + 1];

void health_count_request(const Route *route, int status, int64_t duration_us) {
    Tally *tally = &tallies[route ? route - routes : ROUTE_COUNT];
    tally->by_status[status - FIRST_STATUS]++;
    tally->duration_us += duration_us;
}

bool api_get_health(Call *call) {
    db_int(call->db, "SELECT max(match_id) FROM match_row", "");
    writer_object(call->writer, NULL);
    writer_string(call->writer, "status", store_is_full(call->service->store) ? "disk_full" : "ok");
    writer_string(call->writer, "version", DEBRIEF_VERSION);
    writer_end(call->writer);
    return db_ok(call->db, call->error);
}

bool api_get_openapi(Call *call) {
    const Asset *asset = asset_find("schema/openapi.json");
    call->response->constant = asset->bytes;
    call->response->constant_size = asset->size;
    return true;
}

static void describe(Text *out, const char *name, const char *help) {
    text_format(out, "# HELP debrief_%s %s\n# TYPE debrief_%s %s\n", name, help, name,
                strstr(name, "_total") ? "counter" : "gauge");
}

static void add_metric(Text *out, const char *name, int64_t value, const char *help) {
    describe(out, name, help);
    text_format(out, "debrief_%s %lld\n", name, (long long)value);
}

static void begin_sample(Text *out, const char *name, const Route *route) {
    text_format(out, "debrief_%s{method=\"%s\",route=\"%s\"", name, route->method ? route->method : "other",
                route->method ? route->path : "other");
}

static void add_requests(Text *out) {
    describe(out, "http_requests_total", "Requests that have ended.");
    for (int route = 0; route <= ROUTE_COUNT; route++)
        for (int status = 0; status < STATUS_COUNT; status++) {
            long long count = tallies[route].by_status[status];
            if (!count) continue;
            begin_sample(out, "http_requests_total", &routes[route]);
            text_format(out, ",status=\"%d\"} %lld\n", FIRST_STATUS + status, count);
        }
    describe(out, "http_request_seconds_total", "The time that those requests took.");
    for (int route = 0; route <= ROUTE_COUNT; route++) {
        long long duration_us = tallies[route].duration_us;
        if (!duration_us) continue;
        begin_sample(out, "http_request_seconds_total", &routes[route]);
        text_format(out, "} %lld.%06lld\n", duration_us / 1000000, duration_us % 1000000);
    }
}

bool api_get_metrics(Call *call) {
    const Service *service = call->service;
    const PoolCounts *counts = pool_counts(service->pool);
    const Http *http = service->http;
    Text *out = &call->response->body;
    call->response->content_type = "text/plain; version=0.0.4; charset=utf-8";
    add_metric(out, "live_matches", counts->live, "Matches in memory.");
    add_metric(out, "ticks_total", counts->ticks, "Ticks run by steps and clocks.");
    add_metric(out, "clock_ticks_total", counts->clock_ticks, "Ticks run by realtime clocks.");
    add_metric(out, "late_ticks_total", counts->late_ticks, "Realtime ticks run more than one tick after their time.");
    add_metric(out, "due_ticks_total", counts->due_ticks, "Realtime ticks whose time has come, run or not.");
    add_metric(out, "inputs_total", counts->inputs, "Commands accepted.");
    add_metric(out, "disk_full", store_is_full(service->store), "1 while there is no room to record more.");
    add_metric(out, "connections", http ? http_connections(http) : 1, "Open connections.");
    add_metric(out, "streams", http ? http_streams(http) : 0, "Open event streams.");
    add_requests(out);
    return true;
}
