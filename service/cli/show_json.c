#include "cli/show.h"

#include "base/writer.h"

#include <stdlib.h>

enum { LINE_BYTES = 120, INDENT = 2 };

static void add_scalar(const cJSON *value, Text *out) {
    char *printed = cJSON_PrintUnformatted(value);
    writer_raw(&(Writer){.text = out}, NULL, printed);
    free(printed);
}

static void add_key(const cJSON *container, const cJSON *member, Text *out) {
    if (!cJSON_IsObject(container)) return;
    add_scalar(&(cJSON){.type = cJSON_String, .valuestring = member->string}, out);
    text_add_string(out, ": ");
}

/* Gives up, with false, once the text is longer than `end`. */
static bool add_on_one_line(const cJSON *value, size_t end, Text *out) {
    if (!value->child) {
        add_scalar(value, out);
        return out->length <= end;
    }
    text_add_byte(out, cJSON_IsObject(value) ? '{' : '[');
    for (const cJSON *child = value->child; child; child = child->next) {
        add_key(value, child, out);
        if (!add_on_one_line(child, end, out)) return false;
        if (child->next) text_add_string(out, ", ");
    }
    text_add_byte(out, cJSON_IsObject(value) ? '}' : ']');
    return out->length <= end;
}

/* `line` is where the line in hand starts. A document, and a map's rows, are always spread out. */
static void add_value(const cJSON *value, int depth, size_t line, Text *out) {
    size_t start = out->length;
    bool spreads = value->child && (!depth || (depth == 1 && value->string && !strcmp(value->string, "rows")));
    if (!spreads && (add_on_one_line(value, line + LINE_BYTES, out) || !value->child)) return;
    text_truncate(out, start);
    text_add_string(out, cJSON_IsObject(value) ? "{\n" : "[\n");
    for (const cJSON *child = value->child; child; child = child->next) {
        line = out->length;
        text_format(out, "%*s", INDENT * (depth + 1), "");
        add_key(value, child, out);
        add_value(child, depth + 1, line, out);
        text_add_string(out, child->next ? ",\n" : "\n");
    }
    text_format(out, "%*s%c", INDENT * depth, "", cJSON_IsObject(value) ? '}' : ']');
}

void show_json(const cJSON *document, Text *out) {
    add_value(document, 0, out->length, out);
    text_add_byte(out, '\n');
}
