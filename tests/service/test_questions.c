/* Conditions, `eval`, `find` and `until`, held against one another and against the record. */
#include "support/query.h"
#include "support/server.h"

#include <stdlib.h>

enum { TICKS = 1500 };

#define DUEL                                                                                                        \
    "{'seed': %d, 'fog': true, 'players': [{'bot': 'rush'}, {'bot': 'tactician'}], 'map': {'width': 44, 'height': " \
    "44, 'starts': [{'x': 9, 'y': 9}, {'x': 34, 'y': 34}]}}"

static Server *server;

static int64_t create(const char *setup) {
    if (!server) server = server_start("a.db", "--sync", "normal");
    return int_at(expect(api(server, "POST /matches", "%s", setup), 201), "id");
}

static const cJSON *post(int64_t match, const char *route, const char *body) {
    return expect(api(server, "POST /matches/%d/%s", "%s", (int)match, route, body), 200);
}

static int64_t play_duel(int seed, int ticks) {
    int64_t match = create(test_format(DUEL, seed));
    post(match, "step", test_format("{'ticks': %d}", ticks));
    return match;
}

static const char *draw_condition(unsigned *seed, bool of_unit) {
    static const struct {
        const char *text;
        int low, high;
    } numbers[] = {{"count(worker)", 4, 9}, {"bank(minerals)", 0, 150}, {"size(idle(unit))", 0, 2},
                   {"tick % 400", 0, 400},  {"size(enemies)", 0, 8},    {"carried", 0, 4},
                   {"x + y", 10, 70},       {"elapsed", 0, 45}};
    int at = rand_r(seed) % (of_unit ? COUNT_OF(numbers) : 5);
    int bound = numbers[at].low + rand_r(seed) % (numbers[at].high - numbers[at].low);
    const char *text = test_format("%s %s %d", numbers[at].text, rand_r(seed) % 3 ? ">" : "==", bound);
    return rand_r(seed) % 3 ? text : test_format("(%s) and (%s)", text, draw_condition(seed, of_unit));
}

/* The spans of a series in which it is true for long enough, as `find` would give them. */
static const char *spans_of(const cJSON *series, int lasting) {
    const char *spans = "";
    int tick = 0, since = -1;
    for (const cJSON *point = series->child; tick <= TICKS + 1; point = point ? point->next : NULL, tick++) {
        bool holds = point && cJSON_IsTrue(point->child->next);
        if (!holds && since >= 0 && tick - since >= lasting) spans = test_format("%s %d-%d", spans, since, tick - 1);
        since = !holds ? -1 : since < 0 ? tick : since;
    }
    return spans;
}

static const char *spans_found(const cJSON *found) {
    const char *spans = "";
    const cJSON *span;
    cJSON_ArrayForEach (span, found)
        spans = test_format("%s %d-%d", spans, (int)int_at(span, "tick"), (int)int_at(span, "last_tick"));
    return spans;
}

TEST_EACH(find_until_and_eval_agree_and_asking_changes_no_hash, index, 3) {
    unsigned seed = (unsigned)index;
    int64_t played = play_duel(index, TICKS), hits = 0;
    for (int round = 0; round < 6; round++) {
        int lasting = round % 3 ? 1 : 1 + rand_r(&seed) % 30;
        const char *test = draw_condition(&seed, round % 2);
        const char *who = test_format("'%s': %d, 'fog': %s", round % 2 ? "unit" : "player",
                                      round % 2 ? 2 + round / 2 : 1 + round / 4, round < 3 ? "true" : "false");
        const char *when = test_format("{'if': '%s', %s, 'lasting': %d}", test, who, lasting);
        const cJSON *series =
            json_at(post(played, "eval", test_format("{'expression': '%s', %s, 'from': 0}", test, who)), "series");
        const cJSON *found = json_at(post(played, "find", test_format("{'when': %s, 'all': true}", when)), "found");
        ck_assert_msg(!strcmp(spans_of(series, lasting), spans_found(found)), "%s: %s, but %s", when,
                      spans_of(series, lasting), spans_found(found));
        const cJSON *first = json_at(post(played, "find", test_format("{'when': %s}", when)), "found");
        if (found->child) ck_assert_str_eq(print_at(first, "0"), print_at(found, "0"));

        int64_t stop = TICKS;
        for (int i = cJSON_GetArraySize(found); i--;) {
            const cJSON *span = cJSON_GetArrayItem(found, i);
            if (int_at(span, "last_tick")) stop = MAX_OF(int_at(span, "tick") + lasting - 1, 1);
        }
        const cJSON *step =
            post(create(test_format(DUEL, index)), "step", test_format("{'ticks': %d, 'until': %s}", TICKS, when));
        ck_assert_msg(int_at(step, "tick") == stop, "%s: %s", when, json_printed(step));
        ck_assert_str_eq(
            text_at(step, "hash"),
            text_at(api_get(server, "/matches/%d/state?tick=%d&fields=x", (int)played, (int)stop), "hash"));
        hits += found->child != NULL;
    }
    ck_assert_int_gt(hits, 0);
}

