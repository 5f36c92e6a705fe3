#include "ask/leads.h"

#include "game/parts.h"

#include <stdlib.h>

static bool begins_any(const Action *action, const bool *leads) {
    for (int32_t i = 0; i < action->stacking_count; i++)
        if (leads_has(leads, action->stackings[i].push)) return true;
    return leads_has(leads, action->dealing.to_members) || leads_has(leads, action->dealing.to_families);
}

bool *leads_find(const Rules *rules, Name action) {
    bool *leads = memory_alloc((size_t)rules->meanings.count, sizeof *leads);
    for (bool grew = leads[action + WORD_COUNT] = true; grew;) {
        grew = false;
        EACH_MEANING (meaning, rules)
            if (meaning->action && !leads_has(leads, meaning->action) && begins_any(meaning->action, leads))
                grew = leads[meaning->action->name + WORD_COUNT] = true;
    }
    return leads;
}

typedef enum Mark { UNSEEN, OFF_THE_WAY, ON_THE_WAY } Mark;

typedef struct Search {
    const World *world;
    Sought sought;
    const bool *leads;
    const Graph *graph;
    Mark *marks;
    uint64_t type_slots; /* those that a command for the action takes its type from */
    void (*visit)(void *context, const BotEdge *edge);
    void *context;
} Search;

static bool is_other_type(const Search *search, const Expression *type) {
    return search->sought.type && type && type->op == OP_CONSTANT && type->constant != search->sought.type;
}

static bool is_goal(const Search *search, const CommandSpec *command) {
    const Expression *type = command->arguments[ARGUMENT_TYPE];
    if (command->action == search->sought.action) return type ? !is_other_type(search, type) : !search->sought.type;
    return search->sought.unit &&
           leads_has(search->leads, rules_meaning(search->world->rules, command->action)->action);
}

static bool is_on_the_way(Search *search, const Node *node) {
    Mark *mark = &search->marks[node - search->graph->nodes];
    if (*mark) return *mark == ON_THE_WAY;
    *mark = OFF_THE_WAY;
    for (const SlotWrite *write = node->picks; write < node->picks + node->pick_count; write++)
        if (search->type_slots >> write->slot & 1 && is_other_type(search, write->pick->from)) return false;
    if (node->command && is_goal(search, node->command)) *mark = ON_THE_WAY;
    for (int32_t i = 0; i < node->child_count; i++) {
        if (!is_on_the_way(search, node->children[i])) continue;
        *mark = ON_THE_WAY;
        BotEdge edge = {search->sought.player, i, search->graph->name, node->children[i]->name, node->name};
        search->visit(search->context, &edge);
    }
    return *mark == ON_THE_WAY;
}

static void search_graph(Search *search, const Graph *graph) {
    search->graph = graph;
    search->marks = memory_alloc((size_t)graph->node_count, sizeof(Mark));
    search->type_slots = 0;
    for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        bool is_sought = node->command && node->command->action == search->sought.action;
        const Expression *type = is_sought ? node->command->arguments[ARGUMENT_TYPE] : NULL;
        if (type && type->op == OP_SLOT) search->type_slots |= (uint64_t)1 << type->constant;
    }
    if (is_on_the_way(search, graph->root))
        search->visit(search->context, &(BotEdge){search->sought.player, 0, graph->name, graph->root->name, 0});
    free(search->marks);
}

void game_each_edge_toward(const Game *game, Sought sought, void (*visit)(void *context, const BotEdge *edge),
                           void *context) {
    const World *world = &game->world;
    const Bot *bot = sought.player ? world->setup->seats[sought.player - 1].bot : NULL;
    bool *leads = leads_find(world->rules, sought.action);
    Search search = {world, sought, leads, .visit = visit, .context = context};
    for (int32_t i = 0; bot && i < bot->graph_count; i++) search_graph(&search, &bot->graphs[i]);
    free(leads);
}
