/* The quick limits, just below and just above, and documents as editors save them. `make check-limits` has the heavy
 * ones. */
#include "support/server.h"

typedef struct Edge {
    const char *route, *before, *item, *after; /* the body has so many items, each with its number for %1$d */
    int limit;
} Edge;

#define BOT_NODES "'graphs': {'g': {'nodes': {'n': {'do': {'action': 'wait'}}}}}"
#define RULES "{'extends': 'skirmish', "

static const Edge edges[] = {
    {"POST /matches", "{'map': {'width': 8, 'height': 8}, 'units': [], 'players': [", "{},", "]}", 16},
    {"POST /matches", "{'name': '", "n", "'}", 256},
    {"PUT /maps/wide", "{'rows': ['", ".", "']}", 2048},
    {"PUT /maps/high", "{'rows': [", "'.',", "]}", 2048},
    {"PUT /maps/rich", "{'width': 8, 'height': 8, 'expansions': [", "{'x': 1, 'y': 1},", "]}", 256},
    {"PUT /bots/large", "{'graphs': {'g': {'nodes': {", "'n%1$d': {'do': {'action': 'wait'}},", "}}}}", 4096},
    {"PUT /bots/mindful", "{" BOT_NODES ", 'memory': {", "'m%1$d': 0,", "}}", 64},
    {"PUT /rules/named", RULES "'units': {'", "u", "': {'hp': 1}}}", 64},
    {"PUT /rules/tagged", "{'units': {'ant': {'hp': 1, 'tags': [", "'t%1$d',", "]}}}", 64},
    {"PUT /rules/varied", "{'units': {", "'u%1$d': {'hp': 1},", "}}", 1024},
    {"POST /matches/1/commands", "[", "{'player': 1, 'action': 'wait'},", "]", 10000},
};

static Reply *send_items(Server *server, const Edge *edge, int count) {
    Text body = {0};
    text_add_string(&body, edge->before);
    for (int i = 0; i < count; i++) text_format(&body, edge->item, i);
    if (body.bytes[body.length - 1] == ',') text_truncate(&body, body.length - 1);
    text_add_string(&body, edge->after);
    return api(server, edge->route, "%s", (char *)test_keep(body.bytes));
}

TEST(each_limit_is_reached_and_one_more_is_refused_by_name) {
    Server *server = server_start("a.db");
    expect(api(server, "POST /matches", "{}"), 201);
    for (const Edge *edge = edges; edge < edges + COUNT_OF(edges); edge++) {
        const cJSON *problem = expect_problem(send_items(server, edge, edge->limit + 1), 422, "over_limit");
        assert_contains(text_at(problem, "detail"), test_format("limit of %d", edge->limit));
        expect(send_items(server, edge, edge->limit), 201);
    }
}

TEST(an_amount_is_refused_by_name_above_its_limit) {
    Server *server = server_start("a.db");
    const char *setup = "{'players': [{'bank': {'minerals': %d}}]}";
    expect(api(server, "POST /matches", setup, 1000000000), 201);
    expect_problem(api(server, "POST /matches", setup, 1000000001), 422, "over_limit");
}

/* The same match three times: clean, as Windows saves it, and with its names in other scripts. */
enum { CLEAN, WINDOWS, SCRIPTS, STYLES };

static const char *const names[][2] = {
    {"ANT", "муравей"}, {"HILL", "蟻塚"}, {"ROAM", "تجول"}, {"STEP", "βήμα"}, {"TRIPS", "यात्रा"}};

static const char *const documents[][2] = {
    {"rules", "{'extends': 'skirmish', 'name': 'HILL',\n'units': {'ANT': {'hp': 5, 'speed': 0.2}}}\n"},
    {"maps", "type octile\nheight 3\nwidth 6\nmap\n......\n..@...\n......\n"},
    {"bots", "{'name': 'ROAM', 'rules': 'stored', 'memory': {'TRIPS': 0},\n'graphs': {'ROAM': {'nodes': {\n"
             "'STEP': {'if': 'count(ANT) > @TRIPS - 2', 'set': {'@TRIPS': '@TRIPS + 1'},\n"
             "'do': {'action': 'move', 'units': 'units(ANT)', 'point': 'random_point'}}}}}}\n"},
    {"setup", "{'name': 'HILL', 'seed': 5, 'rules': 'stored', 'map': 'stored', 'players': [{'bot': 'stored'}],\n"
              "'units': [{'type': 'ANT', 'player': 1, 'x': 0.5, 'y': 1.5}]}\n"},
};

static const char *styled(const char *plain, int style) {
    Text text = {0};
    if (style == WINDOWS) text_add_string(&text, "\xEF\xBB\xBF");
    for (const char *at = json_quotes(plain); *at;) {
        int name = 0;
        while (name < COUNT_OF(names) && strncmp(at, names[name][0], strlen(names[name][0])) != 0) name++;
        if (name < COUNT_OF(names)) {
            text_add_string(&text, names[name][style == SCRIPTS]);
            at += strlen(names[name][0]);
            continue;
        }
        if (*at == '\n' && style == WINDOWS) text_add_byte(&text, '\r');
        text_add_byte(&text, *at++);
    }
    return test_keep(text.bytes);
}

static const char *hash_over_rest(Server *server, int style) {
    for (int i = 0; i < 3; i++)
        expect(call(server->client, .route = test_format("PUT /api/v1/%s/stored", documents[i][0]),
                    .body = styled(documents[i][1], style)),
               style == CLEAN ? 201 : 200);
    int match = (int)int_at(
        expect(call(server->client, .route = "POST /api/v1/matches", .body = styled(documents[3][1], style)), 201),
        "id");
    const cJSON *step = expect(call(server->client, .route = test_format("POST /api/v1/matches/%d/step", match),
                                    .body = styled("{\n'ticks': 60, 'observe': true\n}\n", style)),
                               200);
    ck_assert_str_eq(text_at(step, "state/units/0/type"), names[0][style == SCRIPTS]);
    ck_assert(real_at(step, "state/units/0/x") != 0.5 || real_at(step, "state/units/0/y") != 1.5);
    return text_at(step, "hash");
}

static const char *hash_from_files(int style) {
    const char *paths[COUNT_OF(documents)];
    for (int i = 0; i < COUNT_OF(documents); i++)
        paths[i] = scratch_write(test_format("%s.%s", documents[i][0], i == 1 ? "map" : "json"),
                                 styled(documents[i][1], style));
    return text_at(json_of(cli_ok("run", "--db", "b.db", "--rules", paths[0], "--map", paths[1], "--bots", paths[2],
                                  "--setup", paths[3], "--ticks", "60", "--json")),
                   "hash");
}

TEST(a_mark_line_ends_and_other_scripts_change_nothing) {
    Server *server = server_start("a.db");
    const char *clean = hash_over_rest(server, CLEAN);
    for (int style = CLEAN; style < STYLES; style++) {
        if (style != CLEAN) ck_assert_str_eq(hash_over_rest(server, style), clean);
        ck_assert_str_eq(hash_from_files(style), clean);
    }
}
