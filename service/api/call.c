#include "api/call.h"

#include "replay/matches.h"

#include <errno.h>
#include <stdlib.h>

static bool parse_number(const char *text, int64_t low, int64_t high, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && !errno && *value >= low && *value <= high;
}

bool call_number(const Call *call, const char *name, int64_t low, int64_t high, int64_t fallback, int64_t *value) {
    const char *text = request_query(call->request, name);
    *value = fallback;
    return !text || parse_number(text, low, high, value) ||
           error_set(call->error, ERROR_BAD_QUERY, "%s must be a whole number from %lld to %lld", name, (long long)low,
                     (long long)high);
}

bool call_flag(const Call *call, const char *name, bool *value) {
    const char *text = request_query(call->request, name);
    *value = text && (!*text || !strcmp(text, "true") || !strcmp(text, "1"));
    return !text || *value || !strcmp(text, "false") || !strcmp(text, "0") ||
           error_set(call->error, ERROR_BAD_QUERY, "%s must be true or false", name);
}

bool call_id(const Call *call, int index, int64_t *id) {
    return parse_number(call->values[index], 1, INT64_MAX / 2, id) ||
           error_set(call->error, ERROR_NOT_FOUND, "\"%.64s\" is no id; ids are whole numbers from 1",
                     call->values[index]);
}

bool call_reply_match(const Call *call, int64_t match) {
    Db *db = store_read(call->service->store, call->error);
    return db &&
           store_release(call->service->store, db, match_write(db, match, call->writer, call->error), call->error);
}

bool call_reply_created(const Call *call, int64_t match) {
    call->response->status = 201;
    response_header(call->response, "Location", "/api/v1/matches/%lld", (long long)match);
    return call_reply_match(call, match);
}
