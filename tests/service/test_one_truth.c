/* The same inputs give the same match, however it is stored, restarted, forked or moved. */
#include "debrief/game.h"
#include "support/query.h"
#include "support/server.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_SEEDS = 3, SIDE = 48 };

typedef struct Trial {
    Server *server;
    uint64_t random;
    int units;
} Trial;

static int roll(Trial *trial, int bound) {
    trial->random = trial->random * 6364136223846793005U + 1442695040888963407U;
    return (int)(trial->random >> 33) % bound;
}

/* Mostly the midpoint of two ordinary coordinates, which often lies a hair from half a thousandth. */
static const char *any_coordinate(Trial *trial) {
    double a = roll(trial, SIDE * 1000) / 1000.0, b = roll(trial, SIDE * 1000) / 1000.0;
    int kind = roll(trial, 20);
    return test_format("%.17g", kind > 1 ? (a + b) / 2 : kind ? nextafter(SIDE, 0) : -0.0);
}

static const char *any_point(Trial *trial) {
    const char *x = any_coordinate(trial);
    return test_format("'x': %s, 'y': %s", x, any_coordinate(trial));
}

/* One wide unit and a throng in one spot, each side's base and workers, and a scattering. */
static const char *any_units(Trial *trial) {
    static const char *const types[] = {"worker", "soldier"};
    Text list = {0};
    text_add_string(
        &list, "{'type': 'brute', 'player': 1, 'x': 30, 'y': 30}, {'type': 'base', 'player': 1, 'x': 5.5, 'y': 5.5},"
               "{'type': 'base', 'player': 2, 'x': 42.5, 'y': 5.5}, {'type': 'minerals', 'x': 38.5, 'y': 2.5}");
    int throng = 250 + roll(trial, 150);
    for (int i = 0; i < throng; i++) text_add_string(&list, ", {'type': 'worker', 'player': 1, 'x': 30, 'y': 30}");
    for (int i = 0; i < 24; i++) {
        const char *type = types[roll(trial, i % 2 ? 2 : 1)];
        text_format(&list, ", {'type': '%s', 'player': %d, %s}", type, 1 + i % 2, any_point(trial));
    }
    trial->units = 4 + throng + 24;
    return test_keep(list.bytes);
}

static const char *any_command(Trial *trial, int tick) {
    static const char *const modes[] = {"replace", "queue", "interrupt"};
    int kind = roll(trial, 10), unit = 5 + roll(trial, 250), due = tick + 1 + roll(trial, 2) * roll(trial, 40);
    const char *mode = modes[roll(trial, 3)];
    const char *what =
        kind < 4   ? test_format("'move', 'units': [%d], 'mode': '%s', %s", unit, mode, any_point(trial))
        : kind < 5 ? test_format("'spawn', 'type': '%s', %s", unit % 2 ? "brute" : "grenadier", any_point(trial))
        : kind < 6 ? test_format("'destroy', 'units': [%d]", 5 + roll(trial, trial->units - 4))
        : kind < 8 ? "'train', 'units': [2], 'type': 'worker'"
                   : test_format("'cancel', 'input': %d", 1 + roll(trial, 30));
    return test_format("{'player': 1, 'tick': %d, 'action': %s}", due, what);
}

static int tick_of(const Trial *trial, int match) {
    return (int)int_at(api_get(trial->server, "/matches/%d", match), "tick");
}

static void play_some(Trial *trial, int match) {
    for (int round = 0; round < 3; round++) {
        int tick = tick_of(trial, match);
        for (int i = 0; i < 5; i++)
            expect(api(trial->server, "POST /matches/%d/commands", "%s", match, any_command(trial, tick)), 201);
        expect(api(trial->server, "POST /matches/%d/step", "{'ticks': %d}", match, 1 + roll(trial, 14)), 200);
        if (!roll(trial, 4)) server_restart(trial->server);
    }
}

static int fork_at(const Trial *trial, int match, int tick, const char *changes) {
    return (int)int_at(expect(api(trial->server, "POST /matches/%d/fork", "{'tick': %d%s}", match, tick, changes), 201),
                       "id");
}

