#include "trial/shrink_parts.h"

#include <stdlib.h>

enum { MOST_SUSPECTS = 256, MOST_CURES = 4, CURE_MARGIN_TICKS = 50 };

/* The node of a bot, or the input, behind a command of the candidate's own ticks. */
typedef struct Source {
    int32_t command;
    Name node;
} Source;

typedef struct Attempt {
    Shrink *shrink;
    Scenario scenario;
    VEC(Source) sources;
    ActionEvent ending; /* of the unit's last task */
    Name death;
    Symptom symptom;
    Error *error;
} Attempt;

static const When *when_of(const Attempt *attempt) {
    return &attempt->scenario.expectations.items->when;
}

static void note_events(Attempt *attempt, const Game *game) {
    const Events *events = game_events(game);
    int32_t unit = attempt->shrink->found.unit;
    Name node = 0;
    for (const Event *event = events->list.items; unit && event && event < events->list.items + events->list.count;
         event++) {
        if (event->kind == EVENT_DECISION) node = event->decision.action_node;
        if (event->kind == EVENT_COMMAND && (event->command.decision || event->command.input))
            VEC_PUSH(&attempt->sources, (Source){event->command.id, event->command.decision ? node : 0});
        if (event->kind == EVENT_ACTION && event->action.unit == unit && event->action.event == WORD_POP &&
            event->action.channel != WORD_AUX)
            attempt->ending = event->action;
        if (event->kind == EVENT_UNIT && event->unit.unit == unit && event->unit.event == WORD_DIED)
            attempt->death = event->unit.detail;
    }
}

static void tell_source(const Attempt *attempt, Name reflex, int32_t command, Text *story) {
    const Names *names = game_names(attempt->scenario.game);
    if (reflex) text_format(story, " from the reflex %s", names_text(names, reflex));
    for (int32_t i = 0; i < attempt->sources.count; i++) {
        const Source *source = &attempt->sources.items[i];
        if (source->command == command)
            text_format(story, " from %s%s", source->node ? "the node " : "an input",
                        source->node ? names_text(names, source->node) : "");
    }
}

/* A decision, a command and what runs alongside the body owe nothing to what the body is doing. */
static bool tell_event(Attempt *attempt, const Watch *watch, const Game *game, int32_t unit) {
    Text *text = &attempt->symptom.event, names = {0};
    const Event *event = watch_tell_event(watch, game, unit, &names);
    if (!event) return false;
    text_format(text, " (%s)", text_string(&names));
    text_free(&names);
    bool is_aside = event->kind == EVENT_ACTION && event->action.channel == WORD_AUX;
    if (is_aside) tell_source(attempt, event->action.reflex, event->action.command, text);
    return is_aside || event->kind == EVENT_COMMAND || event->kind == EVENT_DECISION;
}

static void tell_story(Attempt *attempt, const Game *game) {
    const Names *names = game_names(game);
    const Unit *unit = game_unit(game, attempt->shrink->found.unit);
    const ActionEvent *ending = &attempt->ending;
    Text *story = &attempt->symptom.story;
    Link top = !unit ? 0 : unit->body ? unit->body : unit->work;
    EACH_LINKED (const Frame, frame, game_state(game), TABLE_FRAMES, top, next) {
        text_format(story, "%s%s", frame->link == top ? "running " : " over ", names_text(names, frame->action));
        if (frame->is_root) tell_source(attempt, frame->reflex, frame->command, story);
    }
    attempt->symptom.is_idle = !top && !attempt->death;
    if (top || !attempt->shrink->found.unit) return;
    text_add_string(story, attempt->death ? names_text(names, attempt->death) : "idle");
    if (!ending->id) return;
    text_format(story, " after %s", names_text(names, ending->action));
    tell_source(attempt, ending->reflex, ending->command, story);
    text_format(story, " ended as %s", names_text(names, ending->reason));
}

/* Plays until the condition counts, or up to a tick.  */
static bool play(Attempt *attempt, Take *take, Watch *watch, int32_t last_tick, bool notes) {
    while (take_tick(take) < last_tick && !take_is_over(take) && !watch_hit(watch)) {
        bool has_begun = take_tick(take) >= attempt->shrink->start;
        if (has_begun && !patience_holds(attempt->shrink->request->patience, attempt->error)) return false;
        if (has_begun) watch_before(watch, take->game);
        take_advance(take);
        if (take_tick(take) >= attempt->shrink->start) watch_after(watch, take->game, 0, 0);
        if (notes && has_begun) note_events(attempt, take->game);
    }
    return true;
}

static bool begin(Attempt *attempt, Take *take, Watch *watch) {
    *watch = (Watch){when_of(attempt)};
    bool ok = take_begin(take, &attempt->scenario, attempt->scenario.seeds.items[0], attempt->error);
    if (ok && !attempt->shrink->start) watch_after(watch, take->game, 0, 0);
    return ok;
}

static bool find_symptom(Attempt *attempt) {
    Take take;
    Watch watch;
    bool ok = begin(attempt, &take, &watch) && play(attempt, &take, &watch, INT32_MAX, true);
    const Streak *hit = ok ? watch_hit(&watch) : NULL;
    if (hit) {
        attempt->symptom = (Symptom){hit->since, watch.tick};
        if (!tell_event(attempt, &watch, take.game, hit->unit)) tell_story(attempt, take.game);
    }
    watch_free(&watch);
    take_free(&take);
    return hit != NULL;
}

