#include "support/server.h"

#include <stdlib.h>
#include <unistd.h>

#define OPEN_MAP "{'width': 40, 'height': 40"

static void save(const char *name, const char *json) {
    scratch_write(name, json_quotes(json));
}

TEST(every_shipped_document_passes_and_no_database_is_made) {
    char *root = test_keep(getcwd(NULL, 0));
    const char *out =
        expect_exit(shell("cd '%s/sim/data' && \"$DEBRIEF\" check --db '%s' */*.json", root, scratch_path("none.db")),
                    0)
            .out;
    assert_contains(out, "bots/tactician.json: ok (bot)\n");
    assert_contains(out, "maps/valley.json: ok (map)\n");
    assert_contains(out, "rules/village.json: ok (rules)\n");
    ck_assert_int_ne(access(scratch_path("none.db"), F_OK), 0);
}

static const struct {
    const char *text, *kind;
} sound[] = {
    {"{'units': {}}", "rules"},
    {"{'extends': 'village'}", "rules"},
    {"\xEF\xBB\xBF{\r\n'extends': 'skirmish',\r\n'units': {'worker': {'hp': 9}}}\r\n", "rules"},
    {OPEN_MAP "}", "map"},
    {"{'extends': 'duel', 'units': []}", "map"},
    {"\xEF\xBB\xBFtype octile\r\nheight 1\r\nwidth 2\r\nmap\r\n.T\r\n", "map"},
    {"{'extends': 'rush', 'rules': 'skirmish'}", "bot"},
    {"{'graphs': {}}", "bot"},
    {"{'rules': 'village'}", "setup"},
    {"{'units': [{'type': 'worker', 'x': 9, 'y': 9}]}", "setup"},
    {"{'players': [{'bot': 'rush'}, {'bot': {'extends': 'macro'}}], 'clock': 'realtime'}", "setup"},
};

TEST_EACH(a_file_is_told_by_its_keys_or_by_what_it_extends, i, (int)(sizeof sound / sizeof *sound)) {
    save("file", sound[i].text);
    ck_assert_str_eq(cli_ok("check", "file"), test_format("file: ok (%s)\n", sound[i].kind));
}

static const struct {
    const char *text, *message;
} wrong[] = {
    {"{'about': 'x'}", "cannot tell whether this is rules, a map, a bot or a setup: it has no key"},
    {"{'setup': {}, 'players': [1], 'observe': ['tick']}", "this is an environment; check it with"},
    {"{'rows': [], 'graphs': {}}", "it has signs of several; say which with --as"},
    {"{'extends': 'skirmish', 'victory': {'win': 'hp > 1'}}", "at /victory/win: "},
    {"{'victory': 'draw'}", "at /victory: unknown value"},
    {"[]", "is a JSON object"},
    {"{\n'rows': [,]}", "line 2, column 10: not valid JSON"},
    {"{'extends': 'vilage'}", "at /extends: unknown rules, map or bot 'vilage'; the nearest known is 'village'"},
    {"{'extends': 'skirmish', 'units': {'base': {'makes': ['workr']}}}",
     "at /units/base/makes/0: unknown unit type or upgrade 'workr'; the nearest known is 'worker'"},
    {"{'extends': 'skirmish', 'units': {'worker': null}}",
     "at /units/base/makes/0: inherited from 'skirmish': unknown"},
    {"{'extends': 'rush', 'rules': 'vilage'}", "at /rules: unknown rules 'vilage'; the nearest known is 'village'"},
    {"{'extends': 'rush', 'grahps': {}}", "at /grahps: unknown field 'grahps'; the nearest known is 'graphs'"},
    {"{'graphs': {'g': {'nodes': {'a': {'do': {'action': 'resign'}}, 'b': {'if': 'false', 'then': ['a']}, 'c': "
     "{'then': ['a']}}}}}",
     "at /graphs/g: nothing leads to 'b', nor to 'c'; say where the walk starts with 'root'"},
    {"{'rows': ['..', '.']}", "at /rows/1: this row has 1 tiles"},
    {"type octile\nheight 2\nwidth 2\nmap\n..\n", "the file ends after 1 rows"},
    {"{'players': [{}, {'bot': 'rsuh'}]}", "at /players/1/bot: unknown bot 'rsuh'; the nearest known is 'rush'"},
    {"{'map': {'rows': ['.#']}, 'units': [{'type': 'worker', 'x': 1.5, 'y': 0.5}]}", "at /units/0: this worker would"},
};

TEST_EACH(a_mistake_gets_its_file_its_place_and_a_way_to_mend_it, i, (int)(sizeof wrong / sizeof *wrong)) {
    save("file", wrong[i].text);
    Outcome outcome = expect_exit(cli("check", "file"), 1);
    assert_contains(outcome.err, "debrief: file: ");
    assert_contains(outcome.err, json_quotes(wrong[i].message));
}

TEST(the_kind_can_be_given) {
    save("empty.json", "{}");
    ck_assert_str_eq(cli_ok("check", "--as", "setup", "empty.json"), "empty.json: ok (setup)\n");
    assert_contains(expect_exit(cli("check", "--as", "bot", "empty.json"), 1).err, "\"graphs\" is missing");
}

TEST(one_wrong_file_does_not_hide_the_others) {
    save("bad.json", OPEN_MAP ", 'starts': [{'x': 50, 'y': 1}]}");
    save("good.json", OPEN_MAP "}");
    const cJSON *reply = json_of(expect_exit(cli("check", "--json", "bad.json", "absent.json", "good.json"), 1).out);
    assert_json(reply, "ok", "false");
    assert_json(reply, "files/0/code", "'off_map'");
    assert_json(reply, "files/0/pointer", "'/starts/0/x'");
    assert_json(reply, "files/1/code", "'not_found'");
    assert_json(reply, "files/2", "{'file': 'good.json', 'kind': 'map', 'ok': true}");
}

TEST(given_rules_hold_for_bots_maps_and_setups) {
    save("bot.json", "{'extends': 'rush'}");
    save("map.json", OPEN_MAP ", 'units': [{'type': 'tree', 'x': 20, 'y': 20}, {'type': 'bush', 'x': 20, 'y': 20}]}");
    save("setup.json", "{'units': [{'type': 'tree', 'x': 20, 'y': 20}]}");
    cli_ok("check", "bot.json", "map.json");
    expect_exit(cli("check", "setup.json"), 1);
    Outcome outcome = expect_exit(cli("check", "--rules", "village", "bot.json", "map.json", "setup.json"), 1);
    assert_contains(outcome.err, "bot.json: at /graphs/");
    assert_contains(outcome.err, "map.json: at /units/1: this bush would stand on");
    ck_assert_str_eq(outcome.out, "setup.json: ok (setup)\n");
}

TEST(a_mistake_in_the_given_rules_is_theirs) {
    save("bot.json", "{'extends': 'idle'}");
    save("rules.json", "{'units': {'a': {}}}");
    ck_assert_str_eq(expect_exit(cli("check", "--rules", "rules.json", "bot.json"), 1).err,
                     "debrief: rules.json: at /units/a: \"hp\" is missing\n");
}

TEST(a_file_may_extend_what_the_database_holds) {
    Server *server = server_start("a.db");
    expect(api(server, "PUT /bots/mine", "{'extends': 'rush'}"), 201);
    save("file", "{'extends': 'mine'}");
    ck_assert_str_eq(cli_ok("check", "--db", "a.db", "file"), "file: ok (bot)\n");
    expect_exit(cli("check", "file"), 1);
}
