/* Lists of effects, and triggers. */
#include "rules/loader.h"

#include <stdio.h>

#define X(constant, key) key,
static const char *const verb_keys[VERB_COUNT] = {VERBS(X)}, *const moment_keys[] = {MOMENTS(X)};
#undef X
#define KEY(constant, key) " " key

/* What goes with each verb. */
static const char *const verb_options[VERB_COUNT] = {
    [VERB_HARM] = "pierces quiet", [VERB_APPLY] = "ticks", [VERB_SPAWN] = "count", [VERB_DO] = "with priority"};

static Context context_of(const Loader *loader, bool has_recipient) {
    return (Context){loader, NEEDS_SELF | NEEDS_FRAME | (has_recipient ? NEEDS_IT : 0), VALUE_UNIT};
}

static Verb find_verb(Reader *reader, const cJSON *node) {
    Verb found = 0;
    int count = 0;
    json_object(reader, node, "about if to within of at pierces quiet ticks count with priority" VERBS(KEY));
    for (Verb verb = 0; verb < VERB_COUNT; verb++)
        if (json_get(node, verb_keys[verb]) && !count++) found = verb;
    if (count != 1) json_fail(reader, node, ERROR_INVALID, "an effect has just one of:" VERBS(KEY));
    char keys[128];
    snprintf(keys, sizeof keys, "about if to within of at %s %s", verb_keys[found],
             verb_options[found] ? verb_options[found] : "");
    json_object(reader, node, keys);
    return found;
}

static Effect load_recipients(const Loader *loader, const cJSON *node) {
    Reader *reader = loader->reader;
    Context whole = context_of(loader, false), each = context_of(loader, true);
    Effect effect = {find_verb(reader, node), load_conditions(&each, json_get(node, "if"))};
    const cJSON *to = json_get(node, "to"), *within = json_get(node, "within"), *of = json_get(node, "of");
    json_text(reader, json_get(node, "about"), LIMIT_EXPRESSION_BYTES, NULL);
    effect.to = load_pick(&whole, to, VALUE_ANY);
    if (effect.to && effect.to->type != VALUE_UNIT && effect.to->type != VALUE_GROUP)
        json_fail(reader, to, ERROR_INVALID, "this is a %s, where a unit or a group is needed",
                  value_type_title(effect.to->type));
    if (to && within) json_fail(reader, within, ERROR_INVALID, "give \"to\" or \"within\", not both");
    effect.within = load_expression(&whole, within, VALUE_NUMBER, 0);
    effect.whom = (Whom)json_choice(reader, of, "all enemies allies own", WHOM_ALL);
    if (json_get(node, "at") && !within && effect.verb != VERB_SPAWN && effect.verb != VERB_UNLOAD &&
        effect.verb != VERB_FIRE)
        json_fail(reader, json_get(node, "at"), ERROR_INVALID,
                  "\"at\" goes with \"within\", \"spawn\", \"unload\" or \"fire\"");
    effect.at = load_expression(within ? &whole : &each, json_get(node, "at"), VALUE_POINT, 0);
    return effect;
}

static void load_task(const Context *context, const cJSON *node, Effect *effect) {
    const Loader *loader = context->loader;
    const cJSON *given = json_get(node, "do");
    effect->name = load_name(loader, given, 'a');
    effect->aim = load_aim(context, json_get(node, "with"));
    effect->priority = load_priority(loader->reader, json_get(node, "priority"), PRIORITY_IDLE + 5);
    const Action *action = rules_meaning(&loader->setup->rules, effect->name)->action;
    if (action && action->for_groups)
        json_fail(loader->reader, given, ERROR_INVALID, "an action for units is needed here");
    if (action && action->forms && !(action->forms & 1) && !json_get(node, "with"))
        LOADER_WARN(loader, "does_nothing", given, "%s needs arguments; give them in \"with\"", given->valuestring);
}

