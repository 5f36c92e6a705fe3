/* `why` and decision traces on staged matches, whose every sentence is known. */
#include "support/query.h"
#include "support/server.h"

#define WORKER(x, y) "{'type': 'worker', 'player': 1, 'x': " #x ", 'y': " #y "}"
#define BASE "{'type': 'base', 'player': 1, 'x': 4.5, 'y': 4.5}"

static Server *server;

static void stage(const char *members) {
    server = server_start("a.db", "--sync", "normal");
    expect(
        api(server, "POST /matches", "{'seed': 1, 'victory': 'none', 'map': {'width': 40, 'height': 20}, %s}", members),
        201);
}

static void step(int ticks, const char *commands) {
    expect(api(server, "POST /matches/1/step", "{'ticks': %d, 'commands': [%s]}", ticks, commands), 200);
}

static const cJSON *why(int unit) {
    return api_get(server, "/matches/1/units/%d/why", unit);
}

/* The kinds of a list's items, as "action blob command". */
static const char *kinds(const cJSON *reply, const char *path) {
    const char *text = "";
    const cJSON *item;
    cJSON_ArrayForEach (item, json_at(reply, path))
        text = test_format("%s%s%s", text, *text ? " " : "", text_at(item, "kind"));
    return text;
}

TEST(a_formation_is_in_the_record_and_in_the_chain) {
    stage("'units': [" WORKER(2, 2) ", " WORKER(2, 4) "]");
    step(2, "{'player': 1, 'action': 'move', 'units': [1], 'x': 30, 'y': 2},"
            "{'player': 1, 'action': 'move', 'units': [1, 2], 'x': 30, 'y': 9, 'formation': 'line'}");
    const cJSON *reply = why(1), *commands = api_get(server, "/matches/1/events?view=commands&formation=line");
    ck_assert_str_eq(text_at(reply, "chain/2/text"), "Command 2 was move(30, 9), in formation line, for 2 units.");
    ck_assert_str_eq(text_at(reply, "chain/2/formation"), "line");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(commands, "events")), 1);
    ck_assert_str_eq(text_at(commands, "events/0/formation"), "line");
}

TEST(an_idle_fighter_names_the_refusal_that_holds_it_back) {
    stage("'rules': {'extends': 'skirmish', 'actions': {'attack': {'refuse': [{'if': 'is(target, worker)',"
          " 'reason': 'too_small'}]}}}, 'units': [{'type': 'brute', 'player': 2, 'x': 5, 'y': 2}, " WORKER(2, 2) "]");
    step(20, "");
    assert_contains(text_at(why(1), "notes/1/text"), "it is refused as too_small");
}

TEST(a_chain_runs_from_the_top_action_to_the_input_and_its_note) {
    stage("'units': [" BASE ", " WORKER(7, 4) ", {'type': 'minerals', 'x': 30.5, 'y': 4.5}]");
    step(5, "{'player': 1, 'action': 'gather', 'units': [2], 'note': {'plan': 'boom\\u001b[2J'}}");
    const cJSON *reply = why(2);
    ck_assert_str_eq(kinds(reply, "chain"), "action action blob command input");
    ck_assert_str_eq(text_at(reply, "summary"), "Worker 2 of player 1 is running go_to_patch(minerals 3) for "
                                                "gather(minerals 3), ordered by input 1.");
    ck_assert_str_eq(text_at(reply, "chain/0/text"),
                     "The action gather pushed go_to_patch(minerals 3) because `gap(target) > reach` held.");
    assert_contains(text_at(reply, "chain/1/text"), "began gather, as ordered. It became gather(minerals 3) at tick 1");
    assert_json(reply, "chain/4/note", "{'plan': 'boom\\u001b[2J'}");
    ck_assert_str_eq(cli_ok("why", "1", "2", "--db", "a.db", "--json"), test_format("%s\n", print_at(reply, "")));
    const char *printed = cli_ok("why", "1", "2", "--db", "a.db");
    assert_contains(printed, "{\"plan\":\"boom");
    ck_assert_ptr_null(strchr(printed, '\x1b'));
}

