/* The kit that all documents share: headings, names, amounts and places. */
#include "rules/loader.h"

#include <string.h>

enum { DOCUMENT_FORMAT = 1, ABOUT_BYTES = 4096 };

bool load_heading(const Loader *loader, const cJSON *document, const char *keys) {
    Reader *reader = loader->reader;
    const cJSON *format = json_get(document, "format");
    if (json_int(reader, format, 1, INT32_MAX, DOCUMENT_FORMAT) > DOCUMENT_FORMAT)
        json_fail(reader, format, ERROR_NEWER_FORMAT, "this release reads format %d only; upgrade Debrief",
                  DOCUMENT_FORMAT);
    json_text(reader, json_get(document, "name"), LIMIT_TITLE_BYTES, NULL);
    json_text(reader, json_get(document, "about"), ABOUT_BYTES, NULL);
    if (json_object(reader, document, keys) && json_get(document, "extends"))
        json_fail(reader, json_get(document, "extends"), ERROR_INVALID, "merge what it extends into it first");
    return document && !reader->failed;
}

int32_t load_limited(Reader *reader, const cJSON *node, int32_t least, int32_t limit, int32_t fallback) {
    if (cJSON_IsNumber(node) && node->valuedouble > limit)
        json_fail(reader, node, ERROR_LIMIT, "%.15g is over the limit of %d", node->valuedouble, limit);
    return json_int(reader, node, least, limit, fallback);
}

