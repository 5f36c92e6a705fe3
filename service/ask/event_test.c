#include "ask/event_test.h"

#include "ask/event_rows.h"
#include "replay/filter_review.h"
#include "store/history.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    EventKind kind;
    bool is_log;
    void (*describe)(PlayedEvent *row);
} views[EVENT_VIEW_COUNT] = {
    {"commands", EVENT_COMMAND, true, event_row_of_command},
    {"blob_events", EVENT_BLOB, true, event_row_of_blob},
    {"action_events", EVENT_ACTION, true, event_row_of_action},
    {"unit_events", EVENT_UNIT, true, event_row_of_unit},
    {"decisions", EVENT_DECISION, true, event_row_of_decision},
    {"action_spans", EVENT_ACTION, false, event_row_of_span},
    {"decision_steps", EVENT_DECISION, false, event_row_of_step},
};

/* In the other columns of names it is only warned of, since the first release took it. */
static void check_name(Reader *reader, const cJSON *member, const Names *names) {
    char spaced[LIMIT_NAME_BYTES];
    snprintf(spaced, sizeof spaced, " %s ", member->string);
    if (!strstr(" action action_node condition detail event graph kind node reason status type wrote ", spaced)) return;
    if (!cJSON_IsString(member)) return;
    if (names_find(names, member->valuestring) || !strcmp(member->valuestring, "null")) return;
    Suggestion suggestion = {.typed = member->valuestring};
    for (Name name = -WORD_COUNT; name <= names->texts.count; name++)
        if (name) suggestion_offer(&suggestion, names_text(names, name));
    json_unknown(reader, member, member->string, &suggestion);
}

static Wanted read_wanted(const char *value) {
    char *end;
    double number = strtod(value, &end) * ONE;
    bool is_truth = !strcmp(value, "true") || !strcmp(value, "false");
    bool is_exact =
        *value && !*end && strchr("-.0123456789", *value) && fabs(number) < 1e18 && fabs(number - round(number)) < 1e-6;
    return (Wanted){.is_null = !strcmp(value, "null"),
                    .is_number = is_truth || is_exact,
                    .thousandths = is_exact        ? llround(number)
                                   : *value == 't' ? ONE
                                                   : 0,
                    .text = value};
}

/* False if the view lacks a column. The first such is looked for among all its columns. */
static bool place_columns(EventTest *test, int view, const Game *game, Suggestion *nearest) {
    PlayedEvent row = {.game = game, .event = &(Event){0}, .step = &(TraceStep){0}};
    views[view].describe(&row);
    text_free(&row.texts[0]);
    text_free(&row.texts[1]);
    for (int32_t i = 0; i < test->filter.columns.count; i++) {
        const char *column = test->filter.columns.items[i].column;
        int8_t at = 0;
        while (at < row.count && strcmp(row.cells[at].column, column) != 0) at++;
        if ((test->wanted.items[i].places[view] = at) < row.count) continue;
        test->lacks[view] = column;
        if (!nearest->typed) nearest->typed = column;
        while (at--) suggestion_offer(nearest, row.cells[at].column);
        return false;
    }
    return true;
}

static void choose_views(EventTest *test, Reader *reader, const cJSON *json, const Game *game) {
    const EventView *named = test->filter.view;
    Suggestion nearest = {0};
    for (int view = 0; view < EVENT_VIEW_COUNT; view++)
        if ((named ? !strcmp(named->name, views[view].name) : views[view].is_log) &&
            place_columns(test, view, game, &nearest))
            test->views |= 1U << view;
    if (test->views || reader->failed) return;
    if (!nearest.typed) {
        json_fail(reader, json_get(json, "view"), ERROR_INVALID, "this view holds no events; name one that has a seq");
    } else if (nearest.edits) {
        error_unknown(reader->error, ERROR_UNKNOWN_FIELD, "column", &nearest);
        json_blame(reader, json);
    } else {
        json_fail(reader, json, ERROR_UNKNOWN_FIELD,
                  "no one view has all of these columns; name a `view`, and filter on its own");
    }
}

static bool is_about_remote_seat(const cJSON *json, GameFacts facts) {
    const cJSON *player = json_get(json, "player");
    return cJSON_IsNumber(player) && player->valueint >= 1 && player->valueint <= facts.players &&
           !(facts.bots >> player->valueint & 1);
}

void event_test_read(EventTest *test, Reader *reader, const cJSON *json, const Game *game) {
    test->filter = EVENT_FILTER_ANY;
    test->has_outside = game_facts(game).has_outside || is_about_remote_seat(json, game_facts(game));
    json_table(reader, json, LIMIT_LIST);
    JSON_EACH (member, reader, json) {
        char *printed = cJSON_PrintUnformatted(member);
        const char *value = arena_copy_text(&test->texts, cJSON_IsString(member) ? member->valuestring : printed);
        free(printed);
        if (cJSON_IsArray(member) || cJSON_IsObject(member)) {
            json_fail(reader, member, ERROR_INVALID, "a filter is one value, which the column must equal");
        } else if (!event_filter_set(&test->filter, arena_copy_text(&test->texts, member->string), value,
                                     reader->error)) {
            if (reader->error->code == ERROR_BAD_QUERY) reader->error->code = ERROR_INVALID;
            json_blame(reader, member);
        }
        if (!test->has_outside || !filter_takes_outside_texts(member->string))
            check_name(reader, member, game_names(game));
    }
    for (int32_t i = 0; i < test->filter.columns.count; i++)
        VEC_PUSH(&test->wanted, read_wanted(test->filter.columns.items[i].value));
    choose_views(test, reader, json, game);
}

