/* Scenarios: their conditions, their inputs and their kept states. One that loads is judged. */
#include "base/json_edit.h"
#include "fuzz/fuzz.h"
#include "trial/verdict.h"

enum { TICKS_BEFORE_KEEPING = 24, TICKS_JUDGED = 24, MOST_TILES_JUDGED = 128 * 128 };

#define JSON(...) #__VA_ARGS__

// clang-format off
static const char *const outline = JSON({"seeds": "1-2",
    "inputs": [{"player": 1, "action": "move", "units": "units(unit)", "x": 3, "y": 7},
               {"when": {"for": "unit", "if": "hp < max_hp"}, "player": 1, "action": "attack", "units": [3], "target": "enemies"}],
    "expect": [{"always": {"for": "unit", "player": 1, "fog": true, "if": ["hp > 0", "gap(target) < 99 or elapsed > 3"]}, "count": 2},
               {"finally": {"unit": 3, "if": "distance(unit(4), home) > size(enemies_near(5))", "lasting": 3}},
               {"eventually": {"event": {"view": "action_spans", "action": "gather"}, "if": "carried > 0"}},
               {"never": {"view": "decision_steps", "passed": true, "depth": 2}},
               {"never": {"event": "push", "unit_id": 3}}, {"never": "won or over"}]});
// clang-format on

/* Each stage from its start, and from a state in which much is under way. */
static void seed_scenarios(void) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        Error error;
        cJSON *scenario = cJSON_Parse(outline), *setup = cJSON_Parse(stage_texts[stage]);
        json_put(scenario, "setup", setup);
        keep_json(scenario);
        Game *game = game_create(stage_setup(stage), NULL, &error);
        require(game && game_begin(game, &error), "a stage must begin", &error);
        play_on(game, stage_setup(stage), TICKS_BEFORE_KEEPING, 0);
        cJSON_DeleteItemFromObjectCaseSensitive(setup, "units");
        json_put(setup, "state", game_keep_state(game));
        keep_json(scenario);
        game_destroy(game);
        Scenario loaded;
        require(scenario_load(&loaded, NULL, scenario, &error), "a seed must load", &error);
        scenario_free(&loaded);
    }
}

static void judge(Scenario *scenario) {
    Error error;
    GameFacts facts = game_facts(scenario->game);
    if (facts.width * facts.height > MOST_TILES_JUDGED || facts.first_tick > 10000) return;
    scenario->last_tick = MIN_OF(scenario->last_tick, facts.first_tick + TICKS_JUDGED);
    Verdict verdict = {scenario->seeds.items[0]};
    verdict_reach(&verdict, scenario, NULL, false, NULL, &error);
    verdict_free(&verdict);
    play_on(scenario->game, scenario->setup, facts.first_tick + TICKS_JUDGED, 0);
    require_sound(scenario->game);
}

/* SQL is left out: it is SQLite's to parse. */
static void run_scenarios(const Text *input) {
    Error error;
    Scenario scenario;
    cJSON *document = strstr(input->bytes, "\"sql\"") ? NULL : json_parse(input->bytes, input->length, &error);
    if (!document) return;
    if (scenario_load(&scenario, NULL, document, &error)) judge(&scenario);
    scenario_free(&scenario);
}

const Target scenarios_target = {"scenarios", seed_scenarios, run_scenarios, mutate_json};