static const char *any_changes(Trial *trial) {
    static const char *const rules[] = {"'sight': 3.3", "'cost': {'minerals': 70}", "'speed': 0.12449999999999999",
                                        "'hp': 90"};
    static const char *const bots[] = {"{'bot': 'rush'}", "{'bot': 'tactician'}", "{}", "null", "{'bot': 'idle'}"};
    const char *rule = rules[roll(trial, COUNT_OF(rules))], *bot = bots[roll(trial, COUNT_OF(bots))];
    const char *inputs = roll(trial, 2) ? "keep" : "drop";
    return test_format(", 'rules': {'units': {'worker': {%s}}}, 'players': [null, %s], 'inputs': '%s'%s", rule, bot,
                       inputs, roll(trial, 3) ? "" : ", 'seed': 5");
}

static void assert_one_truth(Trial *trial, int match, int own_from) {
    const cJSON *verdict = expect(api(trial->server, "POST /matches/%d/verify", "", match), 200);
    ck_assert_msg(bool_at(verdict, "ok") && !int_at(verdict, "from"), "%s", json_printed(verdict));
    int last = tick_of(trial, match), twin = fork_at(trial, match, own_from + roll(trial, last - own_from + 1), "");
    const cJSON *end = expect(api(trial->server, "POST /matches/%d/step", "{'to': %d}", twin, last), 200);
    ck_assert_str_eq(text_at(end, "hash"), text_at(api_get(trial->server, "/matches/%d", match), "hash"));
    assert_json(api_get(trial->server, "/matches/%d/diff/%d", match, twin), "divergence", "null");
    const char *file = test_format("%d.db", match), *home = test_format("home%d.db", match);
    cli_ok("export", test_format("%d", match), "-o", file, "--db", "a.db");
    cli_ok("import", file, "--db", home);
    assert_contains(cli_ok("verify", "1", "--db", home), test_format("replayed 0 to %d", last));
}

static int seed_count(void) {
    return getenv("SEEDS") ? (int)strtol(getenv("SEEDS"), NULL, 10) : USUAL_SEEDS;
}

TEST_EACH(any_match_verifies_equals_its_fork_and_travels, seed, seed_count()) {
    Trial trial = {server_start("a.db", "--sync", "normal"), (uint64_t)seed};
    expect(api(trial.server, "POST /matches",
               "{'seed': %d, 'fog': %s, 'victory': 'none', 'map': {'width': %d, 'height': %d}, 'units': [%s],"
               " 'players': [{'bank': {'minerals': 5000}}, {'bot': 'macro', 'bank': {'minerals': 500}}]}",
               seed, seed % 2 ? "true" : "false", SIDE, SIDE, any_units(&trial)),
           201);
    expect(api(trial.server, "POST /matches/1/step", "{'commands': {'action': 'destroy', 'units': [1]}}"), 200);
    for (int generation = 0, match = 1, own_from = 0; generation < 4; generation++) {
        play_some(&trial, match);
        assert_one_truth(&trial, match, own_from);
        own_from = roll(&trial, tick_of(&trial, match) + 1);
        match = fork_at(&trial, match, own_from, any_changes(&trial));
    }
}

#define STAGE                                                                                                      \
    "{'seed': 1, 'victory': 'none', 'map': {'width': 32, 'height': 32}, 'players': [{'bank': {'minerals': 100}}]," \
    " 'units': [{'type': 'base', 'player': 1, 'x': 5.5, 'y': 5.5}, {'type': 'worker', 'player': 1, 'x': %s, 'y': 9}]}"

static Server *staged(const char *x) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", STAGE, x), 201);
    return server;
}

TEST(a_number_is_played_as_it_is_stored_and_hashed_alike_by_any_cjson) {
    Server *server = staged("12.660499999999999");
    const char *const others[] = {"12.6605", "-0.0", "0"};
    for (int i = 0; i < COUNT_OF(others); i++) expect(api(server, "POST /matches", STAGE, others[i]), 201);
    ck_assert_str_eq(query_rows("a.db", "SELECT count(*) FROM match_row GROUP BY setup_hash, hash"), "2\n2");
}

