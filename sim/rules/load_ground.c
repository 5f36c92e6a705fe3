/* The `ground` and the `ways` of a ruleset. */
#include "rules/loader.h"

#include <string.h>

enum { MOST_HEIGHT = 15, MOST_FACTOR = 4 * ONE };

static int32_t load_factor(Reader *reader, const cJSON *node, int32_t fallback) {
    return (int32_t)json_fixed(reader, node, 0, MOST_FACTOR, fallback);
}

static void load_kind(const Loader *loader, const cJSON *node) {
    Reader *reader = loader->reader;
    Rules *rules = &loader->setup->rules;
    load_heading(loader, node, "about letter height speed look");
    check_look(reader, json_get(node, "look"));
    const cJSON *given = json_need(reader, node, "letter");
    const char *letter = json_text(reader, given, LIMIT_NAME_BYTES, "?");
    if (strlen(letter) != 1 || *letter <= ' ' || *letter > '~')
        json_fail(reader, given, ERROR_INVALID, "give one letter or sign of ASCII");
    for (int32_t kind = 0; kind < rules->ground_count; kind++)
        if (rules->grounds[kind].letter == *letter)
            json_fail(reader, given, ERROR_INVALID, "another kind of ground has this letter");
    if (!strcmp(node->string, "open") || !strcmp(node->string, "wall"))
        json_fail(reader, node, ERROR_INVALID, "every map has \"open\" and \"wall\"; choose another name");
    rules->ways[0].speeds[rules->ground_count] = load_factor(reader, json_get(node, "speed"), ONE);
    rules->grounds[rules->ground_count++] = (GroundKind){load_new_name(loader, node, node->string), *letter,
                                                         json_int(reader, json_get(node, "height"), 0, MOST_HEIGHT, 0)};
}

static int32_t find_kind(const Loader *loader, const cJSON *member) {
    const Setup *setup = loader->setup;
    Suggestion suggestion = {.typed = member->string};
    for (int32_t kind = 0; kind < setup->rules.ground_count; kind++) {
        const char *text = kind > GROUND_KIND_WALL ? names_text(&setup->names, setup->rules.grounds[kind].name)
                           : kind                  ? "wall"
                                                   : "open";
        if (!strcmp(text, member->string)) return kind;
        suggestion_offer(&suggestion, text);
    }
    json_unknown(loader->reader, member, "kind of ground", &suggestion);
    return 0;
}

/* A way's name is also a tag of the types that move so. */
static void load_way(const Loader *loader, const cJSON *node) {
    Reader *reader = loader->reader;
    Rules *rules = &loader->setup->rules;
    WayOfMoving *way = &rules->ways[rules->way_count];
    load_heading(loader, node, "about flies collides crosses");
    *way = rules->ways[0];
    way->flies = json_bool(reader, json_get(node, "flies"), false);
    way->is_bodiless = !json_bool(reader, json_get(node, "collides"), true);
    for (int32_t kind = 0; way->flies && kind < rules->ground_count; kind++) way->speeds[kind] = ONE;
    const cJSON *crosses = json_get(node, "crosses");
    json_table(reader, crosses, LIMIT_GROUNDS);
    JSON_EACH (member, reader, crosses) way->speeds[find_kind(loader, member)] = load_factor(reader, member, 0);
    Name name = way->name = load_new_name(loader, node, node->string);
    load_tag(loader, node, name);
    meaning_to_fill(loader, name)->way = rules->way_count++;
}

void load_ground_kinds(const Loader *loader, const cJSON *document) {
    Rules *rules = &loader->setup->rules;
    const cJSON *ground = json_get(document, "ground"), *ways = json_get(document, "ways");
    rules->ground_count = GROUND_KIND_WALL + 1;
    rules->way_count = 1;
    rules->ways[0].speeds[GROUND_KIND_OPEN] = ONE;
    rules->needs_upkeep |= json_table(loader->reader, ground, LIMIT_GROUNDS - rules->ground_count) > 0;
    JSON_EACH (member, loader->reader, ground) load_kind(loader, member);
    json_table(loader->reader, ways, LIMIT_WAYS - 1);
    JSON_EACH (member, loader->reader, ways) load_way(loader, member);
}
