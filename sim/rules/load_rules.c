/* A ruleset's resources, unit types, upgrades, abilities, families and starts. */
#include "rules/loader.h"

enum { MOST_POINTS = 1000000, MOST_SIDE = 15, MOST_OFFSET = 32 * ONE };

const Meaning no_meaning;

const FigureSpec figure_specs[FIGURE_COUNT] = {
#define X(constant, key, fixed, highest) {key, fixed, highest},
    FIGURES(X)
#undef X
};

#define FIGURE_KEY(constant, key, fixed, highest) " " key
#define RECIPE_KEYS " cost time requires"
#define MECHANIC_KEYS " weapons stats triggers moves hidden"

Meaning *meaning_to_fill(const Loader *loader, Name name) {
    Rules *rules = &loader->setup->rules;
    while (rules->meanings.count <= name + WORD_COUNT) VEC_PUSH(&rules->meanings, no_meaning);
    return &rules->meanings.items[name + WORD_COUNT];
}

Meaning *meaning_of(const Loader *loader, const cJSON *member) {
    return meaning_to_fill(loader, load_new_name(loader, member, member->string));
}

uint64_t load_tag(const Loader *loader, const cJSON *node, Name name) {
    Rules *rules = &loader->setup->rules;
    Meaning *meaning = meaning_to_fill(loader, name);
    if (!meaning->tag && rules->tag_count >= LIMIT_TAGS)
        json_fail(loader->reader, node, ERROR_LIMIT, "the rules are over the limit of %d tags", LIMIT_TAGS);
    else if (!meaning->tag && name)
        meaning->tag = (uint64_t)1 << rules->tag_count++;
    return meaning->tag;
}

uint64_t load_tags(const Loader *loader, const cJSON *node) {
    uint64_t tags = 0;
    json_list(loader->reader, node, LIMIT_TAGS);
    JSON_EACH (tag, loader->reader, node) tags |= load_tag(loader, tag, load_word(loader, tag));
    return tags;
}

static void declare_type(const Loader *loader, const cJSON *member) {
    Name name = load_new_name(loader, member, member->string);
    UnitType *type = meaning_to_fill(loader, name)->type = LOADER_NEW(loader, UnitType, 1);
    type->name = name;
    type->tags = load_tags(loader, json_get(member, "tags"));
}

static const cJSON *section(const Loader *loader, const cJSON *document, const char *key) {
    const cJSON *table = json_get(document, key);
    return json_table(loader->reader, table, LIMIT_LIST) ? table : NULL;
}

/* Gives every name its meaning first, so that the rest can refer to them in any order. */
static void declare(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    NameList *resources = &loader->setup->rules.resources;
    const cJSON *list = json_get(document, "resources");
    resources->items = LOADER_NEW(loader, Name, json_list(reader, list, LIMIT_TAGS));
    JSON_EACH (item, reader, list) {
        Name name = load_word(loader, item);
        if (!name_listed(*resources, name)) resources->items[resources->count++] = name;
        meaning_to_fill(loader, name)->is_resource = true;
    }
    const cJSON *units = section(loader, document, "units"), *actions = section(loader, document, "actions");
    const cJSON *upgrades = section(loader, document, "upgrades"), *abilities = section(loader, document, "abilities");
    JSON_EACH (member, reader, units) declare_type(loader, member);
    JSON_EACH (member, reader, actions) {
        Name name = load_new_name(loader, member, member->string);
        if (name_is_of_sort(loader->setup, name, 'o'))
            json_fail(reader, member, ERROR_INVALID, "\"%s\" is a built-in command; choose another name",
                      member->string);
        Action *action = meaning_to_fill(loader, name)->action = LOADER_NEW(loader, Action, 1);
        action->name = name;
    }
    JSON_EACH (member, reader, upgrades) {
        Meaning *meaning = meaning_of(loader, member);
        if (meaning->type)
            json_fail(reader, member, ERROR_INVALID, "\"%s\" is a unit type too; choose another name", member->string);
        meaning->upgrade = LOADER_NEW(loader, Upgrade, 1);
    }
    JSON_EACH (member, reader, abilities) meaning_of(loader, member)->ability = LOADER_NEW(loader, Ability, 1);
}

void load_figures(Reader *reader, const cJSON *object, bool may_be_negative, int32_t *figures) {
    for (int i = 0; i < FIGURE_COUNT; i++) {
        const FigureSpec *spec = &figure_specs[i];
        int32_t low = may_be_negative ? -spec->highest : i == FIGURE_HP;
        figures[i] = (int32_t)(spec->fixed ? json_fixed : json_integer)(reader, json_get(object, spec->key), low,
                                                                        spec->highest, 0);
    }
}