/* Gives where the next goes. A table of stats or resources makes an effect for each. */
static Effect *load_effect(const Loader *loader, const cJSON *node, Effect *next) {
    Reader *reader = loader->reader;
    Context each = context_of(loader, true);
    Effect effect = load_recipients(loader, node);
    const cJSON *given = json_get(node, verb_keys[effect.verb]);
    effect.pierces = json_bool(reader, json_get(node, "pierces"), false);
    effect.is_quiet = json_bool(reader, json_get(node, "quiet"), false);
    effect.amount =
        load_expression(&each, json_get(node, effect.verb == VERB_APPLY ? "ticks" : "count"), VALUE_NUMBER, 0);
    switch (effect.verb) {
    case VERB_CHANGE:
    case VERB_SET:
    case VERB_PAY:
        json_table(reader, given, LIMIT_LIST);
        JSON_EACH (member, reader, given) {
            effect.name = load_key(loader, member, effect.verb == VERB_PAY ? 'c' : 's');
            effect.amount = load_expression(&each, member, VALUE_NUMBER, 0);
            *next++ = effect;
        }
        return next;
    case VERB_HARM:
    case VERB_REVIVE:
    case VERB_HEAL:
        effect.amount = load_expression(&each, given, VALUE_NUMBER, 0);
        if (cJSON_IsNumber(given) && given->valuedouble < 1)
            LOADER_WARN(loader, "does_nothing", given, "hit points are whole, so give 1 or more");
        break;
    case VERB_GIVE: effect.amount = load_expression(&each, given, VALUE_UNIT, 0); break;
    case VERB_APPLY:
    case VERB_CLEAR: effect.name = load_name(loader, given, 'd'); break;
    case VERB_SPAWN:
    case VERB_MORPH: effect.type = load_expression(&each, given, VALUE_NAME, 'y'); break;
    case VERB_MOVE: effect.aim.picks[ARGUMENT_POINT] = load_pick(&each, given, VALUE_POINT); break;
    case VERB_DO: load_task(&each, node, &effect); break;
    case VERB_FIRE: effect.name = load_name(loader, given, 'h'); break;
    default:
        if (!json_bool(reader, given, true))
            json_fail(reader, given, ERROR_INVALID, "write true, or leave the effect out");
    }
    *next = effect;
    return next + 1;
}

Effects load_effects(const Loader *loader, const cJSON *node, int32_t spare) {
    int32_t most = spare + json_list(loader->reader, node, LIMIT_LIST);
    JSON_EACH (item, loader->reader, node)
        for (Verb verb = VERB_CHANGE; verb <= VERB_PAY; verb++)
            most += cJSON_GetArraySize(json_get(item, verb_keys[verb]));
    if (most > LIMIT_LIST)
        json_fail(loader->reader, node, ERROR_LIMIT, "the list is over the limit of %d effects", LIMIT_LIST);
    Effect *items = LOADER_NEW(loader, Effect, MIN_OF(most, LIMIT_LIST) + 1), *next = items + spare;
    JSON_EACH (item, loader->reader, node) next = load_effect(loader, item, next);
    loader->setup->rules.needs_upkeep |= next > items + spare;
    return (Effects){items, (int32_t)(next - items)};
}

/* What is dying has no hit points, until it is revived. */
static void warn_of_mending_the_dead(const Loader *loader, const cJSON *effects) {
    JSON_EACH (item, loader->reader, effects) {
        if (json_get(item, "revive")) return;
        if ((json_get(item, "heal") || json_get(item, "morph")) && !json_get(item, "to") && !json_get(item, "within"))
            LOADER_WARN(loader, "does_nothing", item, "what is dying cannot heal or morph; \"revive\" it first");
    }
}

static Moment load_moment(Reader *reader, const cJSON *node, const UnitType *type) {
    Moment moment = (Moment)json_choice(reader, node, &MOMENTS(KEY)[1], 0);
    if (type && (moment == MOMENT_GAINED || moment == MOMENT_SHED))
        json_fail(reader, node, ERROR_INVALID, "this is for a trigger of a status");
    if (type && moment == MOMENT_BUILT && type->kind != WORD_BUILDING)
        json_fail(reader, node, ERROR_INVALID, "only a building is built; a unit is \"born\"");
    if (!type && moment == MOMENT_BORN)
        json_fail(reader, node, ERROR_INVALID, "a unit is born with no status; use \"gained\"");
    return moment;
}

Triggers load_triggers(const Loader *loader, const cJSON *node, Name owner, const UnitType *type) {
    Reader *reader = loader->reader;
    Names *names = &loader->setup->names;
    Context context = context_of(loader, false);
    Triggers triggers = {LOADER_NEW(loader, Trigger, json_list(reader, node, LIMIT_TAGS))};
    JSON_EACH (item, reader, node) {
        Trigger *trigger = &triggers.items[triggers.count++];
        load_heading(loader, item, "about on ticks if effects");
        const cJSON *ticks = json_get(item, "ticks");
        trigger->moment = load_moment(reader, json_need(reader, item, "on"), type);
        if (ticks && trigger->moment != MOMENT_EVERY)
            json_fail(reader, ticks, ERROR_INVALID, "\"ticks\" goes with \"on\": \"every\"");
        trigger->period = json_int(reader, ticks, 1, LIMIT_MATCH_TICKS, 1);
        trigger->when = load_conditions(&context, json_get(item, "if"));
        trigger->effects = load_effects(loader, json_need(reader, item, "effects"), 0);
        if (trigger->moment == MOMENT_DYING) warn_of_mending_the_dead(loader, json_get(item, "effects"));
        char text[2 * LIMIT_NAME_BYTES];
        snprintf(text, sizeof text, "%s on %s", names_text(names, owner), moment_keys[trigger->moment]);
        trigger->text = names_intern(names, text);
    }
    return triggers;
}
