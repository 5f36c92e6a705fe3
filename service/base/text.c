#include "base/text.h"

#include "debrief/memory.h"

#include <stdlib.h>
#include <unictype.h>
#include <unistr.h>

enum { FIRST_CAPACITY = 64, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

void text_grow(Text *text, size_t extra) {
    if (extra > PTRDIFF_MAX) abort();
    text->capacity = MAX_OF(text->length + extra + 1, MAX_OF(2 * text->capacity, FIRST_CAPACITY));
    text->bytes = memory_resize(text->bytes, text->capacity);
    text->bytes[text->length] = '\0';
}

void text_format_list(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char *end = text_reserve(text, 0);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(end, room, format, arguments);
    if (length < 0) abort();
    if ((size_t)length >= room) vsnprintf(text_reserve(text, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
    text_advance(text, (size_t)length);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

void text_truncate(Text *text, size_t length) {
    if (length >= text->length) return;
    text->length = length;
    text->bytes[length] = '\0';
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

bool text_is_control(uint32_t letter) {
    return letter < 0x20 || (letter >= 0x7F && letter < 0xA0) || letter == LINE_SEPARATOR ||
           letter == PARAGRAPH_SEPARATOR || uc_is_property_bidi_control(letter);
}

void text_add_escaped(Text *text, const char *string) {
    const uint8_t *at = (const uint8_t *)string, *end = at + strlen(string);
    while (at < end) {
        ucs4_t letter;
        int size = u8_mbtoucr(&letter, at, (size_t)(end - at));
        if (letter == '\n' || letter == '\r' || letter == '\t')
            text_format(text, "\\%c", letter == '\n' ? 'n' : letter == '\r' ? 'r' : 't');
        else if (size < 0 || letter < 0x20 || letter == 0x7F)
            text_format(text, "\\x%02x", *at);
        else if (text_is_control(letter))
            text_format(text, "\\u%04x", letter);
        else
            text_add(text, at, (size_t)size);
        at += MAX_OF(size, 1);
    }
}

void text_print_escaped(FILE *stream, const char *string) {
    Text escaped = {0};
    text_add_escaped(&escaped, string);
    fputs(text_string(&escaped), stream);
    text_free(&escaped);
}