TEST(a_resend_an_interrupt_and_a_queue_are_told_as_they_stood_at_each_tick) {
    stage("'units': [" WORKER(2, 2) "]");
    step(2, "{'player': 1, 'action': 'move', 'units': [1], 'x': 30, 'y': 2}");
    step(2, "{'player': 1, 'action': 'move', 'units': [1], 'x': 30, 'y': 2},"
            "{'player': 1, 'action': 'hold', 'units': [1], 'mode': 'queue'}");
    step(2, "{'player': 1, 'action': 'move', 'units': [1], 'x': 2, 'y': 5.5, 'mode': 'interrupt'}");
    const cJSON *reply = why(1);
    ck_assert_str_eq(text_at(reply, "chain/2/text"), "Command 4 was move(2, 5.5), for worker 1, in interrupt mode.");
    ck_assert_str_eq(kinds(reply, "notes"), "suspended queued");
    assert_contains(text_at(reply, "notes/0/text"), "move(30, 2), from command 2, is suspended");
    ck_assert_str_eq(text_at(reply, "notes/1/text"), "Its blob lists more for it: hold.");

    step(400, "");
    reply = api_get(server, "/matches/1/units/1/why?tick=4");
    ck_assert_str_eq(text_at(reply, "chain/0/text"), "Worker 1 began move(30, 2), as ordered. The order was sent again "
                                                     "at tick 3 as command 2, and it carried on.");
    ck_assert_int_eq(int_at(reply, "chain/2/id"), 2);
    reply = api_get(server, "/matches/1/units/1/why?tick=2");
    ck_assert_str_eq(text_at(reply, "chain/0/text"), "Worker 1 began move(30, 2), as ordered.");
    ck_assert_int_eq(int_at(reply, "chain/2/id"), 1);
    assert_contains(text_at(why(1), "chain/1/text"), "ticks behind earlier ones");
    int back = (int)query_int("a.db", "SELECT popped_tick FROM action_spans WHERE command_id = 4");
    reply = api_get(server, "/matches/1/units/1/why?tick=%d", back);
    ck_assert_str_eq(kinds(reply, "notes"), "ended waiting queued");
    assert_contains(text_at(reply, "notes/0/text"),
                    test_format("Its task move(2, 5.5) ended at tick %d: arrived", back));
}

TEST(an_action_with_no_core_step_says_what_it_waits_for) {
    stage("'units': [" BASE ", " WORKER(9.5, 3.6) ", " WORKER(9.5, 5.4) ", " WORKER(
        8.6, 4.5) ","
                  " {'type': 'minerals', 'x': 9.5, 'y': 4.5}]");
    step(3, "{'player': 1, 'action': 'gather', 'units': [2, 3]}");
    step(6, "{'player': 1, 'action': 'gather', 'units': [4]}");
    const char *text = text_at(why(4), "notes/0/text");
    assert_contains(text, "It is waiting, since gather has no core step");
    assert_contains(text, "mine needs `has_room(target)`. Minerals 5 is being worked by 2 other units.");
    assert_contains(text_at(why(5), "summary"), "is a resource node");
}

TEST(an_idle_unit_tells_what_ended_its_task_and_why_nothing_followed) {
    stage("'units': [" WORKER(2, 2) "]");
    ck_assert_str_eq(text_at(why(1), "summary"), "Worker 1 of player 1 is idle, and has never had a task.");
    ck_assert_str_eq(kinds(why(1), "chain"), "rule");
    step(30, "{'player': 1, 'action': 'move', 'units': [1], 'x': 3, 'y': 2}");
    assert_contains(text_at(why(1), "summary"), "is idle. Its last task, move(3, 2), ended at tick");
    ck_assert_str_eq(kinds(why(1), "notes"), "no_orders no_reflex");

    step(2, "{'player': 1, 'action': 'move', 'units': [1], 'x': 30, 'y': 2}");
    step(2, "{'player': 1, 'action': 'stop', 'units': [1]}");
    assert_contains(text_at(why(1), "summary"), "move(30, 2), was replaced at tick 33 by command 3, stop.");
    step(1, "{'player': 1, 'action': 'build', 'units': [1], 'type': 'base', 'x': 10, 'y': 10}");
    ck_assert_str_eq(kinds(why(1), "notes"), "refused no_reflex");
    assert_contains(text_at(why(1), "notes/0/text"), "build(base at 10, 10) at tick 35, was refused: too_poor");
}

