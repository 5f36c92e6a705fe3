/* A bot: parameters, memories and decision graphs. */
#include "rules/loader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum SortMark { UNSEEN, ON_PATH, SORTED } SortMark;

/* What is known of a node while its graph is being loaded. */
typedef struct Draft {
    const cJSON *json;
    SortMark mark;
    uint64_t filled_slots;
} Draft;

typedef struct GraphLoader {
    Context context;
    Graph *graph;
    Draft *drafts;
    Node **by_name;
    Ints children_first;
    Symbols slots;
} GraphLoader;

static Symbol *add_symbol(const Loader *loader, const cJSON *member, Symbols *symbols) {
    load_new_name(loader, member, member->string);
    for (int32_t i = 0; i < symbols->count; i++)
        if (!strcmp(symbols->items[i].text, member->string))
            json_fail(loader->reader, member, ERROR_INVALID, "\"%s\" is declared twice", member->string);
    if (symbols->count == LIMIT_BOT_SLOTS)
        json_fail(loader->reader, member, ERROR_LIMIT, "over the limit of %d such names", LIMIT_BOT_SLOTS);
    if (loader->reader->failed) return NULL;
    symbols->items[symbols->count].text = member->string;
    return &symbols->items[symbols->count++];
}

/* The type is part of it, since a fork may seat a bot that keeps another kind of value under the same name. */
static Name memory_key(const Loader *loader, const char *name, ValueType type) {
    char key[2 * LIMIT_NAME_BYTES];
    snprintf(key, sizeof key, "@%s: %s", name, value_type_title(type));
    return names_intern(&loader->setup->names, key);
}

static Name marked_name(const Loader *loader, const char *mark, const char *text) {
    char marked[LIMIT_EXPRESSION_BYTES + 2];
    snprintf(marked, sizeof marked, "%s%s", mark, text);
    return names_intern(&loader->setup->names, marked);
}

/* Parameters and the first values of memories are constants, which also give their types. */
static void load_symbols(const Context *context, const cJSON *table, Operator op, Symbols *symbols) {
    const Loader *loader = context->loader;
    json_table(loader->reader, table, LIMIT_BOT_SLOTS);
    JSON_EACH (member, loader->reader, table) {
        const Expression *value = load_expression(context, member, VALUE_ANY, 0);
        Error *error = loader->reader->error;
        if (!value && error->code == ERROR_UNKNOWN_NAME)
            error_prefix(error, "a word of your own goes in single quotes: ");
        if (value && value->op != OP_CONSTANT)
            json_fail(loader->reader, member, ERROR_INVALID,
                      "give a plain value: a number, true, false, a name, a 'word', nobody or nowhere");
        Symbol *symbol = add_symbol(loader, member, symbols);
        if (!symbol || !value) return;
        symbol->meaning = *value;
        symbol->meaning.op = op;
        if (op != OP_CONSTANT) symbol->meaning.memory = memory_key(loader, member->string, value->type);
    }
}

static int compare_names(const void *a, const void *b) {
    return (*(Node *const *)a)->name - (*(Node *const *)b)->name;
}

static Node *find_node(const GraphLoader *self, const cJSON *reference) {
    const Loader *loader = self->context.loader;
    Suggestion suggestion = {.typed = json_text(loader->reader, reference, LIMIT_NAME_BYTES, NULL)};
    if (!suggestion.typed) return NULL;
    Node *wanted = &(Node){.name = names_find(&loader->setup->names, suggestion.typed)};
    Node **found = bsearch(&wanted, self->by_name, (size_t)self->graph->node_count, sizeof(Node *), compare_names);
    if (found) return *found;
    for (int32_t i = 0; i < self->graph->node_count; i++) suggestion_offer(&suggestion, self->drafts[i].json->string);
    json_unknown(loader->reader, reference, "node", &suggestion);
    return NULL;
}

