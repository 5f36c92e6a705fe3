/* Mistakes in documents and commands, and files as people really save them. */
#include "debrief/moving_ai.h"
#include "support/scene.h"

typedef struct Mistake {
    const char *text, *code, *pointer, *detail;
} Mistake;

static void assert_error(const Error *error, const Mistake *mistake) {
    ck_assert_msg(!strcmp(error_specs[error->code].code, mistake->code) && !strcmp(error->pointer, mistake->pointer) &&
                      strstr(error->detail, json_quotes(mistake->detail)),
                  "%s gives %s at \"%s\": %s", mistake->text, error_specs[error->code].code, error->pointer,
                  error->detail);
}

#define NEAREST(name) "the nearest known is '" name "'"
#define ACTION(fields) "{'actions': {'new': {" fields "}}}"
#define EFFECT(fields) "{'abilities': {'new': {'effects': [{" fields "}]}}}"
#define ON(moment) "'triggers': [{'on': '" moment "', 'effects': []}]"

/* Merge patches on skirmish. */
static const Mistake in_rules[] = {
    {"{'unit': {}}", "unknown_field", "/unit", NEAREST("units")},
    {"{'format': 2, 'novelty': 1}", "newer_format", "/format", "upgrade"},
    {"{'units': null}", "invalid", "", "'units' is missing"},
    {"{'units': {'worker': {'sped': 1}}}", "unknown_field", "/units/worker/sped", NEAREST("speed")},
    {"{'units': {'worker': {'hp': '40'}}}", "invalid", "/units/worker/hp", "expected a number, not a string"},
    {"{'units': {'worker': {'hp': 1.5}}}", "invalid", "/units/worker/hp", "whole number"},
    {"{'units': {'worker': {'speed': 3}}}", "invalid", "/units/worker/speed", "0 and 0.4"},
    {"{'units': {'worker': {'cost': {'minrals': 1}}}}", "unknown_name", "/units/worker/cost/minrals",
     NEAREST("minerals")},
    {"{'units': {'worker': {'makes': ['base', 'Baracks']}}}", "unknown_name", "/units/worker/makes/1",
     NEAREST("barracks")},
    {"{'units': {'worker': {'reflexes': ['engag']}}}", "unknown_name", "/units/worker/reflexes/0", NEAREST("engage")},
    {"{'units': {'base': {'kind': 'bulding'}}}", "unknown_name", "/units/base/kind", NEAREST("building")},
    {"{'units': {'a/b~': {'hp': 1}}}", "invalid", "/units/a~1b~0", "letters, digits"},
    {"{'units': {'new': 7}}", "invalid", "/units/new", "expected an object"},
    {"{'upgrades': {'worker': {}}}", "invalid", "/upgrades/worker", "unit type too"},
    {"{'actions': {'cancel': {}}}", "invalid", "/actions/cancel", "built-in"},
    {EFFECT(""), "invalid", "/abilities/new/effects/0", "just one of"},
    {EFFECT("'harm': 1, 'heal': 1"), "invalid", "/abilities/new/effects/0", "just one of"},
    {EFFECT("'harm': 1, 'count': 2"), "unknown_field", "/abilities/new/effects/0/count", "pierces"},
    {EFFECT("'harm': 1, 'at': 'point'"), "invalid", "/abilities/new/effects/0/at", "goes with 'within'"},
    {EFFECT("'harm': 1, 'to': 'point'"), "invalid", "/abilities/new/effects/0/to", "a unit or a group"},
    {EFFECT("'harm': 1, 'to': 'self', 'within': 1"), "invalid", "/abilities/new/effects/0/within", "not both"},
    {EFFECT("'spawn': 'wroker'"), "unknown_name", "/abilities/new/effects/0/spawn", NEAREST("worker")},
    {EFFECT("'change': {'minerals': 1}"), "unknown_name", "/abilities/new/effects/0/change/minerals", "unknown stat"},
    {EFFECT("'give': 1"), "invalid", "/abilities/new/effects/0/give", "a unit is needed"},
    {EFFECT("'remove': false"), "invalid", "/abilities/new/effects/0/remove", "write true"},
    {"{'units': {'worker': {" ON("shed") "}}}", "invalid", "/units/worker/triggers/0/on", "of a status"},
    {"{'units': {'worker': {" ON("built") "}}}", "invalid", "/units/worker/triggers/0/on", "only a building"},
    {"{'statuses': {'new': {" ON("born") "}}}", "invalid", "/statuses/new/triggers/0/on", "use 'gained'"},
    {"{'stats': {'hp': {}}}", "invalid", "/stats/hp", "built in"},
    {"{'stats': {'reload': {}}}", "invalid", "/stats/reload", "built in"},
    {"{'stats': {'gas': {}}}", "invalid", "/stats/gas", "a resource too"},
    {"{'stats': {'new': {'min': 5}}}", "invalid", "/stats/new", "its 'start' must be"},
    {"{'stats': {'new': {'rate': 0.0001}}}", "invalid", "/stats/new/rate", "a thousandth"},
    {"{'stats': {'fame': {'of': 'players'}}, 'upgrades': {'new': {'bonus': {'fame': 1}}}}", "invalid",
     "/upgrades/new/bonus/fame", "of players"},
    {"{'stats': {'mana': {}}, 'statuses': {'new': {'bonus': {'manna': 1}}}}", "unknown_field",
     "/statuses/new/bonus/manna", NEAREST("mana")},
    {"{'statuses': {'new': {'while': 'hp < 5'}}}", "invalid", "/statuses/new", "'for' is missing"},
    {"{'weapons': {'new': {'range': 2, 'least_range': 3}}}", "invalid", "/weapons/new/least_range", "0 and 2"},
    {"{'weapons': {'new': {'projectile': {}}}}", "invalid", "/weapons/new/projectile", "'speed' is missing"},
    {"{'ground': {'a': {'letter': '~'}, 'b': {'letter': '~'}}}", "invalid", "/ground/b/letter", "another kind"},
    {"{'ways': {'new': {'crosses': {'wal': 1}}}}", "unknown_name", "/ways/new/crosses/wal", NEAREST("wall")},
    {"{'harm': 'amount - armor(it)'}", "unknown_name", "/harm", NEAREST("armour")},
    {ACTION("'step': 'wakl'"), "unknown_name", "/actions/new/step", NEAREST("walk")},
    {ACTION("'step': 'walk', 'channel': 'aux'"), "invalid", "/actions/new/step", "body channel"},
    {ACTION("'channel': 'aux', 'stack': [{'push': 'gather'}]"), "invalid", "/actions/new/stack/0/push", "body channel"},
    {ACTION("'channel': 'aux', 'stack': [{'push': 'move'}]"), "invalid", "/actions/new/stack/0/push", "body channel"},
    {ACTION("'step': 'deal'"), "invalid", "/actions/new/step", "groups"},
    {ACTION("'stack': [{'push': 'mvoe'}]"), "unknown_name", "/actions/new/stack/0/push", NEAREST("move")},
    {ACTION("'stack': [{'if': 'true'}]"), "invalid", "/actions/new/stack/0", "'push' or 'pick'"},
    {ACTION("'exit': [{'if': 'true'}]"), "invalid", "/actions/new/exit/0", "'reason' is missing"},
    {ACTION("'exit': [{'if': ['true', 'caried > 0'], 'reason': 'r'}]"), "unknown_name", "/actions/new/exit/0/if/1",
     NEAREST("carried")},
    {ACTION("'exit': [{'if': 'count(wroker) > 0', 'reason': 'r'}]"), "unknown_name", "/actions/new/exit/0/if",
     NEAREST("worker")},
    {ACTION("'exit': [{'if': 'hp = 0', 'reason': 'r'}]"), "invalid", "/actions/new/exit/0/if", "expected an operator"},
    {ACTION("'exit': [{'if': '(hp > 0', 'reason': 'r'}]"), "invalid", "/actions/new/exit/0/if", "at the end"},
    {ACTION("'exit': [{'if': 'target', 'reason': 'r'}]"), "invalid", "/actions/new/exit/0/if", "exists()"},
    {ACTION("'exit': [{'if': '', 'reason': 'r'}]"), "invalid", "/actions/new/exit/0/if", "expected a value"},
    {"{'reflexes': {'engage': {'if': 'elapsed > 3'}}}", "invalid", "/reflexes/engage/if", "in an action"},
    {"{'reflexes': {'engage': {'do': 'atack'}}}", "unknown_name", "/reflexes/engage/do", NEAREST("attack")},
    {"{'start': {'units': [{'type': 'worker', 'order': 'move'}]}}", "invalid", "/start/units/0/order", "no arguments"},
};

