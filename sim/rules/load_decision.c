/* An input that holds a decision: the walk that a program took, and the commands that it gave on the way. */
#include "base/assert.h"
#include "rules/loader.h"
#include "rules/outside.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_VALUE (INT64_C(1000000000000) * ONE)

typedef struct DecisionLoader {
    const Loader *loader;
    int32_t player;
    Events trace; /* its steps, values, edges and texts */
    VEC(OutsideCommand) commands;
    Ints cells;
    Names known;                    /* the texts so far, */
    Ints offsets;                   /* and where each stands */
    Name path[LIMIT_OUTSIDE_DEPTH]; /* the nodes whose visits are open */
    int32_t open;
} DecisionLoader;

static Name add_text(DecisionLoader *self, const char *text) {
    Name known = names_find(&self->known, text);
    if (known <= 0) {
        known = names_append(&self->known, text);
        VEC_PUSH(&self->offsets, self->trace.texts.count);
        do VEC_PUSH(&self->trace.texts, *text);
        while (*text++);
    }
    assert(known <= self->offsets.count);
    return NAME_OUTSIDE + self->offsets.items[known - 1];
}

static Name load_text(DecisionLoader *self, const cJSON *node, size_t most_bytes) {
    const char *text = json_text(self->loader->reader, node, most_bytes, NULL);
    if (text && !*text) json_fail(self->loader->reader, node, ERROR_INVALID, "the text is empty");
    return text ? add_text(self, text) : 0;
}

static ValueType guess_type(const cJSON *node) {
    if (cJSON_IsBool(node)) return VALUE_TRUTH;
    if (cJSON_IsString(node)) return VALUE_NAME;
    if (!cJSON_IsArray(node)) return VALUE_NUMBER;
    return cJSON_IsArray(node->child) ? VALUE_POINTS : cJSON_GetArraySize(node) == 2 ? VALUE_POINT : VALUE_GROUP;
}

static Value load_pair(Reader *reader, const cJSON *node) {
    if (json_list(reader, node, LIMIT_UNITS) != 2) json_fail(reader, node, ERROR_INVALID, "a point is [x, y]");
    if (reader->failed) return 0;
    int64_t x = json_fixed(reader, node->child, 0, INT32_MAX, 0);
    int64_t y = json_fixed(reader, node->child->next, 0, INT32_MAX, 0);
    return value_of_point((Point){(int32_t)x, (int32_t)y});
}

static Value load_value(DecisionLoader *self, const cJSON *node, ValueType type) {
    Reader *reader = self->loader->reader;
    if (!node) return 0;
    if (type == VALUE_TRUTH) return json_bool(reader, node, false);
    if (type == VALUE_NUMBER) return json_fixed(reader, node, -LARGEST_VALUE, LARGEST_VALUE, 0);
    if (type == VALUE_NAME) return load_text(self, node, LIMIT_TITLE_BYTES);
    if (type == VALUE_UNIT) return json_int(reader, node, 1, INT32_MAX, 0);
    if (type == VALUE_POINT) return load_pair(reader, node);
    int32_t first = self->trace.values.count, count = json_list(reader, node, LIMIT_UNITS);
    JSON_EACH (item, reader, node) {
        Value value = load_value(self, item, type == VALUE_GROUP ? VALUE_UNIT : VALUE_POINT);
        VEC_PUSH(&self->trace.values, value);
    }
    return value_of_list(first, count);
}

static void load_values(DecisionLoader *self, const cJSON *node, TraceStep *step) {
    const cJSON *value = json_get(node, "value"), *bound = json_get(node, "bound");
    ValueType guess = value || bound ? guess_type(value ? value : bound) : VALUE_TRUTH;
    step->type = (ValueType)json_choice(self->loader->reader, json_get(node, "type"),
                                        "truth number name unit point group points", (int)guess);
    step->has_value = value != NULL;
    step->has_bound = bound != NULL;
    step->value = load_value(self, value, step->type);
    step->bound = load_value(self, bound, step->type);
}

static void load_do(DecisionLoader *self, const cJSON *node, TraceStep *step) {
    Reader *reader = self->loader->reader;
    OutsideCommand given = {.step = self->trace.steps.count, .first_cell = self->cells.count};
    Command *command = &given.command;
    load_command_of(self->loader, node, self->player, command);
    if (command->action == WORD_SPAWN || command->action == WORD_DESTROY)
        json_fail(reader, json_get(node, "action"), ERROR_INVALID, "a decision may not spawn or destroy");
    bool has_texts = command->units_text || command->target_text;
    for (int32_t i = 0; i < (has_texts ? command->units.capacity : command->units.count); i++)
        VEC_PUSH(&self->cells, command->units.items[i]);
    free(command->units.items);
    command->units.items = NULL;
    VEC_PUSH(&self->commands, given);
    step->kind = WORD_ACTION;
    step->condition = command->action;
    step->type = VALUE_NUMBER;
}

/* A visit begins wherever the walk does not stand at that node already. */
static void place_step(DecisionLoader *self, const cJSON *node, TraceStep *step) {
    Reader *reader = self->loader->reader;
    const cJSON *depth = json_get(node, "depth");
    step->depth = load_limited(reader, depth, 0, LIMIT_OUTSIDE_DEPTH - 1, 0);
    if (step->depth > self->open)
        json_fail(reader, depth, ERROR_INVALID, "a walk starts at depth 0, and goes down by one at a time");
    if (reader->failed) return;
    step->enters = json_bool(reader, json_get(node, "enters"), false) || step->depth == self->open ||
                   self->path[step->depth] != step->node;
    self->path[step->depth] = step->node;
    self->open = step->depth + 1;
    if (step->enters)
        VEC_PUSH(&self->trace.edges, (TraceEdge){step->node, step->depth ? self->path[step->depth - 1] : 0});
}