/* Links a node to its children, depth first. */
static void sort_from(GraphLoader *self, Node *node) {
    const Loader *loader = self->context.loader;
    int32_t index = (int32_t)(node - self->graph->nodes);
    const cJSON *then = json_get(self->drafts[index].json, "then");
    self->drafts[index].mark = ON_PATH;
    node->children = LOADER_NEW(loader, Node *, json_list(loader->reader, then, LIMIT_BOT_NODES));
    JSON_EACH (reference, loader->reader, then) {
        Node *child = node->children[node->child_count++] = find_node(self, reference);
        SortMark mark = child ? self->drafts[child - self->graph->nodes].mark : SORTED;
        if (mark == ON_PATH)
            json_fail(loader->reader, reference, ERROR_INVALID,
                      "\"%s\" leads back to itself; a graph may have no cycle", reference->valuestring);
        if (mark == UNSEEN) sort_from(self, child);
    }
    self->drafts[index].mark = SORTED;
    VEC_PUSH(&self->children_first, index);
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
}

/* The key is the memory as an expression would read it, as in "@phase" or "@squad($army)". */
static void load_memory_write(const Context *context, const cJSON *member, MemoryWrite *write) {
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
}

static const CommandSpec *load_command_spec(const GraphLoader *self, const cJSON *node) {
    const Context *context = &self->context;
    const Loader *loader = context->loader;
    Reader *reader = loader->reader;
    if (!json_object(reader, node, "action units family faction mode " ARGUMENT_KEYS)) return NULL;
    CommandSpec *spec = LOADER_NEW(loader, CommandSpec, 1);
    bool per_unit = context->has & NEEDS_SELF;
    spec->action = load_name(loader, json_need(reader, node, "action"), 'o');
    if (spec->action == WORD_SPAWN || spec->action == WORD_DESTROY || spec->action == WORD_CANCEL)
        json_fail(reader, json_get(node, "action"), ERROR_INVALID, "a bot may not spawn, destroy or cancel");
    spec->mode =
        WORD_REPLACE - json_choice(reader, json_get(node, "mode"), "replace queue interrupt", per_unit ? 2 : 0);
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
                     .arguments = {.target = !!given[ARGUMENT_TARGET],
                                   .has_point = !!given[ARGUMENT_POINT],
                                   .type = !!given[ARGUMENT_TYPE],
                                   .amount = !!given[ARGUMENT_AMOUNT]}};
    if (!reader->failed && !command_check_shape(loader->setup, &shape, spec->units != NULL, reader->error))
        json_blame(reader, node);
    return spec;
}

static void load_node(GraphLoader *self, int32_t index) {
    const Loader *loader = self->context.loader;
    Reader *reader = loader->reader;
    Node *node = &self->graph->nodes[index];
    const cJSON *json = self->drafts[index].json, *picks = json_get(json, "pick"), *writes = json_get(json, "set");
    self->context.filled_slots = self->drafts[index].filled_slots;
    node->when = load_conditions(&self->context, json_get(json, "if"));
    node->picks = LOADER_NEW(loader, SlotWrite, json_table(reader, picks, LIMIT_BOT_SLOTS));
    JSON_EACH (member, reader, picks) load_slot_write(self, member, &node->picks[node->pick_count++]);
    node->writes = LOADER_NEW(loader, MemoryWrite, json_table(reader, writes, LIMIT_BOT_SLOTS));
    JSON_EACH (member, reader, writes) load_memory_write(&self->context, member, &node->writes[node->write_count++]);
    node->command = load_command_spec(self, json_get(json, "do"));
    if (!node->command == !node->child_count)
        json_fail(reader, json, ERROR_INVALID, "a node needs either \"then\" with children, or \"do\"");
    for (int32_t i = 0; i < node->child_count; i++)
        self->drafts[node->children[i] - self->graph->nodes].filled_slots &= self->context.filled_slots;
}

/* A tool that sorts keys can move a child to the top, where it would silently become the root. */
static void refuse_child_as_root(const GraphLoader *self, const cJSON *json) {
    const Graph *graph = self->graph;
    for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        for (int32_t i = 0; i < node->child_count; i++)
            if (node->children[i] == graph->root)
                json_fail(self->context.loader->reader, json, ERROR_INVALID,
                          "the first node, \"%s\", is a child of \"%s\"; say where the walk starts with \"root\"",
                          self->drafts[0].json->string, self->drafts[node - graph->nodes].json->string);
}

