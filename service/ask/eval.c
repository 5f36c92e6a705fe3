#include "ask/eval.h"

#include "ask/values.h"
#include "ask/when.h"

enum { MOST_SERIES_BYTES = 32 << 20 };

void evaluator_free(Evaluator *evaluator) {
    question_destroy(evaluator->question);
    probe_free(&evaluator->probe);
}

bool evaluator_seek(Evaluator *evaluator, int32_t tick, Error *error) {
    Probe *probe = &evaluator->probe;
    if (!probe_seek(probe, tick, error)) return false;
    if (evaluator->loads == probe->loads) return true;
    int32_t player = evaluator->player ? evaluator->player : evaluator->has_unit ? -1 : 1;
    Reader reader = {evaluator->root, &evaluator->misfit, false};
    if (player > game_facts(probe->game).players)
        json_fail(&reader, json_get(evaluator->root, "player"), ERROR_INVALID, "the match has no player %d", player);
    evaluator->loads = probe->loads;
    question_destroy(evaluator->question);
    evaluator->question = question_create(probe->game, &reader, evaluator->expression,
                                          (QuestionUse){VALUE_ANY, player, evaluator->has_unit});
    return true;
}

bool evaluator_asker(const Evaluator *evaluator, int32_t unit, Asker *asker) {
    const Unit *self = unit ? game_unit(evaluator->probe.game, unit) : NULL;
    *asker = (Asker){evaluator->player ? evaluator->player : self ? self->player : 1, self, evaluator->fog};
    if (unit && (!self || (evaluator->seat && self->player != evaluator->seat))) return false;
    return evaluator->question && question_fits(evaluator->question, *asker);
}

typedef struct Eval {
    const EvalRequest *request;
    Evaluator evaluator;
    int32_t unit, from, to, every;
    bool is_series;
} Eval;

static bool read_request(Eval *eval, int32_t last_tick, Error *error) {
    const cJSON *json = eval->request->json, *tick = json_get(json, "tick"), *player = json_get(json, "player");
    Evaluator *evaluator = &eval->evaluator;
    int32_t seat = evaluator->seat = eval->request->seat;
    Reader reader = {evaluator->root = json, error, false};
    json_object(&reader, json, "expression tick from to every player unit fog");
    evaluator->expression = json_need(&reader, json, "expression");
    evaluator->player = json_int(&reader, player, 1, LIMIT_PLAYERS, seat);
    if (seat && evaluator->player != seat)
        json_fail(&reader, player, ERROR_FORBIDDEN, "this token sees as player %d alone", seat);
    evaluator->fog = json_bool(&reader, json_get(json, "fog"), false) || seat;
    eval->unit = json_int(&reader, json_get(json, "unit"), 1, INT32_MAX, 0);
    evaluator->has_unit = eval->unit;
    eval->is_series = json_get(json, "from") || json_get(json, "to") || json_get(json, "every");
    if (tick && eval->is_series)
        json_fail(&reader, tick, ERROR_INVALID, "give \"tick\", or \"from\", \"to\" and \"every\"; not both");
    eval->from = json_int(&reader, eval->is_series ? json_get(json, "from") : tick, 0, INT32_MAX,
                          eval->is_series ? 0 : last_tick);
    eval->to = json_int(&reader, json_get(json, "to"), eval->from, INT32_MAX, INT32_MAX);
    eval->to = MIN_OF(eval->to, last_tick);
    eval->every = json_int(&reader, json_get(json, "every"), 1, LIMIT_MATCH_TICKS, 1);
    if (eval->is_series && (eval->to - eval->from) / eval->every >= MOST_SERIES_POINTS)
        json_fail(&reader, json, ERROR_LIMIT, "the series is over the limit of %d points; give a larger \"every\"",
                  MOST_SERIES_POINTS);
    return !reader.failed;
}

/* A seat's expression may ask no more of a tick than its commands may. */
static bool seek(Eval *eval, int32_t tick, Error *error) {
    Evaluator *evaluator = &eval->evaluator;
    if (!patience_holds(eval->request->patience, error) || !evaluator_seek(evaluator, tick, error)) return false;
    return !evaluator->seat || !evaluator->question ||
           question_work(evaluator->question, evaluator->probe.game) <= LIMIT_COMMAND_WORK ||
           error_set(error, ERROR_LIMIT, "the expression is more work than a seat may ask for; ask for it in parts");
}

