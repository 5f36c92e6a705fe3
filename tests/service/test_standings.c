#include "support/server.h"
#include "tournament/rating.h"

#include <math.h>
#include <stdlib.h>

/* 7.5 to 2.5 with the imaginary draw: a gap of 400 log10(3), whose variance is 1 / (10 * 3/4 * 1/4) in natural units.
 */
TEST(seven_wins_to_two_give_the_rating_worked_out_by_hand) {
    Rating ratings[2];
    ratings_fit((double[]){0, 7, 2, 0}, 2, ratings);
    ck_assert_double_eq_tol(ratings[0].value, 1595.424, 0.001);
    ck_assert_double_eq_tol(ratings[1].value, 1404.576, 0.001);
    ck_assert_double_eq_tol(ratings[0].margin, 124.326, 0.001);
    ck_assert_double_eq_tol(ratings[1].margin, 124.326, 0.001);
}

/* With a quarter point more for each side these are 2 to 1, 2 to 1 and 4 to 1, which strengths of 4, 2 and 1 fit
 * exactly. The pairs weigh 2/3, 2/3 and 4/5. So the middle one's distance from the mean has the variance 1/3, and an
 * outer one's 1/12 + 15/68. */
TEST(three_bots_get_the_ratings_worked_out_by_hand) {
    Rating ratings[3];
    ratings_fit((double[]){0, 1.75, 3.75, 0.75, 0, 1.75, 0.75, 0.75, 0}, 3, ratings);
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(ratings[i].value, 1500 + (1 - i) * 400 * log10(2), 0.001);
        ck_assert_double_eq_tol(ratings[i].margin,
                                1.959964 * 400 / log(10) * sqrt(i == 1 ? 1.0 / 3 : 1.0 / 12 + 15.0 / 68), 0.001);
    }
}

TEST(a_clean_sweep_has_a_finite_rating) {
    Rating ratings[2];
    ratings_fit((double[]){0, 1e7, 0, 0}, 2, ratings);
    ck_assert_double_eq_tol(ratings[0].value - ratings[1].value, 400 * log10(2e7 + 1), 0.001);
    ck_assert_double_eq_tol(ratings[0].margin, 1.959964 * 200 / log(10) * sqrt(2), 0.001);
}

/* At the best fit each bot's expected score is its real one. Many pairs never meet, and many are sweeps. */
TEST_EACH(random_results_are_fitted_exactly, round, 20) {
    enum { COUNT = 9 };
    unsigned seed = (unsigned)round;
    double points[COUNT * COUNT] = {0};
    for (int cell = 0; cell < COUNT * COUNT; cell++)
        if (rand_r(&seed) % (2 + round % 5) == 0) points[cell] = pow(10, rand_r(&seed) % 6);
    Rating ratings[COUNT];
    ratings_fit(points, COUNT, ratings);
    for (int a = 0; a < COUNT; a++) {
        double surplus = 0, extra = 0.5 / (COUNT - 1);
        for (int b = 0; b < COUNT; b++) {
            double won = points[a * COUNT + b] + extra, lost = points[b * COUNT + a] + extra;
            surplus += won - (won + lost) / (1 + pow(10, (ratings[b].value - ratings[a].value) / 400));
        }
        ck_assert_double_eq_tol(surplus, 0, 1e-3);
        ck_assert(isfinite(ratings[a].margin) && ratings[a].margin > 0);
    }
}

/* The winner is 1 or 2, or 0 for a draw. */
static void stage(const Server *server, const char *label, const char *first, const char *second, int winner) {
    const cJSON *match =
        expect(api(server, "POST /matches",
                   "{'label': '%s', 'max_ticks': 2, 'map': {'width': 8, 'height': 8},"
                   " 'players': [{'name': '%s'}, {'name': '%s'}], 'units': ["
                   "{'type': 'worker', 'player': 1, 'x': 1, 'y': 1}, {'type': 'worker', 'player': 2, 'x': 6, 'y': 6}]}",
                   label, first, second),
               201);
    const char *commands = winner ? test_format("{\"player\": %d, \"action\": \"resign\"}", 3 - winner) : "";
    expect(api(server, "POST /matches/%d/step", "{'ticks': 2, 'commands': [%s]}", (int)int_at(match, "id"), commands),
           200);
}

