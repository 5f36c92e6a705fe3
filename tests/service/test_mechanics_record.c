/* The record keeps all of the mechanics' state, and its readers know it. */
#include "support/query.h"
#include "support/server.h"
#include "support/wholeness.h"

#include <glob.h>

/* `test` keeps the match of a scenario that fails. */
static void record_example(const char *path) {
    cJSON *scenario = cJSON_Parse(test_read(path, NULL));
    cJSON_DeleteItemFromObject(scenario, "seeds");
    cJSON_ReplaceItemInObject(scenario, "expect", cJSON_Parse("[{\"sql\": \"SELECT 0\"}]"));
    scratch_write("example.json", json_printed(scenario));
    cJSON_Delete(scenario);
    expect_exit(cli("test", "example.json", "--db", "a.db"), 1);
}

static void expect_verified(Server *server, int match) {
    const cJSON *verdict = expect(api(server, "POST /matches/%d/verify", NULL, match), 200);
    ck_assert_msg(bool_at(verdict, "ok"), "%s", json_printed(verdict));
}

static const char *effects_of(const char *database, int match) {
    return query_rows(database,
                      "SELECT seq, event, unit_id, detail, amount, occasion_id, cause_id, action_id"
                      " FROM effects WHERE match_id = %d ORDER BY seq",
                      match);
}

TEST(every_example_survives_a_fork_a_restart_and_an_export) {
    glob_t found;
    ck_assert(!glob("examples/mechanics/*.json", 0, NULL, &found));
    int count = (int)found.gl_pathc;
    for (int i = 0; i < count; i++) record_example(found.gl_pathv[i]);
    ck_assert_int_eq(query_int("a.db", "SELECT count(*) FROM matches"), count);
    Server *server = server_start("a.db", "--sync", "normal"), *other = server_start("b.db", "--sync", "normal");
    for (int match = 1; match <= count; match++) {
        int ticks = (int)int_at(api_get(server, "/matches/%d", match), "tick");
        expect_verified(server, match);
        expect(api(server, "POST /matches/%d/fork", "{'tick': %d}", match, ticks / 4), 201);
        expect(api(server, "POST /matches/%d/step", "{'to': %d}", count + match, ticks / 2), 200);
    }
    server_restart(server);
    for (int match = 1; match <= count; match++) {
        const cJSON *parent = api_get(server, "/matches/%d", match);
        const cJSON *end =
            expect(api(server, "POST /matches/%d/step", "{'to': %d}", count + match, (int)int_at(parent, "tick")), 200);
        ck_assert_msg(!strcmp(text_at(end, "hash"), text_at(parent, "hash")), "%s", found.gl_pathv[match - 1]);
        Reply *file = api(server, "GET /matches/%d/export", NULL, count + match);
        expect(call(other->client, .route = "POST /api/v1/imports", .body = file->body, .size = file->size), 201);
        expect_verified(other, match);
        ck_assert_str_eq(effects_of("b.db", match), effects_of("a.db", match));
    }
    ck_assert_int_gt(query_int("b.db", "SELECT count(DISTINCT event) FROM effects"), 12);
    ck_assert_int_gt(query_int("b.db", "SELECT count(*) FROM players WHERE team AND won"), 1);
    assert_record_is_whole("b.db");
    globfree(&found);
}

/* By tick 10 the witch (1) has spent her mana to stun a worker (2), the cart (5) holds another (6), and the gunner (3)
 * has a shell in the air. A kite (4) flies, a spy (7) hides, and a third worker (8) stands under the gunner's nose. */
