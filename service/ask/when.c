#include "ask/when.h"

#include <stdio.h>

static void read_asker(When *when, Reader *reader, const cJSON *json, const Game *game, int32_t seat) {
    const cJSON *player = json_get(json, "player"), *unit = json_get(json, "unit");
    when->of = game_read_name(game, reader, json_get(json, "for"), 't');
    when->unit = json_int(reader, unit, 1, INT32_MAX, 0);
    if (when->of && unit) json_fail(reader, unit, ERROR_INVALID, "give \"for\" or \"unit\", not both");
    when->player = json_int(reader, player, 1, game_facts(game).players, seat);
    if (seat && when->player != seat)
        json_fail(reader, player, ERROR_FORBIDDEN, "this token sees as player %d alone", seat);
    when->fog = json_bool(reader, json_get(json, "fog"), false) || seat;
    when->lasting = json_int(reader, json_get(json, "lasting"), 1, MOST_LASTING, 1);
}

/* A key that no view has as a column shows that an `if` was meant. */
static void refuse_stray_keys(Reader *reader, const cJSON *json) {
    static const char *const keys[] = {"for", "unit", "fog", "lasting"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (json_get(json, keys[i]))
            json_fail(reader, json_get(json, keys[i]), ERROR_UNKNOWN_FIELD, "\"%s\" goes with an \"if\"", keys[i]);
    if (cJSON_IsObject(json_get(json, "event")))
        json_fail(reader, json_get(json, "event"), ERROR_INVALID,
                  "with no \"if\", give the event's filters themselves");
}

void when_read(When *when, Reader *reader, const cJSON *json, const Game *game, int32_t seat) {
    bool is_bare = cJSON_IsString(json) || cJSON_IsArray(json);
    const cJSON *test = is_bare ? json : json_get(json, "if"), *event = test ? json_get(json, "event") : json;
    *when = (When){.has_event = event, .player = seat, .lasting = 1, .fog = seat, .is_seat = seat};
    if (!is_bare && !cJSON_IsObject(json))
        json_fail(reader, json, ERROR_INVALID,
                  "a condition is an expression, or an object with \"if\" or with an event's filters");
    if (event && seat) json_fail(reader, event, ERROR_FORBIDDEN, "only the owner's token may break on an event");
    if (!test) refuse_stray_keys(reader, json);
    if (test && !is_bare && json_object(reader, json, "if event for unit player fog lasting"))
        read_asker(when, reader, json, game, seat);
    if (event && !reader->failed) event_test_read(&when->event, reader, event, game);
    bool has_unit = when->of || when->unit || event;
    if (!has_unit && !when->player) when->player = 1;
    if (test)
        when->question =
            question_create(game, reader, test, (QuestionUse){VALUE_TRUTH, when->player ? when->player : -1, has_unit});
}

void when_free(When *when) {
    event_test_free(&when->event);
    question_destroy(when->question);
    *when = (When){0};
}

int32_t when_highest_unit(const When *when) {
    int32_t named = when->question ? question_highest_unit(when->question) : 0,
            filtered = event_test_unit(&when->event);
    return MAX_OF(MAX_OF(named, filtered), when->unit);
}

void when_review_unit(int32_t unit, int32_t last_unit, const char *pointer, Warnings *warnings) {
    int32_t before = warnings->count;
    if (unit > last_unit)
        warnings_add(warnings, "no_such_unit", NULL, NULL, "there has never been a unit %d; the highest id is %d", unit,
                     last_unit);
    if (warnings->count > before) error_nest(&warnings->items[before].about, "%s", pointer);
}

void when_review(const When *when, const Game *game, int32_t last_unit, const char *pointer, Warnings *warnings) {
    char place[sizeof((Error){0}).pointer];
    snprintf(place, sizeof place, "%s%s", pointer, when->question ? "/event" : "");
    if (when->has_event) event_test_review(&when->event, game_names(game), place, warnings);
    if (!when->is_seat) when_review_unit(when_highest_unit(when), last_unit, pointer, warnings);
}

bool when_asker(const When *when, const Game *game, EventOwner owner, Asker *asker) {
    const Unit *unit = owner.unit ? game_unit(game, owner.unit) : NULL;
    *asker = (Asker){when->player ? when->player : unit ? unit->player : owner.player, unit, when->fog};
    if (!when->of && !when->unit) return question_fits(when->question, *asker);
    if (!unit || (when->unit ? unit->id != when->unit : !game_unit_is(game, unit, when->of))) return false;
    return (unit->player == asker->player || (when->unit && !when->is_seat)) && question_fits(when->question, *asker);
}

bool when_holds_for(const When *when, Game *game, EventOwner owner) {
    Asker asker;
    return when_asker(when, game, owner, &asker) && question_ask(when->question, game, asker, NULL);
}