void event_test_free(EventTest *test) {
    free(test->filter.columns.items);
    free(test->wanted.items);
    arena_free(&test->texts);
}

static const Wanted *find_wanted(const EventTest *test, const char *column) {
    for (int32_t i = 0; i < test->wanted.count; i++)
        if (!strcmp(test->filter.columns.items[i].column, column)) return &test->wanted.items[i];
    return NULL;
}

/* Another view may have all the columns, and yet never that event. */
void event_test_review(const EventTest *test, const Names *names, const char *pointer, Warnings *warnings) {
    filter_review(&test->filter, names, test->has_outside, pointer, warnings);
    const Wanted *event = find_wanted(test, "event");
    Name name = event ? names_find(names, event->text) : 0;
    int32_t before = warnings->count;
    for (int view = 0; name && view < EVENT_VIEW_COUNT; view++)
        if (!test->filter.view && test->lacks[view] && filter_view_has_event(views[view].name, name))
            warnings_add(warnings, "never_matches", NULL, NULL, "\"%s\" is an event of %s, which has no column \"%s\"",
                         event->text, views[view].name, test->lacks[view]);
    if (warnings->count > before) error_nest(&warnings->items[before].about, "%s", pointer);
}

int32_t event_test_unit(const EventTest *test) {
    const Wanted *unit = find_wanted(test, "unit_id");
    return unit && unit->is_number ? (int32_t)MAX_OF(MIN_OF(unit->thousandths / ONE, INT32_MAX), 0) : 0;
}

typedef struct Visitor {
    void (*visit)(void *context, const PlayedEvent *row);
    void *context;
} Visitor;

static bool cell_is(const PlayedCell *cell, const Wanted *wanted) {
    if (cell->is_number) return wanted->is_number && wanted->thousandths == cell->thousandths;
    return cell->text ? !wanted->is_null && !wanted->is_number && !strcmp(cell->text, wanted->text) : wanted->is_null;
}

static void try_row(const EventTest *test, int view, PlayedEvent *row, Visitor visitor) {
    row->count = 0;
    views[view].describe(row);
    for (const Wanted *wanted = test->wanted.items; wanted && wanted < test->wanted.items + test->wanted.count;
         wanted++)
        if (!cell_is(&row->cells[wanted->places[view]], wanted)) return;
    visitor.visit(visitor.context, row);
}

static void try_event(const EventTest *test, int view, PlayedEvent *row, Visitor visitor) {
    const Event *event = row->event;
    if (views[view].is_log || (event->kind == EVENT_ACTION && event->action.event == WORD_PUSH))
        try_row(test, view, row, visitor);
    for (int32_t i = 0; !views[view].is_log && event->kind == EVENT_DECISION && i < event->decision.step_count; i++) {
        row->step = &game_events(row->game)->steps.items[event->decision.first_step + i];
        row->step_number = i + 1;
        try_row(test, view, row, visitor);
    }
}

static void each_match(const EventTest *test, const Game *game, int64_t match, int64_t seq, Visitor visitor) {
    const Events *events = game_events(game);
    PlayedEvent row;
    row.game = game;
    row.match = match;
    row.tick = state_tick(game_state(game));
    if (!events->list.count || row.tick < test->filter.from || row.tick > test->filter.to) return;
    row.texts[0] = row.texts[1] = (Text){0};
    row.seq = seq;
    for (int32_t i = 0; i < events->list.count; i++) row.seq -= event_has_seq(&events->list.items[i]);
    for (row.event = events->list.items; row.event < events->list.items + events->list.count; row.event++) {
        row.seq += event_has_seq(row.event);
        for (int view = 0; view < EVENT_VIEW_COUNT && (!seq || row.seq > test->filter.after); view++)
            if (test->views >> view & 1 && views[view].kind == row.event->kind) try_event(test, view, &row, visitor);
    }
    text_free(&row.texts[0]);
    text_free(&row.texts[1]);
}

static void add_owner(void *owners, const PlayedEvent *row) {
    VEC_PUSH((EventOwners *)owners, row->owner);
}

void event_test_run(const EventTest *test, const Game *game, int64_t match, int64_t seq, EventOwners *owners) {
    each_match(test, game, match, seq, (Visitor){add_owner, owners});
}

typedef struct Telling {
    EventOwner owner;
    Text *text;
    const Event *event;
} Telling;

/* A step's value may be a point or a list, which is text but no name. */
static void tell_names(void *context, const PlayedEvent *row) {
    Telling *telling = context;
    if (telling->event || row->owner.unit != telling->owner.unit || row->owner.player != telling->owner.player) return;
    telling->event = row->event;
    int told = 0;
    for (const PlayedCell *cell = row->cells; cell < row->cells + row->count; cell++)
        if (cell->text && cell->text != row->texts[0].bytes && cell->text != row->texts[1].bytes)
            text_format(telling->text, "%s%s = %s", told++ ? ", " : "", cell->column, cell->text);
}

const Event *event_test_tell(const EventTest *test, const Game *game, EventOwner owner, Text *text) {
    Telling telling = {owner, text};
    each_match(test, game, 0, 0, (Visitor){tell_names, &telling});
    return telling.event;
}
