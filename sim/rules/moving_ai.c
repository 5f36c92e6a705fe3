#include "debrief/moving_ai.h"

#include "debrief/limits.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

typedef struct Lines {
    const char *rest, *text;
    size_t length;
    int number;
} Lines;

static const char *skip_mark(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) ? text : text + 3;
}

/* Moves to the next line that is not blank, without the blanks around it. */
static bool next_line(Lines *lines) {
    while (*lines->rest) {
        lines->text = lines->rest + strspn(lines->rest, " \t");
        lines->length = strcspn(lines->text, "\r\n");
        lines->rest = lines->text + lines->length;
        lines->rest += *lines->rest == '\r';
        lines->rest += *lines->rest == '\n';
        lines->number++;
        while (lines->length && strchr(BLANKS, lines->text[lines->length - 1])) lines->length--;
        if (lines->length) return true;
    }
    return false;
}

static bool starts_with(const Lines *lines, const char *word) {
    return !strncmp(lines->text, word, strlen(word));
}

bool moving_ai_recognises(const char *text) {
    Lines lines = {.rest = skip_mark(text)};
    return next_line(&lines) &&
           (starts_with(&lines, "type") || starts_with(&lines, "height") || starts_with(&lines, "width"));
}

static bool read_side(const Lines *lines, const char *word, long *side, Error *error) {
    char *end = NULL;
    *side = strtol(lines->text + strlen(word), &end, 10);
    if (end != lines->text + lines->length || *side < 1)
        return error_set(error, ERROR_BAD_MAP, "line %d: the %s must be a whole number from 1", lines->number, word);
    return *side <= LIMIT_MAP_SIDE || error_set(error, ERROR_LIMIT, "line %d: the %s is over the limit of %d",
                                                lines->number, word, LIMIT_MAP_SIDE);
}

static bool read_header(Lines *lines, long *width, long *height, Error *error) {
    while (next_line(lines)) {
        if (starts_with(lines, "width") || starts_with(lines, "height")) {
            bool wide = lines->text[0] == 'w';
            if (!read_side(lines, wide ? "width" : "height", wide ? width : height, error)) return false;
        } else if (lines->length == 3 && starts_with(lines, "map") && *width && *height) {
            return true;
        } else if (!starts_with(lines, "type")) {
            break;
        }
    }
    return error_set(error, ERROR_BAD_MAP,
                     "line %d: expected the header lines \"type octile\", \"height H\", \"width W\" and \"map\"%s",
                     lines->number, lines->number == 1 ? "; with curl, --data-binary keeps the line breaks" : "");
}

static bool read_rows(Lines *lines, long width, long height, cJSON *rows, Error *error) {
    char row[LIMIT_MAP_SIDE + 1];
    for (long y = 0; y < height; y++) {
        if (!next_line(lines))
            return error_set(error, ERROR_BAD_MAP, "the file ends after %ld rows, but its height is %ld", y, height);
        size_t known = strspn(lines->text, ".GS#@OTW");
        if (known < lines->length)
            return error_set(error, ERROR_BAD_MAP, "line %d, column %zu: neither ground (. G S) nor wall (@ O T W)",
                             lines->number, known + 1);
        if (known != (size_t)width)
            return error_set(error, ERROR_BAD_MAP, "line %d has %zu tiles, but the width is %ld", lines->number, known,
                             width);
        memcpy(row, lines->text, known);
        row[known] = '\0';
        cJSON_AddItemToArray(rows, cJSON_CreateString(row));
    }
    return !next_line(lines) ||
           error_set(error, ERROR_BAD_MAP, "line %d: more rows than the height of %ld", lines->number, height);
}

cJSON *moving_ai_parse(const char *text, size_t length, Error *error) {
    Lines lines = {.rest = skip_mark(text)};
    long width = 0, height = 0;
    cJSON *map = cJSON_CreateObject();
    bool is_text = strlen(text) == length || error_set(error, ERROR_BAD_MAP, "a NUL byte; save the map as plain text");
    if (is_text && read_header(&lines, &width, &height, error) &&
        read_rows(&lines, width, height, cJSON_AddArrayToObject(map, "rows"), error))
        return map;
    cJSON_Delete(map);
    return NULL;
}
