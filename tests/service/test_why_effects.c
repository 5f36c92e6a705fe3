/* What befell a unit leads back to whoever wanted it, in `why` and in SQL. */
#include "support/query.h"
#include "support/server.h"

/* The gunner (1) has one hit point, and a soldier (3) beside it. Its shell is long in the air. */
static const char siege[] =
    "{'seed': 1, 'victory': 'none', 'map': {'width': 30, 'height': 9}, 'rules': {'extends': 'skirmish',"
    " 'weapons': {'shell': {'damage': 99, 'range': 20, 'cooldown': 500, 'projectile': {'speed': 0.2}}},"
    " 'units': {'gunner': {'hp': 1, 'speed': 0.1, 'sight': 20, 'weapons': ['shell']}}},"
    " 'players': [{'bot': {'graphs': {'guns': {'every': 1, 'nodes': {'shell_them': {'if': 'tick == 1',"
    "   'do': {'action': 'attack', 'units': 'units', 'target': 'unit(2)'}}}}}}}, {}],"
    " 'units': [{'type': 'gunner', 'player': 1, 'x': 2, 'y': 4}, {'type': 'worker', 'player': 2, 'x': 18, 'y': 4},"
    "           {'type': 'soldier', 'player': 2, 'x': 3, 'y': 4}]}";

/* A witch (1) curses a worker (2), which saps its nerve, makes it flee, and brings forth an imp. */
static const char curse[] =
    "{'seed': 1, 'victory': 'none', 'map': {'width': 30, 'height': 9}, 'players': [{}, {}],"
    " 'rules': {'extends': 'skirmish', 'stats': {'nerve': {'for': ['worker'], 'start': 50, 'max': 60},"
    "   'fame': {'of': 'players', 'rate': 0.5}},"
    "  'statuses': {'cursed': {'duration': 90, 'triggers': [{'on': 'every', 'ticks': 10, 'effects': [{'change': "
    "{'nerve': -3}}]}]}},"
    "  'abilities': {'curse': {'range': 9, 'cooldown': 500, 'effects': [{'apply': 'cursed'}, {'spawn': 'imp'},"
    "    {'do': 'move', 'with': {'point': 'at(28, 4)'}}]}},"
    "  'units': {'witch': {'hp': 9, 'speed': 0.1, 'abilities': ['curse']}, 'imp': {'hp': 9, 'speed': 0.1}}},"
    " 'units': [{'type': 'witch', 'player': 1, 'x': 2, 'y': 4}, {'type': 'worker', 'player': 2, 'x': 6, 'y': 4}]}";

static Server *play(const char *setup, const char *step) {
    Server *server = server_start("debrief.db");
    expect(api(server, "POST /matches", "%s", json_quotes(setup)), 201);
    expect(api(server, "POST /matches/1/step", "%s", json_quotes(step)), 200);
    return server;
}

static Server *play_curse(void) {
    return play(curse, "{'ticks': 25, 'commands': [{'player': 1, 'action': 'cast', 'type': 'curse', 'units': [1],"
                       " 'target': 2}]}");
}

static const char *kinds_of(const cJSON *reply, const char *path) {
    const char *kinds = "";
    const cJSON *link;
    cJSON_ArrayForEach (link, json_at(reply, path))
        kinds = test_format("%s%s%s", kinds, *kinds ? " " : "", text_at(link, "kind"));
    return kinds;
}

static const cJSON *sql(const char *query) {
    return json_of(cli_ok("sql", "--json", query));
}

TEST(a_death_by_a_shell_leads_to_the_decision_that_sent_the_dead_gunner) {
    Server *server = play(siege, "{'ticks': 120}");
    ck_assert_str_eq(query_rows("debrief.db", "SELECT unit_id FROM units WHERE died_tick ORDER BY died_tick"), "1\n2");
    const cJSON *why = api_get(server, "/matches/1/units/2/why");
    ck_assert_str_eq(kinds_of(why, "fate"), "effect projectile weapon action action blob command decision");
    ck_assert_int_eq(int_at(why, "fate/0/amount"), 40);
    ck_assert_str_eq(text_at(why, "fate/2/detail"), "shell");
    ck_assert_int_eq(int_at(why, "fate/4/unit_id"), 1);
    ck_assert_str_eq(text_at(why, "fate/4/pop_reason"), "died");
    ck_assert_int_lt(int_at(why, "fate/4/popped_tick"), int_at(why, "fate/1/tick"));
    ck_assert_str_eq(text_at(why, "fate/-1/node"), "shell_them");
    const char *told = strstr(cli_ok("why", "1", "2"), "How it came to its end");
    assert_contains(told, "The shell of gunner 1 came down at 18, 4, on worker 2.");
    assert_contains(told, "shell_them");

    ck_assert_str_eq(query_rows("debrief.db", "SELECT event, cause_event, cause_detail, action FROM effects"
                                              " JOIN (SELECT action_id, action FROM action_spans WHERE unit_id = 1)"
                                              " USING (action_id) ORDER BY seq"),
                     "fired|||strike\nhit|fired|shell|strike\ndamaged|hit|shell|strike\ndied|hit|shell|strike");
    assert_json(sql("SELECT weapon, source_id, target_id, x BETWEEN 5 AND 7, goal_x FROM projectiles_at(1, 20)"),
                "rows", "[['shell', 1, 2, 1, 18]]");
    assert_json(sql("SELECT count(*) FROM projectiles_at(1, 120)"), "rows", "[[0]]");
}

