/* Walks a unit through every problem of some Moving AI .scen files. Each walk must arrive, touch no
 * wall, and be at most 1.05 times the optimal length plus one tile. */
#include "base/file.h"
#include "debrief/game.h"
#include "debrief/moving_ai.h"

#include <libgen.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_FILE_BYTES = 64 << 20, MOST_TICKS_PER_TILE = 40 };

static const char setup_text[] = "{\"players\": [{}], \"units\": [], \"max_ticks\": 100000000, \"rules\": {"
                                 "\"units\": {\"walker\": {\"hp\": 1, \"speed\": 0.15}}, \"actions\": {\"move\": "
                                 "{\"order\": true, \"step\": \"walk\"}}}}";

typedef struct Problem {
    const char *map;
    Point from, to;
    double optimal;
} Problem;

typedef struct Course {
    Game *game;
    VEC(char *) rows;
    int problems, failures;
    double walked, optimal, worst_share; /* of what is allowed */
} Course;

_Noreturn static void give_up(const char *path, const char *cause) {
    fprintf(stderr, "%s: %s\n", path, cause);
    exit(2);
}

static Text read_whole(const char *path) {
    Text text = {0};
    Error error;
    if (!file_read(path, MOST_FILE_BYTES, &text, &error)) give_up(path, error.detail);
    return text;
}

static void open_course(Course *course, const char *path) {
    Error error;
    Text text = read_whole(path);
    cJSON *setup = cJSON_Parse(setup_text), *map = moving_ai_parse(text.bytes, text.length, &error);
    if (!map) give_up(path, error.detail);
    cJSON_AddItemToObject(setup, "map", map);
    course->game = game_create(setup, NULL, &error);
    if (!course->game || !game_begin(course->game, &error)) give_up(path, error.detail);
    for (const cJSON *row = json_get(map, "rows")->child; row; row = row->next)
        VEC_PUSH(&course->rows, memory_copy_text(row->valuestring));
    cJSON_Delete(setup);
    text_free(&text);
}

static void close_course(Course *course) {
    game_destroy(course->game);
    while (course->rows.count) free(course->rows.items[--course->rows.count]);
    free(course->rows.items);
}

static bool is_open(const Course *course, Point point) {
    GameFacts facts = game_facts(course->game);
    return point.x >= 0 && point.y >= 0 && point.x < facts.width * ONE && point.y < facts.height * ONE &&
           strchr(".GS", course->rows.items[point.y / ONE][point.x / ONE]);
}

/* A stride is shorter than a tile, so it can touch only the tiles at the corners of its box. */
static bool is_stride_clear(const Course *course, Point from, Point to) {
    return is_open(course, to) && is_open(course, (Point){from.x, to.y}) && is_open(course, (Point){to.x, from.y});
}

static void give(Game *game, Name action, int32_t unit, Point point) {
    Command command = {.player = 1, .action = action, .mode = WORD_REPLACE, .units = {&unit, unit != 0, 1}};
    command.arguments = (Arguments){.has_point = 1, .x = point.x, .y = point.y};
    if (action == WORD_SPAWN) command.arguments.type = names_find(game_names(game), "walker");
    game_tick(game, &command, 1);
}

/* What went wrong, or NULL. */
static const char *walk(Course *course, const Problem *problem, double *length) {
    Game *game = course->game;
    if (!is_open(course, problem->from) || !is_open(course, problem->to)) return "an end is not on open ground";
    give(game, WORD_SPAWN, 0, problem->from);
    const Unit *unit = state_units(game_state(game), 1);
    give(game, names_find(game_names(game), "move"), unit->id, problem->to);
    Point at = problem->from;
    bool is_clear = true;
    for (int32_t ticks_left = (int32_t)(problem->optimal + 1) * MOST_TICKS_PER_TILE;; game_tick(game, NULL, 0)) {
        *length += hypot(unit->x - at.x, unit->y - at.y) / ONE;
        is_clear &= is_stride_clear(course, at, unit_position(unit));
        at = unit_position(unit);
        if (!unit->body || !ticks_left--) break;
    }
    give(game, WORD_DESTROY, unit->id, at);
    if (!is_clear) return "it entered a wall";
    return at.x == problem->to.x && at.y == problem->to.y ? NULL : "it did not arrive";
}

static void try_problem(Course *course, const Problem *problem, const char *path, int line) {
    double length = 0, allowed = 1.05 * problem->optimal + 1;
    const char *fault = walk(course, problem, &length);
    if (!fault && length > allowed) fault = "the walk is too long";
    if (fault) printf("%s:%d: %s (walked %.2f, optimal %.2f)\n", path, line, fault, length, problem->optimal);
    course->problems++;
    course->failures += fault != NULL;
    course->walked += length;
    course->optimal += problem->optimal;
    course->worst_share = fmax(course->worst_share, length / allowed);
}

/* The fields are bucket, map, width, height, start x and y, goal x and y, and optimal length. */
static bool read_problem(char *line, Problem *problem) {
    double numbers[9];
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        char *field = strtok_r(line, " \t\r", &line), *end;
        if (!field) return false;
        numbers[i] = strtod(field, &end);
        if (i == 1)
            problem->map = basename(field);
        else if (*end || !(numbers[i] >= 0 && numbers[i] <= LIMIT_MAP_SIDE * (i == 8 ? LIMIT_MAP_SIDE : 1)))
            return false;
    }
    problem->from = (Point){(int32_t)numbers[4] * ONE + ONE / 2, (int32_t)numbers[5] * ONE + ONE / 2};
    problem->to = (Point){(int32_t)numbers[6] * ONE + ONE / 2, (int32_t)numbers[7] * ONE + ONE / 2};
    problem->optimal = numbers[8];
    return true;
}

/* The map is looked for beside the file. */
static int check_file(char *path) {
    Text text = read_whole(path);
    Course course = {0};
    char *rest = text.bytes, *name = basename(path);
    strsep(&rest, "\n");
    for (int number = 2; rest; number++) {
        char *line = strsep(&rest, "\n"), map_path[4096];
        Problem problem = {0};
        if (!line[strspn(line, " \t\r")]) continue;
        if (!read_problem(line, &problem)) give_up(path, "a line lacks one of a problem's nine fields");
        snprintf(map_path, sizeof map_path, "%.*s%s", (int)(name - path), path, problem.map);
        if (!course.game) open_course(&course, map_path);
        try_problem(&course, &problem, path, number);
    }
    if (!course.problems) give_up(path, "the file has no problems");
    printf("%s: %d problems, %d failed; %.3f times the optimal length in all; at worst %.1f%% of what is allowed\n",
           name, course.problems, course.failures, course.walked / course.optimal, 100 * course.worst_share);
    close_course(&course);
    text_free(&text);
    return course.failures;
}

int main(int count, char **paths) {
    int failures = 0;
    for (int i = 1; i < count; i++) failures += check_file(paths[i]);
    return failures != 0;
}
