/* `why --not` on staged matches, whose causes are known, and on whole ones, where it must always have one. */
#include "support/query.h"
#include "support/server.h"

#include <stdlib.h>

#define UNIT(type, player, x) "{'type': '" #type "', 'player': " #player ", 'x': " #x ", 'y': 5.5}"
#define FIRST(order) "{'player': 1, 'units': [1], 'action': " order "}"
#define HUNGRY(when)                                                                                               \
    "'rules': {'extends': 'village', 'families': {'larder': {'food': 0}}, 'reflexes': {'run_short': {'every': 1, " \
    "'if': '" when "'}}}, 'units': [" UNIT(villager, 1, 2) ", {'type': 'bush', 'x': 9.5, 'y': 5.5}]"

static const struct Case {
    const char *setup, *commands, *query;
    const char *kind, *cause, *text;
} cases[] = {
    {"'units': [" UNIT(soldier, 1, 2) ", " UNIT(base, 2, 30.5) "]", FIRST("'attack', 'target': 2"),
     "units/1/why?not=strike", "stacking", "condition",
     "`in_range(target)` is false (target = base 2, gap(target, self) = "},
    {"'units': [" UNIT(worker, 1, 2) ", {'type': 'minerals', 'x': 9.5, 'y': 5.5}]", FIRST("'attack', 'target': 2"),
     "units/1/why?not=attack&target=2", "order", "refused", "cannot"},
    {"'units': [" UNIT(soldier, 1, 2) ", " UNIT(base, 2, 8.5) "]", FIRST("'move', 'x': 2, 'y': 19"),
     "units/1/why?not=attack", "reflex", "outranked", "outranked by move"},
    {"'units': [" UNIT(worker, 1, 2) ", " UNIT(base, 1, 8.5) "]", "", "units/1/why?not=build&type=barracks", "order",
     "refused", "too_poor (bank(minerals) = 0, cost(barracks, minerals) = 150)"},
    {"'fog': true, 'units': [" UNIT(soldier, 1, 2) ", " UNIT(base, 2, 30.5) "]", "", "units/1/why?not=attack&target=2",
     "order", "hidden", "the fog hides base 2"},
    {"'units': [" UNIT(worker, 1, 2) ", " UNIT(base, 2, 6.5) "]", "", "units/1/why?not=attack", "order", "not_ordered",
     "the type worker has no such reflex"},
    {"'rules': {'extends': 'skirmish', 'actions': {'dance': {'step': 'wait'}}}, 'units': [" UNIT(worker, 1, 2) "]", "",
     "units/1/why?not=dance", "none", "no_way", "Nothing in the rules leads"},
    {"'rules': {'extends': 'skirmish', 'reflexes': {'engage': {'if': 'health < 50'}}}, 'units': [" UNIT(
         soldier, 1, 2) ", " UNIT(base, 2, 6.5) "]",
     "", "units/1/why?not=attack", "reflex", "condition", "`health < 50` is false (health = 100)"},
    {"'players': [{'bot': {'graphs': {'g': {'nodes': {'n': {'if': 'affordable(base)', 'do': {'action': 'stop', "
     "'units': 'units'}}}}}}}],"
     " 'units': [" UNIT(worker, 1, 2) "]",
     "", "players/1/why?not=stop", "node", "condition", "(bank(minerals) = 0, cost(base, minerals) = 300)"},
    {"'players': [{'bot': {'graphs': {'g': {'nodes': {'n': {'pick': {'few': {'from': 'units', 'where': 'x(it) > 9'}},"
     " 'do': {'action': 'stop', 'units': '$few'}}}}}}}], 'units': [" UNIT(worker, 1, 2) ", " UNIT(worker, 1, 4) "]",
     "", "players/1/why?not=stop", "node", "empty", "`x(it) > 9` turned away 2"},
    {"'players': [{'bot': {'graphs': {'g': {'nodes': {'n': {'if': 'count(unit) == 0', 'do': {'action': "
     "'resign'}}}}}}}],"
     " 'units': [" UNIT(worker, 1, 2) "]",
     "", "players/1/why?not=resign", "node", "condition", "(count(unit) = 1)"},
    {HUNGRY("members > 1"), "", "units/1/why?not=forage", "reflex", "condition",
     "`members > 1` is false (members = 1)"},
    {HUNGRY("members > 1"), "", "units/1/why?not=provision", "reflex", "condition", "The reflex run_short would"},
    {HUNGRY("members > 0"), "", "units/1/why?not=provision", "task", "running", "is running it"},
};

TEST_EACH(the_nearest_obstacle_is_the_staged_one, i, COUNT_OF(cases)) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{'victory': 'none', 'map': {'width': 40, 'height': 20}, %s}", cases[i].setup),
           201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 8, 'commands': [%s]}", cases[i].commands), 200);
    const cJSON *reply = api_get(server, "/matches/1/%s", cases[i].query);
    ck_assert_msg(!strcmp(text_at(reply, "obstacles/0/kind"), cases[i].kind) &&
                      !strcmp(text_at(reply, "obstacles/0/cause"), cases[i].cause),
                  "%s", print_at(reply, "obstacles"));
    assert_contains(print_at(reply, "obstacles"), cases[i].text);
}

TEST_EACH(there_is_always_a_cause, village, 2) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches",
               village ? "{'seed': 1, 'map': 'valley', 'players': [{'bot': 'elder'}]}"
                       : "{'seed': 1, 'fog': true, 'players': [{'bot': 'rush'}, {'bot': 'tactician'}]}"),
           201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 3000}"), 200);
    const cJSON *actions = json_at(api_get(server, "/matches/1/setup"), "rules/actions"), *obstacle;
    unsigned seed = 1;
    for (int round = 0; round < 150; round++) {
        const char *action = cJSON_GetArrayItem(actions, rand_r(&seed) % cJSON_GetArraySize(actions))->string;
        int64_t unit = query_int("a.db", "SELECT unit_id FROM units WHERE player ORDER BY unit_id * %d %% 101 LIMIT 1",
                                 rand_r(&seed) % 1000 + round);
        const cJSON *reply = api_get(server, "/matches/1/units/%d/why?not=%s&checks=true&tick=%d", (int)unit, action,
                                     rand_r(&seed) % 3000);
        ck_assert_int_gt(count_at(reply, "obstacles"), 0);
        ck_assert(!json_find(reply, "warnings"));
        cJSON_ArrayForEach (obstacle, json_at(reply, "obstacles")) {
            const char *text = text_at(obstacle, "text");
            ck_assert_msg(*text_at(obstacle, "cause") && !strstr(text, " .") && !strstr(text, "(null)"), "%s", text);
        }
    }
}

TEST(checks_tell_what_the_rules_tried_in_a_tick) {
    Server *server = server_start("a.db", "--sync", "normal");
    expect(api(server, "POST /matches", "{'units': [" UNIT(worker, 1, 12) ", " UNIT(worker, 2, 30) "]}"), 201);
    expect(api(server, "POST /matches/1/step", "{'ticks': 2, 'commands': " FIRST("'follow', 'target': 2") "}"), 200);
    const cJSON *reply = api_get(server, "/matches/1/units/1/why?checks=true&tick=1"), *check, *gap = NULL;
    cJSON_ArrayForEach (check, json_at(reply, "checks"))
        if (!strcmp(text_at(check, "text"), "gap(target) > 3 + crowd_radius")) gap = check;
    assert_json(gap, "action", "'follow'");
    assert_json(gap, "passed", "true");
    assert_json(gap, "parts/1", "{'text': 'gap(target)', 'type': 'number', 'value': 17.4}");
}
