/* /rules, /maps and /bots. */
#include "support/server.h"

static const struct {
    const char *folder, *shipped;
} kinds[] = {{"rules", "skirmish"}, {"maps", "duel"}, {"bots", "rush"}};

static const cJSON *listed(Server *server, const char *folder, const char *name) {
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_at(api_get(server, "/%s", folder), folder))
        if (!strcmp(text_at(entry, "name"), name)) return entry;
    return NULL;
}

static void expect_fault(const Reply *reply, const char *code, const char *pointer, const char *detail) {
    const cJSON *problem = expect_problem(reply, 422, code);
    ck_assert_str_eq(text_at(problem, "pointer"), pointer);
    assert_contains(text_at(problem, "detail"), json_quotes(detail));
}

TEST_EACH(a_document_is_stored_replaced_kept_and_deleted, i, 3) {
    Server *server = server_start("a.db");
    const char *folder = kinds[i].folder, *shipped = kinds[i].shipped;
    expect(api(server, "PUT /%s/mine", "{'extends': '%s', 'about': 'one'}", folder, shipped), 201);
    expect(api(server, "PUT /%s/mine", "{'name': 'other', 'extends': '%s', 'about': 'two'}", folder, shipped), 200);
    expect_problem(api(server, "PUT /%s/mine", "{'extends': '%s', 'nonsense': 1}", folder, shipped), 422,
                   "unknown_field");
    server_restart(server);
    assert_json(api_get(server, "/%s/mine", folder), "",
                test_format("{'name': 'mine', 'extends': '%s', 'about': 'two'}", shipped));
    assert_json(listed(server, folder, "mine"), "",
                test_format("{'name': 'mine', 'shipped': false, 'extends': '%s', 'about': 'two'}", shipped));
    expect_problem(api(server, "GET /%s/mine", NULL, kinds[(i + 1) % 3].folder), 404, "not_found");

    expect(api(server, "DELETE /%s/mine", NULL, folder), 200);
    expect_problem(api(server, "DELETE /%s/mine", NULL, folder), 404, "not_found");
    expect_problem(api(server, "GET /%s/mine", NULL, folder), 404, "not_found");
    ck_assert_ptr_null(listed(server, folder, "mine"));
}

TEST_EACH(a_shipped_document_is_read_only, i, 3) {
    Server *server = server_start("a.db");
    const char *folder = kinds[i].folder, *shipped = kinds[i].shipped;
    const cJSON *before = api_get(server, "/%s/%s", folder, shipped);
    expect_problem(api(server, "PUT /%s/%s", "{'extends': '%s'}", folder, shipped, shipped), 409, "read_only");
    expect_problem(api(server, "PUT /%s/%s", "{'nonsense': 1}", folder, shipped), 409, "read_only");
    expect_problem(api(server, "DELETE /%s/%s", NULL, folder, shipped), 409, "read_only");
    ck_assert(cJSON_Compare(before, api_get(server, "/%s/%s", folder, shipped), true));
    ck_assert(bool_at(listed(server, folder, shipped), "shipped"));
}

TEST(a_chain_of_patches_merges_and_a_match_keeps_the_result) {
    Server *server = server_start("a.db");
    expect(api(server, "PUT /rules/a", "{'extends': 'skirmish', 'units': {'worker': {'hp': 7, 'carry': 3}}}"), 201);
    expect(api(server, "PUT /rules/b", "{'extends': 'a', 'units': {'worker': {'carry': null, 'makes': []}}}"), 201);
    const cJSON *whole = api_get(server, "/rules/b?resolved=true");
    assert_json(whole, "units/worker/hp", "7");
    assert_json(whole, "units/worker/makes", "[]");
    ck_assert(!json_find(whole, "units/worker/carry") && !json_find(whole, "extends"));
    assert_json(expect(api(server, "POST /matches", "{'rules': 'b'}"), 201), "rules", "'b'");
    assert_json(expect(api(server, "POST /matches", "{'rules': {'extends': 'b'}}"), 201), "rules", "'b+'");

    expect(api(server, "DELETE /rules/a", NULL), 200);
    assert_json(api_get(server, "/matches/1/setup"), "rules/units/worker/hp", "7");
    expect_fault(api(server, "POST /matches", "{'rules': 'b'}"), "unknown_name", "/rules",
                 "in what 'b' extends: unknown rules 'a'");
}

TEST(a_cycle_is_refused_and_changes_nothing) {
    Server *server = server_start("a.db");
    expect(api(server, "PUT /bots/a", "{'extends': 'idle'}"), 201);
    expect(api(server, "PUT /bots/b", "{'extends': 'a'}"), 201);
    expect_fault(api(server, "PUT /bots/a", "{'extends': 'b'}"), "invalid", "/extends", "extends itself");
    expect_fault(api(server, "PUT /bots/a", "{'extends': 'a'}"), "invalid", "/extends", "extends itself");
    expect_fault(api(server, "PUT /bots/c", "{'extends': 'c'}"), "unknown_name", "/extends", "unknown bot 'c'");
    assert_json(api_get(server, "/bots/a"), "extends", "'idle'");
}

