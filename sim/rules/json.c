#include "debrief/json.h"

#include "debrief/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { KEY_LIST_BYTES = 512 };

static void nest_key(Error *error, const char *key) {
    char escaped[sizeof error->pointer];
    size_t length = 0;
    for (; *key && (length < sizeof escaped - 8 || (*key & 0xC0) == 0x80); key++) {
        if (*key == '~' || *key == '/') escaped[length++] = '~';
        escaped[length++] = (char)(*key == '~' ? '0' : *key == '/' ? '1' : *key);
    }
    error_nest(error, "/%.*s", (int)length, escaped);
}

/* cJSON nodes do not know their parents, so the pointer is found from the root, on failure only. */
static bool point_at(Error *error, const cJSON *from, const cJSON *node) {
    if (from == node) return error->has_pointer = true;
    int index = 0;
    for (const cJSON *child = from->child; child; child = child->next, index++) {
        if (!point_at(error, child, node)) continue;
        if (cJSON_IsObject(from))
            nest_key(error, child->string);
        else
            error_nest(error, "/%d", index);
        return true;
    }
    return false;
}

void json_blame(Reader *reader, const cJSON *node) {
    reader->failed = true;
    if (reader->root) point_at(reader->error, reader->root, node);
}

void json_fail(Reader *reader, const cJSON *node, ErrorCode code, const char *format, ...) {
    if (reader->failed) return;
    va_list arguments;
    va_start(arguments, format);
    error_format_list(reader->error, code, format, arguments);
    va_end(arguments);
    json_blame(reader, node);
}

void json_unknown(Reader *reader, const cJSON *node, const char *what, const Suggestion *suggestion) {
    if (reader->failed) return;
    error_unknown(reader->error, ERROR_UNKNOWN_NAME, what, suggestion);
    json_blame(reader, node);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static void refuse_repeated_keys(Reader *reader, const cJSON *node) {
    VEC(const cJSON *) members = {0};
    JSON_EACH (child, reader, node) {
        if (child->child) refuse_repeated_keys(reader, child);
        if (cJSON_IsObject(node)) VEC_PUSH(&members, child);
    }
    if (members.count > 1) qsort(members.items, (size_t)members.count, sizeof *members.items, compare_keys);
    for (int32_t i = 1; i < members.count; i++)
        if (!compare_keys(&members.items[i - 1], &members.items[i]))
            json_fail(reader, members.items[i], ERROR_BAD_JSON, "the key \"%s\" is given twice; keep one",
                      members.items[i]->string);
    free(members.items);
}

/* cJSON reads both \u0000 and a malformed \u escape as the end of the string. */
static const char *find_cutting_escape(const char *text) {
    for (const char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\'))
        if (at[1] == 'u' && (strspn(at + 2, "0123456789abcdefABCDEF") < 4 || !strncmp(at + 2, "0000", 4))) return at;
    return NULL;
}

static cJSON *unreadable(const char *text, const char *at, const char *cause, Error *error) {
    int line = 1, column = 1;
    for (; text < at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xC0) != 0x80);
    }
    error_format(error, ERROR_BAD_JSON, "line %d, column %d: %s", line, column, cause);
    return NULL;
}

/* cJSON stops at a closing bracket that follows a comma, or just past it. */
static cJSON *unparsable(const char *text, const char *at, Error *error) {
    for (const char *bracket = at > text ? at - 1 : at; bracket <= at; bracket++) {
        const char *before = bracket;
        while (before > text && strchr(" \t\r\n", before[-1])) before--;
        if ((*bracket == '}' || *bracket == ']') && before > text && before[-1] == ',')
            return unreadable(text, before - 1, "JSON has no comma before a closing bracket", error);
    }
    return unreadable(
        text, at,
        *at ? "not valid JSON, which has double quotes, a comma between items, no comments and at most 1000 levels"
            : "the JSON ends too early",
        error);
}

cJSON *json_parse(const char *text, size_t length, Error *error) {
    const char *at = (const char *)u8_check((const uint8_t *)text, length);
    if (at) return unreadable(text, at, "the text is not UTF-8; save it as UTF-8", error);
    if (strlen(text) < length)
        return unreadable(text, text + strlen(text), "a NUL byte; save the text as UTF-8, not UTF-16", error);
    if ((at = find_cutting_escape(text))) return unreadable(text, at, "\\u needs four hex digits, and not 0000", error);
    cJSON *root = cJSON_ParseWithLengthOpts(text, length + 1, &at, true);
    if (!root) return unparsable(text, at ? at : text, error);
    Reader reader = {root, error, false};
    refuse_repeated_keys(&reader, root);
    if (!reader.failed) return root;
    cJSON_Delete(root);
    return NULL;
}

const cJSON *json_get(const cJSON *object, const char *key) {
    const cJSON *member = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(member) ? NULL : member;
}

const cJSON *json_need(Reader *reader, const cJSON *object, const char *key) {
    const cJSON *member = json_get(object, key);
    if (!member) json_fail(reader, object, ERROR_INVALID, "\"%s\" is missing", key);
    return member;
}

