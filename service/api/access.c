#include "api/access.h"

#include "base/json_edit.h"
#include "debrief/limits.h"

#include <stdlib.h>

/* Any port will do, since a tunnel may lead here from another. */
static bool is_loopback_host(const char *host) {
    char address[80];
    size_t length = *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    if (length > strlen(host) || length > sizeof address - sizeof ":0") return false;
    snprintf(address, sizeof address, "%.*s:0", (int)length, host);
    return (!host[length] || host[length] == ':') &&
           (!strcasecmp(address, "localhost:0") || listener_reach(address) == REACH_LOOPBACK);
}

bool access_check_origin(const Service *service, const Request *request, Error *error) {
    if (service->tokens.are_needed) return true;
    const char *host = request->host, *origin = request_header(request, "Origin");
    if (host && !is_loopback_host(host))
        return error_set(error, ERROR_FORBIDDEN,
                         "the Host header is not a loopback address; ask for localhost, or serve with --token-file");
    if (origin && (!host || strncmp(origin, "http://", 7) != 0 || strcasecmp(origin + 7, host) != 0))
        return error_set(error, ERROR_FORBIDDEN,
                         "the Origin header names another site, and only the service's own pages may call it");
    return true;
}

static const char *bearer_token(const Request *request) {
    static const char scheme[] = "Bearer ";
    const char *header = request_header(request, "Authorization");
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0) return NULL;
    header += strlen(scheme);
    return header + strspn(header, " ");
}

/* A forged token gets the same work and the same answer whether or not its match exists. */
static bool find_seat(const Service *service, const char *token, SeatId *seat, Error *error) {
    bool is_valid = false;
    if (token_names_seat(token, seat)) {
        Db *db = store_read(service->store, error);
        if (!db) return false;
        char *uid = db_text(db, "SELECT uid FROM match_row WHERE match_id = ? AND NOT hidden", "l", seat->match);
        is_valid = token_is_seats(&service->tokens, token, *seat, uid ? uid : "") && uid;
        free(uid);
        if (!store_release(service->store, db, true, error)) return false;
    }
    return is_valid || error_set(error, ERROR_UNAUTHORIZED, "the token is wrong, or its match has been deleted");
}

bool access_check_token(const Service *service, Request *request, Access access, const char *match, int32_t *seat,
                        Error *error) {
    *seat = 0;
    request->party = access == ACCESS_ANYONE ? PARTY_STRANGER : PARTY_OWNER;
    if (!service->tokens.are_needed || access == ACCESS_ANYONE) return true;
    const char *token = bearer_token(request);
    if (!token) return error_set(error, ERROR_UNAUTHORIZED, "send the header \"Authorization: Bearer TOKEN\"");
    if (token_is_owners(&service->tokens, token)) return true;
    SeatId found;
    if (!find_seat(service, token, &found, error)) return false;
    if (access != ACCESS_SEAT || !match)
        return error_set(error, ERROR_FORBIDDEN, "this needs the owner's token, and not a player's");
    if (strtoll(match, NULL, 10) != found.match)
        return error_set(error, ERROR_FORBIDDEN, "this token is for match %lld alone", (long long)found.match);
    *seat = found.player;
    request->party = found.match * LIMIT_PLAYERS + found.player;
    request->body_limit = SEAT_BODY_LIMIT;
    return true;
}

void access_censor_match(cJSON *match) {
    json_put(match, "seed", cJSON_CreateNull());
    json_put(match, "parent_match_id", cJSON_CreateNull());
    for (cJSON *player = json_get(match, "players")->child; player; player = player->next)
        json_put(player, "bot_hash", cJSON_CreateNull());
}

static void drop_others_units(const cJSON *holder, int32_t seat, bool keeps_neutral) {
    cJSON *units = cJSON_GetObjectItemCaseSensitive(holder, "units");
    for (cJSON *unit = units ? units->child : NULL, *next; unit; unit = next) {
        int32_t player = json_get(unit, "player") ? json_get(unit, "player")->valueint : 0;
        next = unit->next;
        if (player != seat && (player || !keeps_neutral)) cJSON_Delete(cJSON_DetachItemViaPointer(units, unit));
    }
}

void access_censor_setup(cJSON *setup, int32_t seat) {
    cJSON_DeleteItemFromObjectCaseSensitive(setup, "seed");
    drop_others_units(setup, seat, false);
    drop_others_units(json_get(setup, "map"), seat, true);
    cJSON *player;
    int32_t id = 0;
    cJSON_ArrayForEach (player, json_get(setup, "players")) {
        cJSON_DeleteItemFromObjectCaseSensitive(player, "bot");
        if (++id != seat) cJSON_DeleteItemFromObjectCaseSensitive(player, "bank");
    }
}
