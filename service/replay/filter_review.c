#include "replay/filter_review.h"

#include "store/columns.h"

#include <math.h>
#include <stdlib.h>

static const char *number_fault(const ColumnFilter *wanted, ColumnType type) {
    const char *value = wanted->value, *suffix = strrchr(wanted->column, '_');
    char *end;
    double number = strtod(value, &end);
    if (!strcmp(value, "true") || !strcmp(value, "false")) return NULL;
    if (!*value || *end || !strchr("-.0123456789", *value))
        return "holds numbers, and a filter tests only for equality";
    if (number < 1 && ((suffix && !strcmp(suffix, "_id")) || !strcmp(wanted->column, "amount")))
        return "counts from 1, and is null for none";
    return type == COLUMN_INTEGER && number != floor(number) ? "holds whole numbers" : NULL;
}

static const char *group_of(Name name) {
    return name < 0 ? word_specs[-1 - name].group : "";
}

/* The words for events are grouped by their views. */
bool filter_view_has_event(const char *view, Name event) {
    const char *group = group_of(event), *kind = strstr(group, " event");
    return kind && (!view || !strncmp(view, group, (size_t)(kind - group)));
}

/* Some columns hold only the engine's words of one group. */
static bool may_hold(const EventView *view, const char *column, Name name) {
    const char *group = group_of(name);
    if (!strcmp(column, "event")) return filter_view_has_event(view ? view->name : NULL, name);
    if (!strcmp(column, "kind")) return !strcmp(group, "trace step");
    bool is_a_group = !strcmp(column, "status") || !strcmp(column, "mode") || !strcmp(column, "channel");
    return !is_a_group || !strcmp(group, column);
}

/* Offers each value that the column may hold. False if it is free text. */
static bool offer_values(const EventView *view, const char *column, const Names *names, Suggestion *known) {
    static const char *const levels[] = {"unit", "family", "faction"};
    bool is_level = !strcmp(column, "level"), is_name = column_type(column) == COLUMN_NAME;
    for (int i = 0; is_level && i < COUNT_OF(levels); i++) suggestion_offer(known, levels[i]);
    for (Name each = -WORD_COUNT; is_name && each <= names->texts.count; each++)
        if (each && may_hold(view, column, each)) suggestion_offer(known, names_text(names, each));
    return is_level || is_name;
}

static void review_column(const EventFilter *filter, const ColumnFilter *wanted, const Names *names,
                          Warnings *warnings) {
    ColumnType type = column_type(wanted->column);
    const char *fault = type <= COLUMN_REAL ? number_fault(wanted, type) : NULL;
    if (fault)
        warnings_add(warnings, "never_matches", NULL, NULL, "no row has %s = \"%.64s\": the column %s", wanted->column,
                     wanted->value, fault);
    Name name = names_find(names, wanted->value);
    if (type == COLUMN_NAME && name && may_hold(filter->view, wanted->column, name)) return;
    Suggestion known = {.typed = wanted->value};
    if (!offer_values(filter->view, wanted->column, names, &known)) return;
    if (!known.nearest || strcmp(known.nearest, wanted->value) != 0)
        warnings_add(warnings, "never_matches", NULL, NULL, "no row has %s = \"%.64s\"; the nearest known is \"%s\"",
                     wanted->column, wanted->value, known.nearest ? known.nearest : "");
}

bool filter_takes_outside_texts(const char *column) {
    static const char *const columns[] = {"graph",     "node",  "parent_node", "action_node",
                                          "condition", "wrote", "stopped_by"};
    for (int i = 0; i < COUNT_OF(columns); i++)
        if (!strcmp(column, columns[i])) return true;
    return false;
}

void filter_review(const EventFilter *filter, const Names *names, bool has_outside, const char *pointer,
                   Warnings *warnings) {
    if (filter->from > filter->to)
        warnings_add(warnings, "never_matches", NULL, NULL, "no tick is from %d to %d", filter->from, filter->to);
    for (const ColumnFilter *wanted = filter->columns.items;
         wanted && wanted < filter->columns.items + filter->columns.count; wanted++) {
        int32_t before = warnings->count;
        if (strcmp(wanted->value, "null") != 0 && !(has_outside && filter_takes_outside_texts(wanted->column)))
            review_column(filter, wanted, names, warnings);
        if (pointer && warnings->count > before)
            error_nest(&warnings->items[before].about, "%s/%s", pointer, wanted->column);
    }
}
