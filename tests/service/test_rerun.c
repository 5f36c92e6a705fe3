#include "support/query.h"
#include "support/server.h"

#define RESIGNS(name, tick)                                                                               \
    json_quotes("{'name': '" name "', 'graphs': {'g': {'every': 1, 'nodes': {'n': {'if': 'tick == " #tick \
                "', 'do': {'action': 'resign'}}}}}}")

/* Matches 1 to 6: idle v mine, idle v other, mine v idle, mine v other, other v idle and other v mine. */
static void play_cup(void) {
    scratch_write("mine.json", RESIGNS("mine", 5));
    scratch_write("other.json", RESIGNS("other", 8));
    scratch_write("small.json", json_quotes("{'map': {'width': 12, 'height': 12}, 'max_ticks': 30, 'units': ["
                                            "{'type': 'worker', 'player': 1, 'x': 1, 'y': 1},"
                                            "{'type': 'worker', 'player': 2, 'x': 10, 'y': 10}]}"));
    cli_ok("tournament", "--setup", "small.json", "--bots", "idle,mine.json,other.json", "--seeds", "1", "--label",
           "cup", "--jobs", "1");
}

#define rerun(status, ...) json_of(expect_exit(cli("rerun", "--json", __VA_ARGS__), status).out)

TEST(an_edited_bot_changes_its_own_matches_in_either_seat_and_nothing_is_stored) {
    play_cup();
    const char *before = shell("sqlite3 debrief.db .sha3sum").out;
    assert_json(rerun(0, "--label", "cup", "--bots", "mine.json"), "differing", "0");
    scratch_write("mine.json", RESIGNS("mine", 12));
    const cJSON *reply = rerun(1, "--label", "cup", "--bots", "mine.json", "--jobs", "3");
    assert_json(reply, "differing", "4");
    assert_json(reply, "matches/1/differs", "false");
    assert_json(reply, "matches/2/result", "{'tick': 12, 'winner': 2, 'end_reason': 'conquest'}");
    assert_json(reply, "matches/5/divergence/tick", "5");
    assert_json(reply, "matches/5/recorded", "{'tick': 5, 'winner': 1, 'end_reason': 'conquest'}");
    assert_json(reply, "matches/5/result", "{'tick': 8, 'winner': 2, 'end_reason': 'conquest'}");
    assert_contains(cli("rerun", "--label", "cup", "--bots", "mine.json").out,
                    "4 of 6 would go otherwise, and 2 would have another outcome");
    ck_assert_str_eq(shell("sqlite3 debrief.db .sha3sum").out, before);
}

TEST(bots_go_by_seat_where_there_is_one_for_each) {
    play_cup();
    assert_json(rerun(1, "1", "--bots", "mine.json,idle"), "matches/0/result/winner", "2");
    assert_json(rerun(1, "1", "2", "1", "--bots", "-,idle"), "matches/1/result/end_reason", "'max_ticks'");
}

TEST(a_rerun_gives_what_a_real_match_with_those_documents_gives) {
    scratch_write("lean.json", json_quotes("{'extends': 'macro', 'parameters': {'workers_per_base': 5}}"));
    scratch_write(
        "harmless.json",
        json_quotes("{'extends': 'macro', 'memory': {'runs': 0}, 'parameters': {'hots': 1}, 'graphs': {"
                    "'count': {'nodes': {'n': {'set': {'@runs': '@runs + 1'}, 'do': {'action': 'wait'}}}}}}"));
    cli_ok("run", "--bots", "rush,macro", "--seed", "1", "--ticks", "900");
    cli_ok("run", "--bots", "rush,lean.json", "--seed", "1", "--ticks", "900");
    const cJSON *reply = rerun(1, "1", "--bots", "lean.json");
    ck_assert_str_eq(print_at(reply, "matches/0/divergence"),
                     print_at(json_of(cli("diff", "1", "2", "--json").out), "divergence"));
    assert_json(reply, "matches/0/result", "{'tick': 900, 'winner': null, 'end_reason': null}");
    assert_json(rerun(0, "1", "--bots", "harmless.json"), "warnings/0/code", "'unread_parameter'");
}

TEST(inputs_are_sent_again_and_a_fork_starts_where_it_branched) {
    Server *server = server_start("debrief.db", "--sync", "normal");
    expect(api(server, "POST /matches",
               "{'label': 'x', 'victory': 'none', 'map': {'width': 30, 'height': 9},"
               " 'units': [{'type': 'worker', 'player': 1, 'x': 1, 'y': 1}]}"),
           201);
    expect(
        api(server, "POST /matches/1/step",
            "{'ticks': 40, 'commands': [{'player': 1, 'action': 'move', 'units': [1], 'x': 25, 'y': 1, 'tick': 7}]}"),
        200);
    expect(api(server, "POST /matches/1/fork", "{'tick': 20, 'label': 'x', 'seed': 3}"), 201);
    expect(api(server, "POST /matches/2/step", "{'ticks': 9}"), 200);
    scratch_write("fast.json", json_quotes("{'extends': 'skirmish', 'units': {'worker': {'speed': 0.3}}}"));
    scratch_write("idle.json", json_quotes("{'extends': 'skirmish', 'units': {'brute': {'speed': 0.3}}}"));
    scratch_write("fat.json", json_quotes("{'extends': 'skirmish', 'units': {'worker': {'radius': 0.5}}}"));
    const cJSON *reply = rerun(1, "--label", "x", "--rules", "fast.json");
    assert_json(reply, "matches/0/divergence/tick", "7");
    assert_json(reply, "matches/1/divergence/tick", "21");
    assert_json(rerun(0, "--label", "x", "--rules", "idle.json"), "differing", "0");
    reply = rerun(1, "--label", "x", "--rules", "fat.json");
    assert_json(reply, "matches/0/divergence/tick", "0");
    assert_contains(text_at(reply, "matches/1/error"), "must keep the radius");
}

static const struct {
    const char *flags;
    int status;
    const char *message;
} refusals[] = {
    {"", 2, "give either MATCH or --label"},
    {"1 --label cup", 2, "give either MATCH or --label"},
    {"1 99", 1, "no match 99"},
    {"--label cop", 1, "the nearest known is \"cup\""},
    {"--label cup --bots rush", 1, "no bot in these matches is named \"rush\""},
    {"--label cup --bots mine.json,./mine.json", 1, "replaces \"mine\" too"},
    {"--label cup --bots -,-,idle", 1, "one bot for each of the match's 2 players"},
    {"1 3 --bots idle,bad.json", 1, "bad.json: at /graphs"},
    {"1 --rules bad.json", 1, "bad.json: at /graphs"},
};

TEST(a_wrong_rerun_names_its_cause) {
    play_cup();
    scratch_write("bad.json", "{\"name\": \"mine\", \"graphs\": 3}");
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_contains(expect_exit(shell("\"$DEBRIEF\" rerun %s", refusals[i].flags), refusals[i].status).err,
                        refusals[i].message);
}
