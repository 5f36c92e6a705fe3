/* Holds the route table, schema/openapi.json and the running service to one another. A new route
 * needs a stop on the tour, which states its access rule, and an operation in that file. */
#define Call Handled /* the client has a Call of its own */
#include "api/routes.h"
#undef Call
#include "base/assets.h"
#include "base/version.h"
#include "support/live.h"

#include <ctype.h>

#define MATCH "/api/v1/matches/{match}"
#define FIRST "/api/v1/matches/1"

enum { PUBLIC = 1, CLOSED = 403 };

/* A request that suits the route, and its status for each token. Players 1 and 2 are of match 1. */
typedef struct Stop {
    const char *route;
    int owner, player_1, player_2; /* PUBLIC for player 1 means that all get the owner's status */
    const char *path, *body;       /* the path defaults to the route's, for match 1 */
} Stop;

// clang-format off
static const Stop tour[] = {
    {"GET /healthz",                  200, PUBLIC},
    {"GET /openapi.json",             200, PUBLIC},
    {"GET /schema/{name}",            200, PUBLIC, .path = "/schema/bot"},
    {"GET /",                         200, PUBLIC},
    {"GET /web/{name}",               200, PUBLIC, .path = "/web/index.html"},
    {"GET /metrics",                  200, CLOSED, CLOSED},
    {"POST /api/v1/matches",          201, CLOSED, CLOSED, .body = "{'clock': 'lockstep', 'turn_timeout_ms': 9, " TWO_WORKERS "}"},
    {"GET /api/v1/matches",           200, CLOSED, CLOSED, "/api/v1/matches?limit=2&status=running"},
    {"GET " MATCH,                    200, 200,    200},
    {"PATCH " MATCH,                  200, CLOSED, CLOSED, .body = "{'name': 'tour', 'speed': 2}"},
    {"GET " MATCH "/setup",           200, 200,    200},
    {"POST " MATCH "/commands",       201, 201,    CLOSED, .body = "{'player': 1, 'action': 'train', 'units': [1], 'type': 'worker', 'note': [1]}"},
    {"POST " MATCH "/step",           200, 200,    CLOSED, .body = "{'ticks': 30, 'player': 1, 'observe': true, 'commands': [{'player': 1, 'action': 'move', 'units': [2], 'x': 30, 'y': 30, 'mode': 'interrupt'}]}"},
    {"POST " MATCH "/step",           200, CLOSED, CLOSED, .body = "{'ticks': 999, 'until': {'event': 'mined'}}"},
    {"GET " MATCH "/inputs",          200, 200,    200},
    {"GET " MATCH "/state",           200, 200,    CLOSED, FIRST "/state?player=1"},
    {"GET " MATCH "/state",           200, CLOSED, CLOSED, "/api/v1/matches/3/state"},
    {"GET " MATCH "/frames",          200, 200,    CLOSED, FIRST "/frames?player=1&to=9"},
    {"GET " MATCH "/events",          200, 200,    CLOSED, FIRST "/events?as=1&limit=40"},
    {"GET " MATCH "/stream",          200, 200,    CLOSED, FIRST "/stream?as=1"},
    {"GET " MATCH "/units/{unit}/why", 200, CLOSED, CLOSED, FIRST "/units/2/why"},
    {"GET " MATCH "/decisions/{decision}", 200, CLOSED, CLOSED, "/api/v1/matches/2/decisions/1"},
    {"GET " MATCH "/decisions/{decision}", 200, CLOSED, CLOSED, "/api/v1/matches/2/decisions/1?parts=true"},
    {"GET " MATCH "/units/{unit}/why", 200, CLOSED, CLOSED, FIRST "/units/2/why?not=attack&checks=true"},
    {"GET " MATCH "/players/{player}/why", 200, CLOSED, CLOSED, "/api/v1/matches/2/players/1/why?not=build"},
    {"POST " MATCH "/eval",           200, 200,    CLOSED, .body = "{'expression': 'count(worker) + 1', 'player': 1}"},
    {"POST " MATCH "/eval",           200, 200,    200,    .body = "{'expression': 'home', 'every': 9}"},
    {"POST " MATCH "/find",           200, CLOSED, CLOSED, .body = "{'when': {'for': 'worker', 'if': 'x > 0'}, 'all': true}"},
    {"POST " MATCH "/odds",           200, CLOSED, CLOSED, .body = "{'when': 'tick > 9', 'runs': 2}"},
    {"POST " MATCH "/shrink",         200, CLOSED, CLOSED, .body = "{'when': {'event': 'mined'}}"},
    {"GET " MATCH "/report",          200, CLOSED, CLOSED},
    {"GET " MATCH "/report",          200, CLOSED, CLOSED, "/api/v1/matches/2/report"},
    {"POST " MATCH "/verify",         200, CLOSED, CLOSED},
    {"POST " MATCH "/fork",           201, CLOSED, CLOSED, .body = "{'tick': 5, 'inputs': 'drop', 'players': [null, {'bot': 'idle'}]}"},
    {"GET " MATCH "/diff/{other}",    200, CLOSED, CLOSED, FIRST "/diff/2"},
    {"GET " MATCH "/diff/{other}",    200, CLOSED, CLOSED, FIRST "/diff/1"},
    {"GET " MATCH "/export",          200, CLOSED, CLOSED},
    {"POST /api/v1/imports",          201, CLOSED, CLOSED},
    {"GET /api/v1/standings",         200, CLOSED, CLOSED},
    {"POST /api/v1/sql",              200, CLOSED, CLOSED, .body = "{'sql': 'SELECT * FROM matches LIMIT ?', 'params': [2]}"},
    {"GET /api/v1/queries",           200, CLOSED, CLOSED},
    {"POST /api/v1/test",             200, CLOSED, CLOSED, .body = "{'setup': {}, 'ticks': 5, 'expect': [{'never': 'tick > 3'}]}"},
    {"GET /api/v1/vocabulary",        200, CLOSED, CLOSED},
    {"PUT /api/v1/rules/{name}",      201, CLOSED, CLOSED, "/api/v1/rules/mine", "{'extends': 'skirmish'}"},
    {"GET /api/v1/rules",             200, CLOSED, CLOSED},
    {"GET /api/v1/rules/{name}",      200, CLOSED, CLOSED, "/api/v1/rules/mine"},
    {"DELETE /api/v1/rules/{name}",   200, CLOSED, CLOSED, "/api/v1/rules/mine"},
    {"PUT /api/v1/maps/{name}",       201, CLOSED, CLOSED, "/api/v1/maps/mine", "{'width': 9, 'height': 9}"},
    {"PUT /api/v1/maps/{name}",       200, CLOSED, CLOSED, "/api/v1/maps/mine", "{'width': 8, 'height': 8}"},
    {"GET /api/v1/maps",              200, CLOSED, CLOSED},
    {"GET /api/v1/maps/{name}",       200, CLOSED, CLOSED, "/api/v1/maps/mine"},
    {"DELETE /api/v1/maps/{name}",    200, CLOSED, CLOSED, "/api/v1/maps/mine"},
    {"PUT /api/v1/bots/{name}",       201, CLOSED, CLOSED, "/api/v1/bots/mine", "{'extends': 'rush'}"},
    {"GET /api/v1/bots",              200, CLOSED, CLOSED},
    {"GET /api/v1/bots/{name}",       200, CLOSED, CLOSED, "/api/v1/bots/mine?resolved=true"},
    {"DELETE /api/v1/bots/{name}",    200, CLOSED, CLOSED, "/api/v1/bots/mine"},
    {"DELETE " MATCH,                 200, CLOSED, CLOSED},
};
// clang-format on

