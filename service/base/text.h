/* A growable run of bytes, for text or binary data. All zeros is an empty one. Once `bytes` is
 * not NULL, `bytes[length]` is NUL. */
#pragma once

#include "debrief/error.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

typedef struct Text {
    char *bytes;
    size_t length, capacity;
} Text;

void text_grow(Text *text, size_t extra);

/* Gives room for `extra` bytes at the end. Write some of them, then call text_advance. */
static inline char *text_reserve(Text *text, size_t extra) {
    if (text->capacity - text->length <= extra) text_grow(text, extra);
    return text->bytes + text->length;
}

static inline void text_advance(Text *text, size_t written) {
    text->length += written;
    text->bytes[text->length] = '\0';
}

/* `bytes` must not point into `text`. */
static inline void text_add(Text *text, const void *bytes, size_t length) {
    char *end = text_reserve(text, length);
    if (length) memcpy(end, bytes, length);
    text_advance(text, length);
}

static inline void text_add_byte(Text *text, int byte) {
    *text_reserve(text, 1) = (char)byte;
    text_advance(text, 1);
}

static inline void text_add_string(Text *text, const char *string) {
    text_add(text, string, strlen(string));
}

/* Never NULL. */
static inline const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

/* Both append. */
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

/* Shortens the text to at most `length` bytes, and keeps its memory. */
void text_truncate(Text *text, size_t length);

/* Leaves it empty and ready for use. */
void text_free(Text *text);

/* Whether a terminal would obey the character, and not show it: C0, DEL, C1, the marks that turn the
 * direction of writing, and the separators of lines. All of them are below U+10000. */
bool text_is_control(uint32_t letter);

/* Users' text made safe for a terminal: controls and invalid UTF-8 become escapes such as \n, \x1b and \u202e. */
void text_add_escaped(Text *text, const char *string);
void text_print_escaped(FILE *stream, const char *string);