static Server *play(void) {
    Server *server = server_start("debrief.db", "--sync", "normal");
    expect(api(server, "POST /matches",
               "{'seed': 1, 'victory': 'none', 'map': {'width': 30, 'height': 12}, 'rules': {'extends': 'skirmish',"
               " 'ways': {'air': {'flies': true}}, 'stats': {'mana': {'rate': 0.01}},"
               " 'statuses': {'dazed': {'duration': 400, 'stuns': true}},"
               " 'abilities': {'daze': {'range': 9, 'cost': {'mana': 30}, 'effects': [{'apply': 'dazed'}]}},"
               " 'weapons': {'shell': {'damage': 99, 'range': 20, 'least_range': 3, 'cooldown': 900, 'spares': ['air'],"
               "                       'projectile': {'speed': 0.03}}},"
               " 'actions': {'fetch_in': {'order': [['target']], 'step': 'apply', 'effects': [{'load': true}]}},"
               " 'units': {'witch': {'hp': 9, 'speed': 0.1, 'abilities': ['daze'], 'stats': {'mana': 40}},"
               "  'gunner': {'hp': 9, 'speed': 0.1, 'weapons': ['shell']}, 'kite': {'hp': 9, 'speed': 0.1, 'moves': "
               "'air'},"
               "  'cart': {'hp': 9, 'speed': 0.1, 'holds': 1}, 'spy': {'hp': 9, 'speed': 0.1, 'hidden': true}}},"
               " 'units': [{'type': 'witch', 'player': 1, 'x': 2, 'y': 2}, {'type': 'worker', 'player': 2, 'x': 9, "
               "'y': 2},"
               "  {'type': 'gunner', 'player': 1, 'x': 2, 'y': 6}, {'type': 'kite', 'player': 2, 'x': 9, 'y': 6},"
               "  {'type': 'cart', 'player': 2, 'x': 20, 'y': 9}, {'type': 'worker', 'player': 2, 'x': 21, 'y': 9},"
               "  {'type': 'spy', 'player': 2, 'x': 9, 'y': 9}, {'type': 'worker', 'player': 2, 'x': 3, 'y': 6}]}"),
           201);
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 10, 'commands': [{'player': 1, 'action': 'cast', 'type': 'daze', 'units': [1], 'target': 2},"
               " {'player': 1, 'action': 'attack', 'units': [3], 'target': 2},"
               " {'player': 2, 'action': 'fetch_in', 'units': [5], 'target': 6}]}"),
           200);
    return server;
}

static void expect_obstacle(Server *server, int unit, const char *query, const char *cause, const char *words) {
    const cJSON *why = api_get(server, "/matches/1/units/%d/why?not=%s", unit, query);
    ck_assert_str_eq(text_at(why, "obstacles/0/cause"), cause);
    assert_contains(text_at(why, "summary"), words);
}

TEST(why_not_names_what_the_mechanics_put_in_the_way) {
    Server *server = play();
    expect_obstacle(server, 1, "cast&type=daze&target=2", "unpaid", "daze, which costs 30 mana: it has 10.09");
    expect_obstacle(server, 2, "move", "stunned", "dazed stuns it until tick 401");
    expect_obstacle(server, 6, "move", "held", "inside cart 5");
    expect_obstacle(server, 3, "attack&target=4", "no_weapon", "no weapon that can hit kite 4");
    expect_obstacle(server, 3, "strike&target=8", "too_near", "shell, whose least range is 3");
    expect_obstacle(server, 3, "attack&target=7", "cloaked", "spy 7 is cloaked");
    expect_obstacle(server, 3, "attack&target=6", "target_held", "worker 6 is inside cart 5");
    expect_obstacle(server, 3, "attack&target=2", "running", "is running");
}

