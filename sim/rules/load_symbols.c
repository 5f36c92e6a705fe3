/* The names that a bot brings in: its parameters and its memories. */
#include "rules/load_graph.h"

#include <stdio.h>
#include <string.h>

Symbol *add_symbol(const Loader *loader, const cJSON *member, Symbols *symbols) {
    load_new_name(loader, member, member->string);
    for (int32_t i = 0; i < symbols->count; i++)
        if (!strcmp(symbols->items[i].text, member->string))
            json_fail(loader->reader, member, ERROR_INVALID, "\"%s\" is declared twice", member->string);
    if (symbols->count == LIMIT_BOT_SLOTS)
        json_fail(loader->reader, member, ERROR_LIMIT, "over the limit of %d such names", LIMIT_BOT_SLOTS);
    if (loader->reader->failed) return NULL;
    symbols->items[symbols->count].text = arena_copy_text(loader_arena(loader), member->string);
    return &symbols->items[symbols->count++];
}

/* The type is part of it, since a fork may seat a bot that keeps another kind of value under the same name. */
static Name memory_key(const Loader *loader, const char *name, ValueType type) {
    char key[2 * LIMIT_NAME_BYTES];
    snprintf(key, sizeof key, "@%s: %s", name, value_type_title(type));
    return names_intern(&loader->setup->names, key);
}

static const Expression *load_constant(const Context *context, const cJSON *node) {
    Reader *reader = context->loader->reader;
    const Expression *value = load_expression(context, node, VALUE_ANY, 0);
    if (!value && reader->error->code == ERROR_UNKNOWN_NAME)
        error_prefix(reader->error, "a word of your own goes in single quotes: ");
    if (value && value->op != OP_CONSTANT)
        json_fail(reader, node, ERROR_INVALID,
                  "give a plain value: a number, true, false, a name, a 'word', nobody or nowhere");
    return value;
}

static Expression load_item(const Context *context, const cJSON *node) {
    Reader *reader = context->loader->reader;
    if (!cJSON_IsArray(node)) {
        const Expression *value = load_constant(context, node);
        if (value && value->type > VALUE_NAME)
            json_fail(reader, node, ERROR_INVALID, "a list holds numbers, truths, names or points as [x, y]");
        return value ? *value : (Expression){0};
    }
    if (cJSON_GetArraySize(node) != 2) json_fail(reader, node, ERROR_INVALID, "give a point as [x, y]");
    int32_t x = (int32_t)json_fixed(reader, cJSON_GetArrayItem(node, 0), 0, (int64_t)LIMIT_MAP_SIDE * ONE, 0);
    int32_t y = (int32_t)json_fixed(reader, cJSON_GetArrayItem(node, 1), 0, (int64_t)LIMIT_MAP_SIDE * ONE, 0);
    return (Expression){.type = VALUE_POINT, .constant = value_of_point((Point){x, y})};
}

/* Its type is that of its items, and an empty one is of names. */
static Expression load_list(const Context *context, const cJSON *node) {
    Reader *reader = context->loader->reader;
    Value *items = LOADER_NEW(context->loader, Value, json_list(reader, node, LIMIT_LIST));
    Expression list = {.op = OP_LIST, .type = VALUE_NAME, .items = items};
    JSON_EACH (member, reader, node) {
        Expression item = load_item(context, member);
        if (list.constant && item.type != list.type)
            json_fail(reader, member, ERROR_INVALID, "this is a %s, and the first of the list is a %s",
                      value_type_title(item.type), value_type_title(list.type));
        list.type = item.type;
        items[list.constant++] = item.constant;
    }
    return list;
}

static Expression load_meaning(const Context *context, const cJSON *member, Operator op) {
    if (cJSON_IsArray(member) && op == OP_CONSTANT) return load_list(context, member);
    if (cJSON_IsArray(member) && (member->child || op == OP_UNIT_MEMORY))
        json_fail(context->loader->reader, member, ERROR_INVALID, "a group is declared in \"memory\", as []");
    if (cJSON_IsArray(member)) return (Expression){.op = op, .type = VALUE_GROUP};
    const Expression *value = load_constant(context, member);
    Expression meaning = value ? *value : (Expression){0};
    meaning.op = op;
    return meaning;
}

/* Parameters and the first values of memories are constants, which also give their types. */
static void load_symbol(const Context *context, const cJSON *member, Operator op, Symbols *symbols) {
    const Loader *loader = context->loader;
    Expression meaning = load_meaning(context, member, op);
    Symbol *symbol = add_symbol(loader, member, symbols);
    if (!symbol) return;
    symbol->meaning = meaning;
    if (op != OP_CONSTANT) symbol->meaning.memory = memory_key(loader, member->string, meaning.type);
}

static void load_memories(const Context *context, const cJSON *table, Operator op, Symbols *symbols) {
    json_table(context->loader->reader, table, LIMIT_BOT_SLOTS);
    JSON_EACH (member, context->loader->reader, table) load_symbol(context, member, op, symbols);
}

static const Symbol *find_parameter(const Context *context, const char *name) {
    for (int32_t i = 0; i < context->parameters->count; i++)
        if (!strcmp(context->parameters->items[i].text, name)) return &context->parameters->items[i];
    return NULL;
}

/* One that is set to another comes after that one, unless the rules have the name too. */
static void load_parameter(const Context *context, const cJSON *table, const cJSON *member, int depth) {
    const Setup *setup = context->loader->setup;
    if (find_parameter(context, member->string)) return;
    const cJSON *source = cJSON_IsString(member) ? json_get(table, member->valuestring) : NULL;
    if (source && depth < LIMIT_BOT_SLOTS && !name_is_of_sort(setup, names_find(&setup->names, source->string), 0))
        load_parameter(context, table, source, depth + 1);
    if (!context->loader->reader->failed) load_symbol(context, member, OP_CONSTANT, context->parameters);
}

void warn_of_unread(const Context *context, const cJSON *table) {
    const Symbols *parameters = context->parameters;
    JSON_EACH (member, context->loader->reader, table) {
        if (find_parameter(context, member->string)->is_read) continue;
        Suggestion read = {.typed = member->string};
        for (int32_t i = 0; i < parameters->count; i++)
            if (parameters->items[i].is_read) suggestion_offer(&read, parameters->items[i].text);
        LOADER_WARN(context->loader, "unread_parameter", member, "nothing reads the parameter %s%s%s", member->string,
                    read.nearest ? "; the nearest that is read is " : "", read.nearest ? read.nearest : "");
    }
}

void load_symbols(const Context *context, const cJSON *document, Bot *bot) {
    Reader *reader = context->loader->reader;
    const cJSON *given = json_get(document, "parameters");
    json_table(reader, given, LIMIT_BOT_SLOTS);
    JSON_EACH (member, reader, given) load_parameter(context, given, member, 0);
    load_memories(context, json_get(document, "memory"), OP_MEMORY, &bot->memories);
    load_memories(context, json_get(document, "unit_memory"), OP_UNIT_MEMORY, &bot->memories);
}
