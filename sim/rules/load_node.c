/* One node of a bot's graph: its conditions, picks, writes and command. */
#include "rules/load_graph.h"

#include <stdio.h>
#include <string.h>

static Name marked_name(const Loader *loader, const char *mark, const char *text) {
    char marked[LIMIT_EXPRESSION_BYTES + 2];
    snprintf(marked, sizeof marked, "%s%s", mark, text);
    return names_intern(&loader->setup->names, marked);
}

static void load_slot_write(GraphLoader *self, const cJSON *member, SlotWrite *write) {
    const Loader *loader = self->context.loader;
    Symbols *slots = &self->slots;
    if (!(write->pick = load_pick(&self->context, member, VALUE_ANY))) return;
    while (write->slot < slots->count && strcmp(slots->items[write->slot].text, member->string) != 0) write->slot++;
    if (write->slot == slots->count) {
        Symbol *symbol = add_symbol(loader, member, slots);
        if (!symbol) return;
        symbol->meaning = (Expression){.op = OP_SLOT, .type = write->pick->type, .constant = write->slot};
    }
    ValueType held = slots->items[write->slot].meaning.type;
    if (held != write->pick->type)
        json_fail(loader->reader, member, ERROR_INVALID,
                  "$%s holds a %s elsewhere in this graph, and a %s here; use another name", member->string,
                  value_type_title(held), value_type_title(write->pick->type));
    write->name = marked_name(loader, "$", member->string);
    self->context.filled_slots |= (uint64_t)1 << write->slot;
    const Expression *limit = write->pick->limit;
    if (!limit || limit->op != OP_CONSTANT || limit->constant > ONE) self->long_lists |= (uint64_t)1 << write->slot;
}

/* Whether an expression in a pick reads $slot. */
static bool reads_slot(const cJSON *json, const char *slot) {
    for (const cJSON *part = json->child; part; part = part->next)
        if (reads_slot(part, slot)) return true;
    for (const char *at = cJSON_GetStringValue(json); at && (at = strchr(at, '$')); at++)
        if (!strncmp(at + 1, slot, strlen(slot)) && !is_name_byte(at[1 + strlen(slot)])) return true;
    return false;
}

static bool is_filled(const GraphLoader *self, const char *slot) {
    for (int32_t i = 0; i < self->slots.count; i++)
        if (!strcmp(self->slots.items[i].text, slot)) return self->context.filled_slots >> i & 1;
    return false;
}

static bool must_wait(const GraphLoader *self, const cJSON *pick, const cJSON *const *waiting, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (waiting[i] != pick && reads_slot(pick, waiting[i]->string) && !is_filled(self, waiting[i]->string))
            return true;
    return false;
}

static void warn_of_two_meanings(const GraphLoader *self, const cJSON *picks) {
    const Loader *loader = self->context.loader;
    JSON_EACH (pick, loader->reader, picks)
        JSON_EACH (other, loader->reader, picks)
            if (other != pick && reads_slot(pick, other->string) && is_filled(self, other->string))
                LOADER_WARN(
                    loader, "key_order", pick,
                    "this reads $%s, which an earlier node fills and this node fills anew, so the order of the keys"
                    " decides which it gets; give \"pick\" as a list of objects, in the order that you mean",
                    other->string);
}

/* In the order of the keys, except that a pick waits for the slots that it needs. */
static void load_picks(GraphLoader *self, const cJSON *picks, Node *node) {
    const Loader *loader = self->context.loader;
    const cJSON *waiting[LIMIT_BOT_SLOTS];
    int32_t count = 0;

    warn_of_two_meanings(self, picks);
    JSON_EACH (member, loader->reader, picks) waiting[count++] = member;
    while (count && !loader->reader->failed) {
        int32_t next = 0;
        while (next < count && must_wait(self, waiting[next], waiting, count)) next++;
        if (next == count) {
            json_fail(loader->reader, waiting[0], ERROR_INVALID, "these picks need one another in a circle");
            return;
        }
        load_slot_write(self, waiting[next], &node->picks[node->pick_count++]);
        memmove(waiting + next, waiting + next + 1, sizeof(cJSON *) * (size_t)(--count - next));
    }
}

static bool holds_one(const GraphLoader *self, const Expression *list) {
    return list->op == OP_SLOT && !(self->long_lists >> list->constant & 1);
}

