/* A setup whose documents are given in full. */
#include "rules/loader.h"

#include <stdlib.h>
#include <string.h>

/* An unknown name in a bot or a map is most often one of other rules. */
static void blame_rules(const Reader *reader, const cJSON *document, const char *what) {
    const char *meant = cJSON_GetStringValue(json_get(document, "rules"));
    const char *given = cJSON_GetStringValue(json_get(json_get(reader->root, "rules"), "name"));
    if (reader->failed && reader->error->code == ERROR_UNKNOWN_NAME && meant && given && strcmp(meant, given) != 0)
        error_prefix(reader->error, "this %s is for the rules \"%s\", and the match has \"%s\": ", what, meant, given);
}

/* It only names whoever plays a remote seat. */
static void load_program(const Loader *loader, const cJSON *bot) {
    load_heading(loader, bot, "name program");
    if (!json_bool(loader->reader, json_get(bot, "program"), true))
        json_fail(loader->reader, json_get(bot, "program"), ERROR_INVALID, "give true, or leave it out");
    loader->setup->has_programs = true;
}

static void load_seats(const Loader *loader, const cJSON *players) {
    Reader *reader = loader->reader;
    Setup *setup = loader->setup;
    int32_t starts = setup->map.starts.count, count = json_list(reader, players, LIMIT_PLAYERS);
    if (!count) json_fail(reader, players, ERROR_INVALID, "a match needs at least one player");
    if (starts && count > starts && !setup->has_units)
        json_fail(reader, players, ERROR_INVALID,
                  "there are %d players, but the map has starts for %d; choose another map, or give \"units\"", count,
                  starts);
    JSON_EACH (player, reader, players) {
        Seat *seat = &setup->seats[setup->player_count++];
        json_object(reader, player, "name bot bank upgrades team last_seen");
        json_text(reader, json_get(player, "name"), LIMIT_TITLE_BYTES, NULL);
        seat->bank = load_amounts(loader, json_get(player, "bank"));
        seat->upgrades = load_names(loader, json_get(player, "upgrades"), 'e');
        seat->team = json_int(reader, json_get(player, "team"), 1, LIMIT_PLAYERS, 0);
        if (json_get(json_get(player, "bot"), "program"))
            load_program(loader, json_get(player, "bot"));
        else if (json_get(player, "bot"))
            seat->bot = load_bot(loader, json_get(player, "bot"));
        blame_rules(reader, json_get(player, "bot"), "bot");
        seat->keeps_last_seen = json_bool(reader, json_get(player, "last_seen"), false) ||
                                (seat->bot && seat->bot->traits & SENSOR_RECALLS);
    }
}

static void find_friends(Setup *setup) {
    for (int32_t player = 0; player <= setup->player_count; player++) {
        int32_t team = player ? setup->seats[player - 1].team : 0;
        setup->friends[player] = 1U << player;
        for (int32_t other = 1; team && other <= setup->player_count; other++)
            setup->friends[player] |= (uint32_t)(setup->seats[other - 1].team == team) << other;
    }
}

void load_setup(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    Setup *setup = loader->setup;
    /* The keys from `name` on are for whoever runs the match. */
    json_object(reader, document,
                "rules map players units state seed fog victory max_ticks name label clock speed paused "
                "turn_timeout_ms $schema");
    setup->seed = (uint32_t)json_integer(reader, json_get(document, "seed"), 0, UINT32_MAX, 0);
    setup->fog = json_bool(reader, json_get(document, "fog"), false);
    setup->conquest = json_choice(reader, json_get(document, "victory"), "none conquest", 1);
    setup->max_ticks = load_limited(reader, json_get(document, "max_ticks"), 1, LIMIT_MATCH_TICKS, DEFAULT_MAX_TICKS);
    const cJSON *units = json_get(document, "units"), *kept = json_get(document, "state");
    if (units && kept) json_fail(reader, kept, ERROR_INVALID, "give \"units\" or a \"state\", not both");
    setup->has_units = units || kept;
    load_rules(loader, json_need(reader, document, "rules"));
    if (reader->failed) return;
    load_map(loader, json_need(reader, document, "map"));
    blame_rules(reader, json_get(document, "map"), "map");
    load_seats(loader, json_need(reader, document, "players"));
    find_friends(setup);
    setup->units = load_placements(loader, units, setup->player_count);
    if (kept && !reader->failed) load_kept_state(loader, kept);
}

void setup_free(Setup *setup) {
    free(setup->rules.meanings.items);
    free(setup->warnings.items);
    state_destroy(setup->kept);
    cJSON_Delete(setup->formulas);
    names_free(&setup->names);
    arena_free(&setup->arena);
}
