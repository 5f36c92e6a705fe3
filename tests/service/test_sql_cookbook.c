/* Each query of the cookbook, as the service gives it, on a match staged to have a known answer. */
#include "support/query.h"
#include "support/server.h"

#define SKIRMISH                                                                                         \
    "'map': {'width': 64, 'height': 64}, 'victory': 'none', 'rules': {'extends': 'skirmish', 'units': {" \
    "'worker': {'hp': 40, 'speed': 0.25, 'carry': 5, 'cost': {'minerals': 50}}, 'minerals': {'mining_time': 10}}}"
#define UNIT(type, player, x, y) "{'type': '" #type "', 'player': " #player ", 'x': " #x ", 'y': " #y "}"

/* The match has a twin, so that a query which forgets to filter on it gives too many rows. */
static Server *staged(const char *setup, const char *step) {
    Server *server = server_start("a.db");
    for (int match = 1; match <= 2; match++) {
        expect(api(server, "POST /matches", "%s", setup), 201);
        expect(api(server, "POST /matches/%d/step", "%s", match, step), 200);
    }
    return server;
}

/* Only the named columns of each row. */
static const cJSON *ask(const Server *server, const char *name, const char *columns, int64_t tick, int unit) {
    const cJSON *query = json_at(api_get(server, "/queries"), "queries/0");
    while (query && strcmp(text_at(query, "name"), name) != 0) query = query->next;
    ck_assert_msg(query, "there is no query %s", name);
    const char *sql = text_at(query, "sql");
    cJSON *text =
        cJSON_CreateString(test_format("SELECT %s FROM (%.*s)", columns, (int)(strrchr(sql, ';') - sql), sql));
    const char *body = test_format("{\"sql\": %s, \"params\": {\"match\": 1, \"tick\": %lld, \"unit\": %d}}",
                                   json_printed(text), (long long)tick, unit);
    cJSON_Delete(text);
    return json_at(expect(call(server->client, .route = "POST /api/v1/sql", .body = body), 200), "rows");
}

TEST(every_query_says_what_it_answers) {
    const cJSON *queries = json_at(api_get(server_start("a.db"), "/queries"), "queries"), *query;
    ck_assert_int_ge(count_at(queries, ""), 12);
    cJSON_ArrayForEach (query, queries) {
        assert_contains(text_at(query, "about"), "? ");
        ck_assert(!strstr(text_at(query, "about"), "--"));
        cli_ok("sql", "--db", "a.db", test_format("EXPLAIN %s", text_at(query, "sql")), "--param", "match=1", "--param",
               "tick=0", "--param", "unit=1");
    }
}

TEST(action_origin_leads_from_a_chop_to_the_input) {
    Server *server = staged(
        "{'rules': 'village', 'map': {'width': 32, 'height': 32}, 'players': [{'bank': {'wood': 0, 'food': 99}}],"
        " 'units': [" UNIT(villager, 1, 5.5, 2.5) "," UNIT(hall, 1, 2.5, 2.5) "," UNIT(tree, 0, 8.5, 2.5) "]}",
        "{}");
    expect(api(server, "POST /matches/1/commands",
               "{'player': 1, 'faction': true, 'action': 'erect', 'type': 'hall', 'x': 12.5, 'y': 9.5}"),
           201);
    const cJSON *step =
        expect(api(server, "POST /matches/1/step",
                   "{'ticks': 900, 'until': {'view': 'action_events', 'event': 'push', 'action': 'chop'}}"),
               200);
    int64_t tick = int_at(step, "stopped_by/tick");
    assert_json(ask(server, "action_origin", "DISTINCT level", tick, 1), "", "[['unit'], ['family'], ['faction']]");
    const cJSON *chain = ask(server, "action_origin", "action, input_id, json_extract(input, '$.type')", tick, 1);
    assert_json(chain, "0", "['chop', null, null]");
    assert_json(chain, "-1", "['erect', 1, 'hall']");
}

/* It can never pay for a barracks. */
#define MISER                                                                                                          \
    "{" SKIRMISH                                                                                                       \
    ", 'units': [" UNIT(worker, 1, 5, 5) "], 'players': [{'bank': {'minerals': 20}, 'bot': {'name': 'miser',"          \
                                         " 'graphs': {'main': {'every': 10, 'nodes': {'start': {'if': 'count(worker) " \
                                         "> 0', 'then': ['need_barracks']},"                                           \
                                         " 'need_barracks': {'if': 'bank(minerals) >= 150', 'then': ['build']}, "      \
                                         "'build': {'do': {'action': 'wait'}}}}}}}]}"

TEST(never_built_names_the_condition_and_last_decision_its_values) {
    Server *server = staged(MISER, "{'ticks': 50}");
    assert_json(ask(server, "never_built", "node, reached, stopped_by, stop_count, cuts_off", 0, 0), "",
                "[['need_barracks', 5, 'bank(minerals) >= 150', 5, 'build']]");
    assert_json(ask(server, "last_decision", "decision_id, node, passed, value, bound", 30, 0), "",
                "[[3, 'start', 1, 1, 0], [3, 'need_barracks', 0, 20, 150]]");
}

