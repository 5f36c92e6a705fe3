#include "arena/environment.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { SLOT_NAME_BYTES = 16, MEASURE_NAME_BYTES = 40, ABOUT_BYTES = 4096 };

#define LARGEST_FACTOR (INT64_C(1000000000) * ONE)

typedef struct Loading {
    Environment *environment;
    Reader reader;
} Loading;

/* It must compile for every side, since each may have a bot with other memories. */
static Question *load_question(Loading *self, const cJSON *node, QuestionUse use) {
    const Environment *environment = self->environment;
    for (int32_t side = 0; node && side < environment->sides; side++) {
        use.player = environment->players[side];
        question_destroy(question_create(environment->game, &self->reader, node, use));
    }
    use.player = -1;
    return node ? question_create(environment->game, &self->reader, node, use) : NULL;
}

static void load_players(Loading *self, const cJSON *players) {
    Environment *environment = self->environment;
    Reader *reader = &self->reader;
    uint32_t seen = 0;
    if (!json_list(reader, players, LIMIT_PLAYERS) && players)
        json_fail(reader, players, ERROR_INVALID, "name at least one player");
    JSON_EACH (item, reader, players) {
        int32_t player = json_int(reader, item, 1, game_facts(environment->game).players, 1);
        if (seen >> player & 1) json_fail(reader, item, ERROR_INVALID, "player %d is named twice", player);
        seen |= 1U << player;
        environment->players[environment->sides++] = player;
    }
    if (!environment->sides) environment->players[environment->sides++] = 1;
}

static int32_t largest_group(const Environment *environment, const Question *group) {
    int32_t size = 0;
    for (int32_t side = 0; side < environment->sides; side++) {
        Value members = question_ask(group, environment->game, (Asker){environment->players[side]}, NULL);
        size = MAX_OF(size, value_list_count(members));
    }
    return size;
}

static void load_slot(Loading *self, const cJSON *node) {
    Environment *environment = self->environment;
    Reader *reader = &self->reader;
    const cJSON *size = cJSON_IsObject(node) ? json_get(node, "size") : NULL;
    const cJSON *from =
        cJSON_IsObject(node) && json_object(reader, node, "from size") ? json_need(reader, node, "from") : node;
    if (strlen(node->string) > SLOT_NAME_BYTES)
        json_fail(reader, node, ERROR_LIMIT, "a slot's name is over the limit of %d bytes", SLOT_NAME_BYTES);
    Slot *slot = &environment->slots[environment->slot_count++];
    *slot =
        (Slot){node->string, load_question(self, from, (QuestionUse){VALUE_GROUP}), .first = environment->member_count};
    if (reader->failed) return;
    slot->size = json_int(reader, size, 1, ARENA_MOST_MEMBERS, largest_group(environment, slot->group));
    if (!slot->size || slot->size > ARENA_MOST_MEMBERS)
        json_fail(reader, node, slot->size ? ERROR_LIMIT : ERROR_INVALID,
                  "this group has %d units at the start, and a slot holds from 1 to %d", slot->size,
                  ARENA_MOST_MEMBERS);
    environment->member_count += slot->size;
}

static int32_t find_slot(Loading *self, const cJSON *node) {
    Suggestion known = {.typed = json_text(&self->reader, node, LIMIT_NAME_BYTES, NULL)};
    for (int32_t i = 0; known.typed && i < self->environment->slot_count; i++) {
        if (!strcmp(self->environment->slots[i].name, known.typed)) return i;
        suggestion_offer(&known, self->environment->slots[i].name);
    }
    if (known.typed) json_unknown(&self->reader, node, "slot", &known);
    return -1;
}

/* An expression that stands for a name is cut between two letters. */
static const char *name_of(Loading *self, const cJSON *name, const cJSON *value) {
    const char *given = json_text(&self->reader, name, MEASURE_NAME_BYTES, NULL);
    if (given && !*given) json_fail(&self->reader, name, ERROR_INVALID, "the name is empty");
    if (!given) given = cJSON_GetStringValue(value);
    char *text = arena_copy_text(&self->environment->texts, given ? given : "constant");
    size_t length = strnlen(text, MEASURE_NAME_BYTES);
    const uint8_t *broken = u8_check((uint8_t *)text, length);
    text[broken ? (size_t)(broken - (uint8_t *)text) : length] = '\0';
    return text;
}

static float read_real(Reader *reader, const cJSON *node, float fallback) {
    json_fixed(reader, node, -LARGEST_FACTOR, LARGEST_FACTOR, 0);
    return node && !reader->failed ? (float)node->valuedouble : fallback;
}

static void load_clip(Reader *reader, const cJSON *clip, Measure *measure) {
    bool is_pair = cJSON_IsArray(clip) && cJSON_GetArraySize(clip) == 2;
    measure->high = read_real(reader, is_pair ? clip->child->next : clip, INFINITY);
    measure->low = is_pair ? read_real(reader, clip->child, 0) : -measure->high;
    if (measure->low >= measure->high)
        json_fail(reader, clip, ERROR_INVALID, "give a bound above 0, or [low, high] with low below high");
}

