/* A scene's log of events, and the filters that search it. */
#include "support/scene_parts.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum Holds { HOLDS_NUMBER, HOLDS_NAME, HOLDS_FLAG } Holds;

typedef struct Column {
    const char *name;
    size_t offset;
    Holds holds;
} Column;

// clang-format off
#define COLUMN(kind, field, holds) {#field, offsetof(Logged, event.kind.field), HOLDS_##holds}
#define ARGUMENT(kind, field, holds) {#field, offsetof(Logged, event.kind.arguments.field), HOLDS_##holds}
#define ARGUMENTS(kind) \
    ARGUMENT(kind, target, NUMBER), ARGUMENT(kind, x, NUMBER), ARGUMENT(kind, y, NUMBER), ARGUMENT(kind, type, NAME), \
    ARGUMENT(kind, amount, NUMBER)
#define TICK {"tick", offsetof(Logged, tick), HOLDS_NUMBER}

static const Column columns[][24] = {
    [EVENT_COMMAND] = {TICK, COLUMN(command, id, NUMBER), COLUMN(command, action, NAME), COLUMN(command, mode, NAME),
        COLUMN(command, status, NAME), COLUMN(command, reason, NAME), COLUMN(command, player, NUMBER),
        COLUMN(command, input, NUMBER), COLUMN(command, decision, NUMBER), COLUMN(command, family, NUMBER),
        COLUMN(command, created, NUMBER), ARGUMENTS(command)},
    [EVENT_ANSWER] = {TICK, COLUMN(answer, command, NUMBER), COLUMN(answer, unit, NUMBER), COLUMN(answer, refusal, NAME)},
    [EVENT_BLOB] = {TICK, COLUMN(blob, event, NAME), COLUMN(blob, reason, NAME), COLUMN(blob, blob, NUMBER),
        COLUMN(blob, player, NUMBER), COLUMN(blob, unit, NUMBER), COLUMN(blob, command, NUMBER),
        COLUMN(blob, by_command, NUMBER)},
    [EVENT_ACTION] = {TICK, COLUMN(action, event, NAME), COLUMN(action, action, NAME), COLUMN(action, reason, NAME),
        COLUMN(action, is_new, FLAG), COLUMN(action, failed, FLAG), COLUMN(action, id, NUMBER),
        COLUMN(action, player, NUMBER), COLUMN(action, family, NUMBER), COLUMN(action, unit, NUMBER),
        COLUMN(action, depth, NUMBER), COLUMN(action, parent, NUMBER), COLUMN(action, command, NUMBER),
        COLUMN(action, succeeded, NUMBER), COLUMN(action, channel, NAME), ARGUMENTS(action)},
    [EVENT_UNIT] = {TICK, COLUMN(unit, event, NAME), COLUMN(unit, detail, NAME), COLUMN(unit, resource, NAME),
        COLUMN(unit, unit, NUMBER), COLUMN(unit, player, NUMBER), COLUMN(unit, family, NUMBER),
        COLUMN(unit, other, NUMBER), COLUMN(unit, amount, NUMBER)},
    [EVENT_DECISION] = {TICK, COLUMN(decision, id, NUMBER), COLUMN(decision, player, NUMBER),
        COLUMN(decision, unit, NUMBER), COLUMN(decision, graph, NAME), COLUMN(decision, action_node, NAME),
        COLUMN(decision, step_count, NUMBER)},
};
// clang-format on

static const char *const kind_titles[COUNT_OF(columns)] = {
    [EVENT_COMMAND] = "command", [EVENT_ANSWER] = "answer", [EVENT_DECISION] = "decision"};

static const Column *find_column(int kind, const char *name) {
    for (const Column *column = columns[kind]; column->name; column++)
        if (!strcmp(column->name, name)) return column;
    return NULL;
}

static int32_t cell_of(const Logged *row, const Column *column) {
    const void *cell = (const char *)row + column->offset;
    return column->holds == HOLDS_FLAG ? *(const bool *)cell : *(const int32_t *)cell;
}

static void compare_with_twin(const Scene *scene) {
    const Events *own = game_events(scene->game), *twins = game_events(scene->twin);
    scene_require(scene, own->list.count == twins->list.count, "the twin has %d events, not %d", twins->list.count,
                  own->list.count);
    for (int32_t i = 0; i < own->list.count; i++) {
        Logged a = {0, own->list.items[i]}, b = {0, twins->list.items[i]};
        for (const Column *column = columns[a.event.kind]; column->name; column++)
            scene_require(scene, a.event.kind == b.event.kind && cell_of(&a, column) == cell_of(&b, column),
                          "the twin's event %d differs in %s", i, column->name);
    }
}

static Value shifted(Value list, int32_t by) {
    return value_of_list(value_list_first(list) + by, value_list_count(list));
}

void scene_record(Scene *scene, bool has_twin) {
    const Events *events = game_events(scene->game);
    SceneLog *log = &scene->log;
    for (int32_t i = 0; i < events->list.count; i++) {
        Event event = events->list.items[i];
        if (event.kind == EVENT_DECISION) event.decision.first_step += log->steps.count;
        VEC_PUSH(&log->events, (Logged){scene_now(scene), event});
        if (event.kind == EVENT_ACTION) scene_replay(scene, &event.action);
    }
    for (int32_t i = 0; i < events->steps.count; i++) {
        TraceStep step = events->steps.items[i];
        if (step.type >= VALUE_GROUP) step.value = shifted(step.value, log->values.count);
        VEC_PUSH(&log->steps, step);
    }
    for (int32_t i = 0; i < events->values.count; i++) VEC_PUSH(&log->values, events->values.items[i]);
    if (has_twin) compare_with_twin(scene);
}

