/* What the loading of a bot's graphs and of their nodes share. */
#pragma once

#include "rules/loader.h"

typedef enum SortMark { UNSEEN, ON_PATH, SORTED } SortMark;

/* What is known of a node while its graph is being loaded. */
typedef struct Draft {
    const cJSON *json;
    SortMark mark;
    uint64_t filled_slots;
    bool has_parent;
} Draft;

typedef struct GraphLoader {
    Context context;
    Graph *graph;
    Draft *drafts;
    Node **by_name;
    Ints children_first;
    Symbols slots;
    uint64_t long_lists; /* the slots that some pick fills with no limit of 1 */
} GraphLoader;

/* NULL after a fault. */
Symbol *add_symbol(const Loader *loader, const cJSON *member, Symbols *symbols);

/* The node's children must be linked, and all its parents loaded. */
void load_node(GraphLoader *self, int32_t index);

void load_symbols(const Context *context, const cJSON *document, Bot *bot);
/* Of the parameters, once the graphs are loaded. */
void warn_of_unread(const Context *context, const cJSON *table);
