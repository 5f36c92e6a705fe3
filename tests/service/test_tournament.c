#include "support/follow.h"
#include "support/query.h"
#include "support/server.h"

#include <signal.h>
#include <unistd.h>

/* Bots whose matches are over at once, and a map that is quick to load. */
static void write_documents(void) {
    scratch_write("quitter.json", json_quotes("{'graphs': {'g': {'nodes': {'quit': {'do': {'action': 'resign'}}}}}}"));
    scratch_write("small.json", json_quotes("{'map': {'width': 12, 'height': 12}, 'max_ticks': 30, 'units': ["
                                            "{'type': 'worker', 'player': 1, 'x': 1, 'y': 1},"
                                            "{'type': 'worker', 'player': 2, 'x': 10, 'y': 10}]}"));
}

#define tournament(...) cli("tournament", "--setup", "small.json", __VA_ARGS__)
#define played(...) progress_of(expect_exit(tournament(__VA_ARGS__), 0))

static const char *progress_of(Outcome outcome) {
    return outcome.err;
}

static const char *results(const char *database) {
    return query_rows(database,
                      "SELECT label, seed, map, a.bot, b.bot, winner, hash FROM matches JOIN players a USING (match_id)"
                      " JOIN players b USING (match_id) WHERE a.player = 1 AND b.player = 2 ORDER BY 1, 2, 3, 4, 5");
}

TEST(a_bot_that_names_a_file_of_rules_brings_them) {
    write_documents();
    scratch_write("mine.json", json_quotes("{'extends': 'skirmish', 'units': {'worker': {'hp': 77}}}"));
    scratch_write("own.json", json_quotes("{'extends': './quitter.json', 'rules': './mine.json'}"));
    played("--bots", "own.json,idle", "--seeds", "1");
    ck_assert_str_eq(cli_ok("eval", "1", "hp", "--unit", "1", "--tick", "0"), "77\n");
}

TEST(every_pairing_is_played_from_both_sides_on_each_map_and_seed) {
    write_documents();
    scratch_write("wide.json", "{\"width\": 20, \"height\": 12}");
    scratch_write("tall.json", "{\"width\": 12, \"height\": 20}");
    Outcome outcome = expect_exit(tournament("--bots", "quitter.json,idle,rush", "--maps", "wide.json,tall.json",
                                             "--seeds", "4294967295,7-7,7", "--label", "cup", "--jobs", "3", "--json"),
                                  0);
    ck_assert_str_eq(outcome.err, "played 24 of 24\n");
    ck_assert_str_eq(
        query_rows("debrief.db",
                   "SELECT count(*), count(DISTINCT printf('%%s %%s %%s %%s', seed, map, a.bot, b.bot)),"
                   " min(seed), max(seed), sum(a.bot = b.bot), max(tick) FROM matches JOIN players a USING (match_id)"
                   " JOIN players b USING (match_id) WHERE a.player = 1 AND b.player = 2 AND label = 'cup'"),
        "24|24|7|4294967295|0|30");
    const cJSON *reply = json_of(outcome.out);
    assert_json(reply, "standings/0/bot", "'idle'");
    assert_json(reply, "standings/0/wins", "8");
    assert_json(reply, "standings/0/draws", "8");
    assert_json(reply, "standings/2/bot", "'quitter'");
    assert_json(reply, "standings/2/losses", "16");
    ck_assert_int_eq(count_at(reply, "pairings"), 3);
    ck_assert_str_eq(print_at(reply, ""), print_at(api_get(server_start("debrief.db"), "/standings?label=cup"), ""));
    cli_ok("verify", "--all");
}

TEST(a_second_run_plays_only_what_is_missing) {
    write_documents();
    ck_assert_str_eq(played("--bots", "idle,quitter.json", "--seeds", "1"), "played 2 of 2\n");
    ck_assert_str_eq(played("--bots", "quitter.json,idle", "--seeds", "2,1", "--ticks", "30", "--rules", "skirmish"),
                     "played 2 of 4; 2 were there already\n");
    const char *label = query_rows("debrief.db", "SELECT DISTINCT label FROM matches");
    ck_assert_str_eq(played("--bots", "idle,quitter.json", "--seeds", "1-2", "--label", label),
                     "played 0 of 4; 4 were there already\n");

    scratch_write("rules.json",
                  "{\"name\": \"skirmish\", \"extends\": \"skirmish\", \"units\": {\"worker\": {\"hp\": 1}}}");
    scratch_write("map.json", "{\"width\": 13, \"height\": 12}");
    const char *changes[][2] = {{"--ticks", "31"}, {"--rules", "rules.json"}, {"--maps", "map.json"}};
    for (int i = 0; i < 3; i++)
        ck_assert_str_eq(
            played("--bots", "idle,quitter.json", "--seeds", "1", "--label", label, changes[i][0], changes[i][1]),
            "played 2 of 2\n");
    ck_assert_str_eq(played("--bots", "idle,quitter.json", "--seeds", "1", "--label", "other"), "played 2 of 2\n");
}

