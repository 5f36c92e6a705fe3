#include "base/assets.h"
#include "replay/frames.h"
#include "support/live.h"

#include <math.h>

enum { MOST_IDS = 512, MOST_COLUMNS = 32 };

/* What a viewer knows, by unit id. */
typedef struct Picture {
    bool present[MOST_IDS];
    int64_t cells[MOST_IDS][MOST_COLUMNS];
} Picture;

static void apply(Picture *picture, const cJSON *frame) {
    const cJSON *item;
    cJSON_ArrayForEach (item, json_at(frame, "gone")) {
        ck_assert(picture->present[item->valueint]);
        picture->present[item->valueint] = false;
        memset(picture->cells[item->valueint], 0, sizeof picture->cells[0]);
    }
    for (item = json_at(frame, "units")->child; item; item = item->next) {
        int id = item->valueint, mask = (item = item->next)->valueint;
        ck_assert_int_lt(id, MOST_IDS);
        picture->present[id] = true;
        for (int column = 0; mask >> column; column++)
            if (mask >> column & 1) picture->cells[id][column] += (item = item->next)->valueint;
    }
}

static int64_t cell(const Picture *picture, const cJSON *reply, int64_t id, const char *name) {
    int column = 0;
    while (strcmp(text_at(reply, test_format("columns/%d", column)), name) != 0) column++;
    return picture->cells[id][column];
}

static const char *name_of(const cJSON *reply, int code) {
    return cJSON_GetObjectItem(json_at(reply, "names"), test_format("%d", code))->valuestring;
}

static void check_against_state(const Picture *picture, const cJSON *reply, const cJSON *state) {
    int present = 0;
    for (int id = 0; id < MOST_IDS; id++) present += picture->present[id];
    ck_assert_int_eq(present, count_at(state, "units"));
    const cJSON *unit;
    cJSON_ArrayForEach (unit, json_at(state, "units")) {
        int64_t id = int_at(unit, "id");
        ck_assert_int_eq(cell(picture, reply, id, "x"), lround(real_at(unit, "x") * 1000));
        ck_assert_int_eq(cell(picture, reply, id, "y"), lround(real_at(unit, "y") * 1000));
        ck_assert_int_eq(cell(picture, reply, id, "hp"), json_find(unit, "hp") ? int_at(unit, "hp") : 0);
        ck_assert_int_eq(cell(picture, reply, id, "blob"), json_find(unit, "blob") ? int_at(unit, "blob") : 0);
        ck_assert_str_eq(name_of(reply, (int)cell(picture, reply, id, "type")), text_at(unit, "type"));
    }
}

/* Worker 3 walks past player 1's worker and out of its sight. Unit 2 is destroyed, and a new one takes its slot. */
static Server *stage(void) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches",
               "{'fog': true, 'victory': 'none', 'map': {'width': 48, 'height': 8}, 'units': ["
               "{'type': 'worker', 'player': 1, 'x': 20.5, 'y': 1.5}, {'type': 'worker', 'player': 1, 'x': 21.5, 'y': "
               "1.5},"
               "{'type': 'worker', 'player': 2, 'x': 2.5, 'y': 5.5}]}"),
           201);
    expect(api(server, "POST /matches/1/step",
               "{'to': 1100, 'commands': [{'player': 2, 'action': 'move', 'units': [3], 'x': 45, 'y': 5.5},"
               "{'action': 'destroy', 'units': [2], 'tick': 30},"
               "{'action': 'spawn', 'player': 1, 'type': 'base', 'x': 15.5, 'y': 1.5, 'tick': 33}]}"),
           200);
    return server;
}

TEST(frames_add_up_to_the_states_with_and_without_fog) {
    Server *server = stage();
    const char *const views[] = {"", "&player=1", "&player=2"};
    for (int i = 0; i < COUNT_OF(views); i++) {
        const cJSON *reply = api_get(server, "/matches/1/frames?from=1&to=300&every=9%s", views[i]), *frame;
        ck_assert_int_eq(count_at(reply, "frames"), 34);
        static Picture picture;
        picture = (Picture){0};
        cJSON_ArrayForEach (frame, json_at(reply, "frames")) {
            apply(&picture, frame);
            int tick = (int)int_at(frame, "tick");
            check_against_state(&picture, reply, api_get(server, "/matches/1/state?tick=%d%s", tick, views[i]));
        }
    }
}

