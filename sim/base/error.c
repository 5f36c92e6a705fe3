#include "debrief/error.h"

#include "debrief/memory.h"

#include <stdio.h>
#include <string.h>

enum { COMPARED_BYTES = 64 };

const ErrorSpec error_specs[ERROR_CODE_COUNT] = {{"none", 200, "No error"},
#define X(constant, code, status, title) {code, status, title},
                                                 ERROR_CODES(X)
#undef X
};

/* Formats `format` followed by `tail`, which may be `text` itself. */
__attribute__((format(printf, 3, 0))) static void compose(char *text, size_t size, const char *format,
                                                          va_list arguments, const char *tail) {
    char joined[2 * sizeof(Error)];
    vsnprintf(joined, sizeof(Error), format, arguments);
    size_t length = strlen(joined);
    snprintf(joined + length, sizeof joined - length, "%s", tail);
    length = MIN_OF(strlen(joined), size - 1);
    while (length && (joined[length] & 0xC0) == 0x80) length--; /* never cut a character in two */
    memcpy(text, joined, length);
    text[length] = '\0';
}

void error_format_list(Error *error, ErrorCode code, const char *format, va_list arguments) {
    compose(error->detail, sizeof error->detail, format, arguments, "");
    error->code = code;
    error->has_pointer = false;
    error->pointer[0] = '\0';
}

void error_format(Error *error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_format_list(error, code, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error->detail, sizeof error->detail, format, arguments, error->detail);
    va_end(arguments);
}

void error_nest(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error->pointer, sizeof error->pointer, format, arguments, error->pointer);
    va_end(arguments);
    error->has_pointer = true;
}

bool error_unnest(Error *error, const char *format, ...) {
    char path[sizeof error->pointer];
    va_list arguments;
    va_start(arguments, format);
    compose(path, sizeof path, format, arguments, "");
    va_end(arguments);
    const char *rest = error->pointer + strlen(path);
    if (strncmp(error->pointer, path, strlen(path)) != 0 || (*rest && *rest != '/')) return false;
    memmove(error->pointer, rest, strlen(rest) + 1);
    return true;
}

static char folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter + ('a' - 'A')) : letter;
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the case. */
static int32_t edit_distance(const char *a, const char *b) {
    uint8_t cost[COMPARED_BYTES + 1][COMPARED_BYTES + 1];
    int i = 0, j = 0;
    for (;; i++) {
        for (j = 0;; j++) {
            int best = i + j;
            if (i && j) {
                best = cost[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
                best = MIN_OF(best, MIN_OF(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN_OF(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
            if (!b[j] || j == COMPARED_BYTES) break;
        }
        if (!a[i] || i == COMPARED_BYTES) return cost[i][j];
    }
}

void suggestion_offer(Suggestion *suggestion, const char *known) {
    int32_t edits = edit_distance(suggestion->typed, known);
    if (suggestion->nearest && edits >= suggestion->edits) return;
    suggestion->nearest = known;
    suggestion->edits = edits;
}

bool error_unknown(Error *error, ErrorCode code, const char *what, const Suggestion *suggestion) {
    if (!suggestion->nearest)
        return error_set(error, code, "unknown %s \"%s\"; none is defined", what, suggestion->typed);
    error_format(error, code, "%s", suggestion->typed);
    if (strlen(error->detail) > 200) error_format(error, code, "(a very long name)");
    bool is_far = 2 * (size_t)suggestion->edits > strlen(suggestion->typed) + 1;
    return error_set(error, code, "unknown %s \"%s\"; %sthe nearest known is \"%s\"", what, error->detail,
                     is_far ? "none is like it, though " : "", suggestion->nearest);
}