TEST(a_note_comes_back_as_it_was_sent) {
    static const char note[] =
        "{\"n\":[9007199254740991,1798277509123456789,0.10,-0.0,1E+400],\"7 \\\"8\":{\"note\":12.660499999999999}}";
    Server *server = staged("9");
    const char *command =
        test_format("{\"x\": 3, \"y\": 4.5, \"note\": %s, \"player\": 1, \"action\": \"move\", \"units\": [2]}", note);
    expect(call(server->client, .route = "POST /api/v1/matches/1/commands", .body = command), 201);
    expect(call(server->client, .route = "POST /api/v1/matches/1/step",
                .body = test_format("{\"commands\": [%s]}", command)),
           200);
    ck_assert_str_eq(query_rows("a.db", "SELECT DISTINCT note FROM inputs"), note);
    assert_contains(api(server, "GET /matches/1/inputs", NULL)->body, note);
    assert_contains(cli_ok("why", "1", "2", "--json", "--db", "a.db"), note);
}

TEST(a_deep_note_is_told) {
    enum { DEPTH = 998 };
    char note[2 * DEPTH + 1] = {0};
    memset(note, '[', DEPTH);
    memset(note + DEPTH, ']', DEPTH);
    Server *server = staged("9");
    expect(api(server, "POST /matches/1/commands",
               "{'player': 1, 'action': 'move', 'units': [2], 'x': 20, 'y': 9, 'note': %s}", note),
           201);
    expect(api(server, "POST /matches/1/step", ""), 200);
    assert_contains(cli_ok("why", "1", "2", "--db", "a.db"), "[[[[...");
}

TEST(a_fork_keeps_its_first_state_until_it_plays) {
    Server *server = staged("9");
    expect(api(server, "POST /matches/1/fork", "{'rules': {'units': {'worker': {'sight': 2}}}}"), 201);
    expect(api(server, "POST /matches/2/commands", "{'player': 1, 'action': 'wait'}"), 201);
    cli_ok("export", "2", "-o", "fork.db", "--db", "a.db");
    cli_ok("import", "fork.db", "--db", "b.db");
    expect(api(server, "POST /matches/2/step", ""), 200);
    assert_json(api_get(server, "/matches/1/diff/2"), "divergence", "null");
    expect(api(server, "POST /matches/1/step", ""), 200);
    assert_json(api_get(server, "/matches/1/diff/2"), "divergence/fields",
                "[{'table': 'units', 'id': 2, 'field': 'sight', 'a': 7, 'b': 2}]");
}

TEST_EACH(a_cancel_refunds_what_was_paid, index, 2) {
    static const int costs[][2] = {{50, 5000}, {0, 5000}};
    Server *server = staged("9");
    const char *patch = "{'rules': {'units': {'worker': {'cost': {'minerals': %d}}}}}";
    expect(api(server, "POST /matches/1/fork", patch, costs[index][0]), 201);
    expect(api(server, "POST /matches/2/step",
               "{'commands': {'player': 1, 'action': 'train', 'units': [1], 'type': 'worker'}}"),
           200);
    expect(api(server, "POST /matches/2/fork", patch, costs[index][1]), 201);
    const cJSON *after = expect(api(server, "POST /matches/3/step",
                                    "{'observe': true, 'commands': {'player': 1, 'action': 'cancel', 'input': 1}}"),
                                200);
    assert_json(after, "results/0/status", "'applied'");
    assert_json(after, "state/players/0/bank/minerals", "100");
}

/* Both have a graph g with a node n, which only the second lets through. */
#define BOT(name, test)                                                                                   \
    "{'name': '" name "', 'graphs': {'g': {'every': 1, 'nodes': {'n': {'if': '" test "', 'then': ['" name \
    "']}, '" name "': {'do': {'action': 'wait'}}}}}}"
#define COVERAGE "SELECT node, reached, passed FROM node_coverage WHERE match_id = %d ORDER BY 1"

