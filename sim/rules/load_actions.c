/* The `actions` and `reflexes` of a ruleset. */
#include "rules/loader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RETRIES = 1000 };

const ValueType argument_types[ARGUMENT_COUNT] = {VALUE_UNIT, VALUE_POINT, VALUE_NAME, VALUE_NUMBER};
const char *const argument_keys[ARGUMENT_COUNT] = {"target", "point", "type", "amount"};

/* Gives what is loaded next a site of its own, whose outcome is filled in later. */
static Site *enter_site(Context *context, SiteKind kind, Name action) {
    Site *site = LOADER_NEW(context->loader, Site, 1);
    *site = (Site){.kind = kind, .action = action};
    context->site = site;
    return site;
}

Aim load_aim(const Context *context, const cJSON *node) {
    Aim aim = {0};
    if (!json_object(context->loader->reader, node, ARGUMENT_KEYS)) return aim;
    for (int i = 0; i < ARGUMENT_COUNT; i++) {
        aim.picks[i] = load_pick(context, json_get(node, argument_keys[i]), argument_types[i]);
        aim.any |= aim.picks[i] != NULL;
    }
    return aim;
}

/* What a rule is called in the record: its conditions, and what it looks for. */
static Name rule_text(const Loader *loader, Conditions when, const Aim *aim) {
    if (loader->reader->failed) return 0;
    Names *names = &loader->setup->names;
    VEC(char) text = {0};
    for (int32_t i = 0; i < when.count + ARGUMENT_COUNT; i++) {
        const Pick *pick = i < when.count ? NULL : aim->picks[i - when.count];
        if (i >= when.count && (!pick || pick->from->op == OP_CONSTANT)) continue;
        const char *part = names_text(names, pick ? pick->text : when.items[i].text);
        VEC_RESERVE(&text, text.count + (int32_t)strlen(part) + 32);
        text.count +=
            snprintf(text.items + text.count, (size_t)(text.capacity - text.count), "%s%s%s%s", text.count ? ", " : "",
                     pick ? argument_keys[i - when.count] : "", pick ? " = " : "", part);
    }
    Name name = names_intern(names, text.count ? text.items : "always");
    free(text.items);
    return name;
}

static const Action *load_action_name(const Loader *loader, const cJSON *node) {
    return rules_meaning(&loader->setup->rules, load_name(loader, node, 'a'))->action;
}

static const Action *load_action_for(const Loader *loader, const cJSON *node, bool for_groups) {
    const Action *action = load_action_name(loader, node);
    if (action && action->for_groups != for_groups)
        json_fail(loader->reader, node, ERROR_INVALID, "an action for %s is needed here",
                  for_groups ? "groups" : "units");
    return action;
}

int32_t load_priority(Reader *reader, const cJSON *node, int32_t fallback) {
    if (cJSON_IsString(node))
        return PRIORITY_IDLE * (1 + json_choice(reader, node, "idle faction family order urgent", 0));
    return json_int(reader, node, 1, PRIORITY_HIGHEST, fallback);
}

static Verdicts load_verdicts(Context *context, const cJSON *node, SiteKind kind, Name action) {
    Reader *reader = context->loader->reader;
    Verdict *items = LOADER_NEW(context->loader, Verdict, json_list(reader, node, LIMIT_LIST));
    int32_t count = 0;
    JSON_EACH (item, reader, node) {
        Verdict *verdict = &items[count++];
        json_object(reader, item, kind == SITE_EXIT ? "if reason fail" : "if reason");
        Site *site = enter_site(context, kind, action);
        verdict->when = load_conditions(context, json_get(item, "if"));
        site->outcome = verdict->outcome.reason = load_word(context->loader, json_need(reader, item, "reason"));
        verdict->outcome.failed = json_bool(reader, json_get(item, "fail"), false);
    }
    return (Verdicts){items, count};
}

static void load_stacking(Context *context, const cJSON *node, const Action *parent, Stacking *stacking) {
    const Loader *loader = context->loader;
    Reader *reader = loader->reader;
    const cJSON *push = json_get(node, "push");
    json_object(reader, node, "if push with retry pick else");
    json_object(reader, node, push ? "if push with retry else" : "if pick else");
    Site *site = enter_site(context, SITE_STACKING, parent->name);
    stacking->when = load_conditions(context, json_get(node, "if"));
    stacking->push = load_action_for(loader, push, parent->for_groups);
    site->outcome = stacking->push ? stacking->push->name : 0;
    stacking->aim = load_aim(context, json_get(node, push ? "with" : "pick"));
    stacking->retry = json_int(reader, json_get(node, "retry"), 0, MOST_RETRIES, 0);
    stacking->otherwise = load_word(loader, json_get(node, "else"));
    stacking->text = rule_text(loader, stacking->when, &stacking->aim);
    if (!push && !stacking->aim.any)
        json_fail(reader, node, ERROR_INVALID, "a stacking condition needs \"push\" or \"pick\"");
}

