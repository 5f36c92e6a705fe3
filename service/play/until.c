#include "play/until.h"
#include "replay/filter_review.h"

#include <stddef.h>
#include <stdlib.h>

/* A column that is one field of an event, or with `of_step` of a step of its trace. */
typedef struct Shortcut {
    EventKind kind;
    const char *column;
    size_t offset;
    bool is_name, of_step;
} Shortcut;

#define NUMBER_IN(kind, column, field) \
    { EVENT_##kind, column, offsetof(Event, field), false, false }
#define NAME_IN(kind, column, field) \
    { EVENT_##kind, column, offsetof(Event, field), true, false }
#define NAME_IN_STEP(field) \
    { EVENT_DECISION, #field, offsetof(TraceStep, field), true, true }

// clang-format off
static const Shortcut shortcuts[] = {
    NAME_IN(COMMAND, "action", command.action),   NAME_IN(COMMAND, "status", command.status),
    NAME_IN(COMMAND, "reason", command.reason),   NAME_IN(COMMAND, "type", command.arguments.type),
    NUMBER_IN(COMMAND, "player", command.player), NUMBER_IN(COMMAND, "input_id", command.input),
    NAME_IN(BLOB, "event", blob.event),           NAME_IN(BLOB, "reason", blob.reason),
    NUMBER_IN(BLOB, "blob_id", blob.blob),        NUMBER_IN(BLOB, "unit_id", blob.unit),
    NUMBER_IN(BLOB, "command_id", blob.command),  NUMBER_IN(BLOB, "player", blob.player),
    NAME_IN(ACTION, "event", action.event),       NAME_IN(ACTION, "reason", action.reason),
    NAME_IN(ACTION, "action", action.action),     NUMBER_IN(ACTION, "action_id", action.id),
    NUMBER_IN(ACTION, "unit_id", action.unit),    NUMBER_IN(ACTION, "player", action.player),
    NAME_IN(UNIT, "event", unit.event),           NAME_IN(UNIT, "detail", unit.detail),
    NUMBER_IN(UNIT, "unit_id", unit.unit),        NUMBER_IN(UNIT, "other_id", unit.other),
    NUMBER_IN(UNIT, "player", unit.player),
    NAME_IN(DECISION, "graph", decision.graph),   NAME_IN(DECISION, "action_node", decision.action_node),
    NUMBER_IN(DECISION, "unit_id", decision.unit), NUMBER_IN(DECISION, "player", decision.player),
    NAME_IN_STEP(node), NAME_IN_STEP(kind), NAME_IN_STEP(condition), NAME_IN_STEP(wrote), NAME_IN_STEP(reason),
};
// clang-format on

/* A breakpoint on a name that the match lacks would never stop it, and so would mislead. */
static void check_name(Reader *reader, const cJSON *member, const Names *names) {
    const Shortcut *shortcut = shortcuts;
    while (shortcut < shortcuts + COUNT_OF(shortcuts) && strcmp(shortcut->column, member->string) != 0) shortcut++;
    if (shortcut == shortcuts + COUNT_OF(shortcuts) || !shortcut->is_name || !cJSON_IsString(member)) return;
    if (names_find(names, member->valuestring) || !strcmp(member->valuestring, "null")) return;
    Suggestion suggestion = {.typed = member->valuestring};
    for (Name name = -WORD_COUNT; name <= names->texts.count; name++)
        if (name) suggestion_offer(&suggestion, names_text(names, name));
    json_unknown(reader, member, member->string, &suggestion);
}

bool until_read(Until *until, const cJSON *json, const Play *play, Error *error) {
    Store *store = committer_store(play->committer);
    Reader reader = {json, error, false};
    until->filter = EVENT_FILTER_ANY;
    json_table(&reader, json, LIMIT_LIST);
    JSON_EACH (member, &reader, json) {
        char *printed = cJSON_PrintUnformatted(member);
        const char *value = arena_copy_text(&until->texts, cJSON_IsString(member) ? member->valuestring : printed);
        free(printed);
        if (cJSON_IsArray(member) || cJSON_IsObject(member))
            json_fail(&reader, member, ERROR_INVALID, "a filter is one value, which the column must equal");
        else if (!event_filter_set(&until->filter, member->string, value, error))
            json_blame(&reader, member);
        check_name(&reader, member, game_names(play->game));
    }
    if (until->filter.view && until->filter.view->key == KEY_NONE)
        json_fail(&reader, json_get(json, "view"), ERROR_INVALID, "this view holds no events; name one that has a seq");
    Db *db = reader.failed ? NULL : store_read(store, error);
    bool ok = db && store_release(store, db, event_filter_check(db, &until->filter, error), error);
    if (!ok && error->code == ERROR_BAD_QUERY) error->code = ERROR_INVALID;
    if (!ok) error_nest(error, "/until");
    if (ok) filter_review(&until->filter, game_names(play->game), "/until", &until->warnings);
    return ok;
}

void until_free(Until *until) {
    free(until->filter.columns.items);
    arena_free(&until->texts);
    free(until->warnings.items);
}

/* False only if the cell surely differs. */
static bool may_equal(const Shortcut *shortcut, const void *row, const Names *names, const char *value) {
    int32_t cell;
    memcpy(&cell, (const char *)row + shortcut->offset, sizeof cell);
    if (!cell) return !shortcut->is_name || !strcmp(value, "null");
    if (!shortcut->is_name) return strspn(value, "0123456789") < strlen(value) || strtoll(value, NULL, 10) == cell;
    return !strcmp(names_text(names, cell), value) || strchr("-.0123456789", *value);
}

static bool may_match(const EventFilter *filter, const Event *event, const TraceStep *step, const Names *names) {
    for (int32_t i = 0; i < filter->columns.count; i++)
        for (const Shortcut *shortcut = shortcuts; shortcut < shortcuts + COUNT_OF(shortcuts); shortcut++) {
            const ColumnFilter *wanted = &filter->columns.items[i];
            const void *row = shortcut->of_step ? (const void *)step : event;
            if (shortcut->kind == event->kind && row && !strcmp(shortcut->column, wanted->column) &&
                !may_equal(shortcut, row, names, wanted->value))
                return false;
        }
    return true;
}

static bool may_hit(const EventFilter *filter, const Game *game) {
    const Events *events = game_events(game);
    const EventView *view = filter->view;
    for (int32_t i = 0; i < events->list.count; i++) {
        const Event *event = &events->list.items[i];
        if (event->kind == EVENT_ANSWER || (view && view->kind != event->kind)) continue;
        bool by_step = view && event->kind == EVENT_DECISION && !view->is_log;
        for (int32_t step = 0; step < (by_step ? event->decision.step_count : 1); step++)
            if (may_match(filter, event, by_step ? &events->steps.items[event->decision.first_step + step] : NULL,
                          game_names(game)))
                return true;
    }
    return false;
}

static void keep_first(void *hit, const EventRow *row, int64_t cursor __attribute__((unused))) {
    if (!((Text *)hit)->length) event_write(row, &(Writer){.text = hit}, NULL);
}

bool until_check(Until *until, Play *play, Text *hit, Error *error) {
    EventFilter now = until->filter;
    if (play_tick(play) < now.from || play_tick(play) > now.to || !may_hit(&now, play->game)) return true;
    now.from = now.to = play_tick(play);
    now.limit = 1;
    int64_t next;
    Store *store = committer_store(play->committer);
    Db *db = play_commit(play, CUT_NEW_TICKS, error) ? store_read(store, error) : NULL;
    return db && store_release(store, db, events_each(db, play->match, &now, keep_first, hit, &next, error), error);
}
