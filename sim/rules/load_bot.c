/* A bot, and its decision graphs. */
#include "rules/load_graph.h"

#include <stdlib.h>
#include <string.h>

/* Moves the graphs that `order` names to the front. */
static void order_graphs(const Loader *loader, const cJSON *order, Bot *bot) {
    int32_t placed = 0;
    json_list(loader->reader, order, LIMIT_BOT_NODES);
    JSON_EACH (item, loader->reader, order) {
        Name name = names_find(&loader->setup->names, json_text(loader->reader, item, LIMIT_NAME_BYTES, ""));
        int32_t at = placed;
        while (at < bot->graph_count && bot->graphs[at].name != name) at++;
        if (at == bot->graph_count) continue;
        Graph graph = bot->graphs[at];
        memmove(bot->graphs + placed + 1, bot->graphs + placed, sizeof graph * (size_t)(at - placed));
        bot->graphs[placed++] = graph;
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

/* With no "root", the first node if nothing leads to it, and else the only such node. */
static Node *find_root(const GraphLoader *self, const cJSON *json) {
    const Graph *graph = self->graph;
    Node *root = NULL;
    for (int32_t i = 0; i < graph->node_count && root != graph->nodes; i++) {
        if (self->drafts[i].has_parent) continue;
        if (root)
            json_fail(self->context.loader->reader, json, ERROR_INVALID,
                      "nothing leads to \"%s\", nor to \"%s\"; say where the walk starts with \"root\"",
                      self->drafts[root - graph->nodes].json->string, self->drafts[i].json->string);
        root = &graph->nodes[i];
    }
    return root;
}

static void mark_parents(const GraphLoader *self) {
    for (int32_t i = 0; i < self->graph->node_count; i++) {
        const cJSON *then = json_get(self->drafts[i].json, "then");
        json_list(self->context.loader->reader, then, LIMIT_BOT_NODES);
        JSON_EACH (reference, self->context.loader->reader, then) {
            const Node *child = find_node(self, reference);
            if (child) self->drafts[child - self->graph->nodes].has_parent = true;
        }
    }
}

/* Nodes that the root does not lead to are kept, so that a report can name them. They are loaded last, and may read any
 * slot. */
static void load_nodes(GraphLoader *self) {
    const Loader *loader = self->context.loader;
    Graph *graph = self->graph;
    int32_t count = graph->node_count;
    sort_from(self, graph->root);
    int32_t connected = self->children_first.count;
    for (int32_t i = 0; i < count; i++)
        if (self->drafts[i].mark == UNSEEN && !self->drafts[i].has_parent)
            LOADER_WARN(loader, "unreachable_node", self->drafts[i].json,
                        "nothing leads to %s, and the walk starts at %s; name it in a \"then\"",
                        self->drafts[i].json->string, self->drafts[graph->root - graph->nodes].json->string);
    for (int32_t i = 0; i < count && !loader->reader->failed; i++)
        if (self->drafts[i].mark == UNSEEN) sort_from(self, &graph->nodes[i]);
    self->drafts[graph->root - graph->nodes].filled_slots = 0;
    for (int32_t i = 1; i <= count && !loader->reader->failed; i++)
        load_node(self, self->children_first.items[(connected - i + count) % count]);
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
    mark_parents(&self);
    graph->root = root ? find_node(&self, root) : find_root(&self, json);
    if (!graph->root) graph->root = graph->nodes; /* all have parents, so it will meet a cycle */
    if (!reader->failed) load_nodes(&self);
    free(self.children_first.items);
    free(self.by_name);
    free(self.drafts);
}

Bot *load_bot(const Loader *loader, const cJSON *document) {
    Reader *reader = loader->reader;
    Bot *bot = LOADER_NEW(loader, Bot, 1);
    if (!load_heading(loader, document, DOCUMENT_KEYS "rules parameters memory unit_memory order graphs")) return bot;
    json_text(reader, json_get(document, "rules"), LIMIT_TITLE_BYTES, NULL);
    Context context = {
        .loader = loader, .parameters = &bot->parameters, .memories = &bot->memories, .traits = &bot->traits};
    load_symbols(&context, document, bot);

    const cJSON *graphs = json_need(reader, document, "graphs");
    bot->graphs = LOADER_NEW(loader, Graph, json_table(reader, graphs, LIMIT_BOT_NODES));
    int32_t nodes_left = LIMIT_BOT_NODES;
    JSON_EACH (member, reader, graphs) {
        Graph *graph = &bot->graphs[bot->graph_count++];
        load_graph(&context, member, nodes_left, graph);
        nodes_left -= graph->node_count;
    }
    order_graphs(loader, json_get(document, "order"), bot);
    warn_of_unread(&context, json_get(document, "parameters"));
    return bot;
}

Context question_context(const Loader *loader, int32_t player, bool has_unit) {
    Bot *bot = player ? loader->setup->seats[player - 1].bot : NULL;
    return (Context){.loader = loader,
                     .has = has_unit ? NEEDS_SELF | NEEDS_FRAME : 0,
                     .parameters = bot ? &bot->parameters : NULL,
                     .memories = bot ? &bot->memories : NULL};
}