static const Step *load_step(const Loader *loader, const cJSON *node, const Action *action) {
    Suggestion suggestion = {.typed = json_text(loader->reader, node, LIMIT_NAME_BYTES, NULL)};
    if (!suggestion.typed) return NULL;
    EACH_IN_REGISTRY (Step, step, loader->setup->vocabulary->steps) {
        suggestion_offer(&suggestion, step->name);
        if (strcmp(step->name, suggestion.typed) != 0) continue;
        if (!(step->use & (action->for_groups ? STEP_FOR_GROUPS : STEP_FOR_UNITS)))
            json_fail(loader->reader, node, ERROR_INVALID, "this step needs \"for\": \"%s\"",
                      action->for_groups ? "units" : "groups");
        if (step->use & STEP_BODY_ONLY && action->channel != WORD_BODY)
            json_fail(loader->reader, node, ERROR_INVALID, "this step needs the body channel");
        return step;
    }
    json_unknown(loader->reader, node, "core step", &suggestion);
    return NULL;
}

static void load_dealing(const Context *context, const cJSON *node, Action *action) {
    const Loader *loader = context->loader;
    Dealing *dealing = &action->dealing;
    if (!json_object(loader->reader, node, "families members count where retry")) return;
    const cJSON *families = json_get(node, "families");
    dealing->to_families = families ? load_action_for(loader, families, true) : action;
    dealing->to_members = load_action_for(loader, json_need(loader->reader, node, "members"), false);
    dealing->count = load_expression(context, json_get(node, "count"), VALUE_NUMBER, 0);
    dealing->retry = json_int(loader->reader, json_get(node, "retry"), 0, MOST_RETRIES, 0);
    Context member = {.loader = loader, .has = NEEDS_SELF | NEEDS_FRAME};
    enter_site(&member, SITE_DEALING, action->name)->outcome = dealing->to_members ? dealing->to_members->name : 0;
    dealing->where = load_conditions(&member, json_get(node, "where"));
    if (dealing->to_members && dealing->to_members->channel != WORD_BODY)
        json_fail(loader->reader, json_get(node, "members"), ERROR_INVALID,
                  "only an action of the body channel can be dealt");
}

/* `true` takes any arguments; a list of lists takes exactly one of those sets. */
static uint32_t load_forms(Reader *reader, const cJSON *node) {
    if (!cJSON_IsArray(node)) return json_bool(reader, node, false) ? (1U << (1 << ARGUMENT_COUNT)) - 1 : 0;
    uint32_t forms = 0;
    JSON_EACH (form, reader, node) {
        uint32_t set = 0;
        json_list(reader, form, ARGUMENT_COUNT);
        JSON_EACH (argument, reader, form) set |= 1U << json_choice(reader, argument, ARGUMENT_KEYS, 0);
        forms |= 1U << set;
    }
    return forms;
}

/* All that other actions need to know of this one. */
static void load_outline(const Loader *loader, const cJSON *node, Action *action) {
    Reader *reader = loader->reader;
    load_heading(loader, node,
                 "about for order channel activity stance priority patience timeout pays places claims stops refuse "
                 "refuse_as exit stack step deal effects time");
    action->for_groups = json_choice(reader, json_get(node, "for"), "units groups", 0);
    action->channel =
        action->for_groups ? 0 : channel_name(json_choice(reader, json_get(node, "channel"), "body aux work", 0));
    action->forms = load_forms(reader, json_get(node, "order"));
    action->activity = load_word(loader, json_get(node, "activity"));
    action->stance = (Stance)(1 + json_choice(reader, json_get(node, "stance"), "loose firm passing", -1));
    action->priority = load_priority(reader, json_get(node, "priority"), 0);
    action->patience = json_int(reader, json_get(node, "patience"), 1, LIMIT_MATCH_TICKS, 0);
    action->timeout = json_int(reader, json_get(node, "timeout"), 1, LIMIT_MATCH_TICKS, 0);
    action->pays = json_bool(reader, json_get(node, "pays"), false);
    action->places = json_bool(reader, json_get(node, "places"), false);
    action->claims = json_bool(reader, json_get(node, "claims"), false);
    action->stops = json_bool(reader, json_get(node, "stops"), false);
    action->step = load_step(loader, json_get(node, "step"), action);
    if (action->pays && !action->places && action->channel != WORD_WORK)
        json_fail(reader, json_get(node, "pays"), ERROR_INVALID,
                  "only an order that places a site, or one of the work channel, pays");
}

