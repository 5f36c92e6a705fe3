/* Finds a request's route, and does the work that all routes share. */
#include "api/access.h"
#include "api/health.h"
#include "base/log.h"
#include "debrief/limits.h"
#include "replay/matches.h"
#include "transfer/import_file.h"

#include <stdlib.h>

const Route routes[] = {
#define X(method, path, handler, access, needs, parameters) \
    {#method, path, api_##handler, ACCESS_##access, needs, parameters},
    ROUTES(X)
#undef X
        {0},
};

/* What the screen has found out, kept for the handler. */
typedef struct Routing {
    const Route *route; /* NULL if none fits */
    int32_t seat;
    char values[MOST_PATH_VALUES][LIMIT_TITLE_BYTES + 1];
} Routing;

static bool path_fits(const char *pattern, const char *path, Routing *routing) {
    for (int count = 0; *pattern;) {
        if (*pattern != '{') {
            if (*pattern++ != *path++) return false;
            continue;
        }
        size_t length = strcspn(path, "/");
        if (!length || length > LIMIT_TITLE_BYTES) return false;
        snprintf(routing->values[count++], sizeof routing->values[0], "%.*s", (int)length, path);
        path += length;
        pattern = strchr(pattern, '}') + 1;
    }
    return !*path;
}

static bool refuse_path(const Request *request, Response *response, Routing *routing, Error *error) {
    Text allowed = {0};
    Suggestion suggestion = {.typed = request->path};
    for (const Route *route = routes; route->method; route++) {
        suggestion_offer(&suggestion, route->path);
        if (path_fits(route->path, request->path, routing))
            text_format(&allowed, "%s%s", allowed.length ? ", " : "", route->method);
    }
    if (!allowed.length) return error_unknown(error, ERROR_NOT_FOUND, "path", &suggestion);
    response_header(response, "Allow", "%s", allowed.bytes);
    error_format(error, ERROR_WRONG_METHOD, "use %s on this path", allowed.bytes);
    text_free(&allowed);
    return false;
}

static const Route *find_route(const Request *request, Routing *routing) {
    for (const Route *route = routes; route->method; route++)
        if (!strcmp(route->method, request->method) && path_fits(route->path, request->path, routing)) return route;
    return NULL;
}

static bool names_match(const Route *route) {
    return strstr(route->path, "{match}");
}

static bool screen(void *service, Request *request, Response *response, Error *error) {
    Routing *routing = request->data = memory_alloc(1, sizeof *routing);
    request->release_data = free;
    const Route *route = routing->route = find_route(request, routing);
    if (!access_check_origin(service, request, error)) return false;
    if (!route) return refuse_path(request, response, routing, error);
    if ((request->spool = route->needs & TAKES_FILE)) request->body_limit = IMPORT_MOST_BYTES;
    return access_check_token(service, request, route->access, names_match(route) ? routing->values[0] : NULL,
                              &routing->seat, error);
}

static bool check_parameters(const Call *call) {
    const char *known = call->route->parameters;
    for (int32_t i = 0; *known != '*' && i < call->request->query.count; i++) {
        const char *name = call->request->query.items[i].name, *word = known;
        while (*word && !(strcspn(word, " ") == strlen(name) && !strncmp(word, name, strlen(name)))) {
            word += strcspn(word, " ");
            word += *word == ' ';
        }
        if (!*word)
            return error_set(call->error, ERROR_BAD_QUERY, "unknown query parameter \"%.64s\"; this route takes: %s",
                             name, *known ? known : "none");
    }
    return true;
}

static bool prepare(Call *call) {
    const Text *body = &call->request->body;
    if (!check_parameters(call) || (names_match(call->route) && !call_id(call, 0, &call->match))) return false;
    if (body->length && !call_weigh_body(call)) return false;
    if (call->route->needs & TAKES_JSON) {
        bool is_blank = strspn(body->bytes, " \t\r\n") == body->length;
        if (!(call->body = is_blank ? cJSON_CreateObject() : json_parse(body->bytes, body->length, call->error)))
            return false;
    }
    if (!(call->route->needs & READS)) return true;
    if (call->match) pool_settle(call->service->pool, call->match);
    return (call->db = store_read(call->service->store, call->error)) &&
           (!call->match || match_exists(call->db, call->match, call->error));
}

static void handle(void *service, Request *request, Response *response) {
    const Routing *routing = request->data;
    Error error = {0};
    Writer writer = {.text = &response->body};
    Call call = {.service = service,
                 .route = routing->route,
                 .request = request,
                 .response = response,
                 .writer = &writer,
                 .error = &error,
                 .seat = routing->seat,
                 .values = {routing->values[0], routing->values[1]}};
    Work work = call.route->needs & READS ? WORK_READING : WORK_WRITING;
    bool takes_turn = !(call.route->needs & WAITS);
    if (takes_turn) peer_begin_work(request->peer, work);
    bool ok = prepare(&call) && call.route->handle(&call);
    if (call.db) ok = store_release(call.service->store, call.db, ok, &error);
    if (takes_turn) peer_end_work(request->peer, work);
    cJSON_Delete(call.body);
    if (ok) warnings_attach(&call.warnings, &response->body);
    free(call.warnings.items);
    if (ok && response->body.length && !strcmp(response->content_type, "application/json"))
        text_add_byte(&response->body, '\n');
    if (ok) return;
    if (error_specs[error.code].status >= 500 && !(call.service->is_private && error.code == ERROR_STOPPING))
        log_line("%s %s: %s", request->method, request->path, error.detail);
    http_problem(response, &error);
}

static void ended(void *service __attribute__((unused)), const Request *request, int status, int64_t duration_us) {
    const Routing *routing = request->data;
    health_count_request(routing ? routing->route : NULL, status, duration_us);
}

void api_attach(Service *service, HttpOptions *options) {
    options->context = service;
    options->screen = screen;
    options->handle = handle;
    options->ended = ended;
}