TEST(refused_commands_counts_each_reason) {
    const char *train = "{'player': 1, 'action': 'train', 'type': 'worker', 'units': [1], 'tick': ";
    Server *server =
        staged("{" SKIRMISH ", 'players': [{'bank': {'minerals': 50}}], 'units': [" UNIT(base, 1, 9.5, 9.5) "]}",
               test_format("{'ticks': 9, 'commands': [%s 1}, %s 3}, %s 7}]}", train, train, train));
    assert_json(ask(server, "refused_commands", "*", 0, 0), "",
                "[[1, 'train', 'worker', 'refused', 'too_poor', 2, 3, 7]]");
}

TEST(failed_actions_and_idle_units_find_the_worker_who_cannot_get_there) {
    Server *server = staged(
        "{'map': {'rows': ['.#..', '##..', '....', '....']}, 'players': [{}], 'units': [" UNIT(
            worker, 1, 0.5, 0.5) "," UNIT(worker, 1, 3.5, 3.5) "," UNIT(worker, 1, 3.5, 0.5) "]}",
        "{'ticks': 40, 'commands': [{'player': 1, 'action': 'move', 'units': [1], 'x': 2.5, 'y': 2.5, 'tick': 5},"
        " {'player': 1, 'action': 'hold', 'units': [3]}]}");
    assert_json(ask(server, "failed_actions", "action, reason, times, unit_id", 0, 0), "",
                "[['move', 'unreachable', 1, 1]]");
    assert_json(ask(server, "stuck_places", "unit_id, reason, x < 1, y < 1", 0, 0), "", "[[1, 'unreachable', 1, 1]]");
    assert_json(ask(server, "idle_units", "unit_id, since_tick >= 5, last_task, ended_by", 40, 0), "",
                "[[2, 0, null, null], [1, 1, 'move', 'unreachable']]");
}

TEST(thrashing_and_unit_story_show_orders_that_undo_each_other) {
    const char *moves = "{'player': 1, 'action': 'move', 'units': [2], 'x': 60, 'y': 60}";
    for (int tick = 1; tick <= 10; tick += 3)
        moves = test_format("%s, {'player': 1, 'action': 'move', 'units': [1], 'x': %d, 'y': 30, 'tick': %d}", moves,
                            tick % 2 ? 60 : 1, tick);
    Server *server = staged("{" SKIRMISH ", 'units': [" UNIT(worker, 1, 30, 30) "," UNIT(worker, 1, 5, 50) "]}",
                            test_format("{'ticks': 20, 'commands': [%s]}", moves));
    assert_json(ask(server, "thrashing", "*", 0, 0), "", "[[1, 1, 'move', 'replaced', 3, 1, 10]]");
    assert_json(ask(server, "unit_story", "tick, event, what, reason", 4, 1), "",
                "[[0, 'born', 'worker', null], [1, 'applied', 'move', null], [1, 'scheduled', 'move', 'ordered'],"
                " [1, 'push', 'move', 'ordered'], [4, 'applied', 'move', null], [4, 'pop', 'move', 'replaced'],"
                " [4, 'scheduled', 'move', 'ordered'], [4, 'push', 'move', 'ordered']]");
}

TEST(deaths_names_the_killer_and_the_task) {
    Server *server = staged("{" SKIRMISH ", 'units': [" UNIT(worker, 1, 5, 5) "," UNIT(soldier, 2, 8, 5) "]}",
                            "{'ticks': 400, 'commands': [{'player': 1, 'action': 'hold', 'units': [1]}]}");
    assert_json(ask(server, "death_places", "unit_id, player, x, y", 0, 0), "", "[[1, 1, 5, 5]]");
    assert_json(ask(server, "deaths", "*", 0, 0), "",
                test_format("[[%d, 1, 1, 'worker', 'killed', 2, 'soldier', 'hold']]",
                            (int)query_int("a.db", "SELECT died_tick FROM units WHERE match_id = 1 AND unit_id = 1")));
}

TEST(income_adds_up_to_the_patch) {
    Server *server = staged(
        "{" SKIRMISH ", 'units': [" UNIT(worker, 1, 8, 5) "," UNIT(worker, 1, 8, 6) "," UNIT(
            base, 1, 5.5, 5.5) ", {'type': 'minerals', 'x': 10.5, 'y': 5.5, 'amount': 30}]}",
        "{'ticks': 1500, 'commands': [{'player': 1, 'action': 'gather', 'units': [1, 2], 'target': 4, 'tick': 1200}]}");
    assert_json(ask(server, "income", "*", 0, 0), "", "[[1200, 1, 'minerals', 30, 2]]");
}

TEST(stragglers_and_unit_path_follow_the_one_with_far_to_go) {
    Server *server =
        staged("{" SKIRMISH ", 'units': [" UNIT(worker, 1, 4.5, 2.5) "," UNIT(worker, 1, 60.5, 2.5) "]}",
               "{'ticks': 40, 'commands': [{'player': 1, 'action': 'move', 'units': [1, 2], 'x': 2.5, 'y': 2.5}]}");
    assert_json(ask(server, "stragglers", "unit_id, action, others_done, x, tiles_left", 40, 0), "",
                "[[2, 'move', 1, 50.5, 48]]");
    assert_json(ask(server, "unit_path", "tick, x, moved, task", 40, 2), "",
                "[[0, 60.5, null, null], [20, 55.5, 5, 'move'], [40, 50.5, 5, 'move']]");
}
