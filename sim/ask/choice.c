#include "debrief/choice.h"

#include "ask/asking.h"
#include "bot/bot.h"
#include "command/apply.h"
#include "rules/load_graph.h"

#include <stdlib.h>

struct Choice {
    Arena arena;
    Node node;
    Name mode;
};

/* A learner chooses again and again, so its orders replace unless they say otherwise. */
Choice *choice_create(Game *game, Reader *reader, const cJSON *node, QuestionUse use) {
    Choice *choice = memory_alloc(1, sizeof *choice);
    Loader loader = {reader, &game->shared->setup, &choice->arena};
    GraphLoader graph = {.context = asking_context(&loader, use.player, use),
                         .graph = &(Graph){.nodes = &choice->node, .node_count = 1},
                         .drafts = &(Draft){node}};
    graph.context.slots = &graph.slots;
    const cJSON *command = json_need(reader, node, "do");
    if (!reader->failed) load_node(&graph, 0);
    if (reader->failed) {
        choice_destroy(choice);
        return NULL;
    }
    choice->mode = json_get(command, "mode") ? choice->node.command->mode : WORD_REPLACE;
    return choice;
}

void choice_destroy(Choice *choice) {
    if (choice) arena_free(&choice->arena);
    free(choice);
}

/* A request that named another's unit would be refused whole. */
static void keep_own_units(const World *world, Command *command) {
    int32_t count = 0;
    for (int32_t i = 0; i < command->units.count; i++) {
        const Unit *unit = world_unit(world, command->units.items[i]);
        if (unit && unit->player == command->player) command->units.items[count++] = unit->id;
    }
    command->units.count = count;
}

bool choice_propose(const Choice *choice, Game *game, Asker asker, Command *command) {
    World *world = &game->world;
    const Node *node = &choice->node;
    Value slots[LIMIT_BOT_SLOTS];
    Scope scope = asking_begin(world, asker);
    scope.slots = slots;
    bool ok = scope_holds(&scope, node->when);
    for (int32_t i = 0; ok && i < node->pick_count; i++) {
        Value value;
        ok = scope_pick(&scope, node->picks[i].pick, &value);
        slots[node->picks[i].slot] = value;
    }
    ok = ok && bot_compose(&scope, node->command, command);
    asking_end(world);
    if (!ok) return false;
    command->mode = choice->mode;
    keep_own_units(world, command);
    return command_would_be_taken(world, command);
}
