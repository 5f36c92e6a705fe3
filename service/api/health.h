#pragma once

#include "api/routes.h"

/* Counts a request for /metrics. `route` is NULL for one that reached none. */
void health_count_request(const Route *route, int status, int64_t duration_us);