TEST_EACH(a_mistake_in_rules_is_named, i, COUNT_OF(in_rules)) {
    Error error = {0};
    const cJSON *rules = scene_patch(scene_document("rules", "skirmish"), json_of(json_quotes(in_rules[i].text)));
    ck_assert_msg(!game_check_document(DOCUMENT_RULES, rules, NULL, &error), "%s passes", in_rules[i].text);
    assert_error(&error, &in_rules[i]);
}

#define ROWS "'rows': ['..#', '...']"

static const Mistake in_setups[] = {
    {"{'map': {}}", "invalid", "/map", "'rows'"},
    {"{'map': {'rows': ['..', '...']}}", "invalid", "/map/rows/1", "3 tiles, but the map is 2 wide"},
    {"{'map': {'rows': ['..', '.é']}}", "invalid", "/map/rows/1", "column 2"},
    {"{'map': {'width': 2049, 'height': 4}}", "over_limit", "/map/width", "2048"},
    {"{'map': {" ROWS ", 'height': 3}}", "invalid", "/map/rows", "2 rows"},
    {"{'map': {" ROWS ", 'starts': [{'x': 2.5, 'y': 0.5}]}}", "invalid", "/map/starts/0", "in a wall"},
    {"{'map': {" ROWS ", 'start': []}}", "unknown_field", "/map/start", NEAREST("starts")},
    {"{'map': {" ROWS ", 'units': [{'type': 'mineral', 'x': 0, 'y': 0}]}}", "unknown_name", "/map/units/0/type",
     NEAREST("minerals")},
    {"{'map': {" ROWS "}}", "invalid", "/map", "no room"},
    {"{'map': {'rows': ['#']}}", "invalid", "/map", "no open ground"},
    {"{'map': 'duel', 'players': [{}, {}, {}]}", "invalid", "/players", "starts for 2"},
    {"{'players': []}", "invalid", "/players", "at least one"},
    {"{'players': [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}]}", "over_limit", "/players",
     "16"},
    {"{'players': [{}, {'bank': {'gaz': 1}}]}", "unknown_name", "/players/1/bank/gaz", NEAREST("gas")},
    {"{'seed': 4294967296}", "invalid", "/seed", "4294967295"},
    {"{'max_ticks': 100000001}", "over_limit", "/max_ticks", "100000000"},
    {"{'victory': 'conquer'}", "unknown_name", "/victory", NEAREST("conquest")},
    {"{'fogg': true}", "unknown_field", "/fogg", NEAREST("fog")},
    {"{'units': 'worker 1 1 1; worker 1 32 1'}", "off_map", "/units/1/x", "32x32"},
    {"{'units': 'worker 3 1 1'}", "invalid", "/units/0/player", "0 and 2"},
    {"{'units': 'minerals 1 1 1'}", "invalid", "/units/0/player", "no owner"},
    {"{'units': 'base 1 5 5; base 1 6 6'}", "invalid", "/units/1", "would stand on"},
    {"{'rules': {'extends': 'skirmish', 'units': {'brute': {'hp': 0}}}}", "invalid", "/rules/units/brute/hp", "range"},
};

