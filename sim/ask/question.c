#include "ask/asking.h"
#include "mechanics/figures.h"
#include "sense/tracing.h"

#include <stdlib.h>
#include <string.h>

/* Each player's bot has memories of its own, so a question is compiled for each. */
struct Question {
    Arena arena;
    const Expression *of_player[LIMIT_PLAYERS + 1], *first;
    bool needs_unit;
};

/* The fault that is told is that of the first bot, which is the likeliest to be meant. */
Question *question_create(const Game *game, Reader *reader, const cJSON *node, QuestionUse use) {
    if (reader->failed) return NULL;
    Question *question = memory_alloc(1, sizeof *question);
    Setup *setup = &game->shared->setup;
    bool blames_bot = false;
    for (int32_t player = 0; player <= setup->player_count; player++) {
        if (use.player >= 0 && player != use.player) continue;
        Error fault;
        Loader loader = {&(Reader){reader->root, &fault, false}, setup, &question->arena};
        Context context = asking_context(&loader, player, use);
        const Expression *expression =
            load_question(&context, node, question->first ? question->first->type : use.type);
        if (!expression && !blames_bot) *reader->error = fault;
        blames_bot |= !expression && context.memories;
        if (!question->first) question->first = expression;
        question->of_player[player] = expression;
    }
    if ((reader->failed = !question->first)) {
        question_destroy(question);
        return NULL;
    }
    question->needs_unit = expression_traits(question->first) & (NEEDS_SELF | NEEDS_FRAME);
    return question;
}

void question_destroy(Question *question) {
    if (question) arena_free(&question->arena);
    free(question);
}

ValueType question_type(const Question *question) {
    return question->first->type;
}

bool question_fits(const Question *question, Asker asker) {
    return question->of_player[asker.player] && (asker.unit || !question->needs_unit);
}

static int32_t highest_unit(const Expression *expression) {
    const Expression *const *operands = expression->operands;
    if (expression->op == OP_SENSOR && !strcmp(expression->sensor->name, "unit") && operands[0]->op == OP_CONSTANT)
        return (int32_t)(operands[0]->constant / ONE);
    int32_t highest = 0;
    for (int i = 0; i < MOST_PARAMETERS; i++) {
        int32_t named = operands[i] ? highest_unit(operands[i]) : 0;
        highest = MAX_OF(highest, named);
    }
    return highest;
}

int32_t question_highest_unit(const Question *question) {
    return highest_unit(question->first);
}

int32_t question_work(const Question *question, const Game *game) {
    return scope_work(&game->world, question->first);
}

Value question_ask(const Question *question, Game *game, Asker asker, Tracer *tracer) {
    if (!question_fits(question, asker)) return 0;
    World *world = &game->world;
    const Expression *expression = question->of_player[asker.player];
    Scope scope = asking_begin(world, asker);
    scope.tracer = tracer;
    Value value = (tracer ? tracing_evaluate : scope_evaluate)(&scope, expression);
    if (tracer)
        tracing_found(&scope, tracing_close(&scope, (Check){CHECK_VALUE, .type = expression->type}), value, value);
    asking_end(world);
    return value;
}

const Value *game_lists(const Game *game) {
    return game->world.lists.items;
}

const Unit *game_unit(const Game *game, int32_t id) {
    return world_unit(&game->world, id);
}

bool game_unit_is(const Game *game, const Unit *unit, Name name) {
    return unit_is(&game->world, unit, name);
}

Name game_read_name(const Game *game, Reader *reader, const cJSON *node, char sort) {
    return load_name(&(Loader){reader, &game->shared->setup}, node, sort);
}
