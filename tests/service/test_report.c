/* Faults staged on purpose are named, and healthy matches are left in peace. */
#include "support/follow.h"
#include "support/query.h"

#define WORKER(x, y) "{'type': 'worker', 'player': 1, 'x': " #x ", 'y': " #y "}"
#define BASE "{'type': 'base', 'player': 1, 'x': 4.5, 'y': 4.5}"
#define FIELD "'map': {'width': 40, 'height': 20}, "
#define BOT(nodes) "'players': [{'bot': {'graphs': {'main': {'every': 10, 'nodes': {" nodes "}}}}}], "

/* Every finding that has a tick must have a condition that `find` finds. */
static const cJSON *report_of(const char *members, const char *commands, int ticks) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{'seed': 1, 'victory': 'none', %s}", members), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': %d, 'commands': [%s]}", ticks, commands), 200);
    const cJSON *report = api_get(server, "/matches/1/report"), *finding;
    cJSON_ArrayForEach (finding, json_at(report, "findings")) {
        if (cJSON_IsNull(json_at(finding, "tick"))) continue;
        const char *body = test_format("{\"when\": %s}", print_at(finding, "when"));
        const cJSON *reply = expect(call(server->client, .route = "POST /api/v1/matches/1/find", .body = body), 200);
        ck_assert_msg(count_at(reply, "found") == 1, "%s never holds", body);
        if (strcmp(text_at(finding, "kind"), "endless_production") != 0)
            ck_assert_int_ge(int_at(reply, "found/0/tick"), int_at(finding, "tick"));
    }
    return report;
}

/* There must be just one of the kind. */
static const cJSON *finding_of(const cJSON *report, const char *kind) {
    const cJSON *found = NULL, *finding;
    int count = 0;
    cJSON_ArrayForEach (finding, json_at(report, "findings")) {
        if (strcmp(text_at(finding, "kind"), kind) != 0) continue;
        found = finding;
        count++;
    }
    ck_assert_msg(count == 1, "%d of the kind %s in %s", count, kind, print_at(report, "findings"));
    return found;
}

TEST(walled_in_workers_are_one_finding) {
    const cJSON *report =
        report_of("'map': {'rows': ['....#.......', '....#.......', '....#.......', '....#.......']},"
                  " 'units': [" WORKER(1, 1) ", " WORKER(2, 2) ", {'type': 'minerals', 'x': 9.5, 'y': 1.5}]",
                  "{'player': 1, 'action': 'gather', 'units': [1, 2], 'target': 3}", 700);
    const cJSON *stuck = finding_of(report, "stuck");
    assert_json(stuck, "units", "[1, 2]");
    assert_contains(text_at(stuck, "text"), "had to give up gather(minerals 3): unreachable");
    assert_contains(text_at(finding_of(report, "idle_worker"), "text"), "after gather failed: unreachable");
    ck_assert_str_eq(cli_ok("report", "1", "--db", "a.db", "--json"), test_format("%s\n", print_at(report, "")));
}

TEST(two_actions_that_undo_each_other_thrash) {
    const cJSON *report = report_of(
        FIELD "'rules': {'extends': 'skirmish', 'actions': {'shadow': {'order': [['target']], 'stack': ["
              "  {'if': 'gap(target) > 3', 'push': 'close_in'}, {'push': 'move', 'with': {'point': 'origin'}}]}}},"
              " 'units': [" WORKER(12, 4) ", " BASE "]",
        "{'player': 1, 'action': 'shadow', 'units': [1], 'target': 2}", 700);
    const cJSON *finding = finding_of(report, "thrashing");
    assert_json(finding, "unit_id", "1");
    assert_contains(text_at(finding, "text"), "went back and forth between");
    assert_contains(text_at(finding, "text"), "close_in(base 2)");
    assert_contains(text_at(finding, "text"), "move(12, 4)");
}

TEST(a_bot_that_keeps_changing_its_mind_thrashes) {
    const cJSON *report = report_of(FIELD BOT("'top': {'then': ['out', 'back']},"
                                              "'out': {'if': 'tick % 20 < 10', 'do': {'action': 'move', 'units': "
                                              "'units(worker)', 'point': 'centre'}},"
                                              "'back': {'do': {'action': 'move', 'units': 'units(worker)', 'point': "
                                              "'home'}}") "'units': [" WORKER(2, 2) ", " WORKER(12, 4) "]",
                                    "", 200);
    assert_contains(text_at(finding_of(report, "thrashing"), "text"), "back and forth");
}

