/* The JSON Schemas: what a validator makes of them, and that they say what the loader does. */
#include "debrief/game.h"
#include "play/plan.h"
#include "store/library.h"
#include "support/server.h"
#include "trial/scenario.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const titles[] = {"rules", "map", "bot", "setup", "scenario"};

/* It has an object of every sort that a schema describes. */
static const char *const specimen =
    "{'seed': 1, 'units': [{'type': 'u', 'x': 1, 'y': 1}],"
    " 'rules': {'resources': ['r'], 'upgrades': {'up': {'bonus': {}, 'factor': {}}}, 'families': {}, 'victory': {},"
    "  'stats': {'s': {}}, 'statuses': {'st': {'bonus': {'s': {}}, 'triggers': [{'on': 'every', 'effects': []}]}},"
    "  'weapons': {'w': {'range': 64, 'projectile': {'speed': 1}}}, 'ground': {'gr': {'letter': '~'}}, 'ways': {'wa': "
    "{}},"
    "  'abilities': {'ab': {'effects': [{'harm': 1}]}},"
    "  'units': {'u': {'hp': 1, 'look': {}, 'stats': {'s': {}}}, 'b': {'kind': 'building', 'hp': 1},"
    "            'n': {'kind': 'resource', 'yields': 'r', 'amount': 1}},"
    "  'actions': {'a': {'order': true, 'refuse': [{'reason': 'no'}], 'exit': [{'reason': 'done'}],"
    "                    'stack': [{'push': 'a', 'with': {'target': {'from': 'units'}}}]},"
    "              'g': {'for': 'groups', 'step': 'deal', 'deal': {'members': 'a'}}},"
    "  'reflexes': {'f': {'do': 'a'}}, 'start': {'units': [{'type': 'u'}], 'field': [{'type': 'n'}]}},"
    " 'map': {'width': 9, 'height': 9, 'starts': [{'x': 1, 'y': 1}]},"
    " 'players': [{'bot': {'graphs': {'g': {'nodes': {"
    "    'n': {'pick': {'p': {'from': 'units'}}, 'do': {'action': 'wait'}}}}}}},"
    "   {'bot': {'program': true}}]}";

/* The places in this one start with "scenario". It runs as long as any may. */
static const char *const scenario_specimen =
    "{'scenario': {'setup': {'max_ticks': 100000000}, 'inputs': [{'player': 1, 'action': 'wait', 'when': 'over'}],"
    " 'expect': [{'finally': {'for': 'worker', 'if': 'is_idle'}}, {'never': {'if': 'over'}}]}}";

#define NODE "players/0/bot/graphs/g/nodes/n"

