/* A setup whose documents are given in full. */
#include "rules/loader.h"

#include <stdlib.h>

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
        json_object(reader, player, "name bot bank");
        json_text(reader, json_get(player, "name"), LIMIT_TITLE_BYTES, NULL);
        seat->bank = load_amounts(loader, json_get(player, "bank"));
        if (json_get(player, "bot")) seat->bot = load_bot(loader, json_get(player, "bot"));
    }
}

void load_setup(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    Setup *setup = loader->setup;
    /* The keys from `name` on are for whoever runs the match. */
    json_object(
        reader, document,
        "rules map players units seed fog victory max_ticks name label clock speed paused turn_timeout_ms $schema");
    setup->seed = (uint32_t)json_integer(reader, json_get(document, "seed"), 0, UINT32_MAX, 0);
    setup->fog = json_bool(reader, json_get(document, "fog"), false);
    setup->conquest = json_choice(reader, json_get(document, "victory"), "none conquest", 1);
    setup->max_ticks = load_limited(reader, json_get(document, "max_ticks"), LIMIT_MATCH_TICKS, DEFAULT_MAX_TICKS);
    setup->has_units = json_get(document, "units") != NULL;
    load_rules(loader, json_need(reader, document, "rules"));
    load_map(loader, json_need(reader, document, "map"));
    load_seats(loader, json_need(reader, document, "players"));
    setup->units = load_placements(loader, json_get(document, "units"), setup->player_count);
}

void setup_free(Setup *setup) {
    free(setup->rules.meanings.items);
    names_free(&setup->names);
    arena_free(&setup->arena);
}