static Recipe load_recipe(const Loader *loader, const cJSON *node) {
    Recipe recipe = {.cost = load_amounts(loader, json_get(node, "cost"))};
    recipe.time = json_int(loader->reader, json_get(node, "time"), 1, MOST_POINTS, 1);
    recipe.requires = load_names(loader, json_get(node, "requires"), 'm');
    return recipe;
}

static Reflexes load_reflexes(const Loader *loader, const cJSON *node, bool for_groups) {
    Reflexes list = {LOADER_NEW(loader, const Reflex *, json_list(loader->reader, node, LIMIT_LIST)), 0};
    JSON_EACH (item, loader->reader, node) {
        const Reflex *reflex = rules_meaning(&loader->setup->rules, load_name(loader, item, 'f'))->reflex;
        if (reflex && reflex->action->for_groups != for_groups)
            json_fail(loader->reader, item, ERROR_INVALID, "this reflex is for %s", for_groups ? "units" : "families");
        list.items[list.count++] = reflex;
    }
    return list;
}

/* The simulation has no use for a type's look, but a mistake in it should not wait for a viewer. */
void check_look(Reader *reader, const cJSON *look) {
    json_object(reader, look, "shape glyph colour");
    json_choice(reader, json_get(look, "shape"), "circle square triangle diamond hexagon star", 0);
    json_text(reader, json_get(look, "glyph"), 8, NULL);
    json_text(reader, json_get(look, "colour"), 32, NULL);
}

static void load_size(Reader *reader, const cJSON *node, UnitType *type) {
    bool is_pair = cJSON_IsArray(node);
    if (is_pair && cJSON_GetArraySize(node) != 2)
        json_fail(reader, node, ERROR_INVALID, "give one side, or [width, height]");
    type->radius = json_int(reader, is_pair ? node->child : node, 1, MOST_SIDE, 1) * ONE / 2;
    type->depth = json_int(reader, is_pair ? cJSON_GetArrayItem(node, 1) : NULL, 1, MOST_SIDE, 0) * ONE / 2;
    if (type->depth == type->radius) type->depth = 0;
}

static void load_type(const Loader *loader, const cJSON *node, UnitType *type) {
    static const char *const keys[] = {
        "about kind tags look radius family makes abilities reflexes" RECIPE_KEYS MECHANIC_KEYS FIGURES(FIGURE_KEY),
        "about kind tags look hp sight size accepts capacity makes abilities reflexes" RECIPE_KEYS MECHANIC_KEYS
        " armour damage range cooldown splash detects holds gate",
        "about kind tags look size yields amount mining_time seats",
    };
    Reader *reader = loader->reader;
    int kind = json_choice(reader, json_get(node, "kind"), "unit building resource", 0);
    if (!load_heading(loader, node, keys[kind])) return;
    check_look(reader, json_get(node, "look"));
    type->kind = WORD_UNIT - kind;
    if (type->kind == WORD_UNIT)
        type->radius = (int32_t)json_fixed(reader, json_get(node, "radius"), 200, ONE, 350);
    else
        load_size(reader, json_get(node, "size"), type);
    if (type->kind == WORD_RESOURCE) {
        type->yields = load_name(loader, json_need(reader, node, "yields"), 'r');
        type->amount = load_limited(reader, json_need(reader, node, "amount"), 1, LIMIT_AMOUNT, 1);
        type->mining_time = json_int(reader, json_get(node, "mining_time"), 1, MOST_POINTS, 40);
        type->seats = json_int(reader, json_get(node, "seats"), 1, LIMIT_UNITS, 2);
        return;
    }
    json_need(reader, node, "hp");
    load_figures(reader, node, false, type->figures);
    if (!json_get(node, "sight")) type->figures[FIGURE_SIGHT] = 8 * ONE;
    type->recipe = load_recipe(loader, node);
    type->makes = load_names(loader, json_get(node, "makes"), 'm');
    type->abilities = load_names(loader, json_get(node, "abilities"), 'b');
    type->accepts = load_names(loader, json_get(node, "accepts"), 'r');
    type->reflexes = load_reflexes(loader, json_get(node, "reflexes"), false);
    type->capacity = load_limited(reader, json_get(node, "capacity"), 1, LIMIT_AMOUNT, 0);
    type->has_family = json_bool(reader, json_get(node, "family"), false);
    load_type_mechanics(loader, node, type);
}

static void load_upgrade(const Loader *loader, const cJSON *node, Upgrade *upgrade) {
    load_heading(loader, node, "about for bonus factor" RECIPE_KEYS);
    upgrade->recipe = load_recipe(loader, node);
    upgrade->applies_to = load_names(loader, json_get(node, "for"), 't');
    load_bonus(loader, node, &upgrade->bonus);
}

