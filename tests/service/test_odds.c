#include "support/follow.h"
#include "support/query.h"

#include <unistd.h>

/* Player 1 wins at about tick 1,000, unless it resigns at tick 437. */
static void play(int percent, int seed) {
    scratch_write("a.json", json_quotes(test_format(
                                "{'seed': %d, 'map': {'width': 20, 'height': 9}, 'players': [{'bot': {'graphs': {'g': "
                                "{'every': 1, 'nodes': {"
                                "   'root': {'then': ['blunder', 'noise', 'fight']},"
                                "   'blunder': {'if': ['tick == 437', 'chance(%d)'], 'do': {'action': 'resign'}},"
                                "   'noise': {'if': ['tick %% 90 == 0', 'chance(50)'], 'do': {'action': 'wait'}},"
                                "   'fight': {'if': 'tick == 700', 'do': {'action': 'attack', 'units': 'units', "
                                "'target': 'enemies'}}}}}}}, {}],"
                                " 'units': [{'type': 'worker', 'player': 1, 'x': 2, 'y': 4}, {'type': 'worker', "
                                "'player': 2, 'x': 9, 'y': 4}]}",
                                seed, percent)));
    cli_ok("run", "--setup", "a.json");
}

TEST(the_largest_turn_holds_the_draw_that_threw_the_match) {
    int match = 0;
    do play(15, ++match);
    while (query_int("debrief.db", "SELECT winner FROM matches WHERE match_id = %d", match) != 2);
    const char *id = test_format("%d", match);
    const cJSON *odds = json_of(cli_ok("odds", id, "--json")), *turn = json_at(odds, "turns/0");
    ck_assert(int_at(turn, "from") < 437 && int_at(turn, "to") >= 437 &&
              int_at(turn, "to") - int_at(turn, "from") <= 100);
    assert_contains(text_at(turn, "text"), "drew at blunder: `chance(15)` held");
    ck_assert_str_eq(json_printed(odds), json_printed(json_of(cli_ok("odds", id, "--json", "--jobs", "1"))));
    assert_contains(cli_ok("fork", id, "--tick", "0", "--to", "2000", "--seed", print_at(odds, "points/0/hit_seed")),
                    "player 2 won");
    assert_contains(cli_ok("fork", id, "--tick", "0", "--to", "2000", "--seed", print_at(odds, "points/0/miss_seed")),
                    "player 1 won");
}

TEST(a_match_that_was_never_in_doubt_has_no_turn) {
    play(0, 1);
    assert_json(json_of(cli_ok("odds", "1", "--json")), "turns", "[]");
    const cJSON *odds =
        json_of(cli_ok("odds", "1", "--if", "tick > 50", "--to", "40", "--at", "9", "--runs", "4", "--json"));
    assert_json(odds, "points",
                "[{'tick': 9, 'runs': 4, 'hits': 0, 'low': 0, 'high': 0.49, 'hit_seed': null, 'miss_seed': 2}]");
}

/* Each would take far longer than a test may. */
static const char *const long_work[][2] = {
    {"/matches/1/odds", "{'when': 'false', 'to': 100000000, 'runs': 10000}"},
    {"/test", "{'setup': {'victory': 'none'}, 'ticks': 99999999, 'seeds': '1-1000', 'expect': [{'never': 'false'}]}"},
};

/* Long work alone runs at a niceness of 10. */
static bool is_at_long_work(const Server *server) {
    return shell("cat /proc/%d/task/*/stat | awk '$3 == \"R\" && $19 == 10' | grep -q .", server->process.id).status ==
           0;
}

TEST_EACH(long_work_ends_when_its_client_hangs_up, i, COUNT_OF(long_work)) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{'victory': 'none', 'max_ticks': 100000000}"), 201);
    Client *client = client_create(server->port);
    client_send(client, api_call("POST %s", "%s", long_work[i][0], long_work[i][1]));
    while (!is_at_long_work(server)) usleep(10000);
    client_close(client);
    const char *logged = test_format("POST /api/v1%s ", long_work[i][0]), *line;
    while (!(line = strstr(test_read(server->process.err_path, NULL), logged))) usleep(10000);
    assert_contains(line, " 499");
}

TEST(the_manual_on_questions_runs_as_it_is_written) {
    follow_doc("docs/questions.md", server_start("debrief.db", "--sync", "normal"));
}
