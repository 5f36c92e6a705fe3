#include "trial/verdict.h"

#include "ask/values.h"
#include "base/json_edit.h"
#include "sql/statement.h"

#include <stdlib.h>
#include <string.h>

/* An expectation while its take is played. */
typedef struct Judge {
    const Expectation *expectation;
    Watch watch;
    bool is_settled, has_looked;
    int32_t subjects, last_subject; /* how many units it has been asked of, and the highest id */
} Judge;

typedef struct Trial {
    Verdict *verdict;
    Take take;
    Judge *judges;
    int32_t count;
} Trial;

/* Says of whom the condition was asked, and what its parts were. Those of an event's `if` are a tick old, and gone. */
static void add_values(const Trial *trial, const Watch *watch, Failure *failure, Text *text) {
    Game *game = trial->take.game;
    const When *when = watch ? watch->when : NULL;
    Text parts = {0}, event = {0};
    Writer writer = {.text = &parts};
    Tracer tracer = {0};
    Asker asker;
    if (failure->unit) text_add_string(text, " for ");
    if (failure->unit) value_tell((Values){game}, VALUE_UNIT, failure->unit, text);
    if (watch && watch_tell_event(watch, game, failure->unit, &event)) text_format(text, " (%s)", text_string(&event));
    text_free(&event);
    writer_array(&writer, NULL);
    if (when && when->question && !when->has_event && when_asker(when, game, (EventOwner){failure->unit}, &asker)) {
        question_ask(when->question, game, asker, &tracer);
        parts_write(game, &tracer, tracer.checks.items, &writer);
        parts_tell(game, &tracer, tracer.checks.items, text);
    }
    writer_end(&writer);
    failure->parts = parts.bytes;
    tracer_free(&tracer);
}

PRINTF_LIKE(5) static void fail(Trial *trial, Judge *judge, const Watch *shown, int32_t unit, const char *format, ...) {
    Failure failure = {judge ? (int32_t)(judge - trial->judges) : -1, -1, take_tick(&trial->take), unit};
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    add_values(trial, shown, &failure, &text);
    failure.text = text.bytes;
    VEC_PUSH(&trial->verdict->failures, failure);
    if (judge) judge->is_settled = true;
}

static int32_t count_holding(const Watch *watch) {
    int32_t count = 0;
    for (int32_t i = 0; i < watch->streaks.count; i++)
        count += watch_counts(watch, &watch->streaks.items[i], watch->tick);
    return count;
}

static bool holds_for(const Watch *watch, int32_t unit) {
    for (int32_t i = 0; i < watch->streaks.count; i++)
        if (watch->streaks.items[i].unit == unit) return watch_counts(watch, &watch->streaks.items[i], watch->tick);
    return false;
}

static void demand_all(Trial *trial, Judge *judge) {
    const Watch *watch = &judge->watch;
    if (watch->when->has_event && !watch_hit(watch)) fail(trial, judge, NULL, 0, "there is no such event");
    if (watch->when->has_event || count_holding(watch) == watch->asked.count) return;
    for (int32_t i = 0; i < watch->asked.count && !judge->is_settled; i++)
        if (!holds_for(watch, watch->asked.items[i]))
            fail(trial, judge, watch, watch->asked.items[i], "it does not hold");
}

static void count_subjects(Judge *judge) {
    int32_t known = judge->last_subject;
    for (int32_t i = 0; i < judge->watch.asked.count; i++) {
        judge->subjects += judge->watch.asked.items[i] > known;
        judge->last_subject = MAX_OF(judge->last_subject, judge->watch.asked.items[i]);
    }
}

static void judge_last_tick(Trial *trial, Judge *judge) {
    const Expectation *expectation = judge->expectation;
    const Watch *watch = &judge->watch;
    int32_t subjects = expectation->kind == EXPECT_FINALLY ? watch->asked.count : judge->subjects;
    bool is_of_units = (watch->when->of || watch->when->unit) && !watch->when->has_event;
    if (expectation->kind == EXPECT_FINALLY) demand_all(trial, judge);
    if (judge->is_settled) return;
    if (expectation->kind == EXPECT_EVENTUALLY)
        fail(trial, judge, watch, watch->asked.count ? watch->asked.items[0] : 0, "it never held%s%s",
             expectation->count > 1 ? " for so many at once" : "",
             watch->when->has_event ? "" : ", and at the end it does not");
    else if (expectation->kind != EXPECT_NEVER && is_of_units && subjects < expectation->count)
        fail(trial, judge, NULL, 0, "it needs %d such unit%s, and there %s %d", expectation->count,
             expectation->count == 1 ? "" : "s", subjects == 1 ? "was" : "were", subjects);
    judge->is_settled = true;
}

