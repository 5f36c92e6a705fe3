/* Two against two, in runs, tournaments and standings. */
#include "support/json.h"
#include "support/process.h"
#include "support/query.h"

/* Each player has one worker, and `quitter` resigns. */
static void stage(void) {
    scratch_write(
        "quitter.json",
        json_quotes("{'name': 'quitter', 'graphs': {'g': {'nodes': {'quit': {'do': {'action': 'resign'}}}}}}"));
    scratch_write(
        "four.json",
        json_quotes(
            "{'map': {'width': 20, 'height': 9}, 'max_ticks': 100, 'units': ["
            "{'type': 'worker', 'player': 1, 'x': 2, 'y': 2}, {'type': 'worker', 'player': 2, 'x': 6, 'y': 2},"
            "{'type': 'worker', 'player': 3, 'x': 10, 'y': 2}, {'type': 'worker', 'player': 4, 'x': 14, 'y': 2}]}"));
}

TEST(the_winner_s_team_mates_have_won) {
    stage();
    const char *told = cli_ok("run", "--setup", "four.json", "--bots", "quitter.json,quitter.json,quitter.json,idle",
                              "--teams", "7,7,5,5");
    assert_contains(told, "quitter and quitter against quitter and idle");
    assert_contains(told, "team 5 won");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT team, won, winner FROM players JOIN matches USING (match_id)"),
                     "7|0|3\n7|0|3\n5|1|3\n5|1|3");
    assert_contains(cli_ok("report", "1"), "Team 5 won");
    cli_ok("run", "--setup", "four.json", "--bots", "idle,idle,idle,idle", "--teams", "1,1,2,3");
    cli_ok("run", "--ticks", "1");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT DISTINCT match_id, won FROM players WHERE match_id > 1"),
                     "2|0\n3|");
    const cJSON *table = json_of(cli_ok("standings", "--json"));
    ck_assert_int_eq(int_at(table, "left_out"), 2);
    ck_assert_str_eq(text_at(table, "standings/0/bot"), "idle+quitter");
    ck_assert_int_eq(int_at(table, "standings/0/wins"), 1);
    ck_assert_str_eq(text_at(table, "standings/1/bot"), "quitter");
    assert_contains(expect_exit(cli("run", "--teams", "1,x"), 1).err, "--teams");
}

TEST_EACH(a_tournament_gives_each_bot_a_team, is_paired, 2) {
    stage();
    const char *teams = is_paired ? "1,1,2,2" : "1,2,1,2";
    for (int again = 0; again < 2; again++) {
        Outcome outcome = expect_exit(cli("tournament", "--setup", "four.json", "--bots", "idle,quitter.json",
                                          "--teams", teams, "--seeds", "1-2", "--json"),
                                      0);
        assert_contains(outcome.err, again ? "played 0 of 4" : "played 4 of 4");
        ck_assert_str_eq(text_at(json_of(outcome.out), "standings/0/bot"), "idle");
        ck_assert_int_eq(int_at(json_of(outcome.out), "standings/0/wins"), 4);
    }
    ck_assert_str_eq(query_rows("debrief.db", "SELECT bot, count(*), sum(won) FROM players GROUP BY 1"),
                     "idle|8|8\nquitter|8|0");
    const cJSON *compared = json_of(cli_ok("compare", "quitter.json", "idle", "--against", "quitter.json", "--setup",
                                           "four.json", "--teams", teams, "--seeds", "1", "--json"));
    assert_contains(json_printed(compared), "\"better\":2");
    assert_contains(expect_exit(cli("tournament", "--bots", "idle,rush", "--teams", "1,2,3,3"), 1).err, "two teams");
}