/* A reward is exact, and so has no scale and no clip. */
static void load_measure(Loading *self, const cJSON *node, QuestionUse use, Block *block) {
    Reader *reader = &self->reader;
    const cJSON *object = cJSON_IsObject(node) ? node : NULL, *value = object ? json_need(reader, node, "value") : node;
    Measure measure = {load_question(self, value, use), name_of(self, json_get(object, "name"), value)};
    measure.is_relative = json_bool(reader, json_get(object, "relative"), false);
    if (measure.is_relative && !(use.has_unit && use.has_it))
        json_fail(reader, json_get(object, "relative"), ERROR_INVALID, "this needs an agent's unit, and \"each\"");
    measure.scale = read_real(reader, json_get(object, "scale"), 1);
    load_clip(reader, json_get(object, "clip"), &measure);
    if (measure.question && question_type(measure.question) > VALUE_NUMBER)
        json_fail(reader, value, ERROR_INVALID, "give a number or a truth");
    measure.is_truth = measure.question && question_type(measure.question) == VALUE_TRUTH;
    measure.is_shared = measure.question && question_fits(measure.question, (Asker){self->environment->players[0]});
    VEC_PUSH(&block->measures, measure);
}

static Block *add_block(Loading *self, const cJSON *node, Blocks *blocks) {
    VEC_PUSH(blocks, (Block){node, find_slot(self, cJSON_IsObject(node) ? json_get(node, "each") : NULL)});
    return &blocks->items[blocks->count - 1];
}

static void load_measures(Loading *self, const cJSON *node, bool has_unit, Blocks *blocks) {
    Reader *reader = &self->reader;
    const cJSON *object = cJSON_IsObject(node) ? node : NULL, *values = json_get(object, "values");
    json_object(reader, object,
                blocks == &self->environment->reward ? "about each if value"
                : values                             ? "about each if values"
                                                     : "about each if values value name relative scale clip");
    Block *block = add_block(self, node, blocks);
    QuestionUse use = {VALUE_TRUTH, .has_unit = has_unit, .has_it = block->slot >= 0};
    block->condition = load_question(self, json_get(object, "if"), use);
    use.type = VALUE_ANY;
    if (!values) load_measure(self, node, use, block);
    json_list(reader, values, ARENA_MOST_COLUMNS);
    JSON_EACH (value, reader, values) {
        if (cJSON_IsObject(value)) json_object(reader, value, "about value name relative scale clip");
        load_measure(self, value, use, block);
    }
}

static void load_choice(Loading *self, const cJSON *node, bool has_unit, Blocks *blocks) {
    const Environment *environment = self->environment;
    if (!json_object(&self->reader, node, "about name each if pick do")) return;
    name_of(self, json_need(&self->reader, node, "name"), NULL);
    Block *block = add_block(self, node, blocks);
    for (int32_t side = 0; side < environment->sides; side++)
        block->choices[side] = choice_create(
            environment->game, &self->reader, node,
            (QuestionUse){.player = environment->players[side], .has_unit = has_unit, .has_it = block->slot >= 0});
}

/* Gives how many columns they make. One block may stand for a list of one. */
static int32_t load_blocks(Loading *self, const cJSON *list, bool has_unit, Blocks *blocks) {
    bool are_choices = blocks == &self->environment->choose, is_list = cJSON_IsArray(list);
    int64_t columns = 0;
    for (const cJSON *node = is_list ? list->child : list; node && !self->reader.failed;
         node = is_list ? node->next : NULL) {
        (are_choices ? load_choice : load_measures)(self, node, has_unit, blocks);
        if (self->reader.failed) break;
        const Block *block = &blocks->items[blocks->count - 1];
        columns += (int64_t)block_repeats(self->environment, block) * (are_choices ? 1 : block->measures.count);
        if (columns > ARENA_MOST_COLUMNS)
            json_fail(&self->reader, node, ERROR_LIMIT, "with this they are over the limit of %d", ARENA_MOST_COLUMNS);
    }
    if (list && !columns) json_fail(&self->reader, list, ERROR_INVALID, "give at least one");
    return (int32_t)columns;
}

static void check_agents(Loading *self, const cJSON *node) {
    const Environment *environment = self->environment;
    for (int32_t side = 0; environment->agent_slot >= 0 && !self->reader.failed && side < environment->sides; side++) {
        int32_t player = environment->players[side];
        Value group =
            question_ask(environment->slots[environment->agent_slot].group, environment->game, (Asker){player}, NULL);
        for (int32_t i = 0; i < value_list_count(group); i++) {
            const Unit *unit =
                game_unit(environment->game, (int32_t)game_lists(environment->game)[value_list_first(group) + i]);
            if (unit && unit->player != player)
                json_fail(&self->reader, node, ERROR_INVALID, "this slot holds unit %d, which is not player %d's",
                          unit->id, player);
        }
    }
}

