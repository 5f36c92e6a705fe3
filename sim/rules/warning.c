#include "debrief/warning.h"

enum { MOST_WARNINGS = 64 };

void warnings_add(Warnings *warnings, const char *code, const cJSON *root, const cJSON *node, const char *format, ...) {
    if (!warnings || warnings->count == MOST_WARNINGS) return;
    Warning warning = {code};
    va_list arguments;
    va_start(arguments, format);
    error_format_list(&warning.about, ERROR_NONE, format, arguments);
    va_end(arguments);
    json_blame(&(Reader){root, &warning.about, false}, node);
    VEC_PUSH(warnings, warning);
}

void warnings_append(Warnings *warnings, const Warnings *more) {
    for (int32_t i = 0; warnings && i < more->count && warnings->count < MOST_WARNINGS; i++)
        VEC_PUSH(warnings, more->items[i]);
}