TEST(a_failure_names_the_child_in_which_it_began) {
    stage("'units': [" BASE
          ", " WORKER(20, 4) ", {'type': 'minerals', 'x': 21.5, 'y': 4.5}],"
                             " 'rules': {'extends': 'skirmish', 'actions': {'mine': {'timeout': 2}}}");
    step(60, "{'player': 1, 'action': 'gather', 'units': [2]}");
    assert_contains(text_at(why(2), "summary"), "when mine(minerals 3) did: timed_out");
}

TEST(a_reflex_ends_the_chain_and_the_dead_name_their_killer) {
    stage("'units': [" WORKER(2, 2) ", {'type': 'brute', 'player': 2, 'x': 4, 'y': 2}]");
    step(20, "{'player': 1, 'action': 'hold', 'units': [1]}");
    const cJSON *reply = why(2);
    ck_assert_str_eq(kinds(reply, "chain"), "action action action rule");
    assert_contains(text_at(reply, "chain/3/text"), "The rules give every brute the reflex engage");
    step(300, "");
    reply = why(1);
    ck_assert_str_eq(text_at(reply, "status"), "dead");
    assert_contains(text_at(reply, "summary"),
                    test_format("was killed by brute 2 at tick %d. It was running strike(brute 2), ordered by input 1.",
                                (int)query_int("a.db", "SELECT died_tick FROM units WHERE unit_id = 1")));
    assert_contains(text_at(why(2), "notes/1/text"), "engage would begin answer_intruder, but `targets` gave nobody");
}

TEST(a_building_a_site_and_a_unit_yet_to_come_have_answers) {
    stage("'units': [" BASE ", " WORKER(7, 4) "], 'players': [{'bank': {'minerals': 1000}}]");
    step(5, "{'player': 1, 'action': 'train', 'units': [1], 'type': 'worker'},"
            "{'player': 1, 'action': 'train', 'units': [1], 'type': 'worker'},"
            "{'player': 1, 'action': 'build', 'units': [2], 'type': 'barracks', 'x': 30.5, 'y': 4.5}");
    ck_assert_str_eq(kinds(why(1), "chain"), "action command input");
    ck_assert_str_eq(text_at(why(1), "notes/0/text"),
                     "The task train(worker), from command 2, is pending on the work channel.");
    ck_assert_str_eq(text_at(why(3), "status"), "site");
    assert_contains(text_at(why(3), "summary"), "minerals. 1 unit is on the job.");
    assert_contains(text_at(why(3), "chain/0/text"), "It placed barracks 3.");
    const cJSON *reply = api_get(server, "/matches/1/units/3/why?tick=0");
    assert_contains(text_at(reply, "summary"), "does not exist yet. It appears at tick 1.");

    expect_problem(api(server, "GET /matches/1/units/4/why", NULL), 404, "not_found");
    expect_problem(api(server, "GET /matches/1/decisions/1", NULL), 404, "not_found");
    assert_contains(expect_exit(cli("why", "1", "1", "--tick", "6", "--db", "a.db"), 1).err, "tick");
}

TEST(a_cast_runs_alongside_a_walk) {
    stage("'units': [{'type': 'soldier', 'player': 1, 'x': 2, 'y': 2}]");
    step(2, "{'player': 1, 'action': 'move', 'units': [1], 'x': 30, 'y': 2},"
            "{'player': 1, 'action': 'cast', 'units': [1], 'type': 'potion'}");
    ck_assert_str_eq(text_at(why(1), "chain/0/action"), "move");
    ck_assert_str_eq(kinds(why(1), "alongside/0/chain"), "action command input");
}

TEST(a_dealt_task_leads_through_the_family_and_the_faction) {
    stage("'rules': 'village', 'players': [{}], 'units': [{'type': 'hall', 'player': 1, 'x': 4.5, 'y': 4.5},"
          " {'type': 'villager', 'player': 1, 'x': 7, 'y': 4}, {'type': 'tree', 'x': 20.5, 'y': 4.5}]");
    step(5, "{'player': 1, 'action': 'stockpile', 'faction': true, 'type': 'wood', 'amount': 30}");
    const cJSON *reply = why(2);
    ck_assert_str_eq(text_at(reply, "chain/-5/text"), "Villager 2 began harvest(30 wood), which family 1 dealt to it.");
    ck_assert_str_eq(text_at(reply, "chain/-4/level"), "family");
    ck_assert_str_eq(text_at(reply, "chain/-3/text"), "Player 1's faction began stockpile(30 wood), as ordered.");
}

