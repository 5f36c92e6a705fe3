/* Finds weapons and abilities that can never work. */
#include "rules/loader.h"

static const Meaning *meaning_at(const Loader *loader, const char *text) {
    return rules_meaning(&loader->setup->rules, names_find(&loader->setup->names, text));
}

/* Statuses give and take tags, so each type is tried with all that they could do to let the weapon hit. */
static bool may_hit_anything(const Rules *rules, const Weapon *weapon) {
    const Meaning *end = rules->meanings.items + rules->meanings.count;
    uint64_t given = 0, taken = 0, spared = 0;
    for (const Meaning *meaning = rules->meanings.items; meaning < end; meaning++) {
        given |= meaning->status ? meaning->status->tags : 0;
        taken |= meaning->status ? meaning->status->untags : 0;
    }
    for (int32_t i = 0; i < weapon->spares.count; i++) spared |= rules_meaning(rules, weapon->spares.items[i])->tag;
    for (const Meaning *meaning = rules->meanings.items; meaning < end; meaning++) {
        if (!meaning->type || meaning->type->kind == WORD_RESOURCE) continue;
        UnitType type = *meaning->type;
        type.tags = (type.tags | (given & ~spared)) & ~(taken & spared);
        if ((!weapon->targets.count || rules_type_is_any(rules, &type, weapon->targets)) &&
            !rules_type_is_any(rules, &type, weapon->spares))
            return true;
    }
    return false;
}

static void review_weapon(const Loader *loader, const cJSON *node) {
    const Weapon *weapon = meaning_at(loader, node->string)->weapon;
    if (!may_hit_anything(&loader->setup->rules, weapon))
        LOADER_WARN(loader, "does_nothing", node, "%s can hit no unit or building; see its \"targets\" and \"spares\"",
                    node->string);
    if (!weapon->figures[FIGURE_DAMAGE] && !weapon->against.count && !json_get(node, "effects"))
        LOADER_WARN(loader, "does_nothing", node, "%s has no \"damage\" and no \"effects\"", node->string);
}

static bool has_stat(const UnitType *type, Name name) {
    for (int32_t i = 0; i < type->stats.count; i++)
        if (type->stats.items[i].name == name) return true;
    return false;
}

static void review_cost(const Loader *loader, const cJSON *owner, const cJSON *item, Amounts cost) {
    for (int32_t i = 0; i < cost.count; i++) {
        Name name = cost.items[i].resource;
        const StatKind *stat = rules_meaning(&loader->setup->rules, name)->stat;
        if (stat && !stat->of_players && cost.items[i].amount &&
            !has_stat(meaning_at(loader, owner->string)->type, name))
            LOADER_WARN(loader, "does_nothing", item, "%s costs %s, which %s lacks; add it to its \"stats\"",
                        item->valuestring, names_text(&loader->setup->names, name), owner->string);
    }
}

void review_arms(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    JSON_EACH (member, reader, json_get(document, "weapons")) review_weapon(loader, member);
    JSON_EACH (member, reader, json_get(document, "abilities"))
        if (!meaning_at(loader, member->string)->ability->duration &&
            (json_get(member, "bonus") || json_get(member, "factor")))
            LOADER_WARN(loader, "does_nothing", member, "%s has no \"duration\" for its bonus to last", member->string);
    JSON_EACH (member, reader, json_get(document, "units")) {
        JSON_EACH (item, reader, json_get(member, "weapons"))
            review_cost(loader, member, item, meaning_at(loader, item->valuestring)->weapon->cost);
        JSON_EACH (item, reader, json_get(member, "abilities"))
            review_cost(loader, member, item, meaning_at(loader, item->valuestring)->ability->cost);
    }
}
