#include "explain/checks.h"

#include "ask/values.h"

static const Check *check_at(Checks checks, int32_t index) {
    return &checks.tracer->checks.items[checks.first + index];
}

static void tell_pick(Checks checks, const Check *check, const char *source, Text *text) {
    text_format(text, "`%s` gave ", source);
    if (check->passed)
        value_tell(values_of(checks.game, checks.tracer), check->type, check->value, text);
    else if (check->count)
        text_format(text, "%d, and none was taken", check->count);
    else
        text_add_string(text, check->type == VALUE_POINT  ? "nowhere"
                              : check->type == VALUE_UNIT ? "nobody"
                                                          : "nothing");
}

static void tell_check(Checks checks, const Check *check, Text *text) {
    const char *source = names_text(game_names(checks.game), check->text);
    if (check->kind == CHECK_CONDITION) text_format(text, "`%s` is %s", source, check->passed ? "true" : "false");
    if (check->kind == CHECK_PICK) tell_pick(checks, check, source, text);
    if (check->kind == CHECK_WHERE) {
        text_format(text, "`%s` turned away ", source);
        if (check->count > 1) text_format(text, "%d, among them ", check->count);
        value_tell(values_of(checks.game, checks.tracer), check->type, check->value, text);
    }
    parts_tell(checks.game, checks.tracer, check, text);
}

const char *checks_tell(Record *record, Checks checks) {
    Text text = {0};
    for (int32_t i = 0; i < checks.count; i++) {
        if (text.length && check_at(checks, i)->kind != CHECK_VALUE) text_add_string(&text, "; ");
        tell_check(checks, check_at(checks, i), &text);
    }
    return phrase_keep(record, &text);
}

static void write_own_parts(Checks checks, const Check *check, Writer *writer) {
    writer_array(writer, "parts");
    parts_write(checks.game, checks.tracer, check, writer);
    writer_end(writer);
}

void checks_write_parts(Checks checks, Writer *writer) {
    bool has_where = false;
    writer_array(writer, "parts");
    for (int32_t i = 0; i < checks.count; i++) {
        has_where |= check_at(checks, i)->kind == CHECK_WHERE;
        if (check_at(checks, i)->kind != CHECK_WHERE)
            parts_write(checks.game, checks.tracer, check_at(checks, i), writer);
    }
    writer_end(writer);
    if (!has_where) return;
    writer_array(writer, "turned_away");
    for (int32_t i = 0; i < checks.count; i++) {
        const Check *check = check_at(checks, i);
        if (check->kind != CHECK_WHERE) continue;
        writer_object(writer, NULL);
        writer_string(writer, "where", names_text(game_names(checks.game), check->text));
        writer_int(writer, "count", check->count);
        value_write(values_of(checks.game, checks.tracer), check->type, check->value, writer, "example");
        write_own_parts(checks, check, writer);
        writer_end(writer);
    }
    writer_end(writer);
}

static void write_check(Record *record, Checks checks, Writer *writer) {
#define X(constant, name) name,
    static const char *const kinds[] = {SITE_KINDS(X)};
#undef X
    const Check *check = check_at(checks, 0);
    const Names *names = game_names(checks.game);
    writer_object(writer, NULL);
    writer_string(writer, "kind", kinds[check->site.kind]);
    writer_string(writer, "action", names_text(names, check->site.action));
    writer_string(writer, "outcome", names_text(names, check->site.outcome));
    writer_string(writer, "text", names_text(names, check->text));
    writer_bool(writer, "passed", check->passed);
    value_write(values_of(checks.game, checks.tracer), check->type, check->value, writer, "value");
    writer_string(writer, "told", checks_tell(record, checks));
    checks_write_parts(checks, writer);
    writer_end(writer);
}

bool checks_write_of_unit(Record *record, int32_t unit, int32_t tick, Writer *writer, Warnings *warnings,
                          Error *error) {
    Probe probe = {&record->tape};
    Tracer tracer = {.unit = unit};
    bool ok = !tick || probe_trace(&probe, tick, &tracer, error);
    if (ok && tick && !probe.is_true) {
        warnings_add(warnings, "other_engine", NULL, NULL,
                     "another engine played tick %d, and this one plays it otherwise; these are the checks that the "
                     "state at its end leads to",
                     tick);
        tracer_clear(&tracer);
        ok = probe_trace(&probe, tick + 1, &tracer, error);
    }
    writer_array(writer, "checks");
    for (Checks checks = {probe.game, &tracer}; ok && checks.first < tracer.checks.count;
         checks.first += checks.count) {
        checks.count = 1;
        while (checks.first + checks.count < tracer.checks.count && check_at(checks, checks.count)->kind == CHECK_WHERE)
            checks.count++;
        write_check(record, checks, writer);
    }
    writer_end(writer);
    tracer_free(&tracer);
    probe_free(&probe);
    return ok;
}

static bool is_same_walk(const Trace *trace, const Events *events, const DecisionEvent *decision) {
    bool is_same = decision->id == trace->id && decision->step_count == trace->count && decision->unit == trace->unit;
    for (int32_t i = 0; is_same && i < trace->count; i++) {
        const TraceStep *step = &events->steps.items[decision->first_step + i];
        is_same = step->node == trace->steps[i].node && step->passed == trace->steps[i].passed;
    }
    return is_same;
}

bool retrace_load(Retrace *retrace, const Trace *trace, int32_t candidate, Error *error) {
    if (retrace->decision == trace->id) return true;
    tracer_clear(&retrace->tracer);
    retrace->decision = retrace->tracer.decision = trace->id;
    retrace->tracer.candidate = candidate;
    retrace->first_step = -1;
    if (trace_is_outside(trace)) return true;
    if (!probe_trace(&retrace->probe, trace->tick, &retrace->tracer, error)) return false;
    const Events *events = game_events(retrace->probe.game);
    for (const Event *event = events->list.items; event && event < events->list.items + events->list.count; event++)
        if (event->kind == EVENT_DECISION && is_same_walk(trace, events, &event->decision))
            retrace->first_step = event->decision.first_step;
    return true;
}

void retrace_free(Retrace *retrace) {
    probe_free(&retrace->probe);
    tracer_free(&retrace->tracer);
}

Checks retrace_step(const Retrace *retrace, int32_t step) {
    const Tracer *tracer = &retrace->tracer;
    Checks checks = {retrace->probe.game, tracer};
    for (int32_t i = 0; retrace->first_step >= 0 && i < tracer->checks.count; i++)
        if (tracer->checks.items[i].step == retrace->first_step + step && !checks.count++) checks.first = i;
    return checks;
}