/* `finally` looks only at its last ticks, so it need not be asked of the others. */
static void judge_tick(Trial *trial, Judge *judge) {
    const Expectation *expectation = judge->expectation;
    int32_t tick = take_tick(&trial->take);
    bool is_last = tick == expectation->to || take_is_over(&trial->take);
    if (expectation->kind == EXPECT_FINALLY && !is_last && expectation->when.lasting == 1) return;
    watch_after(&judge->watch, trial->take.game, 0, 0);
    if (tick < expectation->from) return;
    const Streak *hit = watch_hit(&judge->watch);
    judge->has_looked = true;
    count_subjects(judge);
    if (expectation->kind == EXPECT_ALWAYS) demand_all(trial, judge);
    if (expectation->kind == EXPECT_EVENTUALLY) judge->is_settled = count_holding(&judge->watch) >= expectation->count;
    if (expectation->kind == EXPECT_NEVER && hit && hit->since < tick)
        fail(trial, judge, &judge->watch, hit->unit, "it has held since tick %d", hit->since);
    else if (expectation->kind == EXPECT_NEVER && hit)
        fail(trial, judge, &judge->watch, hit->unit,
             expectation->when.has_event ? "there is such an event" : "it holds");
    if (is_last && !judge->is_settled) judge_last_tick(trial, judge);
}

static bool is_watching(const Trial *trial, const Judge *judge) {
    return !judge->is_settled && judge->expectation->kind != EXPECT_SQL &&
           take_tick(&trial->take) >= game_facts(trial->take.game).first_tick;
}

static bool awaits_a_command(const Trial *trial) {
    for (const Judge *judge = trial->judges; judge < trial->judges + trial->count; judge++) {
        const EventView *view = judge->expectation->when.event.filter.view;
        if (judge->expectation->kind == EXPECT_EVENTUALLY && view && strcmp(view->name, "commands") == 0) return true;
    }
    return false;
}

/* What is expected never to happen may fail to only because an input did nothing. */
static void review_inputs(Trial *trial) {
    const Game *game = trial->take.game;
    const Events *events = game_events(game);
    Warnings *warnings = &trial->verdict->warnings;
    for (int32_t i = 0; trial->take.ticks.count && i < events->list.count; i++) {
        const Event *event = &events->list.items[i];
        if (event->kind != EVENT_COMMAND || !event->command.input || event->command.decision ||
            event->command.status != WORD_REFUSED || awaits_a_command(trial))
            continue;
        int32_t before = warnings->count;
        warnings_add(warnings, "input_refused", NULL, NULL, "it was refused at tick %d: %s", take_tick(&trial->take),
                     names_text(game_names(game), event->command.reason));
        if (warnings->count > before)
            error_nest(&warnings->items[before].about, "/inputs/%d", event->command.input - 1);
    }
}

static bool play(Trial *trial, Scratch *scratch, const Patience *patience, Error *error) {
    for (Take *take = &trial->take;;) {
        for (Judge *judge = trial->judges; judge < trial->judges + trial->count; judge++) {
            if (is_watching(trial, judge)) judge_tick(trial, judge);
            if (is_watching(trial, judge)) watch_before(&judge->watch, take->game);
        }
        if (take_is_over(take)) return !scratch || scratch_finish(scratch, take, error);
        if (!patience_holds(patience, error)) return false;
        take_advance(take);
        review_inputs(trial);
        if (scratch) scratch_add(scratch, take);
    }
}

static void tell_row(const Statement *statement, Text *text) {
    for (int column = 0; column < sqlite3_column_count(statement->query); column++) {
        text_format(text, "%s%s = ", column ? ", " : "", sqlite3_column_name(statement->query, column));
        statement_write_cell(statement, column, &(Writer){.text = text});
    }
}