TEST(the_past_of_a_fork_is_told_by_the_rules_that_ran_it) {
    stage("'units': [{'type': 'soldier', 'player': 1, 'x': 2, 'y': 2}]");
    step(10, "");
    expect(api(server, "POST /matches/1/fork", "{'rules': {'units': {'soldier': {'reflexes': []}}}}"), 201);
    expect(api(server, "POST /matches/2/step", "{}"), 200);
    assert_contains(print_at(api_get(server, "/matches/2/units/1/why?tick=10"), "notes"), "engage would begin");
    assert_contains(print_at(api_get(server, "/matches/2/units/1/why?tick=11"), "notes"), "has no reflexes");
}

#define SAVER                                                                                                      \
    "'players': [{'bank': {'minerals': %d}, 'bot': {'graphs': {'main': {'every': 10, 'nodes': {"                   \
    " 'top': {'then': ['roam', 'grow']},"                                                                          \
    " 'roam': {'pick': {'hall': 'units(base)'}, 'then': ['go']},"                                                  \
    " 'go': {'do': {'action': 'move', 'units': '$hall', 'point': 'centre'}},"                                      \
    " 'grow': {'if': 'bank(minerals) >= 50', 'do': {'action': 'train', 'type': 'worker', 'units': 'units(base)'}}" \
    "}}}}}], 'units': [" BASE "]"

TEST(a_late_decision_of_an_idle_bot_shows_the_values_that_held_it_back) {
    stage(test_format(SAVER, 20));
    step(10000, "");
    const cJSON *events = api_get(server, "/matches/1/events?view=decisions&from=9985");
    const cJSON *trace = api_get(server, "/matches/1/decisions/%d", (int)int_at(events, "events/0/decision_id"));
    ck_assert_int_eq(int_at(trace, "tick"), 9991);
    assert_json(trace, "command", "null");
    assert_json(trace, "visits/0/children/1/steps/0/value", "20");
    assert_json(trace, "visits/0/children/1/steps/0/bound", "50");
    assert_contains(text_at(trace, "text"), "did nothing. At go, move, command 1000, was refused: cannot");
    assert_contains(text_at(trace, "text"), "At grow, `bank(minerals) >= 50` failed (it was 20).");
    ck_assert_int_eq(int_at(why(1), "notes/0/id"), 1000);
}

TEST(a_trace_nests_its_visits_and_a_chain_shows_the_path_alone) {
    stage(test_format(SAVER, 70));
    step(1, "");
    const cJSON *trace = api_get(server, "/matches/1/decisions/1"), *roam = json_at(trace, "visits/0/children/0");
    assert_json(roam, "succeeded", "false");
    assert_json(roam, "steps/0/value", "[1]");
    assert_json(roam, "steps/1/reason", "'undone'");
    assert_json(roam, "children/0/steps/0/reason", "'cannot'");
    assert_json(trace, "visits/0/children/1/succeeded", "true");
    assert_json(trace, "command/command_id", "2");
    assert_json(trace, "command/units", "[1]");
    ck_assert_str_eq(text_at(why(1), "chain/-1/text"),
                     "Player 1's bot ran the graph main and took top > grow. At grow, `bank(minerals) >= 50` held (it "
                     "was 70); it issued train as command 2.");
}

TEST(a_deep_graph_nests_all_the_way_down) {
    const char *nodes = "'n100': {'do': {'action': 'wait'}}";
    for (int i = 99; i >= 0; i--) nodes = test_format("'n%d': {'then': ['n%d']}, %s", i, i + 1, nodes);
    stage(test_format("'players': [{'bot': {'graphs': {'main': {'nodes': {%s}}}}}], 'units': [" BASE "]", nodes));
    step(1, "");
    const cJSON *visit = json_at(api_get(server, "/matches/1/decisions/1"), "visits/0");
    for (int i = 0; i < 100; i++) visit = json_at(visit, "children/0");
    ck_assert_str_eq(text_at(visit, "node"), "n100");
}