/* As in a built-in bot's walk, a pick that fails has written nothing. */
static void load_test(DecisionLoader *self, const cJSON *node, TraceStep *step) {
    Name wrote = load_text(self, json_get(node, "wrote"), LIMIT_NAME_BYTES);
    step->kind = wrote ? WORD_PICK : WORD_CONDITION;
    step->condition = load_text(self, json_get(node, "condition"), LIMIT_EXPRESSION_BYTES);
    step->passed = json_bool(self->loader->reader, json_get(node, "passed"), true);
    step->wrote = step->passed ? wrote : 0;
    if (wrote && !step->passed) step->reason = WORD_EMPTY;
    if (step->reason && !step->condition) step->condition = wrote;
    load_values(self, node, step);
    if (!wrote && !step->condition && (!step->passed || step->has_value || step->has_bound))
        json_fail(self->loader->reader, node, ERROR_INVALID,
                  "say what this step is about, as \"condition\" or \"wrote\"");
}

static void load_step(DecisionLoader *self, const cJSON *node) {
    Reader *reader = self->loader->reader;
    const cJSON *command = json_get(node, "do");
    json_object(reader, node,
                command ? "node depth enters do" : "node depth enters do condition passed wrote value bound type");
    TraceStep step = {.node = load_text(self, json_need(reader, node, "node"), LIMIT_NAME_BYTES)};
    place_step(self, node, &step);
    if (command)
        load_do(self, command, &step);
    else
        load_test(self, node, &step);
    VEC_PUSH(&self->trace.steps, step);
}

/* A declared node that is nobody's child is a root. */
static void load_nodes(DecisionLoader *self, const cJSON *nodes) {
    Reader *reader = self->loader->reader;
    Names children = {0};
    json_table(reader, nodes, LIMIT_BOT_NODES);
    JSON_EACH (parent, reader, nodes) {
        if (!*parent->string || strlen(parent->string) > LIMIT_NAME_BYTES)
            json_fail(reader, parent, ERROR_LIMIT, "a node's name has from 1 to %d bytes", LIMIT_NAME_BYTES);
        json_list(reader, parent, LIMIT_BOT_NODES);
        JSON_EACH (child, reader, parent) {
            Name name = load_text(self, child, LIMIT_NAME_BYTES);
            VEC_PUSH(&self->trace.edges, (TraceEdge){name, add_text(self, parent->string)});
            if (name) names_append(&children, child->valuestring);
        }
    }
    JSON_EACH (parent, reader, nodes)
        if (names_find(&children, parent->string) <= 0)
            VEC_PUSH(&self->trace.edges, (TraceEdge){add_text(self, parent->string), 0});
    names_free(&children);
}

/* Moves an array to the end of the block. */
static Stretch pack(Ints *block, void *items, int32_t count, size_t size) {
    size_t start = sizeof(int32_t) * (size_t)block->capacity, bytes = (size_t)count * size;
    size_t room = (bytes + sizeof(Value) - 1) / sizeof(Value) * sizeof(Value);
    block->items = memory_resize(block->items, start + room);
    block->capacity += (int32_t)(room / sizeof(int32_t));
    if (count) memcpy((char *)block->items + start, items, bytes);
    free(items);
    return (Stretch){(int32_t)start, count};
}

#define PACK(block, vec) pack(block, (vec).items, (vec).count, sizeof *(vec).items)

static void pack_all(const DecisionLoader *self, OutsideDecision head, Ints *block) {
    pack(block, memory_alloc(1, sizeof head), 1, sizeof head);
    head.steps = PACK(block, self->trace.steps);
    head.values = PACK(block, self->trace.values);
    head.edges = PACK(block, self->trace.edges);
    head.texts = PACK(block, self->trace.texts);
    head.commands = PACK(block, self->commands);
    head.cells = PACK(block, self->cells);
    memcpy(block->items, &head, sizeof head);
}

void load_decision(const Loader *loader, const cJSON *input, Command *command) {
    Reader *reader = loader->reader;
    const cJSON *node = json_get(input, "decision");
    json_object(reader, input, "player decision tick key note");
    DecisionLoader self = {loader,
                           json_int(reader, json_need(reader, input, "player"), 1, loader->setup->player_count, 0)};
    json_object(reader, node, "graph unit_id nodes steps");
    OutsideDecision head = {.graph = load_text(&self, json_need(reader, node, "graph"), LIMIT_NAME_BYTES)};
    head.unit = json_int(reader, json_get(node, "unit_id"), 1, INT32_MAX, 0);
    load_nodes(&self, json_get(node, "nodes"));
    const cJSON *steps = json_need(reader, node, "steps");
    json_list(reader, steps, LIMIT_BOT_VISITS);
    JSON_EACH (step, reader, steps) load_step(&self, step);
    *command = (Command){.player = self.player, .action = WORD_WAIT, .is_decision = true};
    pack_all(&self, head, &command->units);
    names_free(&self.known);
    free(self.offsets.items);
}

const char *command_texts(const Command *command, size_t *size) {
    *size = command->is_decision ? (size_t)outside_decision(command)->texts.count : 0;
    return command->is_decision ? outside_items(command, outside_decision(command)->texts) : "";
}
