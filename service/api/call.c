#include "api/call.h"

#include "api/access.h"
#include "replay/matches.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MOST_VALUES = 1000000,
    MOST_SEAT_VALUES = 250000,
    BYTES_PER_VALUE = 144, /* a node of the parsed tree, with a short key and a short string */
};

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

/* Each value but the first follows a comma or an opening bracket. An empty list or object counts twice. */
static int32_t count_values(const char *json) {
    int32_t count = 1;
    for (bool in_string = false; *json; json++) {
        in_string ^= *json == '"';
        count += !in_string && (*json == ',' || *json == '[' || *json == '{');
        json += *json == '\\' && json[1];
    }
    return count;
}

bool call_weigh_body(const Call *call) {
    const Text *body = &call->request->body;
    int32_t values = count_values(body->bytes), most = call->seat ? MOST_SEAT_VALUES : MOST_VALUES;
    if (values > most)
        return error_set(call->error, ERROR_LIMIT,
                         "the body has %d JSON values, which is over the limit of %d; send it in parts", values, most);
    return peer_take_memory(call->request->peer, (size_t)values * BYTES_PER_VALUE + body->length, call->error);
}

bool call_id(const Call *call, int index, int64_t *id) {
    return parse_number(call->values[index], 1, INT64_MAX / 2, id) ||
           error_set(call->error, ERROR_NOT_FOUND, "\"%.64s\" is no id; ids are whole numbers from 1",
                     call->values[index]);
}

bool call_reply_json(const Call *call, cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    writer_raw(call->writer, NULL, text);
    free(text);
    cJSON_Delete(json);
    return true;
}

static cJSON *read_match(const Call *call, int64_t match) {
    Text text = {0};
    Db *db = call->db ? call->db : store_read(call->service->store, call->error);
    bool ok = db && match_write(db, match, &(Writer){.text = &text}, call->error);
    if (db && !call->db) ok = store_release(call->service->store, db, ok, call->error);
    cJSON *json = ok ? json_parse(text.bytes, text.length, call->error) : NULL;
    text_free(&text);
    return json;
}

bool call_reply_match(const Call *call, int64_t match) {
    cJSON *json = read_match(call, match);
    if (json && call->seat) access_censor_match(json);
    return json && call_reply_json(call, json);
}

static void add_tokens(const Tokens *tokens, int64_t match, const cJSON *json) {
    for (cJSON *player = json_get(json, "players")->child; player; player = player->next) {
        if (json_get(player, "bot_hash")) continue;
        SeatId seat = {match, json_get(player, "id")->valueint};
        cJSON_AddStringToObject(player, "token", token_for_seat(tokens, seat, json_get(json, "uid")->valuestring).text);
    }
}

bool call_reply_created(const Call *call, int64_t match) {
    cJSON *json = read_match(call, match);
    if (!json) return false;
    call->response->status = 201;
    response_header(call->response, "Location", "/api/v1/matches/%lld", (long long)match);
    if (call->service->tokens.are_needed) add_tokens(&call->service->tokens, match, json);
    return call_reply_json(call, json);
}