/* Each object of a schema, and where the specimen has one. Between them, those places take all its keys. */
static const struct Object {
    const char *schema, *path, *places[3];
    const char *name; /* of the specimen's, that it takes besides */
} sites[] = {
    {"rules", "", {"rules"}},
    {"rules", "properties/families", {"rules/families"}},
    {"rules", "properties/start", {"rules/start"}},
    {"rules", "properties/start/properties/units/items", {"rules/start/units/0"}},
    {"rules", "properties/start/properties/field/items", {"rules/start/field/0"}},
    {"rules", "definitions/type", {"rules/units/u", "rules/units/b", "rules/units/n"}},
    {"rules", "definitions/type/properties/stats/additionalProperties", {"rules/units/u/stats/s"}},
    {"rules", "definitions/look", {"rules/units/u/look"}},
    {"rules", "definitions/bonus", {"rules/upgrades/up/bonus"}, "s"},
    {"rules", "definitions/bonus/additionalProperties", {"rules/statuses/st/bonus/s"}},
    {"rules", "definitions/factor", {"rules/upgrades/up/factor"}},
    {"rules", "properties/victory", {"rules/victory"}},
    {"rules", "definitions/stat", {"rules/stats/s"}},
    {"rules", "definitions/status", {"rules/statuses/st"}},
    {"rules", "definitions/weapon", {"rules/weapons/w"}},
    {"rules", "definitions/weapon/properties/projectile", {"rules/weapons/w/projectile"}},
    {"rules", "definitions/ground", {"rules/ground/gr"}},
    {"rules", "definitions/way", {"rules/ways/wa"}},
    {"rules", "definitions/effect", {"rules/abilities/ab/effects/0"}},
    {"rules", "definitions/triggers/items", {"rules/statuses/st/triggers/0"}},
    {"rules", "definitions/upgrade", {"rules/upgrades/up"}},
    {"rules", "definitions/ability", {"rules/abilities/ab"}},
    {"rules", "definitions/action", {"rules/actions/a"}},
    {"rules", "definitions/action/properties/refuse/items", {"rules/actions/a/refuse/0"}},
    {"rules", "definitions/action/properties/exit/items", {"rules/actions/a/exit/0"}},
    {"rules", "definitions/action/properties/deal", {"rules/actions/g/deal"}},
    {"rules", "definitions/stacking", {"rules/actions/a/stack/0"}},
    {"rules", "definitions/arguments", {"rules/actions/a/stack/0/with"}},
    {"rules", "definitions/pick", {"rules/actions/a/stack/0/with/target"}},
    {"rules", "definitions/reflex", {"rules/reflexes/f"}},
    {"map", "", {"map"}},
    {"map", "definitions/point", {"map/starts/0"}},
    {"map", "definitions/placement", {"units/0"}},
    {"bot", "", {"players/0/bot"}},
    {"bot", "definitions/graph", {"players/0/bot/graphs/g"}},
    {"bot", "definitions/node", {NODE}},
    {"bot", "definitions/node/properties/do", {NODE "/do"}},
    {"bot", "definitions/pick", {NODE "/pick/p"}},
    {"setup", "", {""}},
    {"setup", "definitions/player", {"players/0"}},
    {"setup", "definitions/player/properties/bot/anyOf/2", {"players/1/bot"}},
    {"scenario", "", {"scenario"}},
    {"scenario", "definitions/expectation", {"scenario/expect/0"}},
    {"scenario", "definitions/condition/then", {"scenario/expect/1/never"}},
};

static const cJSON *schema_of(const char *title) {
    return json_of(library_schema(title, &(Error){0})->bytes);
}

/* What the loader says of the specimen with one more member; "" if it finds no fault. */
static const char *complaint(const char *place, const char *key, cJSON *value) {
    bool is_scenario = !strncmp(place, "scenario", strlen("scenario"));
    cJSON *json = cJSON_Parse(json_quotes(is_scenario ? scenario_specimen : specimen));
    json_put((cJSON *)json_at(json, place), key, value);
    Error error = {0};
    if (is_scenario) {
        Scenario scenario;
        scenario_load(&scenario, NULL, cJSON_Duplicate(json->child, true), &error);
        scenario_free(&scenario);
    } else if ((json = plan_complete(NULL, json, &error))) {
        game_destroy(game_create(json, NULL, &error));
    }
    cJSON_Delete(json);
    return test_format("%s", error.detail);
}

/* The loader ends a complaint about a word with all that it would take. */
static void note_choices(const char *detail, cJSON *set) {
    assert_contains(detail, "(of: ");
    char *list = test_format("%s", strstr(detail, "(of: ") + strlen("(of: ")), *rest;
    for (char *word = strtok_r(list, " )", &rest); word; word = strtok_r(NULL, " )", &rest))
        json_put(set, word, cJSON_CreateTrue());
}

/* Takes the set. `listed` has the words as its keys, or as its items beside a null. */
static void expect_words(const cJSON *listed, cJSON *set) {
    cJSON *words = cJSON_CreateObject();
    for (const cJSON *item = listed->child; item; item = item->next)
        if (!cJSON_IsNull(item)) json_put(words, item->string ? item->string : item->valuestring, cJSON_CreateTrue());
    ck_assert_msg(cJSON_Compare(words, set, true), "the schema has %s, and the loader %s", json_printed(words),
                  json_printed(set));
    cJSON_Delete(words);
    cJSON_Delete(set);
}