static bool load_game(Loading *self) {
    Environment *environment = self->environment;
    Error *error = self->reader.error;
    const cJSON *setup = json_need(&self->reader, environment->document, "setup");
    if (self->reader.failed) return false;
    if ((environment->game = game_create(setup, NULL, error)) && game_begin(environment->game, error) &&
        (!json_get(setup, "state") || error_set(error, ERROR_INVALID, "an environment cannot start from a kept state")))
        return true;
    error_nest(error, "/setup");
    return false;
}

bool environment_load(Environment *environment, cJSON *document, Error *error) {
    *environment = (Environment){document};
    Loading self = {environment, {document, error, false}};
    Reader *reader = &self.reader;
    const cJSON *format = json_get(document, "format"), *slots = json_get(document, "slots");
    if (json_int(reader, format, 1, INT32_MAX, ARENA_FORMAT) > ARENA_FORMAT)
        json_fail(reader, format, ERROR_NEWER_FORMAT, "this release reads format %d only; upgrade Debrief",
                  ARENA_FORMAT);
    json_object(reader, document,
                "format name about extends setup players every slots agents observe state choices reward end");
    json_text(reader, json_get(document, "name"), LIMIT_TITLE_BYTES, NULL);
    json_text(reader, json_get(document, "about"), ABOUT_BYTES, NULL);
    if (!load_game(&self)) return false;
    environment->every = json_int(reader, json_get(document, "every"), 1, LIMIT_MATCH_TICKS, 8);
    load_players(&self, json_get(document, "players"));
    json_table(reader, slots, ARENA_MOST_SLOTS);
    JSON_EACH (slot, reader, slots) load_slot(&self, slot);
    environment->agent_slot = find_slot(&self, json_get(document, "agents"));
    check_agents(&self, json_get(document, "agents"));
    bool has_unit = environment->agent_slot >= 0;
    environment->agents = has_unit ? environment->slots[environment->agent_slot].size : 1;
    environment->features = load_blocks(&self, json_need(reader, document, "observe"), has_unit, &environment->observe);
    environment->state_features = load_blocks(&self, json_get(document, "state"), false, &environment->state);
    environment->choices =
        1 + load_blocks(&self, json_need(reader, document, "choices"), has_unit, &environment->choose);
    load_blocks(&self, json_need(reader, document, "reward"), false, &environment->reward);
    environment->end = load_question(&self, json_get(document, "end"), (QuestionUse){VALUE_TRUTH});
    cJSON *exists = cJSON_CreateString("exists(it)");
    environment->exists = load_question(&self, exists, (QuestionUse){VALUE_TRUTH, .has_it = true});
    cJSON_Delete(exists);
    return !reader->failed;
}

static void free_blocks(Blocks *blocks) {
    for (int32_t at = 0; at < blocks->count; at++) {
        Block *block = &blocks->items[at];
        question_destroy(block->condition);
        for (int32_t i = 0; i < block->measures.count; i++) question_destroy(block->measures.items[i].question);
        for (int32_t side = 0; side < LIMIT_PLAYERS; side++) choice_destroy(block->choices[side]);
        free(block->measures.items);
    }
    free(blocks->items);
}

void environment_free(Environment *environment) {
    Blocks *all[] = {&environment->observe, &environment->state, &environment->choose, &environment->reward};
    for (int i = 0; i < COUNT_OF(all); i++) free_blocks(all[i]);
    for (int32_t i = 0; i < environment->slot_count; i++) question_destroy(environment->slots[i].group);
    question_destroy(environment->end);
    question_destroy(environment->exists);
    game_destroy(environment->game);
    arena_free(&environment->texts);
    cJSON_Delete(environment->document);
}

static void add_label(const Environment *environment, const Block *block, int32_t place, const Measure *measure,
                      Labels *labels) {
    Label label = {.block = block, .measure = measure};
    const char *name = measure ? measure->name : json_get(block->json, "name")->valuestring;
    if (block->slot < 0)
        snprintf(label.name, sizeof label.name, "%s", name);
    else
        snprintf(label.name, sizeof label.name, "%s[%d].%s", environment->slots[block->slot].name, place, name);
    VEC_PUSH(labels, label);
}

Labels environment_labels(const Environment *environment, const Blocks *blocks) {
    Labels labels = {0};
    for (int32_t at = 0; at < blocks->count; at++)
        for (int32_t place = 0; place < block_repeats(environment, &blocks->items[at]); place++) {
            const Block *block = &blocks->items[at];
            if (blocks == &environment->choose) add_label(environment, block, place, NULL, &labels);
            for (int32_t i = 0; i < block->measures.count; i++)
                add_label(environment, block, place, &block->measures.items[i], &labels);
        }
    return labels;
}