/* The take just before the ticks in which something could have been done. */
static bool approach(Attempt *attempt, Take *take) {
    Watch watch;
    int32_t tick = attempt->symptom.since - (when_of(attempt)->lasting > 1 ? 1 : SHRINK_LEAD_TICKS);
    bool ok = begin(attempt, take, &watch) && play(attempt, take, &watch, MAX_OF(tick, attempt->shrink->start), false);
    watch_free(&watch);
    return ok;
}

static void add_suspects(const Tracer *tracer, Ints *suspects) {
    for (int32_t i = 0; i < tracer->checks.count; i++) {
        const Check *check = &tracer->checks.items[i];
        bool may_begin = check->site.kind != SITE_EXIT && check->site.kind != SITE_REFUSAL;
        if (may_begin && !check->passed && (check->kind == CHECK_CONDITION || check->kind == CHECK_WHERE))
            VEC_PUSH(suspects, check->text);
    }
    ints_make_set(suspects);
}

/* Whether the failure stays away if a condition of this text is taken to hold. It notes those that do not hold. */
static bool is_averted(Attempt *attempt, const Take *from, Name waived, Ints *suspects) {
    Take take = {&attempt->scenario, game_clone(from->game)};
    Watch watch = {when_of(attempt)};
    Tracer tracer = {.unit = attempt->shrink->found.unit, .player = attempt->shrink->player, .waived = waived};
    input_queue_copy(&take.queue, &from->queue, take_tick(from));
    game_watch(take.game, &tracer);
    int32_t last_tick = attempt->symptom.tick + CURE_MARGIN_TICKS;
    bool ok = true;
    while (ok && take_tick(&take) < last_tick && !take_is_over(&take) && !watch_hit(&watch)) {
        ok = play(attempt, &take, &watch, take_tick(&take) + 1, false);
        if (suspects) add_suspects(&tracer, suspects);
        tracer_clear(&tracer);
    }
    ok = ok && !watch_hit(&watch) && (!tracer.unit || game_unit(take.game, tracer.unit));
    tracer_free(&tracer);
    watch_free(&watch);
    take_free(&take);
    return ok;
}

static void find_cures(Attempt *attempt) {
    Shrink *shrink = attempt->shrink;
    Take take;
    Ints suspects = {0};
    if (approach(attempt, &take)) is_averted(attempt, &take, 0, &suspects);
    for (int32_t i = 0;
         i < MIN_OF(suspects.count, MOST_SUSPECTS) && shrink->cures.count < MOST_CURES && !attempt->error->code; i++)
        if (is_averted(attempt, &take, suspects.items[i], NULL))
            VEC_PUSH(&shrink->cures,
                     arena_copy_text(&shrink->record.arena, names_text(game_names(take.game), suspects.items[i])));
    free(suspects.items);
    take_free(&take);
}

static bool keeps_cures(Attempt *attempt) {
    const Shrink *shrink = attempt->shrink;
    Take take = {0};
    bool ok = !shrink->cures.count || approach(attempt, &take);
    for (int32_t i = 0; ok && i < shrink->cures.count; i++)
        ok = is_averted(attempt, &take, names_find(game_names(take.game), shrink->cures.items[i]), NULL);
    take_free(&take);
    return ok;
}

static void attempt_free(Attempt *attempt) {
    scenario_free(&attempt->scenario);
    free(attempt->sources.items);
    text_free(&attempt->symptom.story);
    text_free(&attempt->symptom.event);
}

/* When nothing was done, no chain of actions holds the cause. What would have helped stands in for one. */
bool shrink_learn(Shrink *shrink, Error *error) {
    Attempt attempt = {shrink, .error = error};
    error->code = ERROR_NONE;
    bool loads = scenario_load(&attempt.scenario, NULL, shrink_draft(shrink, shrink->deadline), error);
    if (!loads) error_unnest(error, "/setup");
    if (loads && !find_symptom(&attempt) && !error->code)
        error_format(error, ERROR_INVALID,
                     "the condition holds at tick %d of the record, but not when that is played again from tick %d; "
                     "the rules, the bots or the engine have changed since",
                     shrink->tick, shrink->start);
    if (!error->code && attempt.symptom.is_idle && !when_of(&attempt)->has_event) find_cures(&attempt);
    shrink->symptom = attempt.symptom;
    attempt.symptom = (Symptom){0};
    attempt_free(&attempt);
    return !error->code;
}

/* A failure that is there from the start has lost its cause. */
bool shrink_try(Shrink *shrink, Error *error) {
    Attempt attempt = {shrink, .error = error};
    Symptom *symptom = &shrink->symptom;
    error->code = ERROR_NONE;
    bool loads = scenario_load(&attempt.scenario, NULL, shrink_draft(shrink, shrink->deadline), error);
    if (!loads) error->code = ERROR_NONE;
    bool is_same = loads && find_symptom(&attempt) &&
                   (attempt.symptom.since > shrink->start || symptom->since <= shrink->start) &&
                   !strcmp(text_string(&attempt.symptom.story), text_string(&symptom->story)) &&
                   !strcmp(text_string(&attempt.symptom.event), text_string(&symptom->event)) && keeps_cures(&attempt);
    if (is_same) {
        symptom->since = attempt.symptom.since;
        symptom->tick = attempt.symptom.tick;
    }
    attempt_free(&attempt);
    return is_same;
}
