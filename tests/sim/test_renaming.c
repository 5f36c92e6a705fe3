/* No name of the rules is known to C: with all of them changed, a match plays out the same. */
#include "rules/loader.h"
#include "support/scene.h"

#include <stdio.h>

typedef struct Renaming {
    VEC(const char *) names;
} Renaming;

static void add_names(Renaming *renaming, const cJSON *list) {
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        VEC_PUSH(&renaming->names, item->string ? item->string : item->valuestring);
}

static Renaming names_of(const cJSON *rules) {
    Renaming renaming = {0};
    const char *sections[] = {"resources", "units",    "actions", "upgrades", "abilities", "reflexes",
                              "stats",     "statuses", "weapons", "ground",   "ways",      "formulas"};
    for (int i = 0; i < COUNT_OF(sections); i++) add_names(&renaming, json_get(rules, sections[i]));
    for (const cJSON *type = json_get(rules, "units")->child; type; type = type->next)
        add_names(&renaming, json_get(type, "tags"));
    test_keep(renaming.names.items);
    return renaming;
}

/* The new names are in another script, and share nothing with the old. */
static char *renamed(const Renaming *renaming, const char *text) {
    char *result;
    size_t size;
    FILE *out = open_memstream(&result, &size);
    while (*text) {
        int length = 0, i = 0;
        while (is_name_byte(text[length])) length++;
        const char *word = test_format("%.*s", MAX_OF(length, 1), text);
        while (i < renaming->names.count && strcmp(renaming->names.items[i], word) != 0) i++;
        if (i < renaming->names.count)
            fprintf(out, "名前%d", 999 - i);
        else
            fputs(word, out);
        text += strlen(word);
    }
    fclose(out);
    return test_keep(result);
}

static bool is_one_of(const char *key, const char *keys) {
    return key && strstr(keys, test_format(" %s ", key));
}

/* A core step is C's own, even where an action shares its name. */
static void rename_in(const Renaming *renaming, cJSON *node) {
    if (is_one_of(node->string, " step about rows letter ")) return;
    if (cJSON_IsString(node)) cJSON_SetValuestring(node, renamed(renaming, node->valuestring));
    for (cJSON *child = node->child; child; child = child->next) {
        rename_in(renaming, child);
        if (!child->string ||
            !is_one_of(node->string, " units actions upgrades abilities reflexes cost bank larder "
                                     "graphs nodes parameters memory unit_memory pick set stats statuses weapons "
                                     "ground ways formulas crosses against bonus change pay "))
            continue;
        char *key = memory_copy_text(renamed(renaming, child->string));
        cJSON_free(child->string);
        child->string = key;
    }
}

/* Each has a name that must be gone, and events that must have come. */
static const struct {
    const char *setup, *name, *events[4];
} matches[] = {
    {"{'map': 'duel', 'players': [{'bot': 'rush'}, {'bot': 'macro'}]}", "gather", {"built", "damaged"}},
    {"{'rules': 'village', 'map': 'valley', 'players': [{'bot': 'elder'}]}", "villager", {"built", "ate"}},
    {"{'rules': 'frontier', 'map': 'fords', 'fog': true, 'victory': 'conquest', 'players': ["
     " {'bot': 'pioneer', 'bank': {'ore': 3000, 'grain': 900}}, {'bot': 'pioneer', 'bank': {'ore': 3000, 'grain': "
     "900}}]}",
     "shield",
     {"fired", "boarded", "healed", "morphed"}},
};

TEST_EACH(a_match_plays_out_the_same_with_every_name_changed, row, COUNT_OF(matches)) {
    const char *text = matches[row].setup;
    cJSON *plain = scene_setup("%s", text), *changed = scene_setup("%s", text);
    Renaming renaming = names_of(json_get(plain, "rules"));
    rename_in(&renaming, changed);
    Scene *scenes[] = {scene_open(plain), scene_open(changed)};
    for (int i = 0; i < 2; i++) {
        scene_check_every(scenes[i], 500);
        scene_run(scenes[i], 6000);
    }
    ck_assert_int_eq(names_find(game_names(scene_game(scenes[1])), matches[row].name), 0);
    for (int i = 0; i < COUNT_OF(matches->events) && matches[row].events[i]; i++)
        ck_assert_msg(scene_count(scenes[0], "%s", matches[row].events[i]), "no %s", matches[row].events[i]);
    const char *fields[] = {"tick", "unit", "x", "y", "target", "amount", "depth"};
    for (int i = 0; i < COUNT_OF(fields); i++)
        ck_assert(!strcmp(scene_list(scenes[0], fields[i], "depth>-1"), scene_list(scenes[1], fields[i], "depth>-1")));
    ck_assert_int_eq(scene_log(scenes[0])->events.count, scene_log(scenes[1])->events.count);
    EACH_ROW (const Unit, unit, scene_state(scenes[0]), TABLE_UNITS) {
        const Unit *twin = scene_unit(scenes[1], unit->id);
        ck_assert(twin->x == unit->x && twin->y == unit->y && twin->hp == unit->hp && twin->amount == unit->amount);
    }
}
