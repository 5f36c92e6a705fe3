/* The stats, statuses and weapons of a ruleset, its formula for harm, and its victory. */
#include "rules/loader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_STAT = LIMIT_STAT * ONE,
    MOST_FACTOR = 100 * ONE,
    MOST_TICKS = 1000000,
    MOST_STACKS = 100,
    MOST_FLIGHT = 8 * ONE
};

static bool is_figure(const char *key) {
    Figure figure = 0;
    while (figure < FIGURE_COUNT && strcmp(figure_specs[figure].key, key) != 0) figure++;
    return figure < FIGURE_COUNT;
}

/* An expression would read the sensor, and never a stat of that name. */
static bool is_kept_for_a_sensor(const Setup *setup, const char *text) {
    EACH_IN_REGISTRY (Sensor, sensor, setup->vocabulary->sensors)
        if (!strcmp(sensor->name, text)) return !(sensor->traits & SENSOR_YIELDS);
    return false;
}

void declare_mechanics(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    Rules *rules = &loader->setup->rules;
    const cJSON *stats = json_get(document, "stats"), *statuses = json_get(document, "statuses"),
                *weapons = json_get(document, "weapons");
    load_ground_kinds(loader, document);
    rules->stats.items = LOADER_NEW(loader, Name, json_table(reader, stats, LIMIT_STATS));
    JSON_EACH (member, reader, stats) {
        Name name = load_new_name(loader, member, member->string);
        Meaning *meaning = meaning_to_fill(loader, name);
        if (meaning->is_resource)
            json_fail(reader, member, ERROR_INVALID, "\"%s\" is a resource too; choose another name", member->string);
        if (is_figure(member->string) || is_kept_for_a_sensor(loader->setup, member->string))
            json_fail(reader, member, ERROR_INVALID, "\"%s\" is built in; choose another name", member->string);
        meaning->stat = LOADER_NEW(loader, StatKind, 1);
        meaning->stat->of_players = json_choice(reader, json_get(member, "of"), "units players", 0);
        int32_t at = rules->stats.count++;
        for (; name && at && strcmp(names_text(&loader->setup->names, rules->stats.items[at - 1]), member->string) > 0;
             at--)
            rules->stats.items[at] = rules->stats.items[at - 1];
        rules->stats.items[at] = name;
    }
    rules->needs_upkeep |= json_table(reader, statuses, LIMIT_STATUSES) > 0;
    JSON_EACH (member, reader, statuses) {
        StatusKind *status = meaning_of(loader, member)->status = LOADER_NEW(loader, StatusKind, 1);
        status->tags = load_tags(loader, json_get(member, "tags"));
        status->untags = load_tags(loader, json_get(member, "untags"));
    }
    json_table(reader, weapons, LIMIT_LIST);
    JSON_EACH (member, reader, weapons) meaning_of(loader, member)->weapon = LOADER_NEW(loader, Weapon, 1);
}

static int32_t load_stat_number(Reader *reader, const cJSON *node, int32_t fallback) {
    int32_t number = (int32_t)json_fixed(reader, node, -MOST_STAT, MOST_STAT, fallback);
    if (!number && cJSON_IsNumber(node) && node->valuedouble != 0)
        json_fail(reader, node, ERROR_INVALID, "a stat is kept to a thousandth, so this would be 0");
    return number;
}

/* It starts full if it has a most, and no start of its own. */
static StatSpec load_stat_spec(Reader *reader, const cJSON *node, StatSpec spec) {
    spec.high = load_stat_number(reader, json_get(node, "max"), spec.high);
    spec.low = load_stat_number(reader, json_get(node, "min"), spec.low);
    spec.rate = load_stat_number(reader, json_get(node, "rate"), spec.rate);
    spec.start = load_stat_number(reader, json_get(node, "start"), json_get(node, "max") ? spec.high : spec.start);
    if (spec.start < spec.low || spec.start > spec.high)
        json_fail(reader, node, ERROR_INVALID, "its \"start\" must be from its \"min\" to its \"max\"");
    return spec;
}

static void load_stat_kind(const Loader *loader, const cJSON *node, StatKind *kind) {
    Reader *reader = loader->reader;
    load_heading(loader, node, "about of for start min max rate delay absorbs look");
    check_look(reader, json_get(node, "look"));
    kind->usual =
        load_stat_spec(reader, node, (StatSpec){names_find(&loader->setup->names, node->string), .high = MOST_STAT});
    kind->has_high = json_get(node, "max");
    kind->holders = load_names(loader, json_get(node, "for"), 't');
    kind->delay = json_int(reader, json_get(node, "delay"), 0, MOST_TICKS, 0);
    kind->absorbs = json_bool(reader, json_get(node, "absorbs"), false);
    if (kind->of_players && (kind->absorbs || kind->holders.count))
        json_fail(reader, node, ERROR_INVALID, "\"for\" and \"absorbs\" are for a stat of units");
}

