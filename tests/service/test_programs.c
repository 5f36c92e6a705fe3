/* Bots given as NAME=exec:COMMAND. */
#include "support/live.h"
#include "support/query.h"

#include <unistd.h>

#define FIELD                                                                                                         \
    "'map': {'width': 32, 'height': 32}, 'max_ticks': 60, 'units': [{'type': 'worker', 'player': 1, 'x': 2, 'y': 2}," \
    " {'type': 'worker', 'player': 2, 'x': 29, 'y': 29}]"

/* `walk.sh X [TURNS [PAUSE]]` sends its worker toward X in each turn of ten ticks. */
static void write_files(int timeout_ms) {
    scratch_write("setup.json", json_quotes(test_format("{" FIELD ", 'turn_timeout_ms': %d}", timeout_ms)));
    scratch_write(
        "walk.sh",
        json_quotes("for turn in $(seq ${2:-6}); do\n"
                    "  sleep ${3:-0}\n"
                    "  curl -s $DEBRIEF_URL/api/v1/matches/$DEBRIEF_MATCH/step -H 'Authorization: Bearer "
                    "$DEBRIEF_TOKEN' -d `{'ticks': 10,"
                    " 'commands': {'note': `$DEBRIEF_SEED`, 'decision': {'graph': 'g', 'steps': [{'node': 'walk', 'do':"
                    " {'action': 'move', 'units': 'units', 'x': `$1`, 'y': 9}}]}}}` >>replies\n"
                    "done\n"));
    expect_exit(shell("mkdir tmp"), 0);
}

#define debrief(...) shell("TMPDIR=$PWD/tmp \"$DEBRIEF\" " __VA_ARGS__)

/* The file lists processes. One that is dead may not have been reaped yet. */
static void await_no_trace(const char *file) {
    expect_exit(
        shell(
            "for i in $(seq 500); do [ -z \"$(ls tmp; for id in $(cat %s); do grep -sv ' Z ' /proc/$id/stat; done)\" ]"
            " && exit; sleep 0.1; done; exit 1",
            file),
        0);
}

TEST(two_programs_play_the_same_match_whichever_is_the_quicker) {
    write_files(600000);
    expect_exit(debrief("run --setup setup.json --seed 5 --bots 'a=exec:sh walk.sh 5 6 0.05,b=exec:sh walk.sh 20'"), 0);
    expect_exit(debrief("run --setup setup.json --seed 5 --bots 'a=exec:sh walk.sh 5,b=exec:sh walk.sh 20 6 0.05'"), 0);
    ck_assert_str_eq(query_rows("debrief.db", "SELECT count(*), tick, end_reason, clock FROM matches GROUP BY hash"),
                     "2|60|max_ticks|lockstep");
    ck_assert_str_eq(
        query_rows("debrief.db",
                   "SELECT bot, reached FROM players JOIN node_coverage USING (match_id, player) WHERE match_id = 2"),
        "a|6\nb|6");
    ck_assert_str_eq(
        query_rows("debrief.db", "SELECT count(*), count(DISTINCT player) FROM inputs WHERE note != '5' GROUP BY note"),
        "12|1\n12|1");
    cli_ok("verify", "--all");
    ck_assert_str_eq(shell("ls tmp").out, "");
}

TEST(a_crash_or_a_stall_forfeits_and_the_tournament_goes_on) {
    write_files(3000);
    scratch_write("crash.sh", "sh walk.sh 5 2; sleep 600 & echo $! >>ids; head -c 99999 /dev/zero >&2; printf '\\nbad "
                              "\\377\\033[2J\\n' >&2; exit 3");
    const char *flags = "--setup setup.json --seeds 1 --against idle --jobs 4 --bots"
                        " 'crash=exec:sh crash.sh,stall=exec:echo $$ >>ids; echo \"a,b\" >&2; exec sleep 600'";
    Outcome outcome = expect_exit(debrief("tournament %s", flags), 0);
    assert_contains(outcome.err,
                    "crash forfeits as player 2, at tick 20 with seed 1: it exited with status 3: bad ?\\x1b[2J\n");
    ck_assert_str_eq(query_rows("debrief.db",
                                "SELECT DISTINCT bot, i.tick, json_extract(note, '$.forfeit'),"
                                " substr(json_extract(note, '$.stderr'), -3), winner = 3 - player"
                                " FROM inputs i JOIN players USING (match_id, player) JOIN matches USING (match_id)"
                                " WHERE note LIKE '{%%' ORDER BY 1"),
                     "crash|21|it exited with status 3|[2J|1\nstall|1|it stalled, and took no turn for 3000 ms|a,b|1");
    await_no_trace("ids");
    assert_contains(expect_exit(debrief("tournament %s", flags), 0).err,
                    "played 0 of 4; 4 were there already; a program is known by its name alone");
}

TEST(the_first_crash_shows_where_it_was) {
    write_files(600000);
    scratch_write("crash.sh", "printf 'in line 7\\033\\nno such unit\\n' >&2; exit 1");
    const char *errors = expect_exit(debrief("tournament --seeds 1 --bots 'a=exec:sh crash.sh,idle'"), 0).err;
    assert_contains(errors, "status 1: no such unit\n    in line 7\\x1b\n    no such unit\n");
    ck_assert_ptr_null(strstr(strstr(errors, "in line 7") + 1, "in line 7"));
}