TEST(an_edited_bot_plays_anew_and_has_its_own_row) {
    write_documents();
    played("--bots", "idle,rush,quitter.json", "--seeds", "1");
    scratch_write("quitter.json", "{\"extends\": \"idle\"}");
    Outcome outcome = expect_exit(tournament("--bots", "idle,rush,quitter.json", "--seeds", "1"), 0);
    ck_assert_str_eq(outcome.err, "played 4 of 6; 2 were there already\n");
    for (int i = 0; i < 2; i++)
        assert_contains(outcome.out, query_rows("debrief.db",
                                                "SELECT DISTINCT 'quitter@' || substr(bot_hash, 1, 8) FROM players"
                                                " WHERE bot = 'quitter' ORDER BY 1 LIMIT 1 OFFSET %d",
                                                i));
}

TEST(shards_merge_into_what_one_run_gives) {
    write_documents();
#define FLAGS "--bots", "idle,random,quitter.json", "--seeds", "1-2"
    played(FLAGS, "--db", "whole.db", "--jobs", "1");
    for (int shard = 1; shard <= 3; shard++)
        ck_assert_str_eq(played(FLAGS, "--db", test_format("%d.db", shard), "--shard", test_format("%d/3", shard)),
                         "played 4 of 4\n");
    cli_ok("import", "3.db", "1.db", "2.db");
    ck_assert_str_eq(results("debrief.db"), results("whole.db"));
    ck_assert_str_eq(cli_ok("standings", "--json"), cli_ok("standings", "--json", "--db", "whole.db"));
    ck_assert_str_eq(played(FLAGS), "played 0 of 12; 12 were there already\n");
}

TEST(a_bot_listed_twice_plays_itself_once_for_each_seed) {
    write_documents();
    ck_assert_str_eq(played("--bots", "idle,idle", "--seeds", "1-2"), "played 2 of 2\n");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT DISTINCT bot FROM players"), "idle");
}

static const char *pairings(void) {
    return query_rows("debrief.db", "SELECT a.bot || ' v ' || b.bot FROM players a JOIN players b USING (match_id)"
                                    " WHERE a.player = 1 AND b.player = 2 ORDER BY 1");
}

TEST(with_against_the_bots_do_not_play_one_another) {
    write_documents();
    ck_assert_str_eq(played("--bots", "idle,rush", "--against", "quitter.json,idle", "--seeds", "1"),
                     "played 7 of 7\n");
    ck_assert_str_eq(
        pairings(),
        "idle v idle\nidle v quitter\nidle v rush\nquitter v idle\nquitter v rush\nrush v idle\nrush v quitter");
}

/* It resigns at the tick `late` + `later`, if it is `willing`. */
static void write_resigner(void) {
    scratch_write(
        "r.json",
        json_quotes("{'parameters': {'late': 9, 'later': 0, 'willing': true}, 'graphs': {'g': {'every': 1,"
                    " 'nodes': {'n': {'if': ['willing', 'tick == late + later'], 'do': {'action': 'resign'}}}}}}"));
}

TEST(a_varied_bot_enters_once_for_each_combination) {
    write_documents();
    write_resigner();
    played("--bots", "r.json", "--against", "idle", "--seeds", "1", "--vary", "r.late=3,4", "--vary", "r.later=10,20");
    ck_assert_str_eq(
        query_rows(
            "debrief.db",
            "SELECT DISTINCT bot, tick FROM matches JOIN players USING (match_id) WHERE bot != 'idle' ORDER BY 2"),
        "r(late=3,later=10)|13\nr(late=4,later=10)|14\nr(late=3,later=20)|23\nr(late=4,later=20)|24");
    assert_json(json_of(cli_ok("standings", "--json")), "standings/0/median_win_ticks", "18.5");
    ck_assert_str_eq(played("--bots", "r.json", "--against", "idle", "--seeds", "1", "--vary", "r.late=3,4,5", "--vary",
                            "r.later=10"),
                     "played 2 of 6; 4 were there already\n");
}

TEST(variants_play_one_another_or_their_original) {
    write_documents();
    write_resigner();
    played("--bots", "r.json", "--seeds", "1", "--vary", "r.willing=true,false");
    played("--bots", "r.json", "--against", "r.json", "--seeds", "1", "--vary", "r.late=2");
    ck_assert_str_eq(
        pairings(),
        "r v r(late=2)\nr(late=2) v r\nr(willing=false) v r(willing=true)\nr(willing=true) v r(willing=false)");
}

TEST(the_examples_of_tournaments_can_be_followed) {
    follow_doc("docs/tournaments.md", NULL);
}

