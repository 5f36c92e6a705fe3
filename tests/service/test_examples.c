#include "support/follow.h"
#include "support/live.h"
#include "support/query.h"

#include <stdlib.h>

/* Takes its further arguments as words of sh. */
static Process start_example(const Server *server, const char *token, const char *file, const char *arguments) {
    char *path = test_keep(realpath(test_format("examples/%s", file), NULL));
    return process_start(ARGV("sh", "-c", test_format("DEBRIEF_TOKEN=%s exec \"$0\" %s \"$1\"", token, arguments), path,
                              test_format("http://127.0.0.1:%d", server->port)));
}

static const char *output_of(Process process) {
    return expect_exit(process_wait(&process), 0).out;
}

/* The banks decide the match, in whatever order the two bots' turns arrive. */
TEST(two_copies_of_the_bot_finish_a_lockstep_match_under_fog) {
    Server *server = server_start_guarded("a.db");
    const cJSON *match = expect(api(server, "POST /matches",
                                    "{'clock': 'lockstep', 'fog': true, 'seed': 1, 'turn_timeout_ms': 600000,"
                                    " 'players': [{'bank': {'minerals': 2000}}, {}], 'rules': {'extends': 'skirmish',"
                                    " 'units': {'soldier': {'time': 40}, 'barracks': {'time': 200}}}}"),
                                201);
    Process bots[2];
    for (int i = 0; i < 2; i++)
        bots[i] = start_example(server, text_at(match, test_format("players/%d/token", i)), "bot.py",
                                test_format("--match 1 --player %d --url", i + 1));
    assert_contains(output_of(bots[0]), "player 1 won match 1");
    assert_contains(output_of(bots[1]), "player 2 lost match 1");
    ck_assert(bool_at(expect(api(server, "POST /matches/1/verify", NULL), 200), "ok"));

    int64_t turns = (query_int("a.db", "SELECT tick FROM matches") + 19) / 20;
    await_metric(server,
                 "debrief_http_requests_total{method=\"POST\",route=\"/api/v1/matches/{match}/step\",status=\"200\"}",
                 2 * (1 + turns));
    for (int player = 1; player <= 2; player++) {
        int base = (int)query_int("a.db", "SELECT min(unit_id) FROM units WHERE type = 'base' AND player = %d", player);
        int tick = (int)query_int("a.db", "SELECT min(pushed_tick) FROM action_spans WHERE unit_id = %d", base);
        assert_contains(json_printed(api_get(server, "/matches/1/units/%d/why?tick=%d", base, tick)),
                        "`workers < WORKERS` held");
    }
}

TEST(the_bot_starts_a_match_of_its_own_and_names_a_refusal) {
    Server *server = server_start_guarded("a.db");
    expect(api(server, "PUT /bots/quitter",
               "{'graphs': {'g': {'nodes': {'quit': {'if': 'tick > 50', 'do': {'action': 'resign'}}}}}}"),
           201);
    assert_contains(output_of(start_example(server, OWNER_TOKEN, "bot.py", "--against quitter --player 2 --url")),
                    "player 2 won match 1");
    Process stranger = start_example(server, "wrong", "bot.py", "--match 1 --url");
    assert_contains(expect_exit(process_wait(&stranger), 1).err, "the token is wrong");
}

TEST_EACH(the_curl_walk_runs_to_its_end, is_guarded, 2) {
    Server *server = is_guarded ? server_start_guarded("a.db") : server_start("a.db");
    const char *out = output_of(start_example(server, is_guarded ? OWNER_TOKEN : "", "walk.sh", ""));
    assert_contains(out, "\"event\":\"deposited\"");
    assert_contains(strstr(out, "# Ask why"), "we need minerals");
    assert_contains(out, "event: end");
    assert_contains(out, "[\"deposited\",1]");
    assert_contains(out, "\"divergence\":{\"tick\":11");
    assert_contains(out, "\"ok\":true");
}

TEST(the_guide_to_python_is_true) {
    setenv("PYTHONPATH", test_keep(realpath("python", NULL)), 1);
    follow_doc("docs/python.md", server_start("debrief.db"));
}

TEST(the_manual_of_the_api_is_true) {
    follow_doc("docs/api.md", server_start("a.db"));
}

TEST(the_manual_of_the_service_is_true) {
    follow_doc("docs/serving.md", server_start("a.db"));
}