/* Keeps those of `rows` that pass one term. A field or a name that nothing has is a slip in the test. */
static void narrow(const Scene *scene, Ints *rows, char *term) {
    char *sign = term + strcspn(term, "=!<>"), test = *sign;
    const char *field = test ? term : "event", *text = test ? sign + 1 + (test == '!') : term;
    *sign = '\0';
    char *end;
    int32_t wanted = (int32_t)strtol(text, &end, 10), kept = 0;
    if (*end) wanted = names_find(game_names(scene->game), text);
    const Column *found[COUNT_OF(columns)];
    bool is_known = false, titled[COUNT_OF(columns)], is_title = false;
    for (int kind = 0; kind < COUNT_OF(columns); kind++) {
        is_known |= (found[kind] = find_column(kind, field)) != NULL;
        is_title |= titled[kind] = !test && kind_titles[kind] && !strcmp(kind_titles[kind], text);
    }
    if (!is_known || (*end && !wanted && !is_title)) ck_abort_msg("no event can have %s = %s", field, text);
    for (int32_t i = 0; i < rows->count; i++) {
        const Logged *row = &scene->log.events.items[rows->items[i]];
        const Column *column = found[row->event.kind];
        int32_t cell = column ? cell_of(row, column) : 0;
        bool holds = test == '<' ? cell < wanted : test == '>' ? cell > wanted : (cell == wanted) != (test == '!');
        if (column ? holds : titled[row->event.kind]) rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
}

/* The caller frees the items. */
static Ints select_rows(const Scene *scene, int32_t from, const char *filter) {
    Ints rows = {0};
    for (int32_t i = from; i < scene->log.events.count; i++) VEC_PUSH(&rows, i);
    char *terms = memory_copy_text(filter), *rest = terms;
    for (char *term; (term = strtok_r(rest, " ", &rest));) narrow(scene, &rows, term);
    free(terms);
    return rows;
}

int32_t scene_count_since(const Scene *scene, int32_t from, const char *filter) {
    Ints rows = select_rows(scene, from, filter);
    free(rows.items);
    return rows.count;
}

int32_t scene_count(const Scene *scene, const char *filter, ...) {
    FORMATTED(text, filter);
    return scene_count_since(scene, 0, text);
}

/* One field of each event that passes. `holds` may be NULL. */
static Ints select_cells(const Scene *scene, const char *field, const char *filter, Holds *holds) {
    Ints cells = select_rows(scene, 0, filter);
    test_keep(cells.items);
    for (int32_t i = 0; i < cells.count; i++) {
        const Logged *row = &scene->log.events.items[cells.items[i]];
        const Column *column = find_column((int)row->event.kind, field);
        scene_require(scene, column, "an event of \"%s\" has no %s", filter, field);
        cells.items[i] = cell_of(row, column);
        if (holds) *holds = column->holds;
    }
    return cells;
}

static void print_cell(const Scene *scene, FILE *out, Holds holds, int32_t cell) {
    if (holds == HOLDS_NAME)
        fputs(scene_text(scene, cell), out);
    else
        fprintf(out, "%d", cell);
}

const char *scene_list(const Scene *scene, const char *field, const char *filter, ...) {
    FORMATTED(text, filter);
    Holds holds = HOLDS_NUMBER;
    Ints cells = select_cells(scene, field, text, &holds);
    char *list;
    size_t size;
    FILE *out = open_memstream(&list, &size);
    for (int32_t i = 0; i < cells.count; i++) {
        if (i) fputc(' ', out);
        print_cell(scene, out, holds, cells.items[i]);
    }
    fclose(out);
    return test_keep(list);
}

int64_t scene_sum(const Scene *scene, const char *field, const char *filter, ...) {
    FORMATTED(text, filter);
    Ints cells = select_cells(scene, field, text, NULL);
    int64_t sum = 0;
    for (int32_t i = 0; i < cells.count; i++) sum += cells.items[i];
    return sum;
}

static int32_t end_cell(const Scene *scene, const char *field, const char *filter, bool last) {
    Ints cells = select_cells(scene, field, filter, NULL);
    scene_require(scene, cells.count, "there is no \"%s\"", filter);
    return cells.items[last ? cells.count - 1 : 0];
}

int32_t scene_first(const Scene *scene, const char *field, const char *filter, ...) {
    FORMATTED(text, filter);
    return end_cell(scene, field, text, false);
}

int32_t scene_last(const Scene *scene, const char *field, const char *filter, ...) {
    FORMATTED(text, filter);
    return end_cell(scene, field, text, true);
}

const char *scene_show(const Scene *scene, const char *filter, ...) {
    FORMATTED(text, filter);
    Ints rows = select_rows(scene, 0, text);
    char *lines;
    size_t size;
    FILE *out = open_memstream(&lines, &size);
    for (int32_t i = 0; i < rows.count; i++) {
        const Logged *row = &scene->log.events.items[rows.items[i]];
        if (kind_titles[row->event.kind]) fputs(kind_titles[row->event.kind], out);
        for (const Column *column = columns[row->event.kind]; column->name; column++) {
            if (!cell_of(row, column)) continue;
            fprintf(out, " %s=", column->name);
            print_cell(scene, out, column->holds, cell_of(row, column));
        }
        fputc('\n', out);
    }
    fclose(out);
    free(rows.items);
    return test_keep(lines);
}
