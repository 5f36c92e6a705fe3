#include "ask/values.h"

enum { MOST_ITEMS_TOLD = 3, MOST_PARTS_TOLD = 8 };

const char *const value_type_names[VALUE_ANY] = {"truth", "number", "name", "unit", "point", "group", "points"};

static ValueType item_type(ValueType list) {
    return list == VALUE_GROUP ? VALUE_UNIT : VALUE_POINT;
}

void value_write(Values values, ValueType type, Value value, Writer *writer, const char *key) {
    switch (type) {
    case VALUE_TRUTH: writer_bool(writer, key, value); return;
    case VALUE_NUMBER: writer_fixed(writer, key, value); return;
    case VALUE_NAME: writer_string(writer, key, names_text(game_names(values.game), (Name)value)); return;
    case VALUE_UNIT: writer_int_or_null(writer, key, value); return;
    default: break;
    }
    if (type == VALUE_POINT && !value) {
        writer_null(writer, key);
        return;
    }
    writer_array(writer, key);
    if (type == VALUE_POINT) writer_fixed(writer, NULL, value_point(value).x);
    if (type == VALUE_POINT) writer_fixed(writer, NULL, value_point(value).y);
    for (int32_t i = 0; type != VALUE_POINT && i < value_list_count(value); i++)
        value_write(values, item_type(type), values.lists[value_list_first(value) + i], writer, NULL);
    writer_end(writer);
}

static void tell_list(Values values, ValueType type, Value list, Text *text) {
    int32_t count = value_list_count(list);
    if (count > MOST_ITEMS_TOLD) text_format(text, "%d %s", count, type == VALUE_GROUP ? "units" : "points");
    for (int32_t i = 0; count <= MOST_ITEMS_TOLD && i < count; i++) {
        if (i) text_add_string(text, " and ");
        value_tell(values, item_type(type), values.lists[value_list_first(list) + i], text);
    }
}

void value_tell(Values values, ValueType type, Value value, Text *text) {
    static const char *const nothings[VALUE_ANY] = {"false", "0", "nothing", "nobody", "nowhere", "none", "none"};
    const Names *names = game_names(values.game);
    if (!value) {
        text_add_string(text, nothings[type]);
    } else if (type == VALUE_NAME) {
        text_add_string(text, names_text(names, (Name)value));
    } else if (type == VALUE_UNIT) {
        const Unit *unit = game_unit(values.game, (int32_t)value);
        text_format(text, "%s %d", unit ? names_text(names, unit->type) : "unit", (int32_t)value);
    } else if (type == VALUE_POINT) {
        text_format(text, "(%.7g, %.7g)", value_point(value).x / (double)ONE, value_point(value).y / (double)ONE);
    } else if (type >= VALUE_GROUP) {
        tell_list(values, type, value, text);
    } else {
        value_write(values, type, value, &(Writer){.text = text}, NULL);
    }
}

void parts_write(const Game *game, const Tracer *tracer, const Check *check, Writer *writer) {
    for (int32_t i = 0; i < check->part_count; i++) {
        const Part *part = &tracer->parts.items[check->first_part + i];
        writer_object(writer, NULL);
        writer_string(writer, "text", part->text);
        writer_string(writer, "type", value_type_names[part->type]);
        value_write(values_of(game, tracer), part->type, part->value, writer, "value");
        writer_end(writer);
    }
}

/* A comparison says nothing that its two sides do not. */
static bool is_comparison(const Part *part) {
    int depth = 0;
    for (const char *at = part->text; *at && part->type == VALUE_TRUTH; at++) {
        depth += (*at == '(') - (*at == ')');
        if (!depth && strchr(" <>=", *at)) return true;
    }
    return false;
}

void parts_tell(const Game *game, const Tracer *tracer, const Check *check, Text *text) {
    const char *whole = names_text(game_names(game), check->text);
    int32_t told = 0;
    for (int32_t i = 0; i < check->part_count && told < MOST_PARTS_TOLD; i++) {
        const Part *part = &tracer->parts.items[check->first_part + i];
        if ((whole && !strcmp(part->text, whole)) || !strcmp(part->text, "it") || !strcmp(part->text, "self")) continue;
        if (is_comparison(part)) continue;
        text_format(text, "%s%s = ", told++ ? ", " : " (", part->text);
        value_tell(values_of(game, tracer), part->type, part->value, text);
    }
    if (told) text_add_byte(text, ')');
}