TEST(each_tick_belongs_to_the_bot_and_rules_that_played_it) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{'players': [{'bot': " BOT("old", "tick < 0") "}], 'victory': 'none'}"), 201);
    expect(api(server, "POST /matches/1/step", "{'to': 30}"), 200);
    expect(api(server, "POST /matches/1/fork",
               "{'tick': 20, 'players': [{'bot': " BOT(
                   "new", "tick > 0") "}], 'rules': {'actions': {'gather': {'about': 'Changed.'}}}}"),
           201);
    expect(api(server, "POST /matches/2/step", "{'to': 27}"), 200);
    expect(api(server, "DELETE /matches/1", NULL), 200);
    expect(api(server, "POST /matches/2/fork", "{'tick': 10}"), 201);
    expect(api(server, "POST /matches/3/step", "{'to': 13}"), 200);

    ck_assert_str_eq(query_rows("a.db", COVERAGE, 2), "n|7|7\nnew|7|7");
    ck_assert_str_eq(query_rows("a.db", COVERAGE, 3), "n|3|3\nnew|3|3");
    ck_assert_str_eq(
        query_rows("a.db",
                   "SELECT bot, node, reached FROM all_node_coverage JOIN seat_bots USING (match_id, player, bot_tick)"
                   " WHERE match_id = 3 ORDER BY bot_tick, node"),
        "old|n|10\nold|old|0\nnew|n|3\nnew|new|3");
    ck_assert_str_eq(query_rows("a.db", "SELECT match_id, from_tick, bots FROM match_spans"),
                     "2|0|[\"old\"]\n2|21|[\"new\"]\n3|0|[\"old\"]\n3|11|[\"new\"]");
    assert_contains(print_at(api_get(server, "/matches/3/report"), "findings"),
                    "of the bot old from tick 0, never reached old: n let none of its 10 visits");
    assert_json(api_get(server, "/matches/3/setup?tick=10"), "players/0/bot/name", "'old'");
    ck_assert(!strstr(api(server, "GET /matches/3/units/2/why?tick=10", NULL)->body, "Changed."));
    assert_contains(api(server, "GET /matches/3/units/2/why?tick=11", NULL)->body, "Changed.");
}

TEST(whole_rules_replace_the_recorded_ones_and_a_patch_that_looks_whole_is_warned_of) {
    cli_ok("run", "--ticks", "10", "--seed", "1");
    expect_exit(shell("\"$DEBRIEF\" show rules skirmish | jq 'del(.reflexes[], .units[].reflexes, "
                      ".actions[\"answer_intruder\", \"walk_back_to_post\"])' > calm.json"),
                0);
    Outcome merged = expect_exit(cli("fork", "1", "--tick", "5", "--rules", "calm.json", "--json"), 0);
    assert_contains(merged.err, "keeps the recorded /units/soldier/reflexes; give it as --replace-rules");
    assert_json(json_of(merged.out), "warnings/0/code", "'whole_rules'");
    ck_assert_str_eq(expect_exit(cli("fork", "1", "--tick", "5", "--replace-rules", "calm.json"), 0).err, "");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT instr(body, 'engage') > 0 FROM matches JOIN document_row d ON "
                                              "d.hash = rules_hash ORDER BY match_id"),
                     "1\n1\n0");
    assert_contains(expect_exit(cli("fork", "1", "--tick", "5", "--replace-rules", "village"), 1).err, "village");
}

static const char *const shipped[][3] = {{"skirmish", "duel", "macro,rush"},
                                         {"skirmish", "crossroads", "tactician,random,idle"},
                                         {"village", "valley", "elder"},
                                         {"frontier", "fords", "pioneer,pioneer"}};

TEST_EACH(sorting_the_keys_of_the_shipped_documents_changes_no_match, index, COUNT_OF(shipped)) {
    sanitize_only_if(index == 0);
    const char *rules = shipped[index][0], *map = shipped[index][1], *bots = shipped[index][2];
    expect_exit(shell("sorted() { \"$DEBRIEF\" show $1 $2 --resolved | jq -S . > $2.json; }; sorted rules %1$s && "
                      "sorted map %2$s &&"
                      " for bot in $(echo %3$s | tr , ' '); do sorted bot $bot || exit; done &&"
                      " \"$DEBRIEF\" check --strict *.json && \"$DEBRIEF\" run --seed 3 --ticks 5000 --rules %1$s.json "
                      "--map %2$s.json"
                      " --bots $(echo %3$s, | sed 's/,/.json,/g; s/,$//')",
                      rules, map, bots),
                0);
    cli_ok("run", "--seed", "3", "--ticks", "5000", "--rules", rules, "--map", map, "--bots", bots);
    assert_contains(cli_ok("diff", "1", "2"), "no difference");
}
