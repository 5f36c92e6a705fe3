/* A whole state as a document. Tables, fields and names go by their text, and what is 0 is left out, so that it
 * outlasts new fields. A link is the `row` of what it leads to. */
#include "rules/loader.h"

#include <string.h>

enum { KEPT_FORMAT = 1, MOST_KEPT_ROWS = 80 * LIMIT_UNITS, MOST_KEPT_COUNT = 10000000 };

/* Inputs are numbered anew in each match, so what names one is not kept. */
static bool is_kept(int table, const FieldSpec *field) {
    return table != TABLE_VOIDS && field->kind != KIND_VOIDS && strcmp(field->name, "input") != 0;
}

static cJSON *row_document(int table, const int32_t *cells, const Names *names) {
    const TableSpec *spec = &table_specs[table];
    cJSON *row = cJSON_CreateObject();
    cJSON_AddNumberToObject(row, "row", cells[spec->field_count]);
    for (const FieldSpec *field = spec->fields; field < spec->fields + spec->field_count; field++, cells++) {
        if (!*cells || !is_kept(table, field)) continue;
        cJSON_AddItemToObject(row, field->name,
                              field->kind == KIND_NAME ? cJSON_CreateString(names_text(names, *cells))
                                                       : cJSON_CreateNumber(*cells));
    }
    return row;
}

cJSON *kept_state_document(const State *state, const Names *names) {
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "format", KEPT_FORMAT);
    for (int id = 0; id < TABLE_COUNT; id++) {
        const Table *table = &state->tables[id];
        cJSON *rows = table->live && id != TABLE_VOIDS ? cJSON_AddArrayToObject(document, table_specs[id].name) : NULL;
        for (int32_t slot = 0; rows && slot < table->end; slot++)
            if (table_cells(table, slot)[0])
                cJSON_AddItemToArray(rows, row_document(id, table_cells(table, slot), names));
    }
    return document;
}

static void load_cell(const Loader *loader, const cJSON *member, int table, int32_t *cells) {
    const TableSpec *spec = &table_specs[table];
    Names *names = &loader->setup->names;
    int32_t at = 0;
    while (at < spec->field_count && strcmp(spec->fields[at].name, member->string) != 0) at++;
    if (at == spec->field_count) {
        Suggestion suggestion = {.typed = member->string};
        while (at--) suggestion_offer(&suggestion, spec->fields[at].name);
        json_unknown(loader->reader, member, "field", &suggestion);
    } else if (spec->fields[at].kind == KIND_NAME) {
        const char *text = json_text(loader->reader, member, (size_t)LIMIT_LIST * LIMIT_EXPRESSION_BYTES, NULL);
        cells[at] = !text ? 0 : names_find(names, text) ? names_find(names, text) : names_intern(names, text);
    } else if (is_kept(table, &spec->fields[at])) {
        cells[at] = json_int(loader->reader, member, INT32_MIN, INT32_MAX, 0);
    }
}

static void load_rows(const Loader *loader, const cJSON *rows, int id) {
    Reader *reader = loader->reader;
    Table *table = &loader->setup->kept->tables[id];
    int32_t most = id == TABLE_UNITS ? LIMIT_UNITS : MOST_KEPT_ROWS;
    json_list(reader, rows, most);
    JSON_EACH (row, reader, rows) {
        json_table(reader, row, MOST_FIELDS + 1);
        int32_t *cells = table_touch(table, json_int(reader, json_need(reader, row, "row"), 1, most, 1) - 1);
        if (cells[0]) json_fail(reader, json_get(row, "row"), ERROR_INVALID, "this row is given twice");
        JSON_EACH (member, reader, row)
            if (strcmp(member->string, "row") != 0) load_cell(loader, member, id, cells);
    }
    table_recount(table);
}

void load_kept_state(const Loader *loader, const cJSON *node) {
    Reader *reader = loader->reader;
    State *state = loader->setup->kept = state_create();
#define X(constant, name, Row, FIELDS) " " #name
    load_heading(loader, node, "format" STATE_TABLES(X));
#undef X
    for (int id = 0; id < TABLE_COUNT; id++)
        if (id != TABLE_VOIDS) load_rows(loader, json_get(node, table_specs[id].name), id);
    if (reader->failed) return;
    if (!state_check(state, &loader->setup->names, reader->error)) {
        reader->error->code = ERROR_INVALID;
        json_blame(reader, node);
    } else if (state_tick(state) > MOST_KEPT_COUNT || state_globals(state, 1)->last_unit > MOST_KEPT_COUNT) {
        json_fail(reader, node, ERROR_LIMIT, "a kept state's tick and unit ids have a limit of %d", MOST_KEPT_COUNT);
    } else if (state_tick(state) >= loader->setup->max_ticks || state_globals(state, 1)->end_reason) {
        json_fail(reader, node, ERROR_INVALID,
                  "the match would be over at once: this state is of tick %d, and \"max_ticks\" is %d",
                  state_tick(state), loader->setup->max_ticks);
    }
}