TEST_EACH(no_process_and_no_match_outlives_a_run_that_is_ended, is_killed, 2) {
    write_files(600000);
    expect_exit(
        shell("TMPDIR=$PWD/tmp \"$DEBRIEF\" run --bots 'a=exec:sleep 600 & echo $$ $! >new; mv new ids; wait,idle' &"
              " while [ ! -e ids ]; do sleep 0.05; done; kill -%s $!; wait $!",
              is_killed ? "KILL" : "TERM"),
        is_killed ? 137 : 1);
    await_no_trace("ids");
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM matches"), 0);
}

TEST(a_program_takes_over_a_fork_and_a_run_stops_at_its_ticks) {
    write_files(600000);
    expect_exit(debrief("run --setup setup.json --ticks 35 --bots 'a=exec:sh walk.sh 5,b=exec:sh walk.sh 6'"), 0);
    expect_exit(debrief("fork 1 --tick 20 --bots 'c=exec:sh walk.sh 7 4,-'"), 0);
    ck_assert_str_eq(query_rows("debrief.db", "SELECT tick, status FROM matches"), "35|running\n60|finished");
    ck_assert_str_eq(
        query_rows("debrief.db", "SELECT x, group_concat(tick) FROM commands WHERE match_id = 2 GROUP BY x"),
        "5.0|1,11\n6.0|1,11,21,31\n7.0|21,31,41,51");
    assert_contains(test_read(scratch_path("replies"), NULL), "\"status\":\"finished\"");
    cli_ok("verify", "--all");
}

TEST(a_run_that_stops_between_turns_keeps_no_later_input_and_says_nothing) {
    write_files(600000);
    ck_assert_str_eq(
        expect_exit(debrief("run --setup setup.json --ticks 20 --bots 'a=exec:trap \"\" TERM; sh walk.sh 5 3,idle'"), 0)
            .err,
        "");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT tick FROM inputs"), "1\n11");
}

TEST(compare_tells_where_two_programs_part) {
    write_files(600000);
    const cJSON *reply = json_of(expect_exit(debrief("compare 'a=exec:sh walk.sh 5' 'b=exec:sh walk.sh 6' --against "
                                                     "idle --seeds 1 --setup setup.json --json"),
                                             0)
                                     .out);
    assert_json(reply, "nodes/0/node", "'walk'");
    assert_json(reply, "nodes/0/pairs", "2");
}

TEST(a_scenario_is_played_with_a_program_that_sees_its_inputs) {
    write_files(600000);
    scratch_write(
        "s.json",
        json_quotes(
            "{'setup': {" FIELD
            "}, 'ticks': 45, 'seeds': '1-2', 'inputs': [{'when': 'y(unit(1)) > 2.5', 'player': 1, 'action': 'spawn',"
            " 'type': 'worker', 'x': 2, 'y': 20}], 'expect': [{'finally': 'x(unit(1)) > 3 and y(unit(3)) < 20'},"
            " {'eventually': {'view': 'decisions', 'action_node': 'walk'}}]}"));
    scratch_write("look.sh", "sh walk.sh 20 4; curl -s $DEBRIEF_URL/api/v1/matches/1/state -H \"Authorization: Bearer "
                             "$DEBRIEF_TOKEN\" >state$DEBRIEF_SEED; sh walk.sh 20");
    expect_exit(debrief("test s.json --bots 'a=exec:sh look.sh,-'"), 0);
    ck_assert_str_eq(shell("jq '.units | length' state*").out, "3\n3\n");
    ck_assert(access(scratch_path("debrief.db"), F_OK) != 0);
    assert_contains(expect_exit(debrief("test s.json --bots 'a=exec:sh walk.sh 1,-'"), 1).out, "expectation 1 fails");
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM decisions"), 10);
    cli_ok("verify", "--all");
}

TEST(only_the_command_line_starts_a_program) {
    write_files(600000);
    assert_contains(expect_exit(debrief("run --bots exec:true,idle"), 1).err, "NAME=exec:COMMAND");
    assert_contains(expect_exit(debrief("run --bots walk.sh,idle"), 1).err, "NAME=exec:COMMAND");
    assert_contains(expect_exit(debrief("run --bots 'a=python3 mine.py,idle'"), 1).err, "NAME=exec:COMMAND");
    assert_contains(expect_exit(debrief("run --bots a=exec:true,a=exec:false"), 1).err, "two different programs");
    scratch_write("s.json", json_quotes("{'players': [{'bot': 'a=exec:touch ran'}]}"));
    expect_exit(debrief("run --setup s.json"), 1);
    assert_contains(expect_exit(debrief("rerun 1 --bots 'a=exec:touch ran'"), 1).err,
                    "a program can only be a bot of run");
    Server *server = server_start("a.db");
    expect_problem(api(server, "POST /matches", "{'players': [{'bot': 'a=exec:touch ran'}]}"), 422, "unknown_name");
    expect_problem(api(server, "POST /matches", "{'players': [{'bot': {'program': 'touch ran'}}]}"), 422, "invalid");
    ck_assert(access(scratch_path("ran"), F_OK) != 0);
}