/* Its keys are the figures, and the first so many stats. */
static void check_numbers(const Loader *loader, const cJSON *node, int32_t stats) {
    const Setup *setup = loader->setup;
    char keys[(FIGURE_COUNT + LIMIT_STATS) * (LIMIT_NAME_BYTES + 1) + 1], *end = keys;
    for (int32_t i = 0; i < FIGURE_COUNT + stats; i++)
        end += snprintf(end, LIMIT_NAME_BYTES + 2, " %s",
                        i < FIGURE_COUNT ? figure_specs[i].key
                                         : names_text(&setup->names, setup->rules.stats.items[i - FIGURE_COUNT]));
    json_object(loader->reader, node, keys + 1);
}

void load_bonus(const Loader *loader, const cJSON *owner, Bonus *bonus) {
    Reader *reader = loader->reader;
    const cJSON *sums = json_get(owner, "bonus"), *factors = json_get(owner, "factor");
    if (reader->failed) return;
    check_numbers(loader, sums, loader->setup->rules.stats.count);
    check_numbers(loader, factors, 0);
    bonus->stats.items = LOADER_NEW(loader, StatSpec, json_table(reader, sums, LIMIT_LIST));
    JSON_EACH (member, reader, sums) {
        bool is_whole = cJSON_IsObject(member);
        if (is_figure(member->string) || cJSON_IsNull(member)) continue;
        Name name = names_find(&loader->setup->names, member->string);
        if (rules_meaning(&loader->setup->rules, name)->stat->of_players)
            json_fail(reader, member, ERROR_INVALID, "this is a stat of players, and a bonus is a unit's");
        if (is_whole) json_object(reader, member, "max rate");
        bonus->stats.items[bonus->stats.count++] =
            (StatSpec){name, .high = load_stat_number(reader, is_whole ? json_get(member, "max") : member, 0),
                       .rate = load_stat_number(reader, json_get(member, "rate"), 0)};
    }
    load_figures(reader, sums, true, bonus->sums);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        bonus->factors[figure] =
            (int32_t)json_fixed(reader, json_get(factors, figure_specs[figure].key), 0, MOST_FACTOR, ONE) - ONE;
        loader->setup->rules.needs_upkeep |= figure >= FIGURE_HP && (bonus->sums[figure] || bonus->factors[figure]);
    }
    loader->setup->rules.needs_upkeep |= bonus->stats.count > 0;
}

static void load_status(const Loader *loader, const cJSON *node, StatusKind *status) {
    Reader *reader = loader->reader;
    load_heading(loader, node,
                 "about duration stacks for while bonus factor tags untags hides reveals stuns triggers look");
    check_look(reader, json_get(node, "look"));
    load_bonus(loader, node, &status->bonus);
    status->duration = json_int(reader, json_get(node, "duration"), 1, MOST_TICKS, 0);
    status->stacks = json_int(reader, json_get(node, "stacks"), 1, MOST_STACKS, 1);
    status->hides = json_bool(reader, json_get(node, "hides"), false);
    status->reveals = json_bool(reader, json_get(node, "reveals"), false);
    status->stuns = json_bool(reader, json_get(node, "stuns"), false);
    status->holders =
        load_names(loader, json_get(node, "while") ? json_need(reader, node, "for") : json_get(node, "for"), 't');
    status->when = load_conditions(&(Context){loader, NEEDS_SELF}, json_get(node, "while"));
    status->triggers =
        load_triggers(loader, json_get(node, "triggers"), names_find(&loader->setup->names, node->string), NULL);
}

static void arm(Weapon *weapon, Effects effects, Whom splashed) {
    weapon->effects = effects;
    effects.items[0] = (Effect){VERB_HARM};
    effects.items[1] = (Effect){VERB_HARM, .whom = splashed, .is_splash = true};
}

static void load_weapon(const Loader *loader, const cJSON *node, Weapon *weapon) {
    Reader *reader = loader->reader;
    const cJSON *projectile = json_get(node, "projectile");
    load_heading(loader, node,
                 "about damage range cooldown splash splashes least_range wind_up targets spares against cost "
                 "projectile effects");
    weapon->name = names_find(&loader->setup->names, node->string);
    load_figures(reader, node, false, weapon->figures);
    weapon->least_range =
        (int32_t)json_fixed(reader, json_get(node, "least_range"), 0, weapon->figures[FIGURE_RANGE], 0);
    weapon->wind_up = json_int(reader, json_get(node, "wind_up"), 0, MOST_TICKS, 0);
    weapon->targets = load_names(loader, json_get(node, "targets"), 't');
    weapon->spares = load_names(loader, json_get(node, "spares"), 't');
    weapon->against = load_amounts_of(loader, json_get(node, "against"), 't');
    weapon->cost = load_amounts_of(loader, json_get(node, "cost"), 'c');
    if (json_object(reader, projectile, "speed homes look")) {
        weapon->flight = (int32_t)json_fixed(reader, json_need(reader, projectile, "speed"), 10, MOST_FLIGHT, 1);
        weapon->homes = json_bool(reader, json_get(projectile, "homes"), false);
        check_look(reader, json_get(projectile, "look"));
    }
    arm(weapon, load_effects(loader, json_get(node, "effects"), 2),
        (Whom)json_choice(reader, json_get(node, "splashes"), "all enemies", WHOM_ENEMIES));
}