TEST_EACH(a_mistake_in_a_setup_or_its_map_is_named, i, COUNT_OF(in_setups)) {
    Error error = {0};
    Game *game = game_create(scene_setup("%s", in_setups[i].text), NULL, &error);
    ck_assert_msg(!game || !game_begin(game, &error), "%s passes", in_setups[i].text);
    game_destroy(game);
    assert_error(&error, &in_setups[i]);
}

#define MOVE "'action': 'move', 'units': [1]"

static const Mistake in_commands[] = {
    {"{'action': 'atack', 'units': [1], 'target': 2}", "unknown_name", "/action", NEAREST("attack")},
    {"{'action': 'mine', 'units': [1]}", "unknown_name", "/action", "unknown action"},
    {"{'units': [1]}", "invalid", "", "'action' is missing"},
    {"{'action': 'stop', 'unit': 1}", "unknown_field", "/unit", NEAREST("units")},
    {"{'action': 'stop', 'units': 1}", "invalid", "/units", "expected a list"},
    {"{'action': 'stop', 'units': []}", "invalid", "/units", "at least one"},
    {"{'action': 'stop', 'units': [1, 0]}", "invalid", "/units/1", "range"},
    {"{'action': 'stop'}", "invalid", "", "address stop to one of"},
    {"{'action': 'stop', 'units': [1], 'player': 3}", "invalid", "/player", "1 and 2"},
    {"{" MOVE "}", "invalid", "", "move takes target; or x, y"},
    {"{" MOVE ", 'x': 1}", "invalid", "", "'y' is missing"},
    {"{" MOVE ", 'x': 1, 'y': -0.1}", "off_map", "/y", "32x32"},
    {"{" MOVE ", 'x': 1e999, 'y': 1}", "off_map", "/x", "32x32"},
    {"{" MOVE ", 'x': 1, 'y': 1, 'mode': 'qeue'}", "unknown_name", "/mode", NEAREST("queue")},
    {"{'action': 'train', 'units': [1], 'type': 'Worker'}", "unknown_name", "/type", NEAREST("worker")},
    {"{'action': 'spawn', 'type': 'potion', 'x': 1, 'y': 1}", "unknown_name", "/type", "unit type"},
    {"{'action': 'cancel', 'command': 1, 'input': 1}", "invalid", "", "either"},
};