static void load_behaviour(const Loader *loader, const cJSON *node, Action *action) {
    Reader *reader = loader->reader;
    Context context = {.loader = loader, .has = NEEDS_FRAME | (action->for_groups ? 0 : NEEDS_SELF)};
    action->refusals = load_verdicts(&context, json_get(node, "refuse"), SITE_REFUSAL, action->name);
    action->refuses_as = load_action_for(loader, json_get(node, "refuse_as"), action->for_groups);
    action->exits = load_verdicts(&context, json_get(node, "exit"), SITE_EXIT, action->name);
    const cJSON *stack = json_get(node, "stack");
    Stacking *stackings = LOADER_NEW(loader, Stacking, json_list(reader, stack, LIMIT_LIST));
    JSON_EACH (item, reader, stack) load_stacking(&context, item, action, &stackings[action->stacking_count++]);
    action->stackings = stackings;
    action->time = json_int(reader, json_get(node, "time"), 1, LIMIT_MATCH_TICKS, 1);
    if (action->step && action->step->use & STEP_APPLIES)
        action->effects = load_effects(loader, json_need(reader, node, "effects"), 0);
    else if (json_get(node, "effects") || json_get(node, "time"))
        json_fail(reader, node, ERROR_INVALID, "\"effects\" and \"time\" go with \"step\": \"apply\"");
    if (action->step && action->step->use & STEP_DEALS)
        load_dealing(&context, json_need(reader, node, "deal"), action);
    else if (json_get(node, "deal"))
        json_fail(reader, json_get(node, "deal"), ERROR_INVALID, "\"deal\" goes with \"step\": \"deal\"");
}

static Action *action_of(const Loader *loader, const cJSON *member) {
    return rules_meaning(&loader->setup->rules, names_find(&loader->setup->names, member->string))->action;
}

/* Takes in one more level of what the action's children can push. */
static void learn_from_children(Action *action) {
    int32_t above = 0;
    action->needs_body = action->step && action->step->use & STEP_BODY_ONLY;
    for (int32_t i = 0; i < action->stacking_count; i++) {
        const Action *child = action->stackings[i].push;
        if (!child) continue;
        above = MAX_OF(above, child->height);
        action->needs_body |= child->needs_body;
    }
    action->height = MIN_OF(above + 1, LIMIT_STACK_DEPTH);
}

static void check_channel(const Loader *loader, const cJSON *node, const Action *action) {
    const Stacking *stacking = action->stackings;
    JSON_EACH (item, loader->reader, json_get(node, "stack")) {
        if (stacking->push && stacking->push->needs_body && action->channel != WORD_BODY)
            json_fail(loader->reader, json_get(item, "push"), ERROR_INVALID, "this action needs the body channel");
        stacking++;
    }
}

void load_actions(const Loader *loader, const cJSON *table) {
    JSON_EACH (member, loader->reader, table) load_outline(loader, member, action_of(loader, member));
    JSON_EACH (member, loader->reader, table) load_behaviour(loader, member, action_of(loader, member));
    /* An action that can push itself ends at the limit. */
    for (int round = 0; round < LIMIT_STACK_DEPTH; round++)
        JSON_EACH (member, loader->reader, table) learn_from_children(action_of(loader, member));
    JSON_EACH (member, loader->reader, table) check_channel(loader, member, action_of(loader, member));
}

Reflex *load_reflex(const Loader *loader, const cJSON *node) {
    Reader *reader = loader->reader;
    Reflex *reflex = LOADER_NEW(loader, Reflex, 1);
    load_heading(loader, node, "about if do with priority every");
    reflex->action = load_action_name(loader, json_need(reader, node, "do"));
    if (!reflex->action) return reflex;
    Context context = {.loader = loader, .has = reflex->action->for_groups ? 0 : NEEDS_SELF};
    Site *site = enter_site(&context, SITE_REFLEX, reflex->action->name);
    reflex->when = load_conditions(&context, json_get(node, "if"));
    reflex->aim = load_aim(&context, json_get(node, "with"));
    int32_t usual = reflex->action->for_groups ? PRIORITY_FAMILY : PRIORITY_IDLE;
    reflex->priority =
        load_priority(reader, json_get(node, "priority"), reflex->action->priority ? reflex->action->priority : usual);
    reflex->every = json_int(reader, json_get(node, "every"), 1, LIMIT_MATCH_TICKS, 1);
    reflex->text = rule_text(loader, reflex->when, &reflex->aim);
    site->outcome = reflex->name = load_new_name(loader, node, node->string);
    return reflex;
}
