#include "explain/phrase.h"

#include <ctype.h>
#include <stdlib.h>

bool record_open(Record *record, Db *db, int64_t match, Error *error) {
    *record = (Record){.db = db, .match = match};
    outside_texts_load(&record->outside, db, match);
    return tape_open(&record->tape, db, match, error);
}

bool record_close(Record *record, bool ok, Error *error) {
    tape_close(&record->tape);
    outside_texts_free(&record->outside);
    cJSON_Delete(record->rules);
    arena_free(&record->arena);
    return db_ok(record->db, error) && ok;
}

void record_load_rules(Record *record, int32_t tick) {
    char *body = db_text(record->db,
                         "SELECT body FROM span_row LEFT JOIN document_row ON hash = rules_hash"
                         " WHERE match_id = ? AND from_tick <= ? ORDER BY from_tick DESC LIMIT 1",
                         "li", record->match, tick);
    cJSON_Delete(record->rules);
    record->rules = body ? cJSON_Parse(body) : NULL;
    free(body);
}

const cJSON *record_rule(const Record *record, const char *table, const char *name) {
    return json_get(json_get(record->rules, table), name);
}

const char *record_text(const Record *record, Name name) {
    return name >= NAME_OUTSIDE ? outside_text(&record->outside, name) : names_text(&record->tape.names, name);
}

const char *record_name(const Record *record, Name name) {
    const char *text = record_text(record, name);
    return text ? text : "";
}

Arguments query_arguments(Query *query, int column) {
    return (Arguments){query_int32(query, column),     query_int32(query, column + 1), query_int32(query, column + 2),
                       query_int32(query, column + 3), query_int32(query, column + 4), query_int32(query, column + 5)};
}

const char *phrase_keep(Record *record, Text *text) {
    const char *kept = arena_copy_text(&record->arena, text_string(text));
    text_free(text);
    return kept;
}

const char *phrase(Record *record, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return phrase_keep(record, &text);
}

const char *phrase_opening(Record *record, const char *text) {
    char *copy = arena_copy_text(&record->arena, text);
    *copy = (char)toupper((unsigned char)*copy);
    return copy;
}

bool record_find_unit(Record *record, int64_t unit, int32_t *player, Error *error) {
    *player = (int32_t)db_int(record->db, "SELECT player + 1 FROM unit_row WHERE match_id = ? AND unit_id = ?", "ll",
                              record->match, unit) -
              1;
    return *player >= 0 ||
           error_set(error, ERROR_NOT_FOUND, "match %lld has no unit %lld; its highest unit id is %lld",
                     (long long)record->match, (long long)unit,
                     (long long)db_int(record->db, "SELECT max(unit_id) FROM unit_row WHERE match_id = ?", "l",
                                       record->match));
}

Name record_unit_type(Record *record, int32_t unit) {
    return (Name)db_int(record->db, "SELECT type FROM unit_row WHERE match_id = ? AND unit_id = ?", "li", record->match,
                        unit);
}

const char *phrase_unit(Record *record, int32_t unit) {
    Name type = record_unit_type(record, unit);
    if (record->present)
        EACH_ROW (const Unit, living, record->present, TABLE_UNITS)
            if (living->id == unit) type = living->type;
    return phrase(record, "%s %d", type ? record_name(record, type) : "unit", unit);
}

const char *phrase_count(Record *record, int64_t count, const char *noun) {
    return phrase(record, "%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}

const char *phrase_action(Record *record, Name action, Arguments arguments) {
    Text given = {0};
    bool is_placed = arguments.target && arguments.type == record_unit_type(record, arguments.target);
    if (arguments.amount) text_format(&given, "%d", arguments.amount);
    if (arguments.type && !is_placed)
        text_format(&given, "%s%s", given.length ? " " : "", record_name(record, arguments.type));
    if (arguments.target) text_format(&given, "%s%s", given.length ? ", " : "", phrase_unit(record, arguments.target));
    if (arguments.has_point && !is_placed) {
        if (given.length) text_add_string(&given, arguments.target ? ", point " : " at ");
        writer_fixed(&(Writer){.text = &given}, NULL, arguments.x);
        text_add_string(&given, ", ");
        writer_fixed(&(Writer){.text = &given}, NULL, arguments.y);
    }
    const char *name = record_name(record, action);
    return given.length ? phrase(record, "%s(%s)", name, phrase_keep(record, &given)) : name;
}

const char *phrase_reason(Record *record, Name reason) {
    const WordSpec *word = reason < 0 && reason >= -WORD_COUNT ? &word_specs[-1 - reason] : NULL;
    /* The rules borrow `done` for their own exits, where the engine's meaning would be false. */
    if (!word || reason == WORD_DONE || strcmp(word->group, "reason") != 0) return record_name(record, reason);
    return phrase(record, "%s (%s)", word->text, word->meaning);
}

/* The length of the first part of a list whose parts may hold commas in brackets. */
static int part_length(const char *list) {
    int length = 0;
    for (int depth = 0; list[length] && (depth || list[length] != ','); length++)
        depth += (list[length] == '(') - (list[length] == ')');
    return length;
}

const char *phrase_cause(Record *record, Name cause) {
    const char *part = record_name(record, cause);
    Text held = {0}, picks = {0};
    while (*part && strcmp(part, "always") != 0) {
        int length = part_length(part);
        const char *equals = memmem(part, (size_t)length, " = ", 3);
        int key = equals ? (int)(equals - part) : 0, source = length - key - 3;
        if (!equals)
            text_format(&held, "%s`%.*s`", held.length ? " and " : "", length, part);
        else if (key != source || strncmp(part, equals + 3, (size_t)key) != 0) /* else it is just handed down */
            text_format(&picks, "%sits %.*s from `%.*s`", picks.length ? " and " : "", key, part, source, equals + 3);
        part += length;
        part += strspn(part, ", ");
    }
    const char *because = held.length ? phrase(record, " because %s held", phrase_keep(record, &held)) : "";
    return picks.length ? phrase(record, "%s, taking %s", because, phrase_keep(record, &picks)) : because;
}

const char *phrase_conditions(Record *record, const cJSON *rule) {
    const cJSON *conditions = json_get(rule, "if"), *condition;
    if (cJSON_IsString(conditions)) return phrase(record, "`%s`", conditions->valuestring);
    Text text = {0};
    cJSON_ArrayForEach (condition, conditions)
        if (cJSON_IsString(condition)) text_format(&text, "%s`%s`", text.length ? " and " : "", condition->valuestring);
    return phrase_keep(record, &text);
}

const char *phrase_joint(int32_t index, int32_t count, const char *last) {
    return !index ? "" : index + 1 < count ? ", " : last;
}