static int word_index(const char *words, const char *word) {
    size_t wanted = strlen(word);
    for (int index = 0; *words; index++) {
        size_t length = strcspn(words, " ");
        if (length == wanted && !memcmp(words, word, length)) return index;
        words += length + (words[length] == ' ');
    }
    return -1;
}

static void refuse_word(Reader *reader, const cJSON *node, ErrorCode code, const char *typed, const char *words) {
    char list[KEY_LIST_BYTES];
    snprintf(list, sizeof list, "%s", words);
    Suggestion suggestion = {.typed = typed};
    for (char *word = list, *end = list + strlen(list); word < end; word += strlen(word) + 1) {
        word[strcspn(word, " ")] = '\0';
        suggestion_offer(&suggestion, word);
    }
    error_unknown(reader->error, code, code == ERROR_UNKNOWN_FIELD ? "field" : "value", &suggestion);
    if (*words) error_format(reader->error, code, "%s (of: %s)", reader->error->detail, words);
    json_blame(reader, node);
}

/* Whether there is a node to read. One of the wrong kind is a fault. */
static bool expect(Reader *reader, const cJSON *node, bool fits, const char *wanted) {
    if (!node || reader->failed) return false;
    const char *found = cJSON_IsString(node)   ? "a string"
                        : cJSON_IsNumber(node) ? "a number"
                        : cJSON_IsArray(node)  ? "a list"
                        : cJSON_IsObject(node) ? "an object"
                        : cJSON_IsNull(node)   ? "null"
                                               : "true or false";
    if (!fits) json_fail(reader, node, ERROR_INVALID, "expected %s, not %s", wanted, found);
    return fits;
}

bool json_object(Reader *reader, const cJSON *node, const char *keys) {
    if (!expect(reader, node, cJSON_IsObject(node), "an object")) return false;
    JSON_EACH (member, reader, node)
        if (word_index(keys, member->string) < 0)
            refuse_word(reader, member, ERROR_UNKNOWN_FIELD, member->string, keys);
    return !reader->failed;
}

static int32_t bounded_size(Reader *reader, const cJSON *node, int32_t most) {
    int32_t count = cJSON_GetArraySize(node);
    if (count > most) json_fail(reader, node, ERROR_LIMIT, "%d entries are over the limit of %d", count, most);
    return reader->failed ? 0 : count;
}

int32_t json_list(Reader *reader, const cJSON *node, int32_t most) {
    return expect(reader, node, cJSON_IsArray(node), "a list") ? bounded_size(reader, node, most) : 0;
}

int32_t json_table(Reader *reader, const cJSON *node, int32_t most) {
    return expect(reader, node, cJSON_IsObject(node), "an object") ? bounded_size(reader, node, most) : 0;
}

static bool in_range(Reader *reader, const cJSON *node, double low, double high) {
    if (!expect(reader, node, cJSON_IsNumber(node), "a number")) return false;
    double number = node->valuedouble;
    if (!(number >= low && number <= high))
        json_fail(reader, node, ERROR_INVALID, "%.15g is out of range; the limits are %.15g and %.15g", number, low,
                  high);
    return !reader->failed;
}

int64_t json_integer(Reader *reader, const cJSON *node, int64_t low, int64_t high, int64_t fallback) {
    if (!in_range(reader, node, (double)low, (double)high)) return fallback;
    int64_t whole = (int64_t)node->valuedouble;
    if ((double)whole == node->valuedouble) return whole;
    json_fail(reader, node, ERROR_INVALID, "expected a whole number, not %.15g", node->valuedouble);
    return fallback;
}

int32_t json_int(Reader *reader, const cJSON *node, int32_t low, int32_t high, int32_t fallback) {
    return (int32_t)json_integer(reader, node, low, high, fallback);
}

int64_t json_fixed(Reader *reader, const cJSON *node, int64_t low, int64_t high, int64_t fallback) {
    if (!in_range(reader, node, (double)low / ONE, (double)high / ONE)) return fallback;
    double scaled = node->valuedouble * ONE;
    return (int64_t)(scaled < 0 ? scaled - 0.5 : scaled + 0.5);
}

bool json_bool(Reader *reader, const cJSON *node, bool fallback) {
    return expect(reader, node, cJSON_IsBool(node), "true or false") ? cJSON_IsTrue(node) : fallback;
}

const char *json_text(Reader *reader, const cJSON *node, size_t most_bytes, const char *fallback) {
    if (!expect(reader, node, cJSON_IsString(node), "a string")) return fallback;
    if (strlen(node->valuestring) <= most_bytes) return node->valuestring;
    json_fail(reader, node, ERROR_LIMIT, "the text is over the limit of %zu bytes", most_bytes);
    return fallback;
}

int json_choice(Reader *reader, const cJSON *node, const char *choices, int fallback) {
    if (!expect(reader, node, cJSON_IsString(node), "a string")) return fallback;
    int index = word_index(choices, node->valuestring);
    if (index < 0) refuse_word(reader, node, ERROR_UNKNOWN_NAME, node->valuestring, choices);
    return index < 0 ? fallback : index;
}