TEST(an_interrupt_at_each_run_grows_the_stack) {
    const cJSON *report =
        report_of(FIELD BOT("'n': {'do': {'action': 'move', 'units': 'units', 'point': 'at(38, tick / 10)', 'mode': "
                            "'interrupt'}}") "'units': [" WORKER(2, 2) ", " WORKER(2, 9) "]",
                  "", 55);
    const cJSON *finding = finding_of(report, "growing_stack");
    assert_json(finding, "units", "[1, 2]");
    assert_json(finding, "tick", "51");
    assert_json(finding, "command_id", "6");
    assert_contains(text_at(finding, "text"), "had move on its stack 6 times at once, the first since tick 1");
    assert_contains(text_at(finding, "text"), "orders kept interrupting");
}

TEST(an_action_that_pushes_itself_grows_the_stack) {
    const cJSON *report = report_of(FIELD "'rules': {'extends': 'skirmish', 'actions': {'dig': {'order': [[]], "
                                          "'stack': [{'if': 'elapsed > 3', 'push': 'dig'}]}}},"
                                          " 'units': [" WORKER(2, 2) "]",
                                    "{'player': 1, 'action': 'dig', 'units': [1]}", 30);
    assert_contains(text_at(finding_of(report, "growing_stack"), "text"), "pushing it above itself");
}

#define BANK "'players': [{'bank': {'minerals': 500}}], "

TEST_EACH(training_is_endless_once_it_is_thirty_seconds_late, is_late, 2) {
    const cJSON *report = report_of(
        FIELD BANK
        "'rules': {'extends': 'skirmish', 'units': {'worker': {'time': 700}}, 'actions': {'train': {'step': null}}},"
        " 'units': [" BASE "]",
        "{'player': 1, 'action': 'train', 'units': [1], 'type': 'worker'}", 1301 + is_late);
    ck_assert_int_eq(count_at(report, "findings"), is_late);
    if (!is_late) return;
    assert_json(finding_of(report, "endless_production"), "text",
                "'Base 1 of player 1 began train(worker) at tick 1, which takes 700 ticks, and is still at it after "
                "1301 ticks.'");
}

TEST_EACH(a_site_is_endless_if_it_is_forgotten_and_not_if_it_is_slow, is_forgotten, 2) {
    const cJSON *report = report_of(
        FIELD BANK "'rules': {'extends': 'skirmish', 'units': {'barracks': {'time': 9000}}}, 'units': [" BASE
                   ", " WORKER(9, 4) "]",
        test_format("{'player': 1, 'action': 'build', 'units': [2], 'type': 'barracks', 'x': 12.5, 'y': 4.5}%s",
                    is_forgotten ? ", {'player': 1, 'action': 'destroy', 'units': [2], 'tick': 50}" : ""),
        2500);
    ck_assert_int_eq(count_at(report, "findings"), is_forgotten);
    if (is_forgotten)
        assert_contains(text_at(finding_of(report, "endless_production"), "text"),
                        "Barracks 3 of player 1 is still a site");
}

TEST(a_patrol_and_a_miner_are_no_findings_and_the_summary_adds_up) {
    const cJSON *report =
        report_of(FIELD "'players': [{'bank': {'minerals': 50}}], 'units': [" BASE
                        ", " WORKER(7, 4) ", " WORKER(7, 12) ", {'type': 'minerals', 'x': 9.5, 'y': 4.5}]",
                  "{'player': 1, 'action': 'gather', 'units': [2]},"
                  "{'player': 1, 'action': 'patrol', 'units': [3], 'x': 10, 'y': 12},"
                  "{'player': 1, 'action': 'train', 'units': [1], 'type': 'worker'},"
                  "{'player': 1, 'action': 'train', 'units': [1], 'type': 'worker'}",
                  590);
    assert_json(report, "findings", "[]");
    assert_json(report, "summary/players/0/trained", "{'worker': 1}");
    assert_json(report, "summary/players/0/commands", "{'gather': 1, 'patrol': 1, 'train': 1}");
    assert_json(report, "summary/players/0/refusals", "{'too_poor': 1}");
    ck_assert_int_eq(int_at(report, "summary/players/0/mined/minerals"),
                     query_int("a.db", "SELECT sum(amount) FROM unit_events WHERE event = 'mined'"));
}