TEST_EACH(a_mistake_in_a_command_is_named, i, COUNT_OF(in_commands)) {
    Error error = {0};
    ck_assert_int_eq(scene_try(scene_create("{'units': ''}"), in_commands[i].text, &error), 0);
    assert_error(&error, &in_commands[i]);
}

static const Mistake in_text[] = {
    {"", "bad_json", "", "ends too early"},
    {"{\n  \"é\": 1,\n}", "bad_json", "", "line 2, column 9: JSON has no comma"},
    {"{\"a\": 1} x", "bad_json", "", "column 10"},
    {"{\"a\": \"\xE9\"}", "bad_json", "", "UTF-8"},
    {"{\"a\": \"b\\u0000c\"}", "bad_json", "", "not 0000"},
    {"{\"a\": [{\"b\": 1, \"b\": 2}]}", "bad_json", "/a/0/b", "twice"},
};

TEST_EACH(unreadable_json_is_refused_with_its_place, i, COUNT_OF(in_text)) {
    Error error = {0};
    ck_assert_ptr_null(json_parse(in_text[i].text, strlen(in_text[i].text), &error));
    assert_error(&error, &in_text[i]);
}

#define HEADER "type octile\nheight 2\nwidth 3\nmap\n"

static const Mistake in_map_files[] = {
    {HEADER "...\n", "bad_map", "", "ends after 1 rows"},
    {HEADER "...\n..\n", "bad_map", "", "line 6 has 2 tiles"},
    {HEADER "...\r\n.x.\r\n", "bad_map", "", "line 6, column 2"},
    {HEADER "...\n...\n...\n", "bad_map", "", "line 7: more rows"},
    {"type octile\nheight two\n", "bad_map", "", "line 2"},
    {"type octile\nheight 2\nmap\n", "bad_map", "", "width W"},
    {"type octile\nheight 99999999999999999999\n", "over_limit", "", "2048"},
};

TEST_EACH(a_mistake_in_a_moving_ai_file_is_named, i, COUNT_OF(in_map_files)) {
    Error error = {0};
    ck_assert_ptr_null(moving_ai_parse(in_map_files[i].text, strlen(in_map_files[i].text), &error));
    assert_error(&error, &in_map_files[i]);
}

static const char *const saved_maps[] = {
    HEADER ".G@\nTSW\n",
    HEADER ".G@\nTSW",
    "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.G@\r\nTSW\r\n\r\n",
    "\ntype octile\rwidth\t3 \rheight 2\rmap\r.G@ \rTSW\r",
};

