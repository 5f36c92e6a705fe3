/* Finds what a ruleset defines and can never use. */
#include "rules/loader.h"

#include <stdlib.h>

/* A bit for each section, since one name may stand in several. */
enum {
    USED_ACTION = 1,
    USED_REFLEX = 2,
    USED_ABILITY = 4,
    USED_UPGRADE = 8,
    USED_STATUS = 16,
    USED_WEAPON = 32,
    USED_STAT = 64,
    USED_WAY = 128
};

static void use_action(uint8_t *used, const Action *action) {
    if (!action || used[action->name] & USED_ACTION) return;
    used[action->name] |= USED_ACTION;
    for (int32_t i = 0; i < action->stacking_count; i++) use_action(used, action->stackings[i].push);
    use_action(used, action->dealing.to_families);
    use_action(used, action->dealing.to_members);
}

static void use_effects(const Rules *rules, uint8_t *used, Effects effects) {
    for (int32_t i = 0; i < effects.count; i++) {
        const Effect *effect = &effects.items[i];
        if (effect->verb == VERB_DO) use_action(used, rules_meaning(rules, effect->name)->action);
        used[effect->name] |= effect->verb == VERB_APPLY ? USED_STATUS : effect->verb == VERB_FIRE ? USED_WEAPON : 0;
    }
}

static void use_triggers(const Rules *rules, uint8_t *used, Triggers triggers) {
    for (int32_t i = 0; i < triggers.count; i++) use_effects(rules, used, triggers.items[i].effects);
}

static void use_reflexes(uint8_t *used, Reflexes reflexes) {
    for (int32_t i = 0; i < reflexes.count; i++) used[reflexes.items[i]->name] |= USED_REFLEX;
}

static void use_names(uint8_t *used, NameList names, uint8_t use) {
    for (int32_t i = 0; i < names.count; i++) used[names.items[i]] |= use;
}

static void use_type(const Rules *rules, uint8_t *used, const UnitType *type) {
    use_triggers(rules, used, type->triggers);
    use_reflexes(used, type->reflexes);
    use_names(used, type->abilities, USED_ABILITY);
    use_names(used, type->makes, USED_UPGRADE);
    use_names(used, type->conditionals, USED_STATUS);
    for (int32_t i = 0; i < type->weapon_count; i++) used[type->weapons[i]->name] |= USED_WEAPON;
    for (int32_t i = 0; i < type->stats.count; i++) used[type->stats.items[i].name] |= USED_STAT;
    used[rules->ways[type->way].name] |= USED_WAY;
}

static void find_uses(const Rules *rules, uint8_t *used) {
    use_reflexes(used, rules->family_reflexes);
    for (const Meaning *meaning = rules->meanings.items; meaning < rules->meanings.items + rules->meanings.count;
         meaning++) {
        if (meaning->action && meaning->action->forms) use_action(used, meaning->action);
        if (meaning->reflex) use_action(used, meaning->reflex->action);
        if (meaning->action) use_effects(rules, used, meaning->action->effects);
        if (meaning->ability) use_effects(rules, used, meaning->ability->effects);
        if (meaning->weapon) use_effects(rules, used, meaning->weapon->effects);
        if (meaning->status) use_triggers(rules, used, meaning->status->triggers);
        if (meaning->stat && meaning->stat->of_players) used[meaning->stat->usual.name] |= USED_STAT;
        if (meaning->type) use_type(rules, used, meaning->type);
    }
}

static void warn_of_untrainable(const Loader *loader, const cJSON *units) {
    const Setup *setup = loader->setup;
    JSON_EACH (member, loader->reader, units) {
        const UnitType *maker = rules_meaning(&setup->rules, names_find(&setup->names, member->string))->type;
        const Name *made = maker->makes.items;
        JSON_EACH (item, loader->reader, json_get(member, "makes"))
            if (!rules_can_produce(&setup->rules, maker->kind, *made++))
                LOADER_WARN(loader, "cannot_be_made", item,
                            "%s is a building, and so can bring out only units; give %s to a builder's \"makes\"",
                            member->string, item->valuestring);
    }
}

void review_rules(const Loader *loader, const cJSON *document) {
    static const struct {
        const char *key, *fault;
        uint8_t use;
    } sections[] = {
        {"actions", "can never begin: it is no \"order\", and no action or reflex leads to it", USED_ACTION},
        {"reflexes", "can never fire: no unit type lists it under \"reflexes\"", USED_REFLEX},
        {"abilities", "can never be used: no unit type lists it under \"abilities\"", USED_ABILITY},
        {"upgrades", "can never be researched: no unit type lists it under \"makes\"", USED_UPGRADE},
        {"statuses", "is never put on: no effect has it as \"apply\", and it is \"for\" no unit type", USED_STATUS},
        {"weapons", "is never fired: no unit type lists it under \"weapons\", and no effect fires it", USED_WEAPON},
        {"stats", "is nobody's: no unit type lists it under \"stats\", and it is \"for\" none", USED_STAT},
        {"ways", "is never taken: no unit type \"moves\" so", USED_WAY},
    };
    const Setup *setup = loader->setup;
    uint8_t *block = memory_alloc((size_t)WORD_COUNT + (size_t)setup->names.texts.count + 1, 1),
            *used = block + WORD_COUNT;
    find_uses(&setup->rules, used);
    for (int i = 0; i < COUNT_OF(sections); i++)
        JSON_EACH (member, loader->reader, json_get(document, sections[i].key))
            if (!(used[names_find(&setup->names, member->string)] & sections[i].use))
                LOADER_WARN(loader, "unused", member, "%s %s", member->string, sections[i].fault);
    free(block);
    warn_of_untrainable(loader, json_get(document, "units"));
    review_arms(loader, document);
}
