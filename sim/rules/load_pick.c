/* Lists of conditions, and picks. */
#include "rules/loader.h"

Conditions load_conditions(const Context *context, const cJSON *node) {
    const Loader *loader = context->loader;
    bool alone = cJSON_IsString(node);
    int32_t count = alone ? 1 : json_list(loader->reader, node, LIMIT_LIST);
    Condition *items = LOADER_NEW(loader, Condition, count);
    const cJSON *item = alone || !count ? node : node->child;
    for (int32_t i = 0; i < count; i++, item = item->next) {
        items[i].test = load_expression(context, item, VALUE_TRUTH, 0);
        items[i].text = load_source_text(loader, item);
        items[i].site = context->site;
    }
    return (Conditions){items, count};
}

static void load_keys(const Context *context, const cJSON *node, Pick *pick) {
    if (!cJSON_IsArray(node)) {
        pick->keys[0] = load_expression(context, node, VALUE_NUMBER, 0);
        return;
    }
    int count = 0;
    json_list(context->loader->reader, node, MOST_PICK_KEYS);
    JSON_EACH (key, context->loader->reader, node) pick->keys[count++] = load_expression(context, key, VALUE_NUMBER, 0);
}

static void load_choice(const Context *context, const cJSON *node, ValueType wanted, Pick *pick) {
    Reader *reader = context->loader->reader;
    json_object(reader, node, "from where min max limit");
    const cJSON *from = json_need(reader, node, "from"), *min = json_get(node, "min"), *max = json_get(node, "max");
    pick->from = load_expression(context, from, VALUE_ANY, 0);
    if (pick->from && pick->from->type != VALUE_POINTS) pick->from = load_expression(context, from, VALUE_GROUP, 0);
    if (!pick->from) return;
    if (min && max) json_fail(reader, max, ERROR_INVALID, "give \"min\" or \"max\", not both");

    Context each = *context;
    each.has |= NEEDS_IT;
    each.it = pick->from->type == VALUE_POINTS ? VALUE_POINT : VALUE_UNIT;
    pick->where = load_conditions(&each, json_get(node, "where"));
    load_keys(&each, max ? max : min, pick);
    pick->highest = max != NULL;
    pick->limit = load_expression(context, json_get(node, "limit"), VALUE_NUMBER, 0);
    pick->single = wanted != VALUE_ANY || (pick->keys[0] && !pick->limit);
    pick->type = pick->single ? each.it : pick->from->type;
    pick->text = load_source_text(context->loader, from);
    if (wanted != VALUE_ANY && wanted != pick->type)
        json_fail(reader, node, ERROR_INVALID, "this picks a %s, where a %s is needed", value_type_title(pick->type),
                  value_type_title(wanted));
}

const Pick *load_pick(const Context *context, const cJSON *node, ValueType wanted) {
    if (!node) return NULL;
    const cJSON *formula =
        context->parameters ? NULL : formula_find(context->loader->setup, cJSON_GetStringValue(node));
    if (cJSON_IsObject(formula)) return load_formula(context, node, formula, wanted);
    Pick *pick = LOADER_NEW(context->loader, Pick, 1);
    pick->site = context->site;
    if (cJSON_IsObject(node)) {
        load_choice(context, node, wanted, pick);
    } else if ((pick->from = load_expression(context, node, wanted, 'w'))) {
        pick->type = pick->from->type;
        pick->text = load_source_text(context->loader, node);
    }
    return context->loader->reader->failed ? NULL : pick;
}

static int pick_traits(const Pick *pick) {
    int traits = expression_traits(pick->from) | expression_traits(pick->limit);
    for (int i = 0; i < MOST_PICK_KEYS; i++) traits |= expression_traits(pick->keys[i]);
    for (int32_t i = 0; i < pick->where.count; i++) traits |= expression_traits(pick->where.items[i].test);
    return traits;
}

int expression_traits(const Expression *expression) {
    if (!expression) return 0;
    int traits = expression->op == OP_SENSOR ? expression->sensor->traits
                 : expression->op == OP_PICK ? pick_traits(expression->pick)
                                             : 0;
    for (int i = 0; i < MOST_PARAMETERS; i++) traits |= expression_traits(expression->operands[i]);
    return traits | expression_traits(expression->each);
}
