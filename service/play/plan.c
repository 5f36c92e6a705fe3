#include "play/plan.h"

#include "store/library.h"

#include <sodium.h>

enum { DEFAULT_TURN_TIMEOUT_MS = 30000, LONGEST_TURN_TIMEOUT_MS = 3600000 };

Pace plan_pace(Reader *reader, const cJSON *setup) {
    Pace pace = {.clock = (Clock)json_choice(reader, json_get(setup, "clock"), "step realtime lockstep", CLOCK_STEP)};
    pace.speed = (int32_t)json_fixed(reader, json_get(setup, "speed"), SLOWEST_SPEED, FASTEST_SPEED, ONE);
    pace.turn_timeout_ms =
        json_int(reader, json_get(setup, "turn_timeout_ms"), 1, LONGEST_TURN_TIMEOUT_MS, DEFAULT_TURN_TIMEOUT_MS);
    pace.paused = json_bool(reader, json_get(setup, "paused"), false);
    return pace;
}

static void give_default(cJSON *setup, const char *key, cJSON *value) {
    if (json_get(setup, key))
        cJSON_Delete(value);
    else
        json_put(setup, key, value);
}

static bool resolve_member(Db *db, DocumentKind kind, cJSON *object, Error *error) {
    const char *key = document_titles[kind];
    cJSON *whole = library_resolve(db, kind, json_get(object, key), error);
    if (whole)
        json_put(object, key, whole);
    else
        error_nest(error, "/%s", key);
    return whole != NULL;
}

const char *plan_rules_named(const cJSON *document) {
    return cJSON_GetStringValue(json_get(document, "rules"));
}

/* By default those that the first bot to name any was written for, or else the map. A wrong name is that one's fault.
 */
static bool resolve_rules(Db *db, cJSON *setup, Error *error) {
    if (json_get(setup, "rules")) return resolve_member(db, DOCUMENT_RULES, setup, error);
    const char *by_bot = NULL, *by_map = plan_rules_named(json_get(setup, "map"));
    int seat = 0;
    const cJSON *player;
    cJSON_ArrayForEach (player, json_get(setup, "players")) {
        if ((by_bot = plan_rules_named(json_get(player, "bot")))) break;
        seat++;
    }
    json_put(setup, "rules", cJSON_CreateString(by_bot ? by_bot : by_map ? by_map : "skirmish"));
    if (resolve_member(db, DOCUMENT_RULES, setup, error)) return true;
    if (by_bot || by_map) error_nest(error, by_bot ? "/players/%d/bot" : "/map", seat);
    return false;
}

static void adopt_inline_rules(cJSON *setup) {
    const cJSON *player, *rules = NULL;
    cJSON_ArrayForEach (player, json_get(setup, "players"))
        if (!rules) rules = library_inline_rules(json_get(player, "bot"));
    if (!rules) rules = library_inline_rules(json_get(setup, "map"));
    if (rules) give_default(setup, "rules", cJSON_Duplicate(rules, true));
}

/* Two remote players, or one on a map with a single start. */
static cJSON *default_players(const cJSON *setup) {
    bool alone = !json_get(setup, "units") && cJSON_GetArraySize(json_get(json_get(setup, "map"), "starts")) == 1;
    return cJSON_Parse(alone ? "[{}]" : "[{}, {}]");
}

static bool resolve_bots(Db *db, const cJSON *setup, Reader *reader) {
    int index = 0;
    const cJSON *players = json_get(setup, "players");
    for (cJSON *player = json_list(reader, players, LIMIT_PLAYERS) ? players->child : NULL; player;
         player = player->next) {
        if (json_get(player, "bot") && !resolve_member(db, DOCUMENT_BOT, player, reader->error)) {
            error_nest(reader->error, "/players/%d", index);
            return false;
        }
        index++;
    }
    return !reader->failed;
}

static bool complete(Db *db, cJSON *setup, Error *error) {
    Reader reader = {setup, error, false};
    json_table(&reader, setup, LIMIT_LIST);
    json_text(&reader, json_get(setup, "name"), LIMIT_TITLE_BYTES, NULL);
    json_text(&reader, json_get(setup, "label"), LIMIT_TITLE_BYTES, NULL);
    plan_pace(&reader, setup);
    if (reader.failed) return false;
    give_default(setup, "seed", cJSON_CreateNumber(randombytes_random()));
    adopt_inline_rules(setup);
    if (!resolve_bots(db, setup, &reader)) return false;
    give_default(setup, "map", cJSON_CreateString("duel"));
    give_default(setup, "clock", cJSON_CreateString("step"));
    give_default(setup, "speed", cJSON_CreateNumber(1));
    give_default(setup, "fog", cJSON_CreateFalse());
    give_default(setup, "victory", cJSON_CreateString("conquest"));
    give_default(setup, "max_ticks", cJSON_CreateNumber(DEFAULT_MAX_TICKS));
    if (!resolve_member(db, DOCUMENT_MAP, setup, error) || !resolve_rules(db, setup, error)) return false;
    give_default(setup, "players", default_players(setup));
    json_settle_numbers(setup);
    return true;
}

cJSON *plan_complete(Db *db, cJSON *setup, Error *error) {
    if (complete(db, setup, error)) return setup;
    cJSON_Delete(setup);
    return NULL;
}
