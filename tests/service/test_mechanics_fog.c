/* A seat learns nothing of the mechanics' state that its side does not see. */
#include "support/live.h"

/* Player 1 has a scout (1), and its ally, player 3, one far to the east (2). Player 2 has a spy (3) and a cart (4)
 * beside the first; a monk (5) who will ride in it; a hermit (6) on the hill; a guard (7) beside the ally; and, seen by
 * nobody, a gunner (8) who shells its own dummy (9). */
static const char stage[] =
    "{'fog': %s, 'seed': 1, 'victory': 'none', 'players': [{'team': 1}, {}, {'team': 1}], 'map': {'rows': ["
    " '.....^^.....................................................',"
    " '............................................................',"
    " '............................................................',"
    " '............................................................',"
    " '............................................................']},"
    " 'rules': {'extends': 'skirmish', 'ground': {'hill': {'letter': '^', 'height': 1}},"
    "  'stats': {'guile': {'for': ['spy', 'monk', 'hermit'], 'start': 7311}, 'vigour': {'for': ['guard'], 'start': "
    "12.5},"
    "            'fame': {'of': 'players', 'start': 3}},"
    "  'statuses': {'sly': {'for': ['spy', 'monk', 'hermit'], 'while': 'hp > 0'}, 'alert': {'for': ['guard'], 'while': "
    "'hp > 0'}},"
    "  'weapons': {'bolt': {'damage': 1, 'range': 9, 'cooldown': 500, 'projectile': {'speed': 0.05}}},"
    "  'actions': {'fetch_in': {'order': [['target']], 'step': 'apply', 'effects': [{'load': true}]}},"
    "  'units': {'scout': {'hp': 9, 'speed': 0.1, 'sight': 6}, 'spy': {'hp': 9, 'speed': 0.01, 'hidden': true},"
    "   'cart': {'hp': 9, 'speed': 0.1, 'holds': 1}, 'monk': {'hp': 9, 'speed': 0.1}, 'hermit': {'hp': 9, 'speed': "
    "0.1},"
    "   'guard': {'hp': 9, 'speed': 0.1}, 'dummy': {'hp': 9, 'speed': 0.1},"
    "   'gunner': {'hp': 9, 'speed': 0.1, 'sight': 9, 'weapons': ['bolt']}}},"
    " 'units': [{'type': 'scout', 'player': 1, 'x': 2, 'y': 2}, {'type': 'scout', 'player': 3, 'x': 57, 'y': 2},"
    "  {'type': 'spy', 'player': 2, 'x': 4, 'y': 4}, {'type': 'cart', 'player': 2, 'x': 5, 'y': 2.5},"
    "  {'type': 'monk', 'player': 2, 'x': 6, 'y': 2.5}, {'type': 'hermit', 'player': 2, 'x': 5.5, 'y': 0.5},"
    "  {'type': 'guard', 'player': 2, 'x': 54, 'y': 2}, {'type': 'gunner', 'player': 2, 'x': 25, 'y': 2},"
    "  {'type': 'dummy', 'player': 2, 'x': 31, 'y': 2}]}";

static Client *play(Server *server, bool fog) {
    Client *seat = seat_of(server, expect(api(server, "POST /matches", stage, fog ? "true" : "false"), 201), 1);
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 10, 'commands': [{'player': 2, 'action': 'fetch_in', 'units': [4], 'target': 5},"
               " {'player': 2, 'action': 'move', 'units': [3], 'x': 17.125, 'y': 4},"
               " {'player': 2, 'action': 'attack', 'units': [8], 'target': 9}]}"),
           200);
    return seat;
}

static const cJSON *get(Client *client, const char *path) {
    return expect(client_api(client, "GET /matches/1%s", NULL, path), 200);
}

static const char *ids_in(const cJSON *state) {
    const char *ids = "";
    const cJSON *unit;
    cJSON_ArrayForEach (unit, json_at(state, "units")) ids = test_format("%s%d", ids, (int)int_at(unit, "id"));
    return ids;
}

static const cJSON *eval(Client *client, const char *expression) {
    return json_at(expect(client_api(client, "POST /matches/1/eval", "{'expression': '%s'}", expression), 200),
                   "value");
}

/* The owner finds each secret in the state and in the frames, and the seat finds it nowhere. */
static void expect_kept(Server *server, Client *seat, const char *const *secrets) {
    static const char *const paths[] = {"/state", "/frames?from=5", "/frames?from=5&totals=true", "/events"};
    for (; *secrets; secrets++)
        for (int i = 0; i < COUNT_OF(paths); i++) {
            if (i < 2) assert_contains(json_printed(get(server->client, paths[i])), *secrets);
            ck_assert_msg(!strstr(json_printed(get(seat, paths[i])), *secrets), "%s tells of %s", paths[i], *secrets);
        }
}

TEST(fog_keeps_the_new_state_from_a_seat_and_shares_its_ally_s_sight) {
    Server *server = server_start_guarded("a.db");
    Client *seat = play(server, true);
    const cJSON *state = get(seat, "/state"), *whole = get(server->client, "/state");
    ck_assert_str_eq(ids_in(state), "1247");
    assert_json(state, "units/3/stats", "{'vigour': 12.5}");
    assert_json(state, "units/3/statuses", "{'alert': 1}");
    assert_json(state, "players/0/stats", "{'fame': 3}");
    assert_json(state, "players/1", "{'id': 2}");
    assert_json(state, "players/2", "{'id': 3, 'team': 1}");
    ck_assert_int_eq(int_at(whole, "units/4/holder"), 4);
    ck_assert_str_eq(text_at(whole, "projectiles/0/weapon"), "bolt");
    assert_contains(json_printed(get(seat, "/frames?from=5")), "vigour");
    expect_kept(server, seat, ARGV("guile", "sly", "bolt", "spy", "monk", "hermit", "17.125"));

    const char *sum =
        "guile(unit(3)) + guile(unit(5)) + guile(unit(6)) + stacks(sly, unit(3)) + size(passengers(unit(4)))";
    assert_json(eval(server->client, sum), "", "21935");
    assert_json(eval(seat, sum), "", "0");
    assert_json(eval(seat, "vigour(unit(7))"), "", "12.5");
    assert_json(eval(seat, "enemies"), "", "[4, 7]");
}

TEST(without_fog_a_cloak_and_a_holder_still_hide) {
    Server *server = server_start_guarded("a.db");
    Client *seat = play(server, false);
    ck_assert_str_eq(ids_in(get(seat, "/state")), "1246789");
    ck_assert_int_eq(count_at(get(seat, "/state"), "projectiles"), 1);
    expect_kept(server, seat, ARGV("spy", "monk", "17.125"));
    assert_json(eval(seat, "guile(unit(3)) + guile(unit(5)) + size(passengers(unit(4)))"), "", "0");
    assert_json(eval(seat, "guile(unit(6))"), "", "7311");
}
