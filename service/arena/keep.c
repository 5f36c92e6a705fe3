#include "arena/keep.h"

#include "base/json_edit.h"
#include "play/batch_run.h"
#include "play/intake.h"
#include "store/bulk.h"

#include <math.h>
#include <stdlib.h>

/* The largest value that a decision's step may hold. */
#define LARGEST_SHOWN 1e12

typedef struct Keeper {
    const Environment *environment;
    Episode episode;
    Labels features, options;
    Observation seen;
    int64_t *choices;
    int32_t *units; /* of the agents, before the step */
    Play *play;
} Keeper;

static cJSON *add_step(cJSON *steps, const char *node, int depth) {
    cJSON *step = cJSON_CreateObject();
    cJSON_AddStringToObject(step, "node", node);
    if (depth) cJSON_AddNumberToObject(step, "depth", depth);
    cJSON_AddItemToArray(steps, step);
    return step;
}

static void add_value(cJSON *step, const char *name, double value) {
    cJSON_AddStringToObject(step, "wrote", name);
    cJSON_AddNumberToObject(step, "value", round(fmax(-LARGEST_SHOWN, fmin(value, LARGEST_SHOWN)) * ONE) / ONE);
}

/* Gives the decision, which has no steps yet. */
static cJSON *add_decision(cJSON *inputs, int32_t player, const char *graph) {
    cJSON *input = cJSON_CreateObject();
    cJSON_AddItemToArray(inputs, input);
    cJSON_AddNumberToObject(input, "player", player);
    cJSON *decision = cJSON_AddObjectToObject(input, "decision");
    cJSON_AddStringToObject(decision, "graph", graph);
    return decision;
}

static void put_number(cJSON *object, const char *key, double number) {
    if (json_get(object, key)) json_put(object, key, cJSON_CreateNumber(number));
}

/* The choice's own `do`, with its expressions worked out. */
static cJSON *command_json(const Keeper *keeper, const Label *option, const Command *command) {
    const Names *names = game_names(keeper->episode.game);
    const Arguments *given = &command->arguments;
    cJSON *json = cJSON_Duplicate(json_get(option->block->json, "do"), true);
    json_put(json, "mode", cJSON_CreateString(names_text(names, command->mode)));
    if (command->units.count) json_put(json, "units", cJSON_CreateIntArray(command->units.items, command->units.count));
    if (given->type) json_put(json, "type", cJSON_CreateString(names_text(names, given->type)));
    put_number(json, "family", command->family);
    put_number(json, "target", given->target);
    put_number(json, "amount", given->amount);
    cJSON_DeleteItemFromObjectCaseSensitive(json, "point");
    if (given->has_point) cJSON_AddNumberToObject(json, "x", (double)given->x / ONE);
    if (given->has_point) cJSON_AddNumberToObject(json, "y", (double)given->y / ONE);
    return json;
}

static void declare_options(const Keeper *keeper, cJSON *decision) {
    cJSON *children = cJSON_AddArrayToObject(cJSON_AddObjectToObject(decision, "nodes"), "agent");
    for (int32_t i = 0; i < keeper->options.count; i++)
        cJSON_AddItemToArray(children, cJSON_CreateString(keeper->options.items[i].name));
}

static void add_sight(const Keeper *keeper, ptrdiff_t agent, cJSON *steps) {
    const float *row = keeper->seen.features + agent * keeper->environment->features;
    const bool *mask = keeper->seen.mask + agent * keeper->environment->choices;
    add_step(steps, "agent", 0);
    for (int32_t i = 0; i < keeper->features.count; i++)
        if (row[i] != 0) add_value(add_step(steps, "agent", 0), keeper->features.items[i].name, row[i]);
    for (int32_t i = 0; i < keeper->options.count; i++) {
        char text[LIMIT_NAME_BYTES + sizeof "may "];
        snprintf(text, sizeof text, "may %s", keeper->options.items[i].name);
        if (mask[i + 1]) cJSON_AddStringToObject(add_step(steps, "agent", 0), "condition", text);
    }
}

static void add_agent(const Keeper *keeper, int32_t agent, cJSON *inputs) {
    const Environment *environment = keeper->environment;
    const Command *command = &keeper->episode.commands[agent];
    const Label *option = keeper->choices[agent] ? &keeper->options.items[keeper->choices[agent] - 1] : NULL;
    cJSON *decision = add_decision(inputs, environment->players[agent / environment->agents], "policy");
    if (keeper->units[agent]) cJSON_AddNumberToObject(decision, "unit_id", keeper->units[agent]);
    if (!play_tick(keeper->play) && agent % environment->agents == 0) declare_options(keeper, decision);
    cJSON *steps = cJSON_AddArrayToObject(decision, "steps");
    add_sight(keeper, agent, steps);
    cJSON *last = add_step(steps, option ? option->name : "nothing", 1);
    if (option && command->action) {
        cJSON_AddItemToObject(last, "do", command_json(keeper, option, command));
    } else if (option) {
        cJSON_AddStringToObject(last, "condition", "the mask allows it");
        cJSON_AddFalseToObject(last, "passed");
    }
}

/* Takes the inputs. */
static bool send_all(Keeper *keeper, cJSON *inputs, Error *error) {
    Text receipts = {0};
    bool ok = true;
    for (cJSON *input = inputs->child; input && ok; input = input->next)
        ok = intake_accept(keeper->play, input, 0, &(Writer){.text = &receipts}, error);
    text_free(&receipts);
    cJSON_Delete(inputs);
    return ok;
}