static void load_ability(const Loader *loader, const cJSON *node, Ability *ability) {
    Reader *reader = loader->reader;
    load_heading(loader, node, "about time cooldown charges heal duration range bonus factor cost effects");
    ability->time = json_int(reader, json_get(node, "time"), 1, MOST_POINTS, 1);
    ability->cooldown = json_int(reader, json_get(node, "cooldown"), 0, MOST_POINTS, 0);
    ability->charges = json_int(reader, json_get(node, "charges"), 1, MOST_POINTS, 0);
    ability->heal = json_int(reader, json_get(node, "heal"), 0, MOST_POINTS, 0);
    ability->duration = json_int(reader, json_get(node, "duration"), 0, MOST_POINTS, 0);
    ability->range = (int32_t)json_fixed(reader, json_get(node, "range"), 0, figure_specs[FIGURE_RANGE].highest, 0);
    load_bonus(loader, node, &ability->bonus);
    ability->cost = load_amounts_of(loader, json_get(node, "cost"), 'c');
    ability->effects = load_effects(loader, json_get(node, "effects"), 0);
}

static Kit load_kit(const Loader *loader, const cJSON *node, const char *keys) {
    Reader *reader = loader->reader;
    const Rules *rules = &loader->setup->rules;
    Kit kit = {LOADER_NEW(loader, KitItem, json_list(reader, node, LIMIT_LIST)), 0};
    JSON_EACH (item, reader, node) {
        KitItem *entry = &kit.items[kit.count++];
        json_object(reader, item, keys);
        entry->type = rules_meaning(rules, load_name(loader, json_need(reader, item, "type"), 'y'))->type;
        entry->offset.x = (int32_t)json_fixed(reader, json_get(item, "x"), -MOST_OFFSET, MOST_OFFSET, 0);
        entry->offset.y = (int32_t)json_fixed(reader, json_get(item, "y"), -MOST_OFFSET, MOST_OFFSET, 0);
        entry->family = json_int(reader, json_get(item, "family"), 1, LIMIT_UNITS, 0);
        entry->order = rules_meaning(rules, load_name(loader, json_get(item, "order"), 'a'))->action;
        if (entry->order && (!(entry->order->forms & 1) || entry->order->for_groups))
            json_fail(reader, json_get(item, "order"), ERROR_INVALID,
                      "a starting order must be one for units that needs no arguments");
    }
    return kit;
}

static void load_society(const Loader *loader, const cJSON *families, const cJSON *start) {
    Reader *reader = loader->reader;
    Rules *rules = &loader->setup->rules;
    json_object(reader, families, "size larder starvation_damage reflexes");
    rules->family_size = json_int(reader, json_get(families, "size"), 1, LIMIT_UNITS, 4);
    rules->start_larder = load_amounts(loader, json_get(families, "larder"));
    rules->starvation_damage = json_int(reader, json_get(families, "starvation_damage"), 0, MOST_POINTS, 0);
    rules->family_reflexes = load_reflexes(loader, json_get(families, "reflexes"), true);
    json_object(reader, start, "bank units field");
    rules->start_bank = load_amounts(loader, json_get(start, "bank"));
    rules->start_units = load_kit(loader, json_get(start, "units"), "type x y family order");
    rules->start_field = load_kit(loader, json_get(start, "field"), "type x y");
}

void load_rules(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    if (!load_heading(loader, document,
                      DOCUMENT_KEYS
                      "ticks_per_second resources units upgrades abilities formulas actions reflexes families start"
                      " stats statuses weapons ground ways harm victory"))
        return;
    meaning_to_fill(loader, 0);
    loader->setup->rules.ticks_per_second = json_int(reader, json_get(document, "ticks_per_second"), 1, 1000, 20);
    declare(loader, document);
    declare_mechanics(loader, document);
    declare_formulas(loader, json_get(document, "formulas"));
    check_formulas(loader, json_get(document, "formulas"));
    load_actions(loader, json_get(document, "actions"));
    const cJSON *reflexes = section(loader, document, "reflexes"), *units = json_need(reader, document, "units");
    const cJSON *upgrades = json_get(document, "upgrades"), *abilities = json_get(document, "abilities");
    JSON_EACH (member, reader, reflexes) {
        Reflex *reflex = load_reflex(loader, member);
        meaning_to_fill(loader, reflex->name)->reflex = reflex;
    }
    load_mechanics(loader, document);
    JSON_EACH (member, reader, units) load_type(loader, member, meaning_of(loader, member)->type);
    JSON_EACH (member, reader, upgrades) load_upgrade(loader, member, meaning_of(loader, member)->upgrade);
    JSON_EACH (member, reader, abilities) load_ability(loader, member, meaning_of(loader, member)->ability);
    load_society(loader, json_get(document, "families"), json_get(document, "start"));
    if (!reader->failed) review_rules(loader, document);
}