TEST(a_chain_may_be_sixteen_long) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "PUT /maps/m1", "{'width': 9, 'height': 9}"), 201);
    for (int n = 2; n <= 16; n++) expect(api(server, "PUT /maps/m%d", "{'extends': 'm%d'}", n, n - 1), 201);
    expect_fault(api(server, "PUT /maps/m17", "{'extends': 'm16'}"), "invalid", "/extends",
                 "'m17' starts a chain of more than the limit of 16");
    assert_json(api_get(server, "/maps/m16?resolved=true"), "width", "9");
}

TEST(a_map_in_another_format_is_told_which_are_read) {
    Server *server = server_start("a.db");
    const char *xml = "<?xml version=\"1.0\"?>\n<map width=\"8\"/>\n", *texts[] = {xml, "0,0,1\n0,1,0\n", "\x89PNG"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        Reply *reply = call(server->client, .route = "PUT /api/v1/maps/m", .body = texts[i]);
        assert_contains(text_at(expect_problem(reply, 400, "bad_json"), "detail"), "Moving AI");
    }
    assert_contains(expect_exit(cli("check", scratch_write("m.tmx", xml)), 1).err, "this is XML");
    assert_contains(expect_exit(cli("run", "--map", "m.tmx"), 1).err, "Moving AI");
}

TEST(a_moving_ai_file_is_taken_as_windows_saves_it) {
    Server *server = server_start("a.db");
    expect(call(server->client, .route = "PUT /api/v1/maps/arena",
                .body = "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.T@\r\nGSW\r\n"),
           201);
    assert_json(api_get(server, "/maps/arena"), "", "{'name': 'arena', 'rows': ['.T@', 'GSW']}");
    const cJSON *problem = expect_problem(
        call(server->client, .route = "PUT /api/v1/maps/arena", .body = "type octile\nheight 1\nwidth 3\nmap\n.x.\n"),
        400, "bad_map");
    assert_contains(text_at(problem, "detail"), "line 5, column 2");
}

TEST(names_may_be_in_any_script) {
    Server *server = server_start("a.db");
    expect(api(server, "PUT /rules/%s", "{'units': {'работник': {'hp': 1}}}", "%E6%9D%91%20%27"), 201);
    assert_json(listed(server, "rules", "村 '"), "shipped", "false");
    expect(api(server, "POST /matches", "{'rules': '村 `', 'units': [{'type': 'работник', 'x': 9, 'y': 9}]}"), 201);
    assert_json(api_get(server, "/matches/1/state"), "units/0/type", "'работник'");
    ck_assert_int_ge(api(server, "PUT /rules/%s", "{'units': {}}", "%FF")->status, 400);
}

TEST(a_mistake_gets_its_pointer_and_the_nearest_name) {
    Server *server = server_start("a.db");
    expect_fault(api(server, "PUT /rules/r", "{'extends': 'skirmish', 'actions': {'move': {'step': 'wlak'}}}"),
                 "unknown_name", "/actions/move/step", "the nearest known is 'walk'");
    expect_fault(api(server, "PUT /maps/m", "{'extends': 'dual'}"), "unknown_name", "/extends",
                 "the nearest known is 'duel'");
    expect_fault(api(server, "PUT /bots/b", "{'graphs': {'g': {'nodes': {'n': {'do': {'action': 'reisgn'}}}}}}"),
                 "unknown_name", "/graphs/g/nodes/n/do/action", "the nearest known is 'resign'");
    expect_problem(api(server, "PUT /bots/b", "{'graphs':"), 400, "bad_json");
    expect_problem(api(server, "PUT /bots/b", "'rush'"), 422, "invalid");
    assert_contains(text_at(expect(api(server, "GET /bots/rsuh", NULL), 404), "detail"), "\"rush\"");
}

TEST(a_bot_is_not_blamed_for_a_fault_in_its_rules) {
    Server *server = server_start("a.db");
    expect(api(server, "PUT /rules/a", "{'units': {'u': {'hp': 1}}}"), 201);
    expect(api(server, "PUT /rules/b", "{'extends': 'a', 'units': {'u': {'sight': 2}}}"), 201);
    expect(api(server, "PUT /rules/a", "{'units': {}}"), 200);
    expect_fault(api(server, "PUT /bots/x", "{'rules': 'b', 'graphs': {}}"), "invalid", "/rules",
                 "in the rules 'b', at /units/u: 'hp' is missing");
}

TEST(unknown_rules_are_blamed_on_the_file_that_names_them) {
    static const char *const commands[][2] = {{"run --bots idle,bot.json", "bot.json"},
                                              {"run --bots idle,idle --map map.json", "map.json"},
                                              {"tournament --bots bot.json,idle", "bot.json"}};
    scratch_write("bot.json", json_quotes("{'extends': 'idle', 'rules': 'skirmsh'}"));
    scratch_write("map.json", json_quotes("{'extends': 'duel', 'rules': 'skirmsh'}"));
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_contains(expect_exit(shell("\"$DEBRIEF\" %s", commands[i][0]), 1).err,
                        test_format("%s: at /rules: unknown rules \"skirmsh\"", commands[i][1]));
}