void load_mechanics(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    Rules *rules = &loader->setup->rules;
    const cJSON *victory = json_get(document, "victory");
    JSON_EACH (member, reader, json_get(document, "stats"))
        load_stat_kind(loader, member, meaning_of(loader, member)->stat);
    JSON_EACH (member, reader, json_get(document, "statuses"))
        load_status(loader, member, meaning_of(loader, member)->status);
    JSON_EACH (member, reader, json_get(document, "weapons"))
        load_weapon(loader, member, meaning_of(loader, member)->weapon);
    rules->harm =
        load_expression(&(Context){loader, NEEDS_ANY, VALUE_UNIT}, json_get(document, "harm"), VALUE_NUMBER, 0);
    json_object(reader, victory, "win lose");
    rules->win = load_conditions(&(Context){loader}, json_get(victory, "win"));
    rules->lose = load_conditions(&(Context){loader}, json_get(victory, "lose"));
}

/* With no list, its own figures make its one weapon. With one, they are the best of its weapons', for the sensors. */
static void load_arms(const Loader *loader, const cJSON *node, UnitType *type) {
    static const Figure of_weapons[] = {FIGURE_DAMAGE, FIGURE_RANGE, FIGURE_COOLDOWN, FIGURE_SPLASH};
    NameList names = load_names(loader, json_get(node, "weapons"), 'h');
    type->weapons = LOADER_NEW(loader, const Weapon *, names.count + 1);
    if (!names.count) {
        Weapon *own = LOADER_NEW(loader, Weapon, 1);
        memcpy(own->figures, type->figures, sizeof own->figures);
        arm(own, load_effects(loader, NULL, 2), WHOM_ENEMIES);
        type->weapons[type->weapon_count++] = own;
        return;
    }
    for (int i = 0; i < COUNT_OF(of_weapons); i++) type->figures[of_weapons[i]] = 0;
    for (int32_t at = 0; at < names.count && !loader->reader->failed; at++) {
        const Weapon *weapon = type->weapons[type->weapon_count++] =
            rules_meaning(&loader->setup->rules, names.items[at])->weapon;
        for (int i = 0; i < COUNT_OF(of_weapons); i++)
            type->figures[of_weapons[i]] = MAX_OF(type->figures[of_weapons[i]], weapon->figures[of_weapons[i]]);
    }
    type->figures[FIGURE_DAMAGE] = MAX_OF(type->figures[FIGURE_DAMAGE], 1);
}

/* A bare number is its start, and also its most if it is a stat that drains or fills, and has no most of its own. */
static void load_type_stats(const Loader *loader, const cJSON *table, UnitType *type) {
    Reader *reader = loader->reader;
    const Rules *rules = &loader->setup->rules;
    json_table(reader, table, LIMIT_STATS);
    JSON_EACH (member, reader, table) {
        const StatKind *kind = rules_meaning(rules, load_key(loader, member, 's'))->stat;
        if (kind && kind->of_players) json_fail(reader, member, ERROR_INVALID, "this is a stat of players");
    }
    type->stats.items = LOADER_NEW(loader, StatSpec, rules->stats.count);
    for (int32_t i = 0; i < rules->stats.count && !reader->failed; i++) {
        const StatKind *kind = rules_meaning(rules, rules->stats.items[i])->stat;
        const cJSON *given = json_get(table, names_text(&loader->setup->names, rules->stats.items[i]));
        StatSpec spec = kind->usual;
        if (cJSON_IsObject(given) && json_object(reader, given, "start min max rate")) {
            spec = load_stat_spec(reader, given, spec);
        } else if (given) {
            spec.start = load_stat_number(reader, given, 0);
            spec.low = MIN_OF(spec.low, spec.start);
            spec.high = !kind->has_high && (spec.rate || kind->absorbs) ? spec.start : MAX_OF(spec.high, spec.start);
        }
        if (given || rules_type_is_any(rules, type, kind->holders)) type->stats.items[type->stats.count++] = spec;
    }
}

void load_type_mechanics(const Loader *loader, const cJSON *node, UnitType *type) {
    Rules *rules = &loader->setup->rules;
    const Meaning *way = rules_meaning(rules, load_name(loader, json_get(node, "moves"), 'k'));
    type->way = way->way;
    type->tags |= way->tag;
    type->is_hidden = json_bool(loader->reader, json_get(node, "hidden"), false);
    rules->has_gates |= type->is_gate = json_bool(loader->reader, json_get(node, "gate"), false);
    load_arms(loader, node, type);
    load_type_stats(loader, json_get(node, "stats"), type);
    type->triggers = load_triggers(loader, json_get(node, "triggers"), type->name, type);
    type->conditionals.items = LOADER_NEW(loader, Name, LIMIT_STATUSES * rules->needs_upkeep);
    for (Name name = -WORD_COUNT; rules->needs_upkeep && name + WORD_COUNT < rules->meanings.count; name++) {
        const StatusKind *status = rules_meaning(rules, name)->status;
        if (status && rules_type_is_any(rules, type, status->holders))
            type->conditionals.items[type->conditionals.count++] = name;
    }
}
