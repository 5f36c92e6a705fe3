/* The matches that inputs are tried in. */
#include "fuzz/fuzz.h"
#include "play/plan.h"
#include "store/library.h"

#include <stdlib.h>

enum { TICKS_PLAYED = 32, MOST_TILES_PLAYED = 128 * 128, TRIES_FOR_A_COMMAND = 12 };

#define JSON(...) #__VA_ARGS__

// clang-format off
const char *const stage_texts[STAGE_COUNT] = {
    JSON({"seed": 1, "fog": true,
          "rules": {"extends": "skirmish", "upgrades": {"weapons": {"time": 9}},
                    "units": {"worker": {"time": 8, "speed": 0.4}, "soldier": {"time": 8}, "barracks": {"time": 12},
                              "minerals": {"mining_time": 3}}},
          "map": {"rows": ["................", "................", "................", "................",
                           "................", ".......##.......", "........#.......", "................",
                           "................", "................", "................", "................"]},
          "players": [{"bot": "tactician", "bank": {"minerals": 900, "gas": 300}},
                      {"bot": "random", "bank": {"minerals": 900}}],
          "units": [{"type": "base", "player": 1, "x": 2.5, "y": 2.5}, {"type": "barracks", "player": 1, "x": 2.5, "y": 9.5},
                    {"type": "worker", "player": 1, "x": 4.5, "y": 2.5}, {"type": "worker", "player": 1, "x": 4.5, "y": 3.5},
                    {"type": "soldier", "player": 1, "x": 5.5, "y": 8.5}, {"type": "grenadier", "player": 1, "x": 5.5, "y": 9.5},
                    {"type": "base", "player": 2, "x": 13.5, "y": 2.5}, {"type": "worker", "player": 2, "x": 11.5, "y": 2.5},
                    {"type": "brute", "player": 2, "x": 10.5, "y": 8.5}, {"type": "soldier", "player": 2, "x": 11.5, "y": 9.5},
                    {"type": "minerals", "x": 6.5, "y": 1.5, "amount": 12}, {"type": "minerals", "x": 7.5, "y": 1.5},
                    {"type": "geyser", "x": 9.5, "y": 1.5}]}),
    JSON({"seed": 2, "victory": "none",
          "rules": {"extends": "village", "reflexes": {"mealtime": {"every": 20}, "scent": {"every": 10}},
                    "units": {"villager": {"speed": 0.4}, "tree": {"mining_time": 3}, "bush": {"mining_time": 3}}},
          "map": {"width": 20, "height": 16},
          "players": [{"bot": {"extends": "elder", "graphs": {"council": {"every": 7}}}}, {}],
          "units": [{"type": "hall", "player": 1, "x": 3.5, "y": 3.5},
                    {"type": "villager", "player": 1, "x": 6.5, "y": 3.5, "family": 1},
                    {"type": "villager", "player": 1, "x": 6.5, "y": 4.5, "family": 1},
                    {"type": "villager", "player": 1, "x": 6.5, "y": 5.5, "family": 2},
                    {"type": "villager", "player": 2, "x": 12.5, "y": 5.5, "family": 1}, {"type": "wolf", "x": 14.5, "y": 8.5},
                    {"type": "tree", "x": 8.5, "y": 1.5, "amount": 7}, {"type": "tree", "x": 9.5, "y": 1.5},
                    {"type": "bush", "x": 8.5, "y": 7.5}]}),
};
// clang-format on

const cJSON *stage_setup(Stage stage) {
    static cJSON *setups[STAGE_COUNT];
    Error error;
    if (!setups[stage]) setups[stage] = plan_complete(NULL, cJSON_Parse(stage_texts[stage]), &error);
    require(setups[stage], "a stage must load", &error);
    return setups[stage];
}

static const char *draw_key(const cJSON *table, uint32_t *random) {
    const cJSON *item = cJSON_GetArrayItem(table, draw(random, cJSON_GetArraySize(table)));
    return !item ? "" : item->string ? item->string : cJSON_IsString(item) ? item->valuestring : "";
}