static const cJSON *description(void) {
    return json_of(asset_find("schema/openapi.json")->bytes);
}

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const cJSON *resolved(const cJSON *document, const cJSON *node) {
    return member(node, "$ref") ? json_at(document, text_at(node, "$ref") + strlen("#/")) : node;
}

/* `route` is such as "GET /healthz". */
static const cJSON *operation_of(const cJSON *document, const char *route) {
    char *path = test_format("%s", route), *method = strsep(&path, " ");
    for (char *letter = method; *letter; letter++) *letter = (char)tolower(*letter);
    const cJSON *operation = member(member(member(document, "paths"), path), method);
    ck_assert_msg(operation, "schema/openapi.json lacks %s", route);
    return operation;
}

static const char *title_of(const Route *route) {
    return test_format("%s %s", route->method, route->path);
}

static void check_parameters(const cJSON *document, const Route *route, const cJSON *operation) {
    const char *words = test_format(" %s ", route->parameters);
    int unlisted = *route->parameters != '\0';
    for (const char *at = route->parameters; *at; at++) unlisted += *at == ' ';
    if (*route->parameters == '*') unlisted = 0;
    for (const char *at = route->path; *at; at++) unlisted += *at == '{';
    const cJSON *item;
    cJSON_ArrayForEach (item, member(operation, "parameters")) {
        const char *name = text_at(resolved(document, item), "name"), *place = text_at(resolved(document, item), "in");
        bool in_path = !strcmp(place, "path");
        if (!in_path && (strcmp(place, "query") != 0 || *route->parameters == '*')) continue;
        ck_assert_msg(strstr(in_path ? route->path : words, test_format(in_path ? "{%s}" : " %s ", name)),
                      "%s has no parameter %s", title_of(route), name);
        unlisted--;
    }
    ck_assert_msg(!unlisted, "schema/openapi.json lacks a parameter of %s", title_of(route));
}

