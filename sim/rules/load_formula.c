/* Formulas: expressions and picks that the rules give a name. Each is read afresh wherever it is named. */
#include "rules/loader.h"

#include <string.h>

enum { MOST_DEPTH = 8, MOST_EXPANDED = 1 << 20 };

void declare_formulas(const Loader *loader, const cJSON *table) {
    json_table(loader->reader, table, LIMIT_LIST);
    JSON_EACH (member, loader->reader, table) load_new_name(loader, member, member->string);
    if (!loader->reader->failed) loader->setup->formulas = cJSON_Duplicate(table, true);
}

void check_formulas(const Loader *loader, const cJSON *table) {
    Context anywhere = {loader, NEEDS_ANY, VALUE_UNIT, .formula_depth = 1};
    JSON_EACH (member, loader->reader, table) load_pick(&anywhere, member, VALUE_ANY);
}

const cJSON *formula_find(const Setup *setup, const char *text) {
    return text ? json_get(setup->formulas, text) : NULL;
}

static int32_t count_bytes(const cJSON *node) {
    int32_t bytes = 1 + (cJSON_IsString(node) ? (int32_t)strlen(node->valuestring) : 0);
    for (const cJSON *child = node->child; child && bytes < MOST_EXPANDED; child = child->next)
        bytes += count_bytes(child);
    return bytes;
}

const Pick *load_formula(const Context *context, const cJSON *user, const cJSON *formula, ValueType wanted) {
    Reader *reader = context->loader->reader;
    if (context->formula_depth == MOST_DEPTH)
        json_fail(reader, user, ERROR_LIMIT, "formulas name one another in a circle, or more than %d deep", MOST_DEPTH);
    if (!reader->failed && (reader->expanded += count_bytes(formula)) > MOST_EXPANDED)
        json_fail(reader, user, ERROR_LIMIT, "written out, the formulas are over the limit of %d bytes", MOST_EXPANDED);
    if (reader->failed) return NULL;
    Loader loader = *context->loader;
    Context inner = {&loader, context->has, context->it, .site = context->site,
                     .formula_depth = context->formula_depth + 1};
    loader.reader = &(Reader){formula, reader->error, false, reader->expanded};
    const Pick *pick = load_pick(&inner, formula, wanted);
    reader->expanded = loader.reader->expanded;
    if (pick) return pick;
    if (context->formula_depth <= 1) error_prefix(reader->error, "in the formula %s: ", formula->string);
    json_blame(reader, user);
    return NULL;
}