TEST(standings_count_a_label_s_finished_duels_in_any_order) {
    Server *server = server_start("a.db", "--sync", "normal");
    const struct {
        const char *first, *second;
        int winner;
    } games[] = {{"b", "a", 1}, {"a", "b", 2}, {"a", "b", 0}, {"b", "a", 0}};
    for (int i = 0; i < 4; i++) stage(server, "x", games[i].first, games[i].second, games[i].winner);
    for (int i = 3; i >= 0; i--) stage(server, "y", games[i].first, games[i].second, games[i].winner);
    expect(api(server, "POST /matches", "{'label': 'x'}"), 201);

    const cJSON *x = api_get(server, "/standings?label=x"), *y = api_get(server, "/standings?label=y");
    assert_json(x, "",
                "{'label': 'x', 'matches': 4, 'left_out': 1, 'standings': ["
                "{'bot': 'b', 'bot_hash': null, 'played': 4, 'wins': 2, 'draws': 2, 'losses': 0,"
                " 'rating': 1574, 'rating_low': 1407, 'rating_high': 1740, 'median_win_ticks': 1},"
                "{'bot': 'a', 'bot_hash': null, 'played': 4, 'wins': 0, 'draws': 2, 'losses': 2,"
                " 'rating': 1426, 'rating_low': 1260, 'rating_high': 1593, 'median_win_ticks': null}], 'pairings': ["
                "{'bot': 'b', 'bot_hash': null, 'opponent': 'a', 'opponent_hash': null,"
                " 'played': 4, 'wins': 2, 'draws': 2, 'losses': 0}]}");
    ck_assert_str_eq(print_at(x, "standings"), print_at(y, "standings"));
    ck_assert_str_eq(print_at(x, ""),
                     print_at(json_of(cli_ok("standings", "--db", "a.db", "--label", "x", "--json")), ""));
    ck_assert_int_eq(int_at(api_get(server, "/standings"), "matches"), 8);
    assert_json(api_get(server, "/standings?label=z"), "",
                "{'label': 'z', 'matches': 0, 'left_out': 0, 'standings': [], 'pairings': []}");
}

TEST(remote_players_are_told_apart_by_name_and_from_a_bot_of_that_name) {
    Server *server = server_start("a.db", "--sync", "normal");
    stage(server, "x", "idle", "ann", 2);
    stage(server, "x", "ann", "idle", 1);
    stage(server, "x", "ann", "ann", 1);
    cli_ok(
        "run", "--db", "a.db", "--setup",
        scratch_write("s.json",
                      json_quotes("{'label': 'x', 'max_ticks': 1, 'players': [{'bot': 'idle'}, {'name': 'idle'}]}")));
    const cJSON *reply = api_get(server, "/standings?label=x");
    ck_assert_int_eq(count_at(reply, "standings"), 3);
    assert_json(reply, "pairings/0",
                "{'bot': 'ann', 'bot_hash': null, 'opponent': 'ann', 'opponent_hash': null,"
                " 'played': 1, 'wins': 1, 'draws': 0, 'losses': 0}");
    assert_json(reply, "pairings/1",
                "{'bot': 'ann', 'bot_hash': null, 'opponent': 'idle', 'opponent_hash': null,"
                " 'played': 2, 'wins': 2, 'draws': 0, 'losses': 0}");
    assert_json(reply, "pairings/2/draws", "1");
}

TEST(a_name_cannot_drive_the_terminal) {
    Server *server = server_start("a.db", "--sync", "normal");
    stage(server, "x", "\\u001b[2J", "b", 1);
    const char *shown = cli_ok("standings", "--db", "a.db");
    assert_contains(shown, "\\x1b[2J");
    ck_assert_ptr_null(strchr(shown, '\033'));
}