/* Filters are tried in memory by `until`, and on the views by `find`. */
TEST_EACH(a_step_breaks_on_any_row_just_where_its_view_has_it, index, 6) {
    static const char *const views[] = {"commands",    "blob_events", "action_events",
                                        "unit_events", "decisions",   "decision_steps"};
    int64_t played = play_duel(1, TICKS);
    for (int from = 20; from < 1000; from += 330) {
        const cJSON *row =
            json_at(api_get(server, "/matches/%d/events?view=%s&from=%d&limit=3", (int)played, views[index], from),
                    "events/-1");
        cJSON *filter = cJSON_Duplicate(row, true);
        cJSON_DeleteItemFromObject(filter, "match_id");
        char *body = test_format("{\"ticks\": 1500, \"until\": %s}", json_printed(filter));
        const cJSON *step = expect(
            call(server->client,
                 .route = test_format("POST /api/v1/matches/%d/step", (int)create(test_format(DUEL, 1))), .body = body),
            200);
        ck_assert_msg(int_at(step, "tick") == int_at(row, "tick"), "%s", body);
        cJSON_Delete(filter);
    }
}

static int check_parts(const cJSON *visit) {
    int checked = 0;
    const cJSON *step, *part, *child;
    cJSON_ArrayForEach (step, json_at(visit, "steps")) {
        if (strcmp(text_at(step, "kind"), "condition") != 0) continue;
        cJSON_ArrayForEach (part, json_at(step, "parts")) {
            const char *condition = text_at(step, "condition"), *text = text_at(part, "text"),
                       *rest = condition + strlen(text);
            bool is_left_side = !strncmp(condition, text, strlen(text)) &&
                                (!*rest || (*rest == ' ' && strchr("<>=!", rest[1]))) && !strstr(rest, " or ");
            if (!is_left_side || strcmp(text_at(part, "type"), text_at(step, "type")) != 0) continue;
            ck_assert_msg(cJSON_Compare(json_at(part, "value"), json_at(step, "value"), true), "%s",
                          json_printed(step));
            checked++;
        }
    }
    cJSON_ArrayForEach (child, json_at(visit, "children")) checked += check_parts(child);
    return checked;
}

TEST(the_parts_of_a_decision_are_what_its_trace_recorded) {
    int64_t match = play_duel(3, TICKS), checked = 0;
    for (int64_t id = query_int("a.db", "SELECT max(decision_id) FROM decisions"); id > 0; id -= 7) {
        const cJSON *decision = api_get(server, "/matches/%d/decisions/%d?parts=true", (int)match, (int)id);
        ck_assert(!json_find(decision, "warnings"));
        checked += check_parts(json_at(decision, "visits/0"));
    }
    ck_assert_int_gt(checked, 50);
}

#define CAMP                                                                                                     \
    "{'fog': true, 'victory': 'none', 'map': {'width': 40, 'height': 9}, 'units': ["                             \
    "{'type': 'worker', 'player': 1, 'x': 2, 'y': 2, 'hp': 7}, {'type': 'worker', 'player': 1, 'x': 3, 'y': 2}," \
    "{'type': 'worker', 'player': 2, 'x': 30, 'y': 2}]}"

TEST(eval_gives_a_value_with_its_parts) {
    const cJSON *reply = post(create(CAMP), "eval", "{'expression': 'hp + count(worker)', 'unit': 1}");
    assert_json(reply, "",
                "{'tick': 0, 'type': 'number', 'value': 9, 'parts': [{'text': 'hp', 'type': 'number', 'value': 7},"
                " {'text': 'count(worker)', 'type': 'number', 'value': 2}]}");
    assert_json(post(1, "eval", "{'expression': 'enemies'}"), "value", "[3]");
    assert_json(post(1, "eval", "{'expression': 'enemies', 'fog': true}"), "value", "[]");
    assert_json(post(1, "eval", "{'expression': 'hp(unit(9))'}"), "warnings/0/code", "'no_such_unit'");
    assert_contains(cli_ok("sql", "--db", "a.db", "SELECT eval(1, 0, 'hp * 100', 1)"), "700");
}

TEST(an_event_and_an_if_ask_about_the_tick_before) {
    post(create(CAMP), "step",
         "{'ticks': 5, 'commands': {'player': 1, 'action': 'destroy', 'units': [1, 2], 'tick': 3}}");
    assert_json(post(1, "find", "{'when': {'event': {'event': 'died'}, 'if': 'hp > 7'}, 'all': true}"), "found",
                "[{'match_id': 1, 'tick': 3, 'last_tick': 3, 'unit_id': 2}]");
}

