#include "trial/scenario.h"

#include "base/json_edit.h"
#include "play/plan.h"
#include "sql/sandbox.h"

#include <stdlib.h>

enum { SCENARIO_FORMAT = 1, MOST_INPUTS = 1000000, ABOUT_BYTES = 4096 };

#define X(constant, key) key,
const char *const expectation_keys[EXPECT_KIND_COUNT] = {EXPECTATIONS(X)};
#undef X

static int32_t kept_tick(const cJSON *setup) {
    const cJSON *tick = json_get(cJSON_GetArrayItem(json_get(json_get(setup, "state"), "globals"), 0), "tick");
    return cJSON_IsNumber(tick) ? MAX_OF(0, MIN_OF(tick->valueint, LIMIT_MATCH_TICKS)) : 0;
}

/* A test must not depend on luck, so the seed is 1 unless it is given. The match lasts as long as the scenario needs.
 */
static bool load_setup(Scenario *scenario, Db *db, Reader *reader) {
    const cJSON *document = scenario->document, *given = json_need(reader, document, "setup");
    int32_t first = kept_tick(given),
            ticks = json_int(reader, json_get(document, "ticks"), 0, LIMIT_MATCH_TICKS - first, -1);
    json_table(reader, given, LIMIT_LIST);
    if (reader->failed) return false;
    cJSON *setup = cJSON_Duplicate(given, true);
    if (!json_get(setup, "seed")) json_put(setup, "seed", cJSON_CreateNumber(1));
    if (!json_get(setup, "max_ticks") && first + ticks >= DEFAULT_MAX_TICKS)
        json_put(setup, "max_ticks",
                 cJSON_CreateNumber(MIN_OF(first + (ticks < 0 ? DEFAULT_MAX_TICKS : ticks + 1), LIMIT_MATCH_TICKS)));
    if (!(scenario->setup = plan_complete(db, setup, reader->error)) ||
        !(scenario->game = game_create(scenario->setup, NULL, reader->error)) ||
        !game_begin(scenario->game, reader->error)) {
        error_nest(reader->error, "/setup");
        return !(reader->failed = true);
    }
    warnings_append(&scenario->warnings, game_warnings(scenario->game));
    for (int32_t i = 0; i < scenario->warnings.count; i++) error_nest(&scenario->warnings.items[i].about, "/setup");
    scenario->last_tick = ticks < 0 ? game_facts(scenario->game).max_ticks : first + ticks;
    return true;
}

static void load_seeds(Scenario *scenario, Reader *reader) {
    const cJSON *seeds = json_get(scenario->document, "seeds");
    if (cJSON_IsString(seeds)) {
        if (!reader->failed && !seeds_parse(seeds->valuestring, &scenario->seeds, reader->error))
            json_blame(reader, seeds);
    } else if (cJSON_IsArray(seeds)) {
        if (!json_list(reader, seeds, MOST_SEEDS)) json_fail(reader, seeds, ERROR_INVALID, "give at least one seed");
        JSON_EACH (seed, reader, seeds)
            VEC_PUSH(&scenario->seeds, (uint32_t)json_integer(reader, seed, 0, UINT32_MAX, 0));
    } else {
        VEC_PUSH(&scenario->seeds,
                 (uint32_t)json_integer(reader, seeds, 0, UINT32_MAX, game_facts(scenario->game).seed));
    }
}

static void read_when(Scenario *scenario, Reader *reader, When *when, const cJSON *json) {
    when_read(when, reader, json, scenario->game, 0);
    Error place = {0};
    json_blame(&(Reader){reader->root, &place, false}, json);
    if (!reader->failed) when_review(when, scenario->game, INT32_MAX, place.pointer, &scenario->warnings);
}

static void load_input(Scenario *scenario, Reader *reader, const cJSON *json) {
    int32_t first = game_facts(scenario->game).first_tick + 1;
    const cJSON *tick = json_get(json, "tick"), *when = json_get(json, "when");
    VEC_PUSH(&scenario->inputs, (ScenarioInput){cJSON_Duplicate(json, true)});
    ScenarioInput *input = &scenario->inputs.items[scenario->inputs.count - 1];
    if (tick && when) json_fail(reader, when, ERROR_INVALID, "give \"tick\" or \"when\", not both");
    input->tick = json_int(reader, tick, first, LIMIT_MATCH_TICKS, when ? 0 : first);
    if (when) read_when(scenario, reader, &input->when, when);
    if (reader->failed) return;
    cJSON_DeleteItemFromObjectCaseSensitive(input->json, "when");
    cJSON_DeleteItemFromObjectCaseSensitive(input->json, "key");
    json_settle_numbers(input->json);
    if ((reader->failed = !game_read_command(scenario->game, input->json, &input->command, reader->error)))
        error_nest(reader->error, "/inputs/%d", scenario->inputs.count - 1);
    if (input->command.is_decision) game_expect_outside(scenario->game);
    input->command.input = scenario->inputs.count;
}