TEST(a_frame_holds_only_what_changed) {
    Server *server = stage();
    const cJSON *reply = api_get(server, "/matches/1/frames?from=10&to=11");
    assert_json(reply, "frames/0/blobs", "[{'id': 1, 'player': 2, 'orders': [{'action': 'move', 'x': 45, 'y': 5.5}]}]");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(reply, "frames/1/units")), 3);
    ck_assert(!json_find(reply, "frames/1/blobs") && !json_find(reply, "frames/1/players"));
    ck_assert_int_eq(count_at(reply, "frames/1"), 3);

    reply = api_get(server, "/matches/1/frames?from=40&to=40&totals=true&player=1");
    ck_assert_int_eq(count_at(reply, "frames/0"), 2);
    ck_assert_int_eq(count_at(reply, "frames/0/players"), 1);
    assert_json(reply, "frames/0/players/0/units", "{'worker': 1, 'base': 1}");
}

/* Player 1 has a guard (1), who sees 5 tiles, and player 3 is its ally. Player 2 has a mortar (2) out of that sight,
 * and within it a spy (3) and a cart (4), which takes worker 5 aboard and so chills it. */
static Server *stage_mechanics(void) {
    Server *server = server_start("a.db");
    expect(
        api(server, "POST /matches",
            "{'fog': true, 'victory': 'none', 'map': {'width': 32, 'height': 8}, 'rules': {'extends': 'skirmish',"
            "'stats': {'shield': {'rate': 0.5, 'delay': 10, 'absorbs': true}, 'score': {'of': 'players', 'rate': 1}},"
            "'statuses': {'chilled': {'duration': 5}},"
            "'weapons': {'shell': {'damage': 8, 'range': 20, 'cooldown': 500, 'projectile': {'speed': 0.5},"
            "  'effects': [{'apply': 'chilled'}]}},"
            "'actions': {'take': {'order': [['target']], 'step': 'apply', 'effects': [{'load': true}, {'apply': "
            "'chilled'}]}},"
            "'units': {'guard': {'hp': 50, 'sight': 5, 'stats': {'shield': 20}},"
            "  'mortar': {'hp': 9, 'sight': 20, 'speed': 0.1, 'weapons': ['shell'], 'stats': {'shield': 7}},"
            "  'spy': {'hp': 9, 'hidden': true, 'stats': {'shield': 3}}, 'cart': {'hp': 9, 'holds': 1}}},"
            "'players': [{'team': 1}, {}, {'team': 1}], 'units': ["
            "{'type': 'guard', 'player': 1, 'x': 2, 'y': 4}, {'type': 'mortar', 'player': 2, 'x': 20, 'y': 4},"
            "{'type': 'spy', 'player': 2, 'x': 4, 'y': 2}, {'type': 'cart', 'player': 2, 'x': 4, 'y': 6},"
            "{'type': 'worker', 'player': 2, 'x': 5, 'y': 6}]}"),
        201);
    expect(api(server, "POST /matches/1/step",
               "{'to': 80, 'commands': [{'player': 2, 'action': 'attack', 'units': [2], 'target': 1},"
               "{'player': 2, 'action': 'take', 'units': [4], 'target': 5, 'tick': 3}]}"),
           200);
    return server;
}