static void load_graph(const Context *context, const cJSON *json, int32_t most_nodes, Graph *graph) {
    const Loader *loader = context->loader;
    Reader *reader = loader->reader;
    graph->name = load_new_name(loader, json, json->string);
    load_heading(loader, json, "about every for root nodes");
    graph->every = json_int(reader, json_get(json, "every"), 1, LIMIT_MATCH_TICKS, 10);
    graph->unit_types = load_names(loader, json_get(json, "for"), 't');
    const cJSON *nodes = json_need(reader, json, "nodes"), *root = json_get(json, "root");
    int32_t count = json_table(reader, nodes, LIMIT_BOT_NODES);
    if (!count) json_fail(reader, nodes, ERROR_INVALID, "a graph needs at least one node");
    if (count > most_nodes)
        json_fail(reader, nodes, ERROR_LIMIT, "the bot is over the limit of %d nodes", LIMIT_BOT_NODES);
    if (reader->failed) return;

    GraphLoader self = {.context = *context, .graph = graph, .drafts = memory_alloc((size_t)count, sizeof(Draft))};
    self.context.has = graph->unit_types.count ? NEEDS_SELF : 0;
    self.context.slots = &self.slots;
    graph->nodes = LOADER_NEW(loader, Node, count);
    JSON_EACH (member, reader, nodes) {
        load_heading(loader, member, "about if pick set then do");
        self.drafts[graph->node_count] = (Draft){member, UNSEEN, UINT64_MAX};
        graph->nodes[graph->node_count++].name = load_new_name(loader, member, member->string);
    }
    self.by_name = memory_alloc((size_t)count, sizeof(Node *));
    for (int32_t i = 0; i < graph->node_count; i++) self.by_name[i] = &graph->nodes[i];
    qsort(self.by_name, (size_t)graph->node_count, sizeof(Node *), compare_names);
    graph->root = root ? find_node(&self, root) : graph->nodes;
    if (graph->root && !reader->failed) {
        /* Nodes that the root does not lead to are kept, so that a report can name them. They are
         * loaded last, and may read any slot. */
        sort_from(&self, graph->root);
        int32_t connected = self.children_first.count;
        for (int32_t i = 0; i < count && !reader->failed; i++)
            if (self.drafts[i].mark == UNSEEN) sort_from(&self, &graph->nodes[i]);
        if (!root) refuse_child_as_root(&self, json);
        self.drafts[graph->root - graph->nodes].filled_slots = 0;
        for (int32_t i = 1; i <= count && !reader->failed; i++)
            load_node(&self, self.children_first.items[(connected - i + count) % count]);
    }
    free(self.children_first.items);
    free(self.by_name);
    free(self.drafts);
}

const Bot *load_bot(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    Bot *bot = LOADER_NEW(loader, Bot, 1);
    if (!load_heading(loader, document, DOCUMENT_KEYS "rules parameters memory unit_memory graphs")) return bot;
    json_text(reader, json_get(document, "rules"), LIMIT_TITLE_BYTES, NULL);
    Symbols parameters = {0}, memories = {0};
    Context context = {.loader = loader, .parameters = &parameters, .memories = &memories};
    load_symbols(&context, json_get(document, "parameters"), OP_CONSTANT, &parameters);
    load_symbols(&context, json_get(document, "memory"), OP_MEMORY, &memories);
    load_symbols(&context, json_get(document, "unit_memory"), OP_UNIT_MEMORY, &memories);

    const cJSON *graphs = json_need(reader, document, "graphs");
    bot->graphs = LOADER_NEW(loader, Graph, json_table(reader, graphs, LIMIT_BOT_NODES));
    int32_t nodes_left = LIMIT_BOT_NODES;
    JSON_EACH (member, reader, graphs) {
        Graph *graph = &bot->graphs[bot->graph_count++];
        load_graph(&context, member, nodes_left, graph);
        nodes_left -= graph->node_count;
    }
    return bot;
}