static void load_expectation(Scenario *scenario, Reader *reader, const cJSON *json) {
#define X(constant, key) " " key
    json_object(reader, json, "about from to count" EXPECTATIONS(X));
#undef X
    VEC_PUSH(&scenario->expectations, (Expectation){json});
    Expectation *expectation = &scenario->expectations.items[scenario->expectations.count - 1];
    int kinds = 0;
    for (ExpectationKind kind = 0; kind < EXPECT_KIND_COUNT; kind++)
        if (json_get(json, expectation_keys[kind]) && !kinds++) expectation->kind = kind;
    if (kinds != 1)
        json_fail(reader, json, ERROR_INVALID,
                  "give just one of \"always\", \"finally\", \"eventually\", \"never\" and \"sql\"");
    const cJSON *subject = json_get(json, expectation_keys[expectation->kind]), *count = json_get(json, "count");
    json_text(reader, json_get(json, "about"), ABOUT_BYTES, NULL);
    int32_t first = game_facts(scenario->game).first_tick;
    expectation->from = json_int(reader, json_get(json, "from"), first, scenario->last_tick, first);
    expectation->to = json_int(reader, json_get(json, "to"), expectation->from, INT32_MAX, INT32_MAX);
    expectation->count = json_int(reader, count, expectation->kind == EXPECT_EVENTUALLY, LIMIT_UNITS, 1);
    if (expectation->kind == EXPECT_SQL)
        json_text(reader, subject, SQL_MOST_TEXT_BYTES, NULL);
    else if (!reader->failed)
        read_when(scenario, reader, &expectation->when, subject);
    if (count && (expectation->kind == EXPECT_NEVER || !(expectation->when.of || expectation->when.unit)))
        json_fail(reader, count, ERROR_INVALID,
                  "\"count\" goes with \"always\", \"finally\" or \"eventually\", and a condition that has \"for\"");
}

bool scenario_load(Scenario *scenario, Db *db, cJSON *document, Error *error) {
    *scenario = (Scenario){document};
    Reader reader = {document, error, false};
    const cJSON *format = json_get(document, "format"), *inputs = json_get(document, "inputs"),
                *expect = json_get(document, "expect");
    if (json_int(&reader, format, 1, INT32_MAX, SCENARIO_FORMAT) > SCENARIO_FORMAT)
        json_fail(&reader, format, ERROR_NEWER_FORMAT, "this release reads format %d only; upgrade Debrief",
                  SCENARIO_FORMAT);
    json_object(&reader, document, "$schema format name about setup inputs ticks seeds expect");
    json_text(&reader, json_get(document, "name"), LIMIT_TITLE_BYTES, NULL);
    json_text(&reader, json_get(document, "about"), ABOUT_BYTES, NULL);
    if (!json_list(&reader, expect, LIMIT_LIST))
        json_fail(&reader, expect ? expect : document, ERROR_INVALID,
                  "a scenario that expects nothing cannot fail; list something under \"expect\"");
    if (!load_setup(scenario, db, &reader)) return false;
    load_seeds(scenario, &reader);
    json_list(&reader, inputs, MOST_INPUTS);
    JSON_EACH (input, &reader, inputs) load_input(scenario, &reader, input);
    JSON_EACH (expectation, &reader, expect) load_expectation(scenario, &reader, expectation);
    return !reader.failed;
}

void scenario_free(Scenario *scenario) {
    for (int32_t i = 0; i < scenario->inputs.count; i++) {
        cJSON_Delete(scenario->inputs.items[i].json);
        when_free(&scenario->inputs.items[i].when);
        free(scenario->inputs.items[i].command.units.items);
    }
    for (int32_t i = 0; i < scenario->expectations.count; i++) when_free(&scenario->expectations.items[i].when);
    free(scenario->inputs.items);
    free(scenario->expectations.items);
    free(scenario->seeds.items);
    free(scenario->warnings.items);
    game_destroy(scenario->game);
    cJSON_Delete(scenario->setup);
    cJSON_Delete(scenario->document);
}