TEST_EACH(a_mistake_in_a_condition_gets_a_pointer, i, 6) {
    static const char *const mistakes[][3] = {
        {"'cuont(worker) > 1'", "/when", "\"count\""},
        {"{'if': ['tick > 1', 'count(wroker) > 1']}", "/when/if/1", "\"worker\""},
        {"{'if': 'is_idle', 'for': 'solider'}", "/when/for", "\"soldier\""},
        {"{'if': 'chance(5)'}", "/when/if", "chance"},
        {"{'if': 'hp > 1'}", "/when/if", "unit"},
        {"{'event': {'event': 'dide'}, 'if': 'tick > 1'}", "/when/event/event", "\"died\""},
    };
    create(CAMP);
    const cJSON *problem = expect(api(server, "POST /matches/1/find", "{'when': %s}", mistakes[i][0]), 422);
    ck_assert_str_eq(text_at(problem, "pointer"), mistakes[i][1]);
    assert_contains(text_at(problem, "detail"), mistakes[i][2]);
}

TEST(find_exits_as_grep_does) {
    cli_ok("run", "--bots", "rush,idle", "--ticks", "300", "--label", "a");
    cli_ok("run", "--bots", "idle,rush", "--ticks", "300", "--label", "a");
    assert_json(json_of(cli_ok("find", "--label", "a", "--if", "count(worker) > 4", "--player", "2", "--json")),
                "found/0/match_id", "2");
    expect_exit(cli("find", "1", "--if", "count(worker) > 40"), 1);
    expect_exit(cli("find", "1", "--if", "count("), 2);
    expect_exit(cli("find", "9", "--if", "tick > 1"), 2);
}

TEST(a_command_may_address_units_by_an_expression_in_its_own_tick) {
    post(create(CAMP), "step",
         "{'ticks': 3, 'commands': [{'player': 1, 'action': 'hold', 'units': [1]},"
         " {'player': 1, 'action': 'follow', 'units': 'idle(worker)', 'target': 'unit(1)', 'tick': 2},"
         " {'player': 1, 'action': 'attack', 'units': 'units', 'target': 'enemies', 'tick': 3}]}");
    ck_assert_str_eq(query_rows("a.db", "SELECT unit_id, target_id FROM action_spans WHERE action = 'follow'"), "2|1");
    ck_assert_str_eq(query_rows("a.db", "SELECT status FROM commands WHERE action = 'attack'"), "refused");
    assert_json(post(1, "verify", "{}"), "ok", "true");
    assert_json(
        expect(api(server, "POST /matches/1/commands", "{'player': 1, 'action': 'stop', 'units': 'idel(worker)'}"),
               422),
        "pointer", "'/units'");
}

TEST(a_seat_asks_only_under_its_own_fog) {
    server = server_start("a.db", "--token-file", scratch_write("token", "0123456789abcdef0123456789abcdef"));
    server->client->token = "0123456789abcdef0123456789abcdef";
    server->client->token = text_at(expect(api(server, "POST /matches", CAMP), 201), "players/0/token");
    assert_json(post(1, "eval", "{'expression': 'size(enemies) + hp(unit(3))', 'fog': false}"), "value", "0");
    expect(api(server, "POST /matches/1/eval", "{'expression': 'hp', 'unit': 3}"), 404);
    expect(api(server, "POST /matches/1/eval", "{'expression': 'tick', 'player': 2}"), 403);
    expect(api(server, "POST /matches/1/step", "{'until': {'event': 'died'}}"), 403);
    assert_json(post(1, "step", "{'ticks': 9, 'until': 'size(enemies) > 0 or tick == 4'}"), "stopped_by",
                "{'view': 'state', 'tick': 4, 'unit_id': null}");
}

TEST_EACH(eval_and_find_read_the_first_format, i, 2) {
    size_t size;
    const char *bytes = test_read(i ? "tests/fixtures/format1/export.db" : "tests/fixtures/format1/database.db", &size);
    scratch_write_bytes("debrief.db", bytes, size);
    int64_t deposit = query_int(
        "debrief.db", "SELECT min(tick) FROM unit_events WHERE match_id = 1 AND event = 'deposited' AND player = 1");
    const cJSON *series = json_of(cli_ok("eval", "1", "bank(minerals)", "--from", test_format("%d", (int)deposit - 1),
                                         "--to", test_format("%d", (int)deposit), "--json"));
    ck_assert_int_gt(int_at(series, "series/1/1"), int_at(series, "series/0/1"));
    const char *test =
        test_format("tick >= %d and bank(minerals) == %d", (int)deposit - 1, (int)int_at(series, "series/1/1"));
    ck_assert_int_eq(int_at(json_of(cli_ok("find", "1", "--if", test, "--json")), "found/0/tick"), deposit);
}