static void review(const Eval *eval) {
    const Evaluator *evaluator = &eval->evaluator;
    if (evaluator->seat) return;
    int32_t last = probe_last_unit(&evaluator->probe);
    when_review_unit(question_highest_unit(evaluator->question), last, "/expression", eval->request->warnings);
    when_review_unit(eval->unit, last, "/unit", eval->request->warnings);
}

static bool refuse_asker(const Eval *eval, Error *error) {
    const Evaluator *evaluator = &eval->evaluator;
    const Unit *unit = game_unit(evaluator->probe.game, eval->unit);
    if (!evaluator->question)
        *error = evaluator->misfit;
    else if (evaluator->seat)
        error_format(error, ERROR_NOT_FOUND, "player %d has no unit %d at tick %d", evaluator->seat, eval->unit,
                     eval->from);
    else if (unit)
        error_format(error, ERROR_INVALID, "unit %d is player %d's, who has no bot with that memory or parameter",
                     unit->id, unit->player);
    else
        error_format(error, ERROR_NOT_FOUND, "there is no unit %d at tick %d; the view `units` says when each lived",
                     eval->unit, eval->from);
    return false;
}

static bool write_value(Eval *eval, Writer *writer, Error *error) {
    Evaluator *evaluator = &eval->evaluator;
    Asker asker;
    if (!seek(eval, eval->from, error)) return false;
    if (!evaluator_asker(evaluator, eval->unit, &asker)) return refuse_asker(eval, error);
    Game *game = evaluator->probe.game;
    Tracer tracer = {0};
    question_ask(evaluator->question, game, asker, &tracer);
    const Check *check = tracer.checks.items;
    review(eval);
    writer_int(writer, "tick", eval->from);
    writer_string(writer, "type", value_type_names[check->type]);
    value_write(values_of(game, &tracer), check->type, check->value, writer, "value");
    writer_array(writer, "parts");
    parts_write(game, &tracer, check, writer);
    writer_end(writer);
    tracer_free(&tracer);
    return true;
}

static void write_point(Eval *eval, int32_t tick, Writer *writer) {
    Evaluator *evaluator = &eval->evaluator;
    Game *game = evaluator->probe.game;
    Asker asker;
    writer_array(writer, NULL);
    writer_int(writer, NULL, tick);
    if (evaluator_asker(evaluator, eval->unit, &asker)) {
        Value value = question_ask(evaluator->question, game, asker, NULL);
        value_write((Values){game, game_lists(game)}, question_type(evaluator->question), value, writer, NULL);
    } else {
        writer_null(writer, NULL);
    }
    writer_end(writer);
}

static bool write_series(Eval *eval, Writer *writer, Error *error) {
    Evaluator *evaluator = &eval->evaluator;
    const char *type = NULL;
    writer_array(writer, "series");
    for (int32_t tick = eval->from; tick <= MAX_OF(eval->to, eval->from); tick += eval->every) {
        if (!seek(eval, tick, error)) return false;
        if (!type && evaluator->question) review(eval);
        if (evaluator->question) type = value_type_names[question_type(evaluator->question)];
        write_point(eval, tick, writer);
        if (writer->text->length > MOST_SERIES_BYTES)
            return error_set(error, ERROR_LIMIT, "the series is over the limit of %d MiB; give a larger \"every\"",
                             MOST_SERIES_BYTES >> 20);
    }
    writer_end(writer);
    writer_string(writer, "type", type);
    if (!type) *error = evaluator->misfit;
    return type != NULL;
}

bool eval_write(Db *db, int64_t match, const EvalRequest *request, Writer *writer, Error *error) {
    Tape tape;
    Eval eval = {request, {.probe = {&tape}}};
    bool ok = tape_open(&tape, db, match, error) && read_request(&eval, tape.last_tick, error);
    writer_object(writer, NULL);
    ok = ok && (eval.is_series ? write_series : write_value)(&eval, writer, error);
    writer_end(writer);
    evaluator_free(&eval.evaluator);
    tape_close(&tape);
    return ok;
}
