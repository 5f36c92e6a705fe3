#include "sql/eval_function.h"

#include "ask/eval.h"
#include "ask/values.h"

#include <stdlib.h>

enum { AT_MATCH, AT_TICK, AT_EXPRESSION, AT_UNIT, AT_PLAYER, ARGUMENT_TOTAL };

/* SQLite keeps it for as long as the statement's expression stays the same. */
typedef struct Kept {
    Db db;
    Tape tape;
    cJSON *expression;
    Evaluator evaluator;
} Kept;

static void kept_free(void *context) {
    Kept *kept = context;
    evaluator_free(&kept->evaluator);
    tape_close(&kept->tape);
    cJSON_Delete(kept->expression);
    db_forget(&kept->db);
    free(kept);
}

static void give(sqlite3_context *context, const Game *game, ValueType type, Value value) {
    if (type == VALUE_NUMBER && value % ONE) {
        sqlite3_result_double(context, (double)value / ONE);
    } else if (type <= VALUE_NUMBER || (type == VALUE_UNIT && value)) {
        sqlite3_result_int64(context, type == VALUE_NUMBER ? value / ONE : value);
    } else if (type == VALUE_NAME && value) {
        sqlite3_result_text(context, names_text(game_names(game), (Name)value), -1, SQLITE_TRANSIENT);
    } else if (value || type >= VALUE_GROUP) {
        Text json = {0};
        value_write((Values){game, game_lists(game)}, type, value, &(Writer){.text = &json}, NULL);
        sqlite3_result_text(context, json.bytes, (int)json.length, free);
    }
}

/* A tick that the match lacks, and a unit that is not alive, give NULL. */
static bool answer(sqlite3_context *context, Kept *kept, const int64_t *given, Error *error) {
    Evaluator *evaluator = &kept->evaluator;
    Asker asker;
    if (given[AT_TICK] < 0 || given[AT_TICK] > kept->tape.last_tick || given[AT_UNIT] < 0 || given[AT_UNIT] > INT32_MAX)
        return true;
    if (!evaluator_seek(evaluator, (int32_t)given[AT_TICK], error)) return false;
    if (!evaluator->question) *error = evaluator->misfit;
    if (evaluator_asker(evaluator, (int32_t)given[AT_UNIT], &asker)) {
        Value value = question_ask(evaluator->question, evaluator->probe.game, asker, NULL);
        give(context, evaluator->probe.game, question_type(evaluator->question), value);
    }
    return evaluator->question != NULL;
}

static Kept *open_kept(sqlite3_context *context, const int64_t *given, sqlite3_value *expression, Error *error) {
    Kept *kept = memory_alloc(1, sizeof *kept);
    kept->db.handle = sqlite3_context_db_handle(context);
    kept->expression = cJSON_CreateString((const char *)sqlite3_value_text(expression));
    kept->evaluator = (Evaluator){.expression = kept->expression,
                                  .player = (int32_t)MAX_OF(0, MIN_OF(given[AT_PLAYER], INT32_MAX)),
                                  .has_unit = given[AT_UNIT],
                                  .probe = {&kept->tape}};
    if (tape_open(&kept->tape, &kept->db, given[AT_MATCH], error)) return kept;
    kept_free(kept);
    return NULL;
}

static void eval(sqlite3_context *context, int count, sqlite3_value **arguments) {
    int64_t given[ARGUMENT_TOTAL] = {0};
    for (int i = 0; i < count; i++) {
        if (sqlite3_value_type(arguments[i]) == SQLITE_NULL && (i != AT_UNIT || count <= AT_PLAYER)) return;
        if (i != AT_EXPRESSION) given[i] = sqlite3_value_int64(arguments[i]);
    }
    Error error;
    Kept *old = sqlite3_get_auxdata(context, AT_EXPRESSION);
    bool serves = old && old->tape.match == given[AT_MATCH] && old->evaluator.player == given[AT_PLAYER] &&
                  old->evaluator.has_unit == (given[AT_UNIT] != 0);
    Kept *kept = serves ? old : open_kept(context, given, arguments[AT_EXPRESSION], &error);
    if (!kept || !answer(context, kept, given, &error)) {
        error_prefix(&error, "eval: ");
        sqlite3_result_error(context, error.detail, -1);
    }
    if (kept && !serves) sqlite3_set_auxdata(context, AT_EXPRESSION, kept, kept_free);
}

int eval_function_register(sqlite3 *handle) {
    int result = SQLITE_OK;
    for (int count = AT_UNIT; count <= ARGUMENT_TOTAL && result == SQLITE_OK; count++)
        result =
            sqlite3_create_function(handle, "eval", count, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, eval, NULL, NULL);
    return result;
}
