/* Playing a scene, and reading its state. */
#include "support/scene_parts.h"

#include <math.h>
#include <stdlib.h>

void scene_fail(const Scene *scene, const char *format, ...) {
    FORMATTED(text, format);
    const char *events = scene_show(scene, "tick>%d", scene_now(scene) - 3);
    ck_abort_msg("tick %d: %s\n%s", scene_now(scene), text, events + MAX_OF(strlen(events), 3000) - 3000);
    abort();
}

static void release(void *thing) {
    Scene *scene = thing;
    game_destroy(scene->game);
    game_destroy(scene->twin);
    input_queue_free(&scene->inputs);
    void *blocks[] = {scene->log.events.items, scene->log.steps.items, scene->log.values.items,
                      scene->actions.items,    scene->tops.items,      scene};
    for (int i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
}

static void check_and_restore(Scene *scene) {
    Error error;
    scene_require(scene, state_check(scene_state(scene), game_names(scene->game), &error), "%s", error.detail);
    scene_check_invariants(scene);
    scene_require(scene, game_restore(scene->twin, scene_state(scene), &error), "%s", error.detail);
}

Scene *scene_open(const cJSON *setup) {
    Error error = {0};
    Scene *scene = memory_alloc(1, sizeof *scene);
    *scene = (Scene){.setup = setup, .game = game_create(setup, NULL, &error), .check_period = 1};
    test_defer(release, scene);
    ck_assert_msg(scene->game && game_begin(scene->game, &error), "%s: %s", error.pointer, error.detail);
    scene->twin = game_create(setup, game_names(scene->game), &error);
    game_set_cache(scene->twin, 1);
    scene_record(scene, false);
    check_and_restore(scene);
    return scene;
}

Scene *scene_create(const char *format, ...) {
    FORMATTED(text, format);
    return scene_open(scene_setup("%s", text));
}

void scene_fork(Scene *scene, const char *patch) {
    cJSON *change = scene_parse(test_format("{'rules': %s}", patch));
    scene->setup = scene_patch(scene->setup, change);
    cJSON_Delete(change);
    Game **games[] = {&scene->twin, &scene->game};
    for (int i = 0; i < COUNT_OF(games); i++) {
        Error error = {0};
        Game *fork = game_create(scene->setup, game_names(scene->game), &error);
        scene_require(scene, fork && game_restore(fork, scene_state(scene), &error), "%s", error.detail);
        game_destroy(*games[i]);
        *games[i] = fork;
    }
    game_set_cache(scene->twin, 1);
}

void scene_check_every(Scene *scene, int32_t ticks) {
    scene->check_period = ticks;
}

static void expand_range(cJSON *command) {
    char *range = cJSON_GetStringValue(json_get(command, "units"));
    if (!range || *range > '9') return;
    long first = strtol(range, &range, 10), last = labs(strtol(range, NULL, 10));
    cJSON *units = cJSON_CreateArray();
    for (long id = first; id <= last; id++) cJSON_AddItemToArray(units, cJSON_CreateNumber((double)id));
    cJSON_ReplaceItemInObject(command, "units", units);
}

int32_t scene_try(Scene *scene, const char *text, Error *error) {
    cJSON *json = scene_parse(text);
    if (!cJSON_HasObjectItem(json, "player")) cJSON_AddNumberToObject(json, "player", 1);
    expand_range(json);
    Command command;
    bool is_sound = game_read_command(scene->game, json, &command, error);
    int32_t tick = json_get(json, "tick") ? json_get(json, "tick")->valueint : scene_now(scene) + 1;
    cJSON_Delete(json);
    if (!is_sound) {
        free(command.units.items);
        return 0;
    }
    command.input = ++scene->last_input;
    scene_require(scene, game_check_command(scene->game, &command, error), "%s", error->detail);
    input_queue_add(&scene->inputs, (QueuedInput){tick, command});
    return command.input;
}

int32_t scene_send(Scene *scene, const char *format, ...) {
    FORMATTED(text, format);
    Error error;
    int32_t input = scene_try(scene, text, &error);
    scene_require(scene, input, "%s in: %s", error.detail, text);
    return input;
}

static const char *difference(const State *state, const State *other) {
    for (int id = 0; id < TABLE_COUNT; id++)
        for (int32_t slot = 0; slot < MIN_OF(state->tables[id].end, other->tables[id].end); slot++) {
            const int32_t *cells = table_cells(&state->tables[id], slot),
                          *others = table_cells(&other->tables[id], slot);
            for (int32_t field = 0; field < table_specs[id].field_count; field++)
                if (cells[field] != others[field])
                    return test_format("%s %d: %s is %d, not %d", table_specs[id].name, cells[0],
                                       table_specs[id].fields[field].name, others[field], cells[field]);
        }
    return "the length of a table";
}

static void step(Scene *scene) {
    scene_require(scene, !game_is_over(scene->game), "the match is over");
    input_queue_take(&scene->inputs, scene_now(scene) + 1);
    game_tick(scene->game, scene->inputs.due.items, scene->inputs.due.count);
    game_tick(scene->twin, scene->inputs.due.items, scene->inputs.due.count);
    scene_record(scene, true);
    const State *state = scene_state(scene), *twins = game_state(scene->twin);
    scene_require(scene, state_hash(state) == state_hash(twins), "the twin differs in %s", difference(state, twins));
    if (scene_now(scene) % scene->check_period == 0) check_and_restore(scene);
}

static CommandEvent play(Scene *scene, const char *text) {
    int32_t input = scene_send(scene, "%s", text);
    step(scene);
    const Event *event = game_events(scene->game)->list.items;
    while (event->kind != EVENT_COMMAND || event->command.input != input) event++;
    return event->command;
}

CommandEvent scene_order(Scene *scene, const char *format, ...) {
    FORMATTED(text, format);
    CommandEvent fate = play(scene, text);
    scene_require(scene, fate.status == WORD_APPLIED, "%s for: %s", scene_text(scene, fate.reason), text);
    return fate;
}

const char *scene_refusal(Scene *scene, const char *format, ...) {
    FORMATTED(text, format);
    return scene_text(scene, play(scene, text).reason);
}

void scene_run(Scene *scene, int32_t ticks) {
    while (ticks-- > 0 && !game_is_over(scene->game)) step(scene);
}

int32_t scene_run_until(Scene *scene, int32_t most, const char *filter, ...) {
    FORMATTED(text, filter);
    for (int32_t ticks = 0; ticks < most; ticks++) {
        int32_t from = scene->log.events.count;
        step(scene);
        if (scene_count_since(scene, from, text)) return scene_now(scene);
    }
    scene_fail(scene, "no \"%s\" in %d ticks", text, most);
}

int32_t scene_run_until_orders_end(Scene *scene, int32_t most) {
    for (int32_t ticks = 0; scene->inputs.waiting.count || scene_state(scene)->tables[TABLE_ORDERS].live; ticks++) {
        scene_require(scene, ticks < most, "orders are still owed after %d ticks", most);
        step(scene);
    }
    return scene_now(scene);
}

const Game *scene_game(const Scene *scene) {
    return scene->game;
}

const State *scene_state(const Scene *scene) {
    return game_state(scene->game);
}

int32_t scene_now(const Scene *scene) {
    return state_tick(scene_state(scene));
}

const char *scene_text(const Scene *scene, Name name) {
    return name ? names_text(game_names(scene->game), name) : "";
}

double scene_figure(const Scene *scene, const char *path) {
    return real_at(json_get(scene->setup, "rules"), path);
}

const Unit *scene_find_unit(const Scene *scene, int32_t id) {
    EACH_ROW (const Unit, unit, scene_state(scene), TABLE_UNITS)
        if (unit->id == id) return unit;
    return NULL;
}

const Unit *scene_unit(const Scene *scene, int32_t id) {
    const Unit *unit = scene_find_unit(scene, id);
    scene_require(scene, unit, "unit %d is not alive", id);
    return unit;
}

double scene_distance(const Scene *scene, int32_t unit, double x, double y) {
    Point at = unit_position(scene_unit(scene, unit));
    return hypot((double)at.x / ONE - x, (double)at.y / ONE - y);
}

const char *scene_activity(const Scene *scene, int32_t unit) {
    return scene_text(scene, scene_unit(scene, unit)->activity);
}

const char *scene_stack(const Scene *scene, int32_t unit) {
    const char *text = "";
    EACH_LINKED (const Frame, frame, scene_state(scene), TABLE_FRAMES, scene_unit(scene, unit)->body, next)
        text = test_format("%s%s%s", scene_text(scene, frame->action), *text ? " " : "", text);
    return text;
}

int64_t scene_bank(const Scene *scene, int32_t player, const char *resource) {
    const State *state = scene_state(scene);
    Name name = names_find(game_names(scene->game), resource);
    scene_require(scene, name, "the rules have no %s", resource);
    int64_t total = state_stock(state, state_players(state, player)->stock, name);
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        if (unit->player == player && !unit->site) total += state_stock(state, unit->stock, name);
    return total;
}

const SceneLog *scene_log(const Scene *scene) {
    return &scene->log;
}