TEST(a_death_by_a_plain_blow_leads_to_the_reflex_of_the_one_who_struck) {
    Server *server = play(siege, "{'ticks': 120}");
    const cJSON *why = api_get(server, "/matches/1/units/1/why");
    ck_assert_str_eq(text_at(why, "fate/1/action"), "strike");
    assert_contains(text_at(why, "fate/-1/text"), "every soldier the reflex engage");
    assert_contains(text_at(why, "summary"), "ordered by its bot at the node shell_them");
    assert_json(api_get(server, "/matches/1/units/3/why"), "fate", "[]");
}

TEST(a_task_a_status_a_stat_and_a_spawn_each_lead_to_the_input) {
    Server *server = play_curse();
    const cJSON *why = api_get(server, "/matches/1/units/2/why");
    ck_assert_str_eq(kinds_of(why, "chain"), "action effect invocation action command input");
    assert_contains(text_at(why, "summary"), "prompted by an effect of witch 1");
    ck_assert_str_eq(kinds_of(why, "changes"), "stat status");
    ck_assert_str_eq(text_at(why, "changes/0/name"), "nerve");
    ck_assert_str_eq(kinds_of(why, "changes/0/chain"), "effect trigger invocation action command input");
    ck_assert_str_eq(kinds_of(why, "changes/1/chain"), "effect invocation action command input");
    ck_assert_str_eq(kinds_of(api_get(server, "/matches/1/units/3/why"), "chain"),
                     "effect invocation action command input");
    assert_contains(cli_ok("why", "1", "2"), "Its status cursed");
    expect(api(server, "POST /matches/1/step", "{'ticks': 100}"), 200);
    ck_assert_str_eq(kinds_of(api_get(server, "/matches/1/units/2/why"), "changes"), "stat");
}

TEST(a_morphed_unit_goes_by_its_new_type) {
    Server *server = play(
        "{'victory': 'none', 'map': {'width': 9, 'height': 9}, 'rules': {'extends': 'skirmish',"
        " 'actions': {'enlist': {'order': [[]], 'step': 'apply', 'effects': [{'morph': 'soldier'}]}}},"
        " 'units': [{'type': 'worker', 'player': 1, 'x': 2, 'y': 4}, {'type': 'worker', 'player': 2, 'x': 5, 'y': 4}]}",
        "{'ticks': 200, 'commands': [{'player': 1, 'action': 'enlist', 'units': [1]}]}");
    const cJSON *why = api_get(server, "/matches/1/units/1/why");
    ck_assert_str_eq(text_at(why, "type"), "soldier");
    ck_assert_str_eq(kinds_of(why, "changes/0/chain"), "effect invocation action blob command input");
    why = api_get(server, "/matches/1/units/2/why");
    assert_contains(text_at(why, "summary"), "killed by soldier 1");
    assert_contains(text_at(why, "fate/-1/text"), "every soldier the reflex engage");
}

TEST(a_line_of_causes_with_no_end_is_cut) {
    Server *server =
        play("{'victory': 'none', 'map': {'width': 9, 'height': 9}, 'rules': {'extends': 'skirmish',"
             " 'statuses': {'tic': {'duration': 1, 'triggers': [{'on': 'shed', 'effects': [{'apply': 'tic'}]}]}},"
             " 'units': {'worker': {'triggers': [{'on': 'born', 'effects': [{'apply': 'tic'}]}]}}},"
             " 'units': [{'type': 'worker', 'player': 1, 'x': 2, 'y': 4}]}",
             "{'ticks': 300}");
    assert_json(api_get(server, "/matches/1/units/1/why?tick=5"), "changes/0/chain/-1/rule", "'trigger'");
    const cJSON *why = api_get(server, "/matches/1/units/1/why");
    assert_json(why, "changes/0/chain/-1/rule", "'limit'");
    ck_assert_int_eq(count_at(why, "changes/0/chain"), 101);
}

TEST(sql_and_an_unpacked_file_have_the_stats_and_statuses) {
    play_curse();
    assert_json(sql("SELECT unit_id, player, stat, value FROM stats_at(1, 25)"), "rows",
                "[[null, 1, 'fame', 12.5], [null, 2, 'fame', 12.5], [2, 2, 'nerve', 44]]");
    assert_json(sql("SELECT unit_id, status, stacks, until_tick - since_tick, source_id, (SELECT detail FROM effects e"
                    " WHERE e.match_id = 1 AND occasion_id = s.cause_id) FROM statuses_at(1, 25) s"),
                "rows", "[[2, 'cursed', 1, 90, 1, 'curse']]");
    cli_ok("unpack", "1", "-o", "plain.db", "--every", "25");
    ck_assert_str_eq(query_rows("plain.db", "SELECT tick, value, max FROM stats_at WHERE stat = 'nerve'"),
                     "0|50.0|60.0\n25|44.0|60.0");
    ck_assert_str_eq(query_rows("plain.db", "SELECT sum(amount), cause_event FROM effects WHERE detail = 'nerve'"),
                     "-6|triggered");
}