static void note_step(void *set, const Term *term) {
    if (!strcmp(term->group, "core step")) json_put(set, term->name, cJSON_CreateTrue());
}

static void check_enum(const char *place, const cJSON *property) {
    cJSON *set = cJSON_CreateObject();
    if (!strcmp(property->string, "step"))
        game_each_term(note_step, set);
    else
        note_choices(complaint(place, property->string, cJSON_CreateString("zz")), set);
    expect_words(json_at(property, "enum"), set);
}

static bool is_out_of_range(const char *place, const char *key, double value) {
    const char *detail = complaint(place, key, cJSON_CreateNumber(value));
    return strstr(detail, "out of range") || strstr(detail, "over the limit") || strstr(detail, "reads format");
}

/* A player's number is bounded by the match, not by the schema. */
static void check_range(const char *place, const cJSON *property) {
    const char *key = property->string;
    double low = real_at(property, "minimum"), high = real_at(property, "maximum");
    double step = strstr(print_at(property, "type"), "integer") ? 1 : 0.001;
    ck_assert_msg(!is_out_of_range(place, key, low) && is_out_of_range(place, key, low - step), "%s/%s", place, key);
    if (!strcmp(key, "player")) return;
    ck_assert_msg(!is_out_of_range(place, key, high) && is_out_of_range(place, key, high + step), "%s/%s", place, key);
}

TEST_EACH(a_schema_has_the_keys_words_and_ranges_of_the_loader, i, COUNT_OF(sites)) {
    const struct Object *site = &sites[i];
    const cJSON *properties = json_at(json_at(schema_of(site->schema), site->path), "properties");
    cJSON *keys = cJSON_CreateObject();
    for (int n = 0; n < COUNT_OF(site->places) && site->places[n]; n++) {
        const char *place = site->places[n];
        note_choices(complaint(place, "zz", cJSON_CreateTrue()), keys);
        for (const cJSON *property = properties->child; property; property = property->next) {
            if (json_get(property, "enum")) check_enum(place, property);
            if (json_get(property, "maximum") &&
                !strstr(complaint(place, property->string, cJSON_CreateNull()), "unknown field"))
                check_range(place, property);
        }
    }
    if (site->name) cJSON_Delete(cJSON_DetachItemFromObject(keys, site->name));
    expect_words(properties, keys);
}

static int count_closed_objects(const cJSON *node) {
    int count = cJSON_IsFalse(json_get(node, "additionalProperties"));
    for (const cJSON *child = node->child; child; child = child->next) count += count_closed_objects(child);
    return count;
}

TEST(every_object_of_the_schemas_is_held_against_the_loader) {
    int count = 0;
    for (int i = 0; i < COUNT_OF(titles); i++) count += count_closed_objects(schema_of(titles[i]));
    for (int i = 0; i < COUNT_OF(sites); i++) count += sites[i].name != NULL;
    ck_assert_int_eq(count, COUNT_OF(sites));
    ck_assert_str_eq(complaint("", "name", cJSON_CreateString("sound")), "");
    ck_assert_str_eq(complaint("scenario", "name", cJSON_CreateString("sound")), "");
}

/* Validates the files that a pattern names, and prints the name of one for each fault in it. */
static Outcome validate(const char *title, const char *folder, const char *pattern) {
    const char *root = test_keep(getcwd(NULL, 0));
    return shell(
        "cd '%s' && set -- && for file in %s; do set -- \"$@\" -i \"$file\"; done &&"
        " /usr/bin/jsonschema --output pretty --base-uri 'file://%s/schema/' \"$@\" '%s/schema/%s.schema.json'",
        folder ? test_format("%s/%s", root, folder) : ".", pattern, root, root, title);
}

