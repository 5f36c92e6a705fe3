/* What bots remember shows in the owner's state and in SQL. */
#include "support/server.h"

#define OWNER_TOKEN "the-owner-of-all-this"
#define BOT(members, writes) \
    "{'bot': {" members ", 'graphs': {'g': {'nodes': {'n': {'set': {" writes "}, 'do': {'action': 'wait'}}}}}}}"

static Server *remembering(void) {
    Server *server = server_start("a.db", "--sync", "normal", "--token-file", scratch_write("token", OWNER_TOKEN));
    server->client->token = OWNER_TOKEN;
    expect(
        api(server, "POST /matches",
            "{'map': {'width': 16, 'height': 16}, 'players': [%s, {}], 'units': ["
            "{'type': 'worker', 'player': 1, 'x': 3.25, 'y': 3}, {'type': 'worker', 'player': 2, 'x': 9, 'y': 9}]}",
            BOT("'memory': {'count': 0, 'half': 0, 'is': false, 'mood': '`calm`', 'prey': 'nobody', 'goal': 'nowhere',"
                " 'unwritten': 4}, 'unit_memory': {'post': 'nowhere'}",
                "'@count': '@count + 1', '@half': '0 - 0.5', '@is': 'true', '@mood': '`wild`', '@prey': 'enemies',"
                " '@goal': 'nowhere', '@post(units)': 'at(3.25, 4)'")),
        201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 11}"), 200);
    return server;
}

TEST(the_owner_s_state_has_each_memory_that_was_written) {
    Server *server = remembering();
    const cJSON *state = api_get(server, "/matches/1/state");
    assert_json(state, "players/0/memory",
                "{'count': 2, 'half': -0.5, 'is': true, 'mood': 'wild', 'prey': 2, 'goal': null}");
    assert_json(state, "units/0/memory", "{'post': [3.25, 4]}");
    ck_assert(!json_find(state, "players/1/memory") && !json_find(state, "units/1/memory"));
    ck_assert(!json_find(api_get(server, "/matches/1/state?tick=0"), "players/0/memory"));
    assert_json(api_get(server, "/matches/1/state?fields=memory"), "units/0",
                "{'id': 1, 'memory': {'post': [3.25, 4]}}");
    ck_assert_str_eq(
        print_at(expect(api(server, "POST /matches/1/step", "{'ticks': 0, 'observe': true}"), 200), "state"),
        print_at(state, ""));
    assert_contains(cli_ok("state", "1", "--db", "a.db"), "\"mood\":\"wild\"");
}

TEST(a_seat_sees_no_memory_even_without_fog) {
    Server *server = remembering();
    const char *token = text_at(expect(api(server, "POST /matches/1/fork", "{}"), 201), "players/1/token");
    Call calls[] = {api_call("GET /matches/2/state", NULL), api_call("GET /matches/2/state?fields=memory", NULL),
                    api_call("POST /matches/2/step", "{'observe': true}")};
    for (int i = 0; i < COUNT_OF(calls); i++) {
        calls[i].token = token;
        const char *reply = print_at(expect(client_call(server->client, calls[i]), 200), "");
        assert_contains(reply, "units");
        ck_assert_ptr_null(strstr(reply, "memory"));
    }
}

TEST(memory_at_gives_each_value_with_its_type) {
    const cJSON *reply =
        expect(api(remembering(), "POST /sql",
                   "{'sql': 'SELECT unit_id, player, name, type, value, typeof(value) FROM memory_at(1, 1)'}"),
               200);
    assert_json(reply, "rows",
                "[[null, 1, 'count', 'number', 1, 'integer'], [null, 1, 'half', 'number', -0.5, 'real'],"
                " [null, 1, 'is', 'truth', 1, 'integer'], [null, 1, 'mood', 'name', 'wild', 'text'],"
                " [null, 1, 'prey', 'unit', 2, 'integer'], [null, 1, 'goal', 'point', null, 'null'],"
                " [1, 1, 'post', 'point', '[3.25,4]', 'text']]");
}

TEST(a_name_that_a_fork_gives_another_type_shows_once) {
    Server *server = remembering();
    expect(api(server, "POST /matches/1/fork", "{'players': [%s, null]}", BOT("'memory': {'mood': 0}", "'@mood': '7'")),
           201);
    expect(api(server, "POST /matches/2/step", "{'ticks': 10}"), 200);
    const cJSON *state = api_get(server, "/matches/2/state");
    assert_json(state, "players/0/memory/mood", "7");
    ck_assert_int_eq(count_at(state, "players/0/memory"), 6);
}

TEST(a_group_shows_as_its_members) {
    Server *server = remembering();
    expect(api(server, "POST /matches/1/fork", "{'players': [%s, null]}",
               BOT("'memory': {'squad': []}", "'@squad': 'units'")),
           201);
    expect(api(server, "POST /matches/2/step", "{'ticks': 10}"), 200);
    const cJSON *state = api_get(server, "/matches/2/state");
    assert_json(state, "players/0/memory/squad", "[1]");
    ck_assert(!json_find(state, "units/0/memory/squad"));
    const char *sql = "{'sql': 'SELECT unit_id, type, value FROM memory_at(2, 21) WHERE name = `squad`'}";
    assert_json(expect(api(server, "POST /sql", "%s", sql), 200), "rows", "[[1, 'group', 1]]");
}

TEST(a_seat_that_asks_is_told_what_it_last_saw_and_its_enemy_is_not) {
    Server *server = remembering();
    const cJSON *match = expect(
        api(server, "POST /matches",
            "{'map': {'width': 40, 'height': 4}, 'fog': true, 'players': [{'last_seen': true}, {'last_seen': true}], "
            "'units': ["
            "{'type': 'worker', 'player': 1, 'x': 30, 'y': 2}, {'type': 'worker', 'player': 2, 'x': 36, 'y': 2}]}"),
        201);
    expect(api(server, "POST /matches/2/commands",
               "{'player': 1, 'tick': 9, 'action': 'move', 'units': [1], 'x': 2, 'y': 2}"),
           201);
    expect(api(server, "POST /matches/2/step", "{'ticks': 300}"), 200);
    server->client->token = text_at(match, "players/0/token");
    const cJSON *state = api_get(server, "/matches/2/state");
    ck_assert_int_eq(count_at(state, "units"), 1);
    assert_json(state, "players/0/last_seen",
                "[{'id': 2, 'type': 'worker', 'player': 2, 'x': 36, 'y': 2, 'hp': 40, 'tick': 16}]");
    assert_json(state, "players/0/scouted/0", "[2, 2, 300]");
    ck_assert_int_eq(count_at(state, "players/0/scouted"), 9);
    assert_json(state, "players/1", "{'id': 2}");
}