/* The quitter's matches come first and end at once, and the two others then never end in time. */
TEST_EACH(a_stopped_tournament_keeps_whole_matches_alone, is_killed, 2) {
    write_documents();
    scratch_write(
        "a.json",
        "{\"name\": \"a\", \"graphs\": {\"g\": {\"nodes\": {\"quit\": {\"do\": {\"action\": \"resign\"}}}}}}");
    played("--bots", "idle,idle", "--seeds", "1");
    Process process =
        process_start(ARGV(debrief_path(), "tournament", "--setup", "small.json", "--bots", "a.json,idle,rush",
                           "--seeds", "1", "--ticks", "100000000", "--jobs", "1", "--label", "cut"));
    while (!process_has_ended(&process) &&
           !query_int("debrief.db", "SELECT count(*) FROM match_row WHERE hidden AND tick > 100"))
        usleep(10000);
    kill(process.id, is_killed ? SIGKILL : SIGINT);
    Outcome outcome = expect_exit(process_wait(&process), is_killed ? 128 + SIGKILL : 1);
    if (!is_killed) ck_assert_str_eq(outcome.err, "played 3 of 6\ndebrief: stopped; the same command plays the rest\n");
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM match_row WHERE hidden"), is_killed);
    ck_assert_int_eq(count_at(json_of(cli_ok("import", "debrief.db", "--db", "copy.db", "--json")), "matches"), 4);
    ck_assert_str_eq(played("--bots", "a.json,idle", "--seeds", "1-2", "--ticks", "100000000", "--label", "cut"),
                     "played 2 of 4; 2 were there already\n");
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM match_row WHERE hidden"), 0);
}

static const struct {
    const char *flags;
    int status;
    const char *message;
} refusals[] = {
    {"--bots idle", 2, "list one twice"},
    {"--bots idle,rush --seeds 5-1", 2, "rising ranges"},
    {"--bots idle,rush --seeds 1,", 2, "rising ranges"},
    {"--bots idle,rush --seeds 4294967296", 2, "from 0 to 4294967295"},
    {"--bots idle,rush --seeds 0-4294967295", 2, "the limit is 1000000 seeds"},
    {"--bots idle,rush --shard 0/2", 2, "--shard is I/N"},
    {"--bots idle,rush --shard 3/2", 2, "--shard is I/N"},
    {"--bots idle,rush --shard 2", 2, "--shard is I/N"},
    {"--bots idle,rush,macro,random --seeds 1-1000000", 1, "the limit is 10000000 matches"},
    {"--bots idle,rsh", 1, "the nearest known is \"rush\""},
    {"--bots rush,./rush.json", 1, "two different bots are named \"rush\""},
    {"--bots idle,rush,bad.json", 1, "bad.json: at /graphs"},
    {"--bots idle --against rush,bad.json", 1, "bad.json: at /graphs"},
    {"--bots macro --vary macro.host=1", 1, "needs two bots"},
    {"--bots macro --vary host=1,2", 1, "give BOT.PARAMETER=VALUES"},
    {"--bots macro --vary marco.host=1,2", 1, "the nearest known is \"macro\""},
    {"--bots macro --vary macro.hots=1,2", 1, "the nearest known is \"host\""},
    {"--bots macro --vary macro.host=1,1", 1, "the value 1 is given twice"},
    {"--bots macro --vary macro.host=1,2 --vary macro.host=3", 1, "host is varied twice"},
    {"--bots macro --vary macro.host=1,lots", 1, "at /parameters/host: in macro(host=lots), "},
    {"--bots macro --vary macro.host=$(seq -s, 30) --vary macro.guard=$(seq -s, 30)", 1, "the limit is 512 bots"},
    {"--bots idle,rush --maps duel,valley", 1, "valley: at /units/0/type"},
    {"--bots idle,rush --setup three.json", 1, "three.json: at /players: a tournament's matches have two players"},
};

TEST_EACH(a_wrong_tournament_is_refused_before_any_match, index, sizeof refusals / sizeof *refusals) {
    scratch_write("rush.json", "{\"extends\": \"idle\"}");
    scratch_write("bad.json", "{\"graphs\": 3}");
    scratch_write("three.json", "{\"players\": [{}, {}, {}]}");
    Outcome outcome = expect_exit(shell("\"$DEBRIEF\" tournament %s", refusals[index].flags), refusals[index].status);
    assert_contains(outcome.err, refusals[index].message);
    if (access(scratch_path("debrief.db"), F_OK) == 0)
        ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM match_row"), 0);
}

TEST(the_bar_is_drawn_on_a_terminal) {
    write_documents();
    Outcome outcome =
        shell("script -qec '\"$DEBRIEF\" tournament --setup small.json --bots idle,rush --seeds 1' /dev/null");
    assert_contains(expect_exit(outcome, 0).out, "[###############...............] 1/2");
}

TEST_EACH(champion_beats_its_rivals, fog, 2) {
    sanitize_only_if(fog);
    const char *root = test_keep(getcwd(NULL, 0));
    scratch_write("setup.json", fog ? "{\"fog\": true}" : "{}");
    expect_exit(shell("for file in '%s'/tests/fixtures/rivals/*; do \"$DEBRIEF\" check --strict \"$file\" && "
                      "\"$DEBRIEF\" run --setup setup.json --seed 1 "
                      "--bots champion,\"$file\" --db a.db || exit; done",
                      root),
                0);
    assert_contains(cli_ok("sql", "SELECT count(*) || ' won ' || sum(winner = 1) FROM matches", "--db", "a.db"),
                    "5 won 5");
}
