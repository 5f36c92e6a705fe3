/* A match that another engine recorded. tools/make/trust.mk builds that engine beside the binary under test. */
#include "debrief/game.h"
#include "support/query.h"
#include "support/server.h"

#include <unistd.h>

#define SETUP                                                                                            \
    "{'seed': 1, 'map': {'width': 16, 'height': 16}, 'victory': 'none', 'players': [{}], 'clock': '%s'," \
    " 'rules': {'extends': 'skirmish', 'units': {'worker': {'speed': 0.1}}},"                            \
    " 'units': [{'type': 'worker', 'player': 1, 'x': 1.5, 'y': 1.5}]}"
#define ORDER "{'player': 1, 'action': 'move', 'units': [1], 'x': 14.5, 'y': 1.5, 'tick': 11}"

static Server *serve_with_old_engine(void) {
    Server *server = server_start("a.db");
    server->words[0] = test_format("%s-old", debrief_path());
    server_restart(server);
    server->words[0] = debrief_path();
    return server;
}

TEST(it_is_read_as_it_was_played_and_goes_on_in_place_or_as_a_fork) {
    Server *server = serve_with_old_engine();
    expect(api(server, "POST /matches", SETUP, "step"), 201);
    const cJSON *seen =
        expect(api(server, "POST /matches/1/step", "{'to': 30, 'commands': " ORDER ", 'observe': true}"), 200);
    assert_json(seen, "state/units/0/x", "3.3");
    expect(api(server, "POST /matches/1/step", "{'to': 50}"), 200);
    server_restart(server);

    ck_assert_str_eq(json_printed(api_get(server, "/matches/1/state?tick=30")), print_at(seen, "state"));
    assert_json(expect(api(server, "POST /sql", "{'sql': 'SELECT x, engine FROM units_at(1, 30), matches'}"), 200),
                "rows", "[[3.3, 0]]");
    const cJSON *why = api_get(server, "/matches/1/units/1/why?tick=30");
    assert_json(why, "chain/0/kind", "'action'");
    assert_json(why, "chain/-1/kind", "'input'");

    const cJSON *verdict = expect(api(server, "POST /matches/1/verify", NULL), 200);
    ck_assert(!bool_at(verdict, "ok"));
    assert_json(verdict, "recorded_engine", "0");
    assert_json(verdict, "divergence/tick", "11");
    assert_json(verdict, "divergence/fields/0", "{'table': 'units', 'id': 1, 'field': 'x', 'a': 1.59, 'b': 1.6}");
    assert_contains(expect_exit(cli("verify", "1", "--db", "a.db"), 1).out, "recorded by engine 0");

    expect(api(server, "POST /matches/1/fork", "{'tick': 30}"), 201);
    assert_json(expect(api(server, "POST /matches/2/step", "{'ticks': 10, 'observe': true}"), 200), "state/units/0/x",
                "4.3");
    assert_json(expect(api(server, "POST /matches/2/verify", NULL), 200), "ok", "true");
    assert_json(api_get(server, "/matches/1/diff/2"), "divergence/tick", "31");

    assert_json(expect(api(server, "POST /matches/1/step", "{'ticks': 10, 'observe': true}"), 200), "state/units/0/x",
                "6.1");
    ck_assert_str_eq(query_rows("a.db", "SELECT from_tick, engine FROM match_spans WHERE match_id = 1"),
                     test_format("0|0\n51|%d", ENGINE_NUMBER));
    assert_contains(cli_ok("verify", "1", "--db", "a.db"), "ok, 60 ticks; replayed 51 to 60");
}

TEST(its_clock_runs_on_after_the_upgrade) {
    Server *server = serve_with_old_engine();
    expect(api(server, "POST /matches", SETUP, "realtime"), 201);
    server_restart(server);
    while (int_at(api_get(server, "/matches/1"), "engine") != ENGINE_NUMBER) usleep(10000);
    assert_json(expect(api(server, "POST /matches/1/verify", NULL), 200), "ok", "true");
}
