#include "replay/filter_review.h"

#include "store/columns.h"

#include <math.h>
#include <stdlib.h>

static const char *number_fault(const char *value, ColumnType type) {
    char *end;
    double number = strtod(value, &end);
    if (!strcmp(value, "true") || !strcmp(value, "false")) return NULL;
    if (!*value || *end || !strchr("-.0123456789", *value))
        return "holds numbers, and a filter tests only for equality";
    return type == COLUMN_INTEGER && number != floor(number) ? "holds whole numbers" : NULL;
}

/* The engine's words for events are grouped by their views. */
static bool has_event(const EventView *view, Name event) {
    const char *group = event < 0 ? word_specs[-1 - event].group : "";
    const char *kind = strstr(group, " event");
    return event > 0 || (kind && (!view || !strncmp(view->name, group, (size_t)(kind - group))));
}

static void review_column(const EventFilter *filter, const ColumnFilter *wanted, const Names *names,
                          Warnings *warnings) {
    ColumnType type = column_type(wanted->column);
    const char *fault = type <= COLUMN_REAL ? number_fault(wanted->value, type) : NULL;
    if (fault)
        warnings_add(warnings, "never_matches", NULL, NULL, "no row has %s = \"%.64s\": the column %s", wanted->column,
                     wanted->value, fault);
    if (type != COLUMN_NAME) return;
    bool is_event = !strcmp(wanted->column, "event");
    Name name = names_find(names, wanted->value);
    if (name && (!is_event || has_event(filter->view, name))) return;
    Suggestion known = {.typed = wanted->value};
    for (Name each = -WORD_COUNT; each <= (is_event ? 0 : names->texts.count); each++)
        if (each && (!is_event || has_event(filter->view, each))) suggestion_offer(&known, names_text(names, each));
    warnings_add(warnings, "never_matches", NULL, NULL, "no row has %s = \"%.64s\"; the nearest known is \"%s\"",
                 wanted->column, wanted->value, known.nearest ? known.nearest : "");
}

void filter_review(const EventFilter *filter, const Names *names, const char *pointer, Warnings *warnings) {
    if (filter->from > filter->to)
        warnings_add(warnings, "never_matches", NULL, NULL, "no tick is from %d to %d", filter->from, filter->to);
    for (const ColumnFilter *wanted = filter->columns.items;
         wanted && wanted < filter->columns.items + filter->columns.count; wanted++) {
        int32_t before = warnings->count;
        if (strcmp(wanted->value, "null") != 0) review_column(filter, wanted, names, warnings);
        if (pointer && warnings->count > before)
            error_nest(&warnings->items[before].about, "%s/%s", pointer, wanted->column);
    }
}