TEST(the_description_has_every_route_and_no_other) {
    static const char *const security[] = {
        [ACCESS_ANYONE] = "[]", [ACCESS_SEAT] = "[{'owner': []}, {'seat': []}]", [ACCESS_OWNER] = "[{'owner': []}]"};
    const cJSON *document = description(), *path;
    for (const Route *route = routes; route->method; route++) {
        const cJSON *operation = operation_of(document, title_of(route));
        check_parameters(document, route, operation);
        assert_json(operation, "security", security[route->access]);
        bool has_body = route->needs & (TAKES_JSON | TAKES_FILE) || !strcmp(route->method, "PUT");
        ck_assert_msg(has_body == (member(operation, "requestBody") != NULL), "the body of %s", title_of(route));
    }
    int operations = 0;
    cJSON_ArrayForEach (path, member(document, "paths")) operations += cJSON_GetArraySize(path);
    ck_assert_int_eq(operations, ROUTE_COUNT);
    ck_assert_str_eq(text_at(document, "info/version"), DEBRIEF_VERSION);
    const cJSON *codes = json_at(document, "components/schemas/Problem/properties/code/enum");
    ck_assert_int_eq(cJSON_GetArraySize(codes), ERROR_CODE_COUNT - 1);
    for (int code = 1; code < ERROR_CODE_COUNT; code++)
        assert_contains(json_printed(codes), test_format("\"%s\"", error_specs[code].code));
}

TEST(the_tour_stops_at_every_route) {
    for (const Route *route = routes; route->method; route++) {
        int stop = 0;
        while (stop < COUNT_OF(tour) && strcmp(tour[stop].route, title_of(route)) != 0) stop++;
        ck_assert_msg(stop < COUNT_OF(tour), "%s has no access rule in the tour", title_of(route));
    }
}

/* The bodies seen on the tour, and a schema that has one item for each. */
typedef struct Trip {
    Server *server;
    Reply exported;
    cJSON *schema, *items, *bodies;
} Trip;

static void collect(Trip *trip, const cJSON *content, const cJSON *body) {
    cJSON_AddItemToArray(trip->items, cJSON_Duplicate(json_at(content, "schema"), true));
    cJSON_AddItemToArray(trip->bodies, cJSON_Duplicate(body, true));
}

static void collect_reply(Trip *trip, const Stop *stop, const Reply *reply) {
    const cJSON *responses = json_at(operation_of(trip->schema, stop->route), "responses");
    const cJSON *response = json_at(responses, reply->status < 400 ? test_format("%d", reply->status) : "default");
    const cJSON *contents = member(resolved(trip->schema, response), "content");
    const char *type = reply_header(reply, "Content-Type");
    const cJSON *content = type ? member(contents, test_format("%.*s", (int)strcspn(type, ";"), type)) : NULL;
    ck_assert_msg(type ? content != NULL : !contents, "%s replies with an unlisted type, %s", stop->route, type);
    if (reply->json) collect(trip, content, reply->json);
}

