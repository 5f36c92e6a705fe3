/* Writes compact JSON at the end of a Text, commas included.
 *
 *     Writer writer = {.text = &text};
 *     writer_object(&writer, NULL);
 *     writer_int(&writer, "tick", 40);
 *     writer_end(&writer);
 *
 * `key` names a member of an object. It is NULL in an array, and for the outermost value. */
#pragma once

#include "base/text.h"

enum { WRITER_MOST_DEPTH = 64 };

/* A page of a list ends with the item that takes it to this size. */
enum { PAGE_BYTES = 4 << 20 };

typedef struct Writer {
    Text *text;
    bool needs_comma;
    int depth;
    char closers[WRITER_MOST_DEPTH]; /* the bracket that ends each open object or array */
} Writer;

void writer_object(Writer *writer, const char *key);
void writer_array(Writer *writer, const char *key);

/* Ends the innermost open object or array. */
void writer_end(Writer *writer);

void writer_null(Writer *writer, const char *key);
void writer_bool(Writer *writer, const char *key, bool value);
void writer_int(Writer *writer, const char *key, int64_t value);

/* For ids: 0 gives null. */
void writer_int_or_null(Writer *writer, const char *key, int64_t value);

/* As the shortest decimal: 4250 gives 4.25, and 4000 gives 4. */
void writer_fixed(Writer *writer, const char *key, int64_t thousandths);

/* With enough digits to read back exactly. Infinity and NaN give null. */
void writer_real(Writer *writer, const char *key, double value);

/* A string of 16 hex digits. */
void writer_hash(Writer *writer, const char *key, uint64_t hash);

/* NULL gives null. Invalid UTF-8 becomes U+FFFD. */
void writer_string(Writer *writer, const char *key, const char *string);
void writer_string_bytes(Writer *writer, const char *key, const void *bytes, size_t length);

/* A value that is JSON already. NULL gives null. It keeps its meaning, but comes out on one line, with the controls in
 * its strings escaped. */
void writer_raw(Writer *writer, const char *key, const char *json);