static bool judge_sql(Trial *trial, Judge *judge, Scratch *scratch, Error *error) {
    const Expectation *expectation = judge->expectation;
    cJSON *params = cJSON_CreateObject();
    json_put(params, "match", cJSON_CreateNumber((double)scratch->match));
    json_put(params, "from", cJSON_CreateNumber(expectation->from));
    json_put(params, "to", cJSON_CreateNumber(MIN_OF(expectation->to, take_tick(&trial->take))));
    Statement statement;
    Text row = {0};
    bool has_row = statement_open(&statement, &scratch->db, json_get(expectation->json, "sql")->valuestring, params) &&
                   statement_next(&statement);
    if (has_row) tell_row(&statement, &row);
    bool holds = has_row && sqlite3_column_double(statement.query, 0) != 0, ok = statement_close(&statement, error);
    if (ok && !holds) fail(trial, judge, NULL, 0, "the query gives %s", has_row ? row.bytes : "no row");
    if (!ok) error->pointer[0] = 0;
    if (!ok) error_nest(error, "/expect/%d/sql", (int)(judge - trial->judges));
    text_free(&row);
    cJSON_Delete(params);
    return ok;
}

static bool judge_end(Trial *trial, Scratch *scratch, Error *error) {
    const Take *take = &trial->take;
    for (Judge *judge = trial->judges; judge < trial->judges + trial->count; judge++) {
        const Expectation *expectation = judge->expectation;
        if (expectation->kind == EXPECT_SQL && !judge_sql(trial, judge, scratch, error)) return false;
        if (expectation->kind == EXPECT_SQL) continue;
        if (!judge->has_looked)
            fail(trial, judge, NULL, 0, "the match ended before tick %d, so it was never tried", expectation->from);
        when_review_unit(when_highest_unit(&expectation->when), state_globals(game_state(take->game), 1)->last_unit,
                         "/expect", &trial->verdict->warnings);
    }
    for (int32_t i = 0; i < take->ticks.count; i++) {
        if (take->scenario->inputs.items[i].is_from_program) break;
        if (take->ticks.items[i] && take->ticks.items[i] <= take_tick(take)) continue;
        fail(trial, NULL, NULL, 0, "it was never sent, since %s",
             take->ticks.items[i] ? "the scenario ended before its tick" : "its condition never held");
        trial->verdict->failures.items[trial->verdict->failures.count - 1].input = i;
    }
    return true;
}

bool verdict_reach(Verdict *verdict, const Scenario *scenario, Scratch *scratch, bool records, const Patience *patience,
                   Error *error) {
    Trial trial = {verdict, .judges = memory_alloc((size_t)scenario->expectations.count, sizeof(Judge)),
                   .count = scenario->expectations.count};
    for (int32_t i = 0; i < trial.count; i++) {
        const Expectation *expectation = &scenario->expectations.items[i];
        trial.judges[i] = (Judge){expectation, {&expectation->when}};
        records |= expectation->kind == EXPECT_SQL;
    }
    bool ok = take_begin(&trial.take, scenario, verdict->seed, error) &&
              (!records || scratch_begin(scratch, &trial.take, error)) &&
              play(&trial, records ? scratch : NULL, patience, error) && judge_end(&trial, scratch, error);
    if (ok) verdict->ticks = take_tick(&trial.take) - game_facts(trial.take.game).first_tick;
    for (int32_t i = 0; i < trial.count; i++) watch_free(&trial.judges[i].watch);
    free(trial.judges);
    take_free(&trial.take);
    return ok;
}

void verdict_free(Verdict *verdict) {
    for (int32_t i = 0; i < verdict->failures.count; i++) {
        free(verdict->failures.items[i].text);
        free(verdict->failures.items[i].parts);
    }
    free(verdict->failures.items);
    free(verdict->warnings.items);
}

char *failure_subject(const Failure *failure, const Scenario *scenario) {
    return cJSON_PrintUnformatted(failure->input < 0
                                      ? scenario->expectations.items[failure->expectation].json
                                      : cJSON_GetArrayItem(json_get(scenario->document, "inputs"), failure->input));
}

void failure_write(const Failure *failure, const Scenario *scenario, uint32_t seed, Writer *writer) {
    char *subject = failure_subject(failure, scenario);
    writer_raw(writer, failure->input < 0 ? "expectation" : "input", subject);
    writer_int(writer, "index", MAX_OF(failure->expectation, failure->input));
    writer_int(writer, "seed", seed);
    writer_int(writer, "tick", failure->tick);
    writer_int_or_null(writer, "unit_id", failure->unit);
    writer_string(writer, "text", failure->text);
    writer_raw(writer, "parts", failure->parts);
    free(subject);
}
