/* Plays the golden matches, and prints hashes of their states and events. It needs the simulation alone,
 * so that it can be built for other machines.
 *
 *     golden [--one-search] MATCH.json...
 *
 * A match is {"ticks", "setup", "inputs"}. Rules, maps and bots that it names are in folders beside it. */
#include "base/file.h"
#include "debrief/game.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHECKPOINTS = 5, MOST_FILE_BYTES = 1 << 20 };

static uint64_t digest;

static _Noreturn void fail(const char *path, const Error *error) {
    fprintf(stderr, "%s: %s%s%s\n", path, error->pointer, *error->pointer ? ": " : "", error->detail);
    exit(1);
}

static cJSON *read_json(const char *path) {
    Error error = {0};
    Text text = {0};
    cJSON *json = file_read(path, MOST_FILE_BYTES, &text, &error) ? json_parse(text.bytes, text.length, &error) : NULL;
    text_free(&text);
    if (!json) fail(path, &error);
    return json;
}

static void fill_in(cJSON *owner, const char *key, const char *match_path, const char *folder) {
    const char *name = cJSON_GetStringValue(json_get(owner, key));
    if (!name) return;
    Text path = {0};
    text_format(&path, "%.*s%s/%s.json", (int)(basename(match_path) - match_path), match_path, folder, name);
    cJSON_ReplaceItemInObject(owner, key, read_json(path.bytes));
    text_free(&path);
}

/* Members are taken one by one, as numbers, so that neither padding nor byte order counts. */
#define MIX(...) mix((const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))
#define ARGUMENTS(of) (of).target, (of).has_point, (of).x, (of).y, (of).type, (of).amount

static void mix(const int64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest = (digest + (uint64_t)numbers[i] + 1) * 0x9E3779B97F4A7C15U;
        digest ^= digest >> 29;
    }
}

static void mix_value(const Events *events, ValueType type, Value value) {
    if (type != VALUE_GROUP && type != VALUE_POINTS)
        MIX(value);
    else if (value)
        mix(events->values.items + value_list_first(value), (size_t)value_list_count(value));
}

static void mix_decision(const Events *events, const DecisionEvent *decision) {
    MIX(decision->id, decision->player, decision->unit, decision->graph, decision->action_node);
    for (int32_t i = 0; i < decision->step_count; i++) {
        const TraceStep *step = &events->steps.items[decision->first_step + i];
        MIX(step->node, step->kind, step->condition, step->reason, step->wrote, step->depth, step->passed);
        if (step->has_value) mix_value(events, step->type, step->value);
        if (step->has_bound) mix_value(events, step->type, step->bound);
    }
}

static void mix_event(const Events *events, const Event *event) {
    const CommandEvent *command = &event->command;
    const BlobEvent *blob = &event->blob;
    const ActionEvent *action = &event->action;
    const UnitEvent *unit = &event->unit;
    switch (event->kind) {
    case EVENT_COMMAND:
        MIX(command->id, command->player, command->input, command->decision, command->action, command->mode,
            command->status, command->reason, ARGUMENTS(command->arguments), command->family, command->created);
        break;
    case EVENT_ANSWER: MIX(event->answer.command, event->answer.unit, event->answer.refusal); break;
    case EVENT_BLOB:
        MIX(blob->event, blob->reason, blob->blob, blob->player, blob->unit, blob->command, blob->by_command);
        break;
    case EVENT_ACTION:
        MIX(action->event, action->reason, action->failed, action->id, action->player, action->family, action->unit,
            action->depth, action->parent, action->command, action->succeeded, action->action, action->channel,
            ARGUMENTS(action->arguments));
        break;
    case EVENT_UNIT:
        MIX(unit->event, unit->resource, unit->detail, unit->unit, unit->player, unit->family, unit->other,
            unit->amount);
        break;
    case EVENT_DECISION: mix_decision(events, &event->decision); break;
    }
}

/* Runs the next tick, and gives the first input that is not yet due. Inputs stand in the order of their ticks. */
static const cJSON *run_tick(Game *game, const cJSON *input, int32_t *last_input, const char *path) {
    Error error = {0};
    VEC(Command) due = {0};
    for (; input && json_get(input, "tick")->valueint == state_tick(game_state(game)) + 1; input = input->next) {
        Command command = {0};
        if (!game_read_command(game, input, &command, &error)) fail(path, &error);
        command.input = ++*last_input;
        VEC_PUSH(&due, command);
    }
    game_tick(game, due.items, due.count);
    while (due.count) free(due.items[--due.count].units.items);
    free(due.items);
    return input;
}

static void play(Game *game, const cJSON *match, const char *path) {
    const cJSON *inputs = json_get(match, "inputs"), *input = inputs ? inputs->child : NULL;
    int32_t ticks = json_get(match, "ticks")->valueint, last_input = 0, deaths = 0, count = 0;
    for (digest = 0;; input = run_tick(game, input, &last_input, path)) {
        const Events *events = game_events(game);
        int32_t tick = state_tick(game_state(game));
        for (int32_t i = 0; i < events->list.count; i++, count++) {
            const Event *event = &events->list.items[i];
            MIX(tick, event->kind);
            mix_event(events, event);
            deaths += event->kind == EVENT_UNIT && event->unit.event == WORD_DIED;
        }
        bool ends = tick == ticks || game_is_over(game);
        if (ends || tick % (ticks / CHECKPOINTS) == 0)
            printf("%-12s tick %4d  state %016" PRIx64 "  events %016" PRIx64 "  (%d events, %d deaths)\n",
                   basename(path), tick, state_hash(game_state(game)), digest, count, deaths);
        if (ends) return;
    }
}

int main(int count, char **words) {
    bool keeps_one_search = count > 1 && !strcmp(words[1], "--one-search");
    printf("engine %d\n", ENGINE_NUMBER);
    for (char **path = words + 1 + keeps_one_search; *path; path++) {
        Error error = {0};
        cJSON *match = read_json(*path), *setup = cJSON_GetObjectItem(match, "setup"), *player;
        fill_in(setup, "rules", *path, "rules");
        fill_in(setup, "map", *path, "maps");
        cJSON_ArrayForEach (player, json_get(setup, "players")) fill_in(player, "bot", *path, "bots");
        Game *game = game_create(setup, NULL, &error);
        if (game && keeps_one_search) game_set_cache(game, 1);
        if (!game || !game_begin(game, &error)) fail(*path, &error);
        play(game, match, *path);
        game_destroy(game);
        cJSON_Delete(match);
    }
    return 0;
}
