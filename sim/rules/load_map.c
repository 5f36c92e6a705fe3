/* A map document. */
#include "rules/loader.h"

#include <string.h>

enum { MOST_PLACES = 256 };

enum { NO_KIND = 255 };

/* Without the rules that it names, any other letter of a map may be ground of theirs. */
static void read_letters(const Loader *loader, const cJSON *document, uint8_t kinds[static 256]) {
    const Rules *rules = &loader->setup->rules;
    bool is_unknown = !rules->meanings.count && json_get(document, "rules");
    for (int letter = 0; letter < 256; letter++)
        kinds[letter] = letter && strchr("#@OTW", letter) ? GROUND_KIND_WALL
                        : (letter && strchr(".GS", letter)) || (is_unknown && letter > ' ' && letter <= '~')
                            ? GROUND_KIND_OPEN
                            : NO_KIND;
    for (int32_t kind = GROUND_KIND_WALL + 1; kind < rules->ground_count; kind++)
        kinds[(uint8_t)rules->grounds[kind].letter] = (uint8_t)kind;
}

static void load_row(const Loader *loader, const cJSON *row, const uint8_t *kinds, uint8_t *tiles) {
    const Map *map = &loader->setup->map;
    const char *text = json_text(loader->reader, row, LIMIT_MAP_SIDE, "");
    size_t known = 0;
    while (kinds[(uint8_t)text[known]] != NO_KIND) known++;
    if (text[known])
        json_fail(loader->reader, row, ERROR_INVALID,
                  "column %zu is neither ground (. G S) nor wall (# @ O T W), nor a letter of the rules' \"ground\"",
                  known + 1);
    if (known != (size_t)map->width)
        json_fail(loader->reader, row, ERROR_INVALID, "this row has %zu tiles, but the map is %d wide", known,
                  map->width);
    for (int32_t x = 0; x < map->width && !loader->reader->failed; x++) tiles[x] = kinds[(uint8_t)text[x]];
}

static void load_ground(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    Map *map = &loader->setup->map;
    const cJSON *rows = json_get(document, "rows");
    int32_t row_count = json_list(reader, rows, LIMIT_MAP_SIDE);
    int32_t first_width = row_count ? (int32_t)strlen(json_text(reader, rows->child, LIMIT_MAP_SIDE, "")) : 0;
    map->width = load_limited(reader, json_get(document, "width"), 1, LIMIT_MAP_SIDE, first_width);
    map->height = load_limited(reader, json_get(document, "height"), 1, LIMIT_MAP_SIDE, row_count);
    if (!map->width || !map->height)
        json_fail(reader, document, ERROR_INVALID, "a map needs \"rows\" of tiles, or a \"width\" and a \"height\"");
    if (rows && row_count != map->height)
        json_fail(reader, rows, ERROR_INVALID, "there are %d rows, but the height is %d", row_count, map->height);
    if (reader->failed) return;
    uint8_t *tiles = map->tiles = LOADER_NEW(loader, uint8_t, map->width * map->height), kinds[256];
    read_letters(loader, document, kinds);
    JSON_EACH (row, reader, rows) {
        load_row(loader, row, kinds, tiles);
        tiles += map->width;
    }
}

static Points load_places(const Loader *loader, const cJSON *node, int32_t most) {
    const Map *map = &loader->setup->map;
    Points points = {LOADER_NEW(loader, Point, json_list(loader->reader, node, most)), 0};
    JSON_EACH (item, loader->reader, node) {
        json_object(loader->reader, item, "x y");
        Point point = points.items[points.count++] = load_point(loader, item);
        if (map_kind_at(map, point) == GROUND_KIND_WALL)
            json_fail(loader->reader, item, ERROR_INVALID, "this point is in a wall");
    }
    return points;
}

void load_map(const Loader *loader, const cJSON *document) {
    Map *map = &loader->setup->map;
    if (!load_heading(loader, document, DOCUMENT_KEYS "rules width height rows starts expansions units")) return;
    json_text(loader->reader, json_get(document, "rules"), LIMIT_TITLE_BYTES, NULL);
    load_ground(loader, document);
    map->starts = load_places(loader, json_get(document, "starts"), LIMIT_PLAYERS);
    map->expansions = load_places(loader, json_get(document, "expansions"), MOST_PLACES);
    if (!loader->setup->has_units) map->units = load_placements(loader, json_get(document, "units"), LIMIT_PLAYERS);
}