/* The episode runs a step ahead of the record, so a step's reward can stand with the choices that earned it. */
static bool keep_step(Keeper *keeper, bool *has_ended, Error *error) {
    const Environment *environment = keeper->environment;
    int32_t agents = environment->sides * environment->agents;
    episode_observe(&keeper->episode, keeper->seen);
    for (int32_t agent = 0; agent < agents; agent++) {
        const Unit *unit = episode_unit(&keeper->episode, agent);
        keeper->units[agent] = unit ? unit->id : 0;
    }
    StepEnd end = episode_step(&keeper->episode, keeper->choices);
    *has_ended = end.terminated || end.truncated;
    cJSON *inputs = cJSON_CreateArray();
    for (int32_t side = 0; side < environment->sides; side++) {
        cJSON *steps = cJSON_AddArrayToObject(add_decision(inputs, environment->players[side], "reward"), "steps");
        add_value(add_step(steps, "reward", 0), "reward", (double)end.rewards[side] / ONE);
    }
    for (int32_t agent = 0; agent < agents; agent++)
        if (keeper->seen.alive[agent]) add_agent(keeper, agent, inputs);
    if (!send_all(keeper, inputs, error)) return false;
    while (play_tick(keeper->play) < state_tick(game_state(keeper->episode.game)) && !game_is_over(keeper->play->game))
        play_advance(keeper->play);
    if (recorder_is_full(&keeper->play->recorder)) play_submit(keeper->play, CUT_NOTHING, false);
    return true;
}

static bool keep_steps(Keeper *keeper, Reader *reader, const cJSON *steps) {
    int32_t agents = keeper->environment->sides * keeper->environment->agents;
    bool has_ended = false;
    JSON_EACH (step, reader, steps) {
        if (has_ended) json_fail(reader, step, ERROR_INVALID, "the episode has ended before this step");
        if (json_list(reader, step, INT32_MAX) != agents)
            json_fail(reader, step, ERROR_INVALID, "give a choice for each of the %d agents", agents);
        int32_t agent = 0;
        JSON_EACH (choice, reader, step)
            keeper->choices[agent++] = json_int(reader, choice, 0, keeper->environment->choices - 1, 0);
        if (reader->failed || !keep_step(keeper, &has_ended, reader->error)) return false;
    }
    return true;
}

static cJSON *setup_of(const Environment *environment, const cJSON *episode) {
    static const char *const own[] = {"seed", "name", "label"};
    cJSON *setup = cJSON_Duplicate(json_get(environment->document, "setup"), true);
    for (int i = 0; i < COUNT_OF(own); i++)
        if (json_get(episode, own[i])) json_put(setup, own[i], cJSON_Duplicate(json_get(episode, own[i]), false));
    json_put(setup, "clock", cJSON_CreateString("step"));
    for (int32_t side = 0; side < environment->sides; side++) {
        cJSON *player = cJSON_GetArrayItem(json_get(setup, "players"), environment->players[side] - 1);
        if (!json_get(player, "bot"))
            json_put(player, "bot", cJSON_Parse("{\"name\": \"learner\", \"program\": true}"));
    }
    return setup;
}

static Keeper keeper_begin(const Environment *environment, Arena *memory) {
    int32_t agents = environment->sides * environment->agents;
    Keeper keeper = {environment,
                     .features = environment_labels(environment, &environment->observe),
                     .options = environment_labels(environment, &environment->choose),
                     .seen = {ARENA_NEW(memory, float, agents * environment->features),
                              ARENA_NEW(memory, float, environment->state_features),
                              ARENA_NEW(memory, bool, agents * environment->choices), ARENA_NEW(memory, bool, agents)},
                     .choices = ARENA_NEW(memory, int64_t, agents),
                     .units = ARENA_NEW(memory, int32_t, agents)};
    episode_init(&keeper.episode, environment);
    return keeper;
}

static bool record(Keeper *keeper, Reader *reader, Committer *committer, int64_t *match) {
    Lane lane = {0};
    cJSON *setup = setup_of(keeper->environment, reader->root);
    Play *play = keeper->play = play_create(committer, &lane, setup, true, reader->error);
    cJSON_Delete(setup);
    if (!play) return false;
    *match = play->match;
    if (keep_steps(keeper, reader, json_get(reader->root, "choices")))
        return batch_finish(play, 0, NULL, reader->error);
    Error left_to_sweep;
    play_free(play);
    bulk_delete(committer_store(committer), *match, &left_to_sweep);
    return false;
}

bool episode_keep(const Environment *environment, const cJSON *episode, Committer *committer, int64_t *match,
                  Error *error) {
    Reader reader = {episode, error, false};
    json_object(&reader, episode, "seed choices name label");
    uint32_t seed = (uint32_t)json_integer(&reader, json_need(&reader, episode, "seed"), 0, UINT32_MAX, 0);
    json_list(&reader, json_need(&reader, episode, "choices"), LIMIT_MATCH_TICKS);
    json_text(&reader, json_get(episode, "name"), LIMIT_TITLE_BYTES, NULL);
    json_text(&reader, json_get(episode, "label"), LIMIT_TITLE_BYTES, NULL);
    Arena memory = {0};
    Keeper keeper = keeper_begin(environment, &memory);
    bool ok =
        !reader.failed && episode_reset(&keeper.episode, seed, error) && record(&keeper, &reader, committer, match);
    episode_free(&keeper.episode);
    free(keeper.features.items);
    free(keeper.options.items);
    arena_free(&memory);
    return ok;
}