/* The key is the memory as an expression would read it, as in "@phase" or "@squad($army)". */
static void load_memory_write(const GraphLoader *self, const cJSON *member, MemoryWrite *write) {
    const Context *context = &self->context;
    const Loader *loader = context->loader;
    if (member->string[0] != '@' || strlen(member->string) > LIMIT_EXPRESSION_BYTES)
        json_fail(loader->reader, member, ERROR_INVALID, "name a memory here, as in \"@phase\" or \"@squad($army)\"");
    const Expression *place =
        loader->reader->failed ? NULL : parse_expression(context, member, member->string, VALUE_ANY, 0);
    if (!place) return;
    if (place->op != OP_MEMORY && place->op != OP_UNIT_MEMORY)
        json_fail(loader->reader, member, ERROR_INVALID, "only a memory can be set");
    const Expression *holder = place->operands[0];
    write->holders = holder && holder->op == OP_FIRST ? holder->operands[0] : holder;
    write->memory = place->memory;
    write->name = marked_name(loader, "", member->string);
    write->value = load_expression(context, member, place->type, 'w');
    write->text = load_source_text(loader, member);
    if (write->value && write->value->op == OP_FIRST && !holds_one(self, write->value->operands[0]))
        LOADER_WARN(loader, "only_first", member, "%s holds one %s, so only the first of this list is kept",
                    member->string, value_type_title(place->type));
}

static const CommandSpec *load_command_spec(const GraphLoader *self, const cJSON *node) {
    const Context *context = &self->context;
    const Loader *loader = context->loader;
    Reader *reader = loader->reader;
    if (!json_object(reader, node, "action units family faction mode formation " ARGUMENT_KEYS)) return NULL;
    CommandSpec *spec = LOADER_NEW(loader, CommandSpec, 1);
    bool per_unit = context->has & NEEDS_SELF;
    spec->action = load_name(loader, json_need(reader, node, "action"), 'o');
    if (spec->action == WORD_SPAWN || spec->action == WORD_DESTROY || spec->action == WORD_CANCEL)
        json_fail(reader, json_get(node, "action"), ERROR_INVALID, "a bot may not spawn, destroy or cancel");
    spec->mode = load_mode(reader, node, per_unit ? WORD_INTERRUPT : WORD_REPLACE);
    spec->formation = load_formation(reader, node);
    spec->units = load_expression(context, json_get(node, "units"), VALUE_GROUP, 0);
    spec->family = load_expression(context, json_get(node, "family"), VALUE_NUMBER, 0);
    spec->faction = json_bool(reader, json_get(node, "faction"), false);
    for (int i = 0; i < ARGUMENT_COUNT; i++)
        spec->arguments[i] = load_expression(context, json_get(node, argument_keys[i]), argument_types[i], 'w');
    if (per_unit && !spec->units && !spec->family && !spec->faction &&
        rules_meaning(&loader->setup->rules, spec->action)->action)
        spec->units = parse_expression(context, node, "self", VALUE_GROUP, 0);

    const Expression *const *given = spec->arguments;
    Command shape = {.action = spec->action,
                     .family = spec->family != NULL,
                     .faction = spec->faction,
                     .formation = spec->formation,
                     .arguments = {.target = !!given[ARGUMENT_TARGET],
                                   .has_point = !!given[ARGUMENT_POINT],
                                   .type = !!given[ARGUMENT_TYPE],
                                   .amount = !!given[ARGUMENT_AMOUNT]}};
    if (!reader->failed && !command_check_shape(loader->setup, &shape, spec->units != NULL, reader->error))
        json_blame(reader, node);
    return spec;
}

/* `pick` and `set` are each an object or, to pin an order, a list of them. */
#define EACH_PART(part, list)                                                    \
    for (const cJSON *part = cJSON_IsArray(list) ? (list)->child : (list); part; \
         (part) = (part) == (list) ? NULL : (part)->next)

static int32_t count_members(Reader *reader, const cJSON *parts) {
    int32_t count = 0;
    if (cJSON_IsArray(parts)) json_list(reader, parts, LIMIT_BOT_SLOTS);
    EACH_PART (part, parts) count += json_table(reader, part, LIMIT_BOT_SLOTS);
    return count;
}

void load_node(GraphLoader *self, int32_t index) {
    const Loader *loader = self->context.loader;
    Reader *reader = loader->reader;
    Node *node = &self->graph->nodes[index];
    const cJSON *json = self->drafts[index].json, *picks = json_get(json, "pick"), *writes = json_get(json, "set");
    self->context.filled_slots = self->drafts[index].filled_slots;
    node->when = load_conditions(&self->context, json_get(json, "if"));
    node->picks = LOADER_NEW(loader, SlotWrite, count_members(reader, picks));
    EACH_PART (part, picks) load_picks(self, part, node);
    node->writes = LOADER_NEW(loader, MemoryWrite, count_members(reader, writes));
    EACH_PART (part, writes)
        JSON_EACH (member, reader, part) load_memory_write(self, member, &node->writes[node->write_count++]);
    node->command = load_command_spec(self, json_get(json, "do"));
    if (!node->command == !node->child_count)
        json_fail(reader, json, ERROR_INVALID, "a node needs either \"then\" with children, or \"do\"");
    for (int32_t i = 0; i < node->child_count; i++)
        self->drafts[node->children[i] - self->graph->nodes].filled_slots &= self->context.filled_slots;
}