TEST(a_fork_may_add_to_the_mechanics_and_drop_what_is_not_in_use) {
    Server *server = play();
    static const char *const patches[] = {
        "{'stats': {'grit': {'for': ['gunner'], 'start': 2.5}, 'fame': {'of': 'players', 'start': 1}}}",
        "{'statuses': {'keen': {'for': ['gunner'], 'while': 'hp > 0'}}}",
        "{'units': {'witch': {'stats': null, 'abilities': []}}}",
        "{'ways': {'drift': {'collides': false}}, 'units': {'cart': {'moves': 'drift'}}}",
        "{'stats': {'mana': {'rate': 0.5}}}",
    };
    for (int i = 0; i < COUNT_OF(patches); i++) {
        expect(api(server, "POST /matches/1/fork", "{'tick': 5, 'rules': %s}", json_quotes(patches[i])), 201);
        expect(api(server, "POST /matches/%d/step", "{'to': 10}", i + 2), 200);
        expect_verified(server, i + 2);
    }
    assert_json(api_get(server, "/matches/2/state"), "units/2/stats", "{'grit': 2.5}");
    assert_json(api_get(server, "/matches/2/state"), "players/1/stats", "{'fame': 1}");
    ck_assert_ptr_null(json_find(api_get(server, "/matches/4/state"), "units/0/stats"));
    assert_json(api_get(server, "/matches/1/diff/3"), "divergence/fields",
                "[{'table': 'units', 'id': 3, 'field': 'statuses.keen', 'a': 0, 'b': 1}]");
    assert_json(api_get(server, "/matches/1/diff/6"), "divergence/fields/-1",
                "{'table': 'units', 'id': 1, 'field': 'stats.mana.rate', 'a': 0.01, 'b': 0.5}");
    assert_json(api_get(server, "/matches/1/diff/6?tick=10"), "divergence/fields/0/a", "10.09");

    static const char *const refused[][2] = {
        {"{'stats': null, 'units': {'witch': {'stats': null}}, 'abilities': {'daze': {'cost': null}}}",
         "stat \"mana\""},
        {"{'statuses': null, 'abilities': {'daze': {'effects': null}}}", "status \"dazed\""},
        {"{'units': {'kite': {'moves': null}}}", "way of moving of \"kite\""},
        {"{'weapons': null, 'units': {'gunner': {'weapons': null}}}", "weapon \"shell\""},
    };
    for (int i = 0; i < COUNT_OF(refused); i++)
        assert_contains(
            text_at(expect(api(server, "POST /matches/1/fork", "{'rules': %s}", json_quotes(refused[i][0])), 422),
                    "detail"),
            refused[i][1]);
}

/* It starts at the gunner's last order, long after the stun and the shot, so those can come only from the kept state.
 */
TEST(a_shrunk_scenario_keeps_a_status_and_a_shell_in_the_air) {
    Server *server = play();
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 300, 'commands': [{'tick': 100, 'player': 1, 'action': 'move', 'units': [3], 'x': 2, 'y': "
               "11}]}"),
           200);
    cli_ok("shrink", "1", "--when", "{\"event\": {\"event\": \"hit\"}, \"if\": \"under(dazed, unit(2))\"}", "-o",
           "s.json");
    const cJSON *scenario = json_of(test_read(scratch_path("s.json"), NULL));
    assert_contains(print_at(scenario, "setup/state"), "\"weapon\":\"shell\"");
    assert_contains(print_at(scenario, "setup/state"), "\"key\":\"dazed\"");
    expect_exit(cli("test", "s.json", "--db", "kept.db"), 1);
    assert_json(json_of(cli_ok("why", "1", "2", "--db", "kept.db", "--json")), "fate/-1/rule", "'start'");
    cli_ok("export", "1", "--db", "kept.db", "-o", "kept.debrief");
    cli_ok("import", "kept.debrief", "--db", "other.db");
    cli_ok("verify", "1", "--db", "other.db");
}

TEST(the_report_tells_of_fizzles_and_limits) {
    scratch_write(
        "setup.json",
        json_quotes("{'victory': 'none', 'map': {'width': 9, 'height': 9}, 'rules': {'extends': 'skirmish', 'units': {"
                    " 'worker': {'triggers': [{'on': 'born', 'effects': [{'pay': {'minerals': 9999}}]}]},"
                    " 'soldier': {'hp': 999, 'triggers': [{'on': 'every', 'ticks': 5, 'effects': [{'harm': 1}]},"
                    "                                     {'on': 'hurt', 'effects': [{'harm': 1}]}]}}},"
                    " 'units': [{'type': 'worker', 'player': 1, 'x': 2, 'y': 4}, {'type': 'soldier', 'player': 1, 'x': "
                    "6, 'y': 4}]}"));
    cli_ok("run", "--setup", "setup.json", "--ticks", "10");
    const cJSON *report = json_of(cli_ok("report", "1", "--json"));
    ck_assert_str_eq(text_at(report, "findings/0/kind"), "effect_limit");
    assert_contains(text_at(report, "findings/0/text"), "chain_too_long");
    ck_assert_int_eq(int_at(report, "findings/0/count"), 2);
    ck_assert_str_eq(text_at(report, "findings/1/kind"), "fizzled");
    assert_contains(text_at(report, "findings/1/text"), "too_poor");
    cli_ok("find", "1", "--when", print_at(report, "findings/0/when"));
}