TEST(unreached_nodes_and_a_flood_of_refusals_name_what_stood_in_the_way) {
    const cJSON *report = report_of(
        FIELD BOT("'top': {'then': ['rich', 'grow']}, 'rich': {'if': 'bank(minerals) < 0', 'then': ['feast']},"
                  "'feast': {'then': ['rest']}, 'rest': {'do': {'action': 'wait'}},"
                  "'grow': {'do': {'action': 'train', 'type': 'worker', 'units': 'units(base)'}}") "'units': [" BASE
                                                                                                   "]",
        "", 300);
    const cJSON *finding = finding_of(report, "unreached_node");
    assert_json(finding, "node", "'feast'");
    ck_assert_str_eq(text_at(finding, "text"),
                     "Player 1's graph main never reached feast or rest: rich let none of its "
                     "30 visits through, and `bank(minerals) < 0` stopped them all.");
    finding = finding_of(report, "refused_commands");
    assert_json(finding, "count", "30");
    assert_contains(text_at(finding, "text"), "The first was train(worker), from the node grow.");
}

TEST(a_walk_stopped_at_the_visit_limit_is_named) {
    const char *nodes = "'n14': {'if': 'tick < 0', 'do': {'action': 'wait'}}";
    for (int i = 13; i >= 0; i--)
        nodes =
            test_format("'n%d': {'then': ['m%d', 'n%d']}, 'm%d': {'then': ['n%d']}, %s", i, i, i + 1, i, i + 1, nodes);
    const cJSON *report = report_of(test_format(FIELD BOT("%s") "'units': [" BASE "]", nodes), "", 11);
    assert_json(finding_of(report, "visit_limit"), "count", "2");
    assert_json(finding_of(report, "visit_limit"), "decision_id", "1");
}

TEST(orders_that_fail_or_expire_are_named) {
    const cJSON *report =
        report_of(FIELD "'rules': {'extends': 'skirmish', 'abilities': {'potion': {'time': 100}}},"
                        " 'units': [" WORKER(8, 4) ", {'type': 'minerals', 'x': 9.5, 'y': 4.5},"
                                                   " {'type': 'soldier', 'player': 1, 'x': 20, 'y': 4}]",
                  "{'player': 1, 'action': 'gather', 'units': [1]}, {'player': 1, 'action': 'cast', 'units': [3], "
                  "'type': 'potion'},"
                  "{'player': 1, 'action': 'cast', 'units': [3], 'type': 'haste'}",
                  200);
    assert_contains(text_at(finding_of(report, "order_failed"), "text"), "gather(minerals 2): no_depot");
    assert_contains(text_at(finding_of(report, "expired"), "text"), "never got to start cast(haste)");
}

TEST(many_causes_of_one_kind_are_cut_off_and_counted) {
    const char *actions = "", *commands = "";
    for (int i = 0; i < 25; i++) {
        actions =
            test_format("%s%s'a%d': {'order': [[]], 'exit': [{'if': 'elapsed > 3', 'reason': 'bored', 'fail': true}]}",
                        actions, i ? ", " : "", i);
        commands = test_format("%s%s{'player': 1, 'action': 'a%d', 'units': [1], 'mode': 'queue'}", commands,
                               i ? ", " : "", i);
    }
    const cJSON *report = report_of(
        test_format(FIELD "'rules': {'extends': 'skirmish', 'actions': {%s}}, 'units': [" WORKER(8, 4) "]", actions),
        commands, 200);
    ck_assert_int_eq(count_at(report, "findings"), 20);
    assert_json(report, "omitted", "5");
}

static const char *const healthy[] = {
    "{'seed': 1, 'players': [{'bot': 'rush'}, {'bot': 'tactician'}], 'max_ticks': 9000}",
    "{'seed': 1, 'rules': 'village', 'map': 'valley', 'players': [{'bot': 'elder'}], 'max_ticks': 8000}",
};

TEST_EACH(a_healthy_match_has_at_most_three_findings, index, 2) {
    cli_ok("run", "--setup", scratch_write("setup.json", json_quotes(healthy[index])));
    const cJSON *report = json_of(cli_ok("report", "1", "--json")), *finding;
    int count = 0;
    cJSON_ArrayForEach (finding, json_at(report, "findings")) {
        count += strcmp(text_at(finding, "kind"), "unreached_node") != 0;
        ck_assert_msg(strcmp(text_at(finding, "kind"), "reflex_failed") != 0, "%s", text_at(finding, "text"));
    }
    ck_assert_msg(count <= 3, "%s", print_at(report, "findings"));
}

TEST(the_guide_to_hunting_a_bug_can_be_followed) {
    follow_doc("docs/guide-bug.md", NULL);
}

TEST(the_examples_of_debugging_can_be_followed) {
    follow_doc("docs/debugging.md", server_start("debrief.db", "--sync", "normal"));
}