TEST_EACH(a_moving_ai_file_reads_the_same_however_it_was_saved, i, COUNT_OF(saved_maps)) {
    Error error = {0};
    ck_assert(moving_ai_recognises(saved_maps[i]));
    cJSON *map = moving_ai_parse(saved_maps[i], strlen(saved_maps[i]), &error);
    ck_assert_msg(map && game_check_document(DOCUMENT_MAP, map, NULL, &error), "%s", error.detail);
    assert_json(map, "", "{'rows': ['.G@', 'TSW']}");
    cJSON_Delete(map);
}

TEST(json_with_a_byte_order_mark_and_crlf_reads_as_clean_json) {
    const char *texts[] = {"\xEF\xBB\xBF{\r\n\"имя\": [1,\r\n2]\r\n}\r\n", "\xEF\xBB\xBF{}"};
    const char *clean[] = {"{'имя': [1, 2]}", "{}"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        Error error;
        cJSON *json = json_parse(texts[i], strlen(texts[i]), &error);
        assert_json(json, "", clean[i]);
        cJSON_Delete(json);
    }
}

TEST(a_name_in_another_script_works_and_is_suggested) {
    Scene *scene = scene_create("{'units': 'разведчик 1 1 1', 'rules': {'extends': 'skirmish',"
                                " 'units': {'разведчик': {'hp': 1}}}}");
    ck_assert_str_eq(scene_text(scene, scene_unit(scene, 1)->type), "разведчик");
    Error error;
    scene_try(scene, "{'action': 'spawn', 'type': 'разветчик', 'x': 1, 'y': 1}", &error);
    assert_contains(error.detail, "the nearest known is \"разведчик\"");
}

static const Mistake in_forks[] = {
    {"{'units': {'brute': {'radius': 0.9}}}", "invalid", "", "radius of 'brute'"},
    {"{'actions': {'patrol': null}}", "invalid", "", "action 'patrol'"},
};

TEST_EACH(new_rules_may_not_take_away_what_a_state_uses, i, COUNT_OF(in_forks)) {
    Scene *scene = scene_create("{'units': 'brute 1 2 2'}");
    scene_order(scene, "{'action': 'patrol', 'units': [1], 'x': 9, 'y': 9}");
    const cJSON *patch = json_of(json_quotes(test_format("{'rules': %s}", in_forks[i].text)));
    Error error = {0};
    Game *fork =
        game_create(scene_patch(scene_setup("{'units': 'brute 1 2 2'}"), patch), game_names(scene_game(scene)), &error);
    ck_assert(fork && !game_restore(fork, scene_state(scene), &error));
    game_destroy(fork);
    assert_error(&error, &in_forks[i]);
}

static const Mistake in_formulas[] = {
    {"{'a': 'hp +'}", "invalid", "/rules/formulas/a", "expected a value"},
    {"{'a': 'b', 'b': 'a + 1'}", "over_limit", "/rules/formulas/a", "in a circle"},
    {"{'a': 'if(hp > 1, 2)'}", "invalid", "/rules/formulas/a", "expected ','"},
    {"{'a': 'best_targit'}", "unknown_name", "/rules/formulas/a", "'best_target'"},
    {"{'best_target': 'target'}", "invalid", "/rules/reflexes/engage/with/target", "in the formula best_target"},
    {"{'a': 'b+b+b+b+b+b+b+b+b+b+b+b', 'b': 'c+c+c+c+c+c+c+c+c+c+c+c', 'c': 'd+d+d+d+d+d+d+d+d+d+d+d', 'd': "
     "'e+e+e+e+e+e+e+e+e+e+e+e',"
     " 'e': 'f+f+f+f+f+f+f+f+f+f+f+f', 'f': '1+1+1+1+1+1+1+1+1+1+1+1'}",
     "over_limit", "/rules/formulas/a", "written out"},
};

TEST_EACH(a_mistake_in_a_formula_is_named, i, COUNT_OF(in_formulas)) {
    Error error = {0};
    ck_assert(!game_create(scene_setup("{'rules': {'extends': 'skirmish', 'formulas': %s}}", in_formulas[i].text), NULL,
                           &error));
    assert_error(&error, &in_formulas[i]);
}
