/* Making, restoring and reading a game. */
#include "effect/effect.h"
#include "game/parts.h"
#include "nav/nav.h"
#include "rules/loader.h"

#include <stdlib.h>

enum { CACHED_FLOWS = 64 };

static Game *new_game(SharedSetup *shared, int32_t cached_flows) {
    Game *game = memory_alloc(1, sizeof *game);
    *game = (Game){.shared = shared, .cached_flows = cached_flows};
    shared->games++;
    world_init(&game->world, &shared->setup);
    return game;
}

Game *game_create(const cJSON *setup, const Names *known, Error *error) {
    Game *game = new_game(memory_alloc(1, sizeof(SharedSetup)), CACHED_FLOWS);
    Setup *loaded = &game->shared->setup;
    for (int32_t i = 0; known && i < known->texts.count; i++) names_append(&loaded->names, known->texts.items[i]);
    Reader reader = {setup, error, false};
    loaded->vocabulary = &vocabulary;
    load_setup(&(Loader){&reader, loaded}, setup);
    if (!reader.failed && loaded->kept && !restore_check(loaded, loaded->kept, error)) {
        error->code = ERROR_INVALID;
        json_blame(&reader, json_get(setup, "state"));
    }
    if (!reader.failed && (loaded->has_units || loaded->map.starts.count || starts_choose(loaded, error))) return game;
    game_destroy(game);
    return NULL;
}

void game_destroy(Game *game) {
    if (!game) return;
    nav_free(&game->world);
    world_free(&game->world);
    if (!--game->shared->games) {
        setup_free(&game->shared->setup);
        free(game->shared);
    }
    free(game);
}

void game_derive(Game *game) {
    game->world.fog = game->world.setup->fog;
    game->is_stale = false;
    game->next_seed = -1;
    world_index(&game->world);
    nav_build(&game->world, game->cached_flows);
    events_clear(&game->world.events);
    game->world.outside_decisions = 0;
}

Game *game_clone(const Game *game) {
    Game *clone = new_game(game->shared, game->cached_flows);
    if (!game->world.globals) return clone;
    state_copy(clone->world.state, game->world.state);
    game_derive(clone);
    clone->is_stale = game->is_stale;
    clone->next_seed = game->next_seed;
    clone->world.outside_decisions = game->world.outside_decisions;
    return clone;
}

bool game_begin(Game *game, Error *error) {
    return game_reset(game, game->world.setup->seed, error);
}

bool game_reset(Game *game, uint32_t seed, Error *error) {
    State *state = game->world.state;
    state_clear(state);
    Globals *globals = table_add(&state->tables[TABLE_GLOBALS], 1);
    globals->seed = (int32_t)seed;
    for (int32_t id = 1; id <= game->world.setup->player_count; id++) table_add(&state->tables[TABLE_PLAYERS], id);
    game_derive(game);
    const State *kept = game->world.setup->kept;
    bool ok = kept || opening_place(&game->world, error);
    effect_resolve(&game->world);
    if (kept && !state_tick(kept)) kept_enter(game);
    return ok;
}

bool game_restore(Game *game, const State *state, Error *error) {
    if (!restore_check(game->world.setup, state, error)) return false;
    state_copy(game->world.state, state);
    game_derive(game);
    game->is_stale = true;
    return true;
}

void game_reseed(Game *game, uint32_t seed) {
    game->next_seed = seed;
}

void game_number_decisions(Game *game, int32_t last) {
    game->world.outside_decisions = last - game->world.globals->last_decision;
}

const Warnings *game_warnings(const Game *game) {
    return &game->world.setup->warnings;
}

bool game_read_command(const Game *game, const cJSON *json, Command *command, Error *error) {
    Reader reader = {json, error, false};
    /* Reading a command only looks names up. */
    (json_get(json, "decision") ? load_decision : load_command)(&(Loader){&reader, &game->shared->setup}, json,
                                                                command);
    return !reader.failed;
}

bool game_check_command(const Game *game, const Command *command, Error *error) {
    return command_check(game->world.setup, command, error);
}

const State *game_state(const Game *game) {
    return game->world.state;
}

const Names *game_names(const Game *game) {
    return &game->world.setup->names;
}

const Events *game_events(const Game *game) {
    return &game->world.events;
}

void game_set_cache(Game *game, int32_t searches) {
    game->cached_flows = MAX_OF(searches, 1);
}

void game_watch(Game *game, Tracer *tracer) {
    game->world.tracer = tracer;
}

void game_expect_outside(Game *game) {
    game->has_outside = true;
}

GameFacts game_facts(const Game *game) {
    const Setup *setup = game->world.setup;
    GameFacts facts = {.players = setup->player_count,
                       .max_ticks = setup->max_ticks,
                       .ticks_per_second = setup->rules.ticks_per_second,
                       .width = setup->map.width,
                       .height = setup->map.height,
                       .fog = setup->fog,
                       .has_outside = game->has_outside || setup->has_programs,
                       .seed = setup->seed,
                       .first_tick = setup->kept ? state_tick(setup->kept) : 0};
    for (int32_t i = 0; i < setup->player_count; i++) facts.bots |= (uint32_t)(setup->seats[i].bot != NULL) << (i + 1);
    return facts;
}

static void each_edge(int32_t player, const Graph *graph, void (*visit)(void *, const BotEdge *), void *context) {
    bool *has_parent = memory_alloc((size_t)graph->node_count, sizeof *has_parent);
    for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        for (int32_t i = 0; i < node->child_count; i++) {
            has_parent[node->children[i] - graph->nodes] = true;
            visit(context, &(BotEdge){player, i, graph->name, node->children[i]->name, node->name});
        }
    for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        if (node == graph->root || !has_parent[node - graph->nodes])
            visit(context, &(BotEdge){player, node != graph->root, graph->name, node->name, 0});
    free(has_parent);
}

void game_each_bot_edge(const Game *game, void (*visit)(void *context, const BotEdge *edge), void *context) {
    for (int32_t seat = 0; seat < game->world.setup->player_count; seat++) {
        const Bot *bot = game->world.setup->seats[seat].bot;
        for (int32_t i = 0; bot && i < bot->graph_count; i++) each_edge(seat + 1, &bot->graphs[i], visit, context);
    }
}

bool game_check_document(DocumentKind kind, const cJSON *document, const cJSON *rules, Error *error) {
    return game_review_document(kind, document, rules, NULL, error);
}

bool game_review_document(DocumentKind kind, const cJSON *document, const cJSON *rules, Warnings *warnings,
                          Error *error) {
    Setup setup = {.vocabulary = &vocabulary};
    Reader reader = {kind == DOCUMENT_RULES ? document : rules, error, false};
    Loader loader = {&reader, &setup};
    if (reader.root) load_rules(&loader, reader.root);
    reader.root = document;
    if (kind != DOCUMENT_RULES) setup.warnings.count = 0;
    if (!reader.failed && kind == DOCUMENT_MAP) load_map(&loader, document);
    if (!reader.failed && kind == DOCUMENT_BOT) load_bot(&loader, document);
    if (!reader.failed) warnings_append(warnings, &setup.warnings);
    setup_free(&setup);
    return !reader.failed;
}
