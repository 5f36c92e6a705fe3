#include "base/writer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <unistr.h>

enum { NUMBER_BYTES = 32, SHORT_BYTES = 32 };

static const char hex_digits[] = "0123456789abcdef";

static bool is_plain(uint8_t byte) {
    return byte >= 0x20 && byte < 0x7F && byte != '"' && byte != '\\';
}

/* Nearly all keys and names are short, and made of lower-case letters and underscores. Writes such
 * a one in quotes, and gives its end; for any other, NULL. It needs room for SHORT_BYTES + 2. */
static inline char *put_simple(char *at, const char *string) {
    size_t length = 0;
    for (; length < SHORT_BYTES && (signed char)string[length] > '\\'; length++) at[length + 1] = string[length];
    at[0] = at[length + 1] = '"';
    return string[length] ? NULL : at + length + 2;
}

/* Adds the character at `at`, which is not plain, and gives the number of bytes that it took. Every
 * control is escaped, since JSON is often printed to a terminal. */
static int add_special(Text *text, const uint8_t *at, const uint8_t *end) {
    static const char brief[0xA0] = {['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    ucs4_t letter;
    int size = u8_mbtouc(&letter, at, (size_t)(end - at));
    if (letter < sizeof brief && brief[letter])
        text_add(text, (char[]){'\\', brief[letter]}, 2);
    else if (text_is_control(letter))
        text_format(text, "\\u%04x", letter);
    else
        text_advance(text, (size_t)u8_uctomb((uint8_t *)text_reserve(text, 4), letter, 4));
    return size;
}

static void add_quoted(Text *text, const void *bytes, size_t length) {
    const uint8_t *at = bytes, *end = at + length;
    text_add_byte(text, '"');
    while (at < end) {
        const uint8_t *run = at;
        while (at < end && is_plain(*at)) at++;
        text_add(text, run, (size_t)(at - run));
        if (at < end) at += add_special(text, at, end);
    }
    text_add_byte(text, '"');
}

static char *put_odd_key(Text *text, const char *end, const char *key) {
    text_advance(text, (size_t)(end - text->bytes) - text->length);
    add_quoted(text, key, strlen(key));
    return text_reserve(text, SHORT_BYTES + 4);
}

/* Writes what stands before a value, and gives the place for a short one. end_value must follow. */
static inline char *begin_short(Writer *writer, const char *key) {
    char *at = text_reserve(writer->text, 2 * (SHORT_BYTES + 4));
    *at = ',';
    at += writer->needs_comma;
    writer->needs_comma = true;
    if (!key) return at;
    char *end = put_simple(at, key);
    if (!end) end = put_odd_key(writer->text, at, key);
    *end = ':';
    return end + 1;
}

static inline Text *end_value(const Writer *writer, char *end) {
    writer->text->length = (size_t)(end - writer->text->bytes);
    *end = '\0';
    return writer->text;
}

/* For a value of any length, which is then appended. */
static Text *begin_value(Writer *writer, const char *key) {
    return end_value(writer, begin_short(writer, key));
}

static void begin_nested(Writer *writer, const char *key, char opener, char closer) {
    if (writer->depth == WRITER_MOST_DEPTH) abort();
    char *at = begin_short(writer, key);
    *at = opener;
    end_value(writer, at + 1);
    writer->closers[writer->depth++] = closer;
    writer->needs_comma = false;
}

void writer_object(Writer *writer, const char *key) {
    begin_nested(writer, key, '{', '}');
}

void writer_array(Writer *writer, const char *key) {
    begin_nested(writer, key, '[', ']');
}

void writer_end(Writer *writer) {
    if (!writer->depth) abort();
    text_add_byte(writer->text, writer->closers[--writer->depth]);
    writer->needs_comma = true;
}

void writer_raw(Writer *writer, const char *key, const char *json) {
    Text *text = begin_value(writer, key);
    const uint8_t *at = (const uint8_t *)(json ? json : "null"), *end = at + strlen((const char *)at);
    for (bool in_string = false; at < end;) {
        const uint8_t *run = at;
        for (; *at >= 0x20 && *at < 0x7F; at++) {
            in_string ^= *at == '"';
            at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
        }
        text_add(text, run, (size_t)(at - run));
        if (at < end) at += in_string ? add_special(text, at, end) : 1;
    }
}

void writer_null(Writer *writer, const char *key) {
    end_value(writer, stpcpy(begin_short(writer, key), "null"));
}

void writer_bool(Writer *writer, const char *key, bool value) {
    writer_raw(writer, key, value ? "true" : "false");
}

static uint64_t magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static inline char *put_decimal(char *at, bool negative, uint64_t whole, uint64_t thousandths) {
    if (negative) *at++ = '-';
    for (uint64_t rest = whole; rest >= 10; rest /= 10) at++;
    char *digit = at++;
    do *digit-- = (char)('0' + whole % 10);
    while (whole /= 10);
    if (thousandths) *at++ = '.';
    for (; thousandths; thousandths = thousandths % 100 * 10) *at++ = (char)('0' + thousandths / 100);
    return at;
}

void writer_int(Writer *writer, const char *key, int64_t value) {
    end_value(writer, put_decimal(begin_short(writer, key), value < 0, magnitude(value), 0));
}

void writer_int_or_null(Writer *writer, const char *key, int64_t value) {
    if (value)
        writer_int(writer, key, value);
    else
        writer_null(writer, key);
}

void writer_fixed(Writer *writer, const char *key, int64_t thousandths) {
    uint64_t size = magnitude(thousandths);
    end_value(writer, put_decimal(begin_short(writer, key), thousandths < 0, size / 1000, size % 1000));
}

void writer_real(Writer *writer, const char *key, double value) {
    /* Most are positions, in whole thousandths. */
    int64_t thousandths = fabs(value) < 1e9 ? llround(value * 1000) : 0;
    if (thousandths && (double)thousandths / 1000 == value) {
        writer_fixed(writer, key, thousandths);
        return;
    }
    char number[NUMBER_BYTES] = "null";
    for (int digits = DBL_DIG; isfinite(value) && digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number, sizeof number, "%.*g", digits, value);
        if (strtod(number, NULL) == value) break;
    }
    writer_raw(writer, key, number);
}

void writer_hash(Writer *writer, const char *key, uint64_t hash) {
    char digits[16];
    for (int i = 15; i >= 0; i--, hash >>= 4) digits[i] = hex_digits[hash & 15];
    writer_string_bytes(writer, key, digits, sizeof digits);
}

void writer_string_bytes(Writer *writer, const char *key, const void *bytes, size_t length) {
    if (bytes)
        add_quoted(begin_value(writer, key), bytes, length);
    else
        writer_null(writer, key);
}

void writer_string(Writer *writer, const char *key, const char *string) {
    if (!string) {
        writer_null(writer, key);
        return;
    }
    char *at = begin_short(writer, key), *end = put_simple(at, string);
    end_value(writer, end ? end : at);
    if (!end) add_quoted(writer->text, string, strlen(string));
}