static void visit(Trip *trip, const Stop *stop, const char *token, int status) {
    const char *pattern = strchr(stop->route, ' ') + 1;
    const char *path = stop->path                                ? stop->path
                       : !strncmp(pattern, MATCH, strlen(MATCH)) ? test_format(FIRST "%s", pattern + strlen(MATCH))
                                                                 : pattern;
    Call request = {test_format("%.*s%s", (int)(pattern - stop->route), stop->route, path),
                    .body = stop->body ? json_quotes(stop->body) : NULL};
    if (strstr(path, "imports"))
        request = (Call){request.route, .body = trip->exported.body, .size = trip->exported.size};
    Client *client = client_of(trip->server, token);
    const Reply *reply = client_call(client, request);
    ck_assert_msg(reply->status == status, "%s with the token %s should give %d, but gave %d %.500s", request.route,
                  token ? token : "(none)", status, reply->status, reply->body);
    client_close(client);
    if (strstr(path, "export")) trip->exported = *reply;
    collect_reply(trip, stop, reply);
}

/* A schema that lists members is taken to list them all, so that one which is not described shows. */
static void close_objects(cJSON *node) {
    for (cJSON *child = node->child; child; child = child->next) close_objects(child);
    if (member(node, "properties") && !member(node, "additionalProperties"))
        cJSON_AddFalseToObject(node, "additionalProperties");
}

static void validate(const Trip *trip) {
    close_objects(trip->schema);
    cJSON_AddStringToObject(trip->schema, "$schema", "https://json-schema.org/draft/2020-12/schema");
    scratch_write("schema.json", json_printed(trip->schema));
    scratch_write("bodies.json", json_printed(trip->bodies));
    expect_exit(shell("/usr/bin/jsonschema -F '{error.json_path}: {error.message:.300}\n' -i bodies.json schema.json"),
                0);
}

/* Match 1 has two remote players, 2 has two bots and has ended, and 3 is a village. */
static const cJSON *stage(Server *server, const char **stranger) {
    const cJSON *first = expect(api(server, "POST /matches", "{'fog': true}"), 201);
    expect(api(server, "POST /matches", "{'max_ticks': 60, 'players': [{'bot': 'rush'}, {'bot': 'macro'}]}"), 201);
    const cJSON *third =
        expect(api(server, "POST /matches", "{'rules': 'village', 'players': [{'bot': 'elder'}, {}]}"), 201);
    for (int match = 2; match <= 3; match++) expect(api(server, "POST /matches/%d/step", "{'to': 300}", match), 200);
    *stranger = text_at(third, "players/1/token");
    return first;
}

TEST(every_route_answers_each_token_as_its_rule_and_its_schema_say) {
    Trip trip = {server_start_guarded("a.db"), .schema = cJSON_Duplicate(description(), true)};
    trip.items = cJSON_AddArrayToObject(trip.schema, "prefixItems");
    trip.bodies = cJSON_CreateArray();
    const char *stranger;
    const cJSON *match = stage(trip.server, &stranger);
    for (const Stop *stop = tour; stop < tour + COUNT_OF(tour); stop++) {
        if (strstr(stop->route, "/web/") && !asset_find("web/index.html")) continue; /* a build with WEB=no */
        bool is_public = stop->player_1 == PUBLIC;
        visit(&trip, stop, NULL, is_public ? stop->owner : 401);
        visit(&trip, stop, "a-token-that-is-wrong", is_public ? stop->owner : 401);
        if (!stop->path || !strstr(stop->path, "matches/3"))
            visit(&trip, stop, stranger, is_public ? stop->owner : CLOSED);
        visit(&trip, stop, text_at(match, "players/1/token"), is_public ? stop->owner : stop->player_2);
        visit(&trip, stop, text_at(match, "players/0/token"), is_public ? stop->owner : stop->player_1);
        visit(&trip, stop, OWNER_TOKEN, stop->owner);
        const cJSON *contents = json_find(operation_of(trip.schema, stop->route), "requestBody/content");
        if (stop->body) collect(&trip, member(contents, "application/json"), json_of(json_quotes(stop->body)));
    }
    validate(&trip);
    cJSON_Delete(trip.schema);
    cJSON_Delete(trip.bodies);
}