static void draw_arguments(const Game *game, const cJSON *rules, uint32_t *random, cJSON *command) {
    static const char *const tables[] = {"units", "units", "upgrades", "abilities", "resources"};
    GameFacts facts = game_facts(game);
    int32_t units = state_globals(game_state(game), 1)->last_unit % 1000;
    if (!draw(random, 3)) cJSON_AddNumberToObject(command, "target", 1 + draw(random, units));
    if (!draw(random, 5)) cJSON_AddNumberToObject(command, "amount", 1 + draw(random, 20));
    if (!draw(random, 3))
        cJSON_AddStringToObject(command, "type",
                                draw_key(json_get(rules, tables[draw(random, COUNT_OF(tables))]), random));
    if (draw(random, 2)) return;
    cJSON_AddNumberToObject(command, "x", draw(random, facts.width * 4) / 4.0);
    cJSON_AddNumberToObject(command, "y", draw(random, facts.height * 4) / 4.0);
}

static cJSON *draw_any_command(const Game *game, const cJSON *setup, uint32_t *random) {
    static const char *const modes[] = {"replace", "queue", "interrupt"}, *const others[] = {"spawn", "destroy",
                                                                                             "cancel"};
    const cJSON *rules = json_get(setup, "rules");
    const Table *units = &game_state(game)->tables[TABLE_UNITS];
    const Unit *unit = table_after(units, draw(random, units->end));
    const char *action = draw(random, 16) ? draw_key(json_get(rules, "actions"), random) : others[draw(random, 3)];
    cJSON *command = cJSON_CreateObject();
    cJSON_AddNumberToObject(command, "player", unit ? MAX_OF(unit->player, 1) : 1);
    cJSON_AddStringToObject(command, "action", action);
    cJSON_AddStringToObject(command, "mode", modes[draw(random, COUNT_OF(modes))]);
    if (!strcmp(action, "cancel")) {
        cJSON_AddNumberToObject(command, "command", 1 + draw(random, 20));
        return command;
    }
    int32_t address = draw(random, 5);
    if (address == 0) cJSON_AddTrueToObject(command, "faction");
    if (address == 1) cJSON_AddNumberToObject(command, "family", 1 + draw(random, 2));
    if (address > 1 && unit && strcmp(action, "spawn") != 0)
        cJSON_AddItemToObject(command, "units", cJSON_CreateIntArray((int[]){unit->id, 1 + draw(random, 6)}, 2));
    draw_arguments(game, rules, random, command);
    return command;
}

cJSON *draw_command(const Game *game, const cJSON *setup, uint32_t *random) {
    for (int i = 0; i < TRIES_FOR_A_COMMAND; i++) {
        Error error;
        Command command;
        cJSON *json = draw_any_command(game, setup, random);
        bool is_read = game_read_command(game, json, &command, &error);
        free(command.units.items);
        if (is_read) return json;
        cJSON_Delete(json);
    }
    return NULL;
}

void play_on(Game *game, const cJSON *setup, int32_t ticks, uint32_t random) {
    for (int32_t i = 0; i < ticks && !game_is_over(game); i++) {
        Error error;
        Command command = {0};
        cJSON *json = i % 3 == 1 ? draw_command(game, setup, &random) : NULL;
        game_tick(game, &command, json && game_read_command(game, json, &command, &error));
        free(command.units.items);
        cJSON_Delete(json);
    }
}

void require_sound(Game *game) {
    Error error;
    State *copy = state_create();
    state_copy(copy, game_state(game));
    require(state_check(copy, game_names(game), &error), "the engine made a state that cannot be read", &error);
    require(game_restore(game, copy, &error), "the engine made a state that cannot be restored", &error);
    state_destroy(copy);
}

void play_setup(const cJSON *setup) {
    Error error;
    Game *game = game_create(setup, NULL, &error);
    if (game && game_facts(game).width * game_facts(game).height <= MOST_TILES_PLAYED && game_begin(game, &error)) {
        play_on(game, setup, TICKS_PLAYED, (uint32_t)game_names(game)->texts.count);
        require_sound(game);
    }
    game_destroy(game);
}

void play_fork(Stage stage, const cJSON *setup) {
    static Game *parents[STAGE_COUNT];
    Error error;
    if (!parents[stage]) {
        parents[stage] = game_create(stage_setup(stage), NULL, &error);
        require(parents[stage] && game_begin(parents[stage], &error), "a stage must begin", &error);
        play_on(parents[stage], stage_setup(stage), TICKS_PLAYED, 0);
    }
    Game *game = game_create(setup, game_names(parents[stage]), &error);
    if (game && game_restore(game, game_state(parents[stage]), &error)) {
        play_on(game, setup, TICKS_PLAYED, 1);
        require_sound(game);
    }
    game_destroy(game);
}