TEST_EACH(every_shipped_document_is_valid, kind, DOCUMENT_KIND_COUNT) {
    const char *folder = test_format("sim/data/%s", document_folders[kind]);
    assert_contains(expect_exit(validate(titles[kind], folder, "*.json"), 0).out, "SUCCESS");
}

TEST(every_recipe_is_valid) {
    assert_contains(expect_exit(validate("scenario", "examples/mechanics", "*.json"), 0).out, "SUCCESS");
}

/* The first of each is valid. */
static const char *const samples[][7] = {
    {"{'extends': 'skirmish', 'units': {'brute': null, 'воин': {'hp': null}}, 'actions': {'move': {'step': null}}}",
     "{}", "{'units': {'u': {'hitpoints': 1}}}", "{'units': {'u': {'speed': 1}}}", "{'units': {'a b': {}}}",
     "{'units': {}, 'actions': {'a': {'step': 'fly'}}}", "{'units': {}, 'actions': {'a': {'exit': [{}]}}}"},
    {"{'extends': 'duel', 'starts': null}", "{'width': 9}", "{'rows': ['. ']}",
     "{'rows': ['.'], 'starts': [{'x': 1}]}"},
    {"{'extends': 'rush', 'graphs': {'g': null, 'h': {'nodes': {'n': {'pick': {'p': null}}}}}}", "{}",
     "{'graphs': {'g': {'nodes': {'n': {'then': 'm'}}}}}", "{'graphs': {'g': {'nodes': {'n': {'set': {'m': 1}}}}}}"},
    {NULL, "{'clock': 'fast'}", "{'rules': {'extends': 'skirmish', 'unit': {}}}", "{'players': [{'bot': {}}]}",
     "{'units': [{'type': 'worker'}]}"},
    {"{'setup': {}, 'inputs': [{'action': 'wait', 'when': ['over']}], 'expect': [{'never': {'event': 'died'}}]}",
     "{'setup': {}, 'expect': []}", "{'setup': {'clock': 'fast'}, 'expect': [{'never': 'over'}]}",
     "{'setup': {}, 'expect': [{'never': 'over', 'always': 'over'}]}",
     "{'setup': {}, 'expect': [{'never': {'if': 'over', 'of': 'worker'}}]}",
     "{'setup': {}, 'inputs': [{'action': 'wait', 'tick': 1, 'when': 'over'}], 'expect': [{'never': 'over'}]}"},
};

TEST_EACH(a_patch_is_valid_and_a_mistake_is_not, kind, COUNT_OF(titles)) {
    scratch_write("0.json", json_quotes(samples[kind][0] ? samples[kind][0] : specimen));
    int count = 1;
    for (; count < COUNT_OF(samples[kind]) && samples[kind][count]; count++)
        scratch_write(test_format("%d.json", count), json_quotes(samples[kind][count]));
    Outcome outcome = expect_exit(validate(titles[kind], NULL, "?.json"), 1);
    ck_assert_str_eq(outcome.out, "===[SUCCESS]===(0.json)===\n");
    while (--count) assert_contains(outcome.err, test_format("===[ValidationError]===(%d.json)===", count));
}

TEST(the_service_and_the_command_line_give_the_same_schemas) {
    Server *server = server_start("a.db");
    for (int i = 0; i < COUNT_OF(titles); i++) {
        const char *file = test_read(test_format("schema/%s.schema.json", titles[i]), NULL);
        ck_assert(!strcmp(cli_ok("show", "schema", titles[i]), file));
        ck_assert(!strcmp(call(server->client, .route = test_format("GET /schema/%s", titles[i]))->body, file));
        ck_assert(
            !strcmp(call(server->client, .route = test_format("GET /schema/%s.schema.json", titles[i]))->body, file));
    }
    expect_problem(call(server->client, .route = "GET /schema/unit"), 404, "not_found");
}