TEST(frames_tell_stats_and_statuses_only_when_they_change) {
    const cJSON *reply = api_get(stage_mechanics(), "/matches/1/frames?player=1"), *frame;
    const cJSON *stats[4], *statuses[4];
    int stat_count = 0, status_count = 0;
    cJSON_ArrayForEach (frame, json_at(reply, "frames")) {
        ck_assert(stat_count < 4 && status_count < 4);
        if (json_find(frame, "stats")) stats[stat_count++] = frame;
        if (json_find(frame, "statuses")) statuses[status_count++] = frame;
    }
    ck_assert_int_eq(stat_count, 2);
    ck_assert_int_eq(status_count, 2);
    int hit = (int)int_at(stats[1], "tick"), shield = (int)int_at(stats[1], "stats/2");
    ck_assert_str_eq(name_of(reply, shield), "shield");
    assert_json(stats[1], "stats", test_format("[1, 1, %d, 12000, 500, %d, 0, 20000]", shield, hit + 10));
    ck_assert_int_eq(int_at(statuses[0], "tick"), hit);
    ck_assert_str_eq(name_of(reply, (int)int_at(statuses[0], "statuses/2")), "chilled");
    assert_json(statuses[1], "statuses", "[1, 0]");
    assert_json(reply, "frames/30/players/0/stats", "{'score': 30}");
}

TEST(frames_under_fog_hold_no_far_projectile_no_spy_and_no_passenger) {
    Server *server = stage_mechanics();
    const cJSON *all = api_get(server, "/matches/1/frames"), *frame;
    for (int player = 1; player <= 3; player += 2) {
        const cJSON *reply = api_get(server, "/matches/1/frames?player=%d", player);
        static Picture picture;
        picture = (Picture){0};
        int near = 0, far = 0;
        cJSON_ArrayForEach (frame, json_at(reply, "frames")) {
            apply(&picture, frame);
            int tick = (int)int_at(frame, "tick");
            ck_assert(picture.present[1] && !picture.present[2] && !picture.present[3] && picture.present[4]);
            ck_assert_int_eq(picture.present[5], tick < 3);
            if (json_find(frame, "stats")) ck_assert_int_eq(count_at(frame, "stats"), 8);
            const cJSON *shot = json_find(all, test_format("frames/%d/projectiles", tick));
            bool is_near = shot && int_at(shot, "3") <= 7000;
            ck_assert_int_eq(json_find(frame, "projectiles") != NULL, is_near);
            if (is_near) ck_assert_str_eq(name_of(reply, (int)int_at(frame, "projectiles/1")), "shell");
            near += is_near;
            far += shot && !is_near;
        }
        ck_assert(near > 5 && far > 5);
    }
    static Picture picture;
    cJSON_ArrayForEach (frame, json_at(all, "frames")) apply(&picture, frame);
    ck_assert_int_eq(cell(&picture, all, 5, "holder"), 4);
    ck_assert_int_eq(cell(&picture, all, 3, "hidden"), 1);
}

TEST(a_long_run_is_cut_short_and_says_where_to_go_on) {
    Server *server = stage();
    ck_assert_int_eq(int_at(api_get(server, "/matches/1/frames"), "next"), FRAMES_MOST);
    const cJSON *rest = api_get(server, "/matches/1/frames?from=%d&to=5000", FRAMES_MOST);
    ck_assert_int_eq(int_at(rest, "frames/-1/tick"), 1100);
    assert_json(rest, "next", "null");
    ck_assert_int_eq(count_at(api_get(server, "/matches/1/frames?from=9&every=2147483647"), "frames"), 1);
    expect_problem(api(server, "GET /matches/1/frames?from=1101", NULL), 404, "not_found");
    expect(api(server, "GET /matches/1/frames?from=5&to=4", NULL), 400);
    expect(api(server, "GET /matches/1/frames?every=0", NULL), 400);
    expect(api(server, "GET /matches/1/frames?player=3", NULL), 422);
}

TEST(the_page_has_a_policy_and_is_not_sent_twice) {
    Client *client = server_start("a.db")->client;
    const Reply *page = call(client, .route = "GET /");
    expect(call(client, .route = "GET /web/absent.js"), 404);
    if (!asset_find("web/index.html")) {
        assert_contains(page->body, "WEB=no");
        return;
    }
    assert_contains(reply_header(page, "Content-Security-Policy"), "default-src 'none'; script-src 'self'");
    const char *held = test_format("If-None-Match: %s\r\n", reply_header(page, "ETag"));
    ck_assert_int_eq(call(client, .route = "GET /web/debugger.js", .headers = held)->status, 200);
    ck_assert_int_eq(call(client, .route = "HEAD /", .headers = held)->status, 304);
}