bool is_name_byte(char byte) {
    return (byte & 0x80) || byte == '_' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

Name load_new_name(const Loader *loader, const cJSON *node, const char *text) {
    size_t length = 0;
    while (is_name_byte(text[length])) length++;
    if (text[length] || !length || (text[0] >= '0' && text[0] <= '9'))
        json_fail(loader->reader, node, ERROR_INVALID,
                  "a name is made of letters, digits and \"_\", and does not start with a digit");
    else if (length > LIMIT_NAME_BYTES)
        json_fail(loader->reader, node, ERROR_LIMIT, "the name is over the limit of %d bytes", LIMIT_NAME_BYTES);
    return loader->reader->failed ? 0 : names_intern(&loader->setup->names, text);
}

Name load_word(const Loader *loader, const cJSON *node) {
    const char *text = json_text(loader->reader, node, LIMIT_NAME_BYTES, NULL);
    return text ? load_new_name(loader, node, text) : 0;
}

bool name_is_of_sort(const Setup *setup, Name name, char sort) {
    const Meaning *meaning = rules_meaning(&setup->rules, name);
    bool is_class = meaning->type || meaning->tag || (name <= WORD_UNIT && name >= WORD_RESOURCE);
    switch (sort) {
    case 't': return is_class;
    case 'y': return meaning->type;
    case 'm': return meaning->type || meaning->upgrade;
    case 'r': return meaning->is_resource;
    case 'a': return meaning->action;
    case 'b': return meaning->ability;
    case 'e': return meaning->upgrade;
    case 'f': return meaning->reflex;
    case 's': return meaning->stat;
    case 'c': return meaning->stat || meaning->is_resource;
    case 'd': return meaning->status;
    case 'h': return meaning->weapon;
    case 'k': return meaning->way;
    case 'o': return (meaning->action && meaning->action->forms) || (name <= WORD_CANCEL && name >= WORD_DESTROY);
    default:
        return is_class || meaning->upgrade || meaning->ability || meaning->action || meaning->is_resource ||
               meaning->stat || meaning->status || meaning->weapon;
    }
}

const char *sort_title(char sort) {
    switch (sort) {
    case 't': return "unit type or tag";
    case 'y': return "unit type";
    case 'm': return "unit type or upgrade";
    case 'r': return "resource";
    case 'a':
    case 'o': return "action";
    case 'b': return "ability";
    case 'e': return "upgrade";
    case 'f': return "reflex";
    case 's': return "stat";
    case 'c': return "resource or stat";
    case 'd': return "status";
    case 'h': return "weapon";
    case 'k': return "way of moving";
    default: return "name";
    }
}

void suggest_names(const Setup *setup, char sort, Suggestion *suggestion) {
    for (Name name = setup->names.texts.count; name >= -WORD_COUNT; name--)
        if (name && name_is_of_sort(setup, name, sort)) suggestion_offer(suggestion, names_text(&setup->names, name));
}

static Name find_name(const Loader *loader, const cJSON *node, const char *text, char sort) {
    Name name = names_find(&loader->setup->names, text);
    if (name && name_is_of_sort(loader->setup, name, sort)) return name;
    Suggestion suggestion = {.typed = text};
    suggest_names(loader->setup, sort, &suggestion);
    json_unknown(loader->reader, node, sort_title(sort), &suggestion);
    return 0;
}

Name load_key(const Loader *loader, const cJSON *member, char sort) {
    return find_name(loader, member, member->string, sort);
}

Name load_name(const Loader *loader, const cJSON *node, char sort) {
    const char *text = json_text(loader->reader, node, LIMIT_NAME_BYTES, NULL);
    return text ? find_name(loader, node, text, sort) : 0;
}

NameList load_names(const Loader *loader, const cJSON *node, char sort) {
    NameList list = {LOADER_NEW(loader, Name, json_list(loader->reader, node, LIMIT_LIST)), 0};
    JSON_EACH (item, loader->reader, node) list.items[list.count++] = load_name(loader, item, sort);
    return list;
}

Amounts load_amounts(const Loader *loader, const cJSON *node) {
    return load_amounts_of(loader, node, 'r');
}

Amounts load_amounts_of(const Loader *loader, const cJSON *node, char sort) {
    Amounts amounts = {LOADER_NEW(loader, Amount, json_table(loader->reader, node, LIMIT_LIST)), 0};
    JSON_EACH (member, loader->reader, node) {
        Amount *amount = &amounts.items[amounts.count++];
        amount->resource = load_key(loader, member, sort);
        amount->amount = load_limited(loader->reader, member, 0, LIMIT_AMOUNT, 0);
    }
    return amounts;
}

static int32_t load_coordinate(const Loader *loader, const cJSON *object, const char *key, int32_t tiles) {
    const Map *map = &loader->setup->map;
    const cJSON *node = json_need(loader->reader, object, key);
    if (cJSON_IsNumber(node) && !(node->valuedouble >= 0 && node->valuedouble < tiles))
        json_fail(loader->reader, node, ERROR_OFF_MAP,
                  "%s = %.15g is outside the %dx%d map; it must be at least 0 and below %d", key, node->valuedouble,
                  map->width, map->height, tiles);
    int64_t coordinate = json_fixed(loader->reader, node, 0, (int64_t)tiles * ONE, 0);
    return (int32_t)MIN_OF(coordinate, tiles * ONE - 1);
}

Point load_point(const Loader *loader, const cJSON *object) {
    int32_t x = load_coordinate(loader, object, "x", loader->setup->map.width);
    return (Point){x, load_coordinate(loader, object, "y", loader->setup->map.height)};
}

static Placement load_placement(const Loader *loader, const cJSON *node, int32_t player_count) {
    Reader *reader = loader->reader;
    const Rules *rules = &loader->setup->rules;
    Placement placement = {0};
    if (!json_object(reader, node, "type player x y amount family hp")) return placement;
    const cJSON *type = json_need(reader, node, "type");
    if (rules->meanings.count)
        placement.type = rules_meaning(rules, load_name(loader, type, 'y'))->type;
    else
        load_word(loader, type);
    placement.at = load_point(loader, node);
    placement.player = json_int(reader, json_get(node, "player"), 0, player_count, 0);
    placement.amount = load_limited(reader, json_get(node, "amount"), 1, LIMIT_AMOUNT, 0);
    placement.family = json_int(reader, json_get(node, "family"), 1, LIMIT_UNITS, 0);
    placement.hp = json_int(
        reader, json_get(node, "hp"), 1,
        placement.type && placement.type->figures[FIGURE_HP] ? placement.type->figures[FIGURE_HP] : INT32_MAX, 0);
    if (!placement.type) return placement;
    bool is_node = placement.type->kind == WORD_RESOURCE;
    if (is_node && placement.player)
        json_fail(reader, json_get(node, "player"), ERROR_INVALID,
                  "a resource node has no owner; leave \"player\" out");
    if (is_node && placement.hp)
        json_fail(reader, json_get(node, "hp"), ERROR_INVALID, "a resource node has an \"amount\", and no hit points");
    if (!is_node && placement.amount)
        json_fail(reader, json_get(node, "amount"), ERROR_INVALID, "only a resource node has an amount");
    if (placement.family && (!placement.player || placement.type->kind != WORD_UNIT))
        json_fail(reader, json_get(node, "family"), ERROR_INVALID, "only a player's unit can be in a family");
    return placement;
}

Placements load_placements(const Loader *loader, const cJSON *node, int32_t player_count) {
    Placements list = {LOADER_NEW(loader, Placement, json_list(loader->reader, node, LIMIT_UNITS)), 0};
    JSON_EACH (item, loader->reader, node) list.items[list.count++] = load_placement(loader, item, player_count);
    return list;
}
