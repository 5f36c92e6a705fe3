#include "support/json.h"

#include <math.h>
#include <stdlib.h>

static void release_document(void *document) {
    cJSON_Delete(document);
}

const cJSON *json_of(const char *text) {
    cJSON *document = cJSON_ParseWithOpts(text, NULL, true);
    ck_assert_msg(document, "not JSON: %.4000s", text);
    test_defer(release_document, document);
    return document;
}

char *json_quotes(const char *text) {
    char *copy = test_format("%s", text);
    for (char *at = copy; (at = strpbrk(at, "'`")); at++) *at = *at == '`' ? '\'' : '"';
    return copy;
}

const char *json_printed(const cJSON *value) {
    return value ? test_keep(cJSON_PrintUnformatted(value)) : "(no JSON)";
}

static const cJSON *child_named(const cJSON *parent, const char *name) {
    if (!cJSON_IsArray(parent)) return cJSON_GetObjectItemCaseSensitive(parent, name);
    char *end;
    int index = (int)strtol(name, &end, 10);
    return *end ? NULL : cJSON_GetArrayItem(parent, index < 0 ? index + cJSON_GetArraySize(parent) : index);
}

/* `*nearest` becomes the last value that the path reached. */
static const cJSON *follow(const cJSON *value, const char *path, const cJSON **nearest) {
    *nearest = value;
    for (char *rest = test_format("%s", path); value && rest && *rest;)
        if ((value = child_named(value, strsep(&rest, "/")))) *nearest = value;
    return value;
}

const cJSON *json_find(const cJSON *document, const char *path) {
    const cJSON *nearest;
    return follow(document, path, &nearest);
}

const cJSON *json_expect(const char *file, int line, const cJSON *document, const char *path, int types,
                         const char *kind) {
    const cJSON *nearest, *value = follow(document, path, &nearest);
    if (!value) ck_abort_msg("%s:%d: \"%s\" is missing; it ends at %.4000s", file, line, path, json_printed(nearest));
    if (!(value->type & types))
        ck_abort_msg("%s:%d: \"%s\" is not %s: %.4000s", file, line, path, kind, json_printed(value));
    return value;
}

int64_t json_expect_int(const char *file, int line, const cJSON *document, const char *path) {
    double value = json_expect(file, line, document, path, cJSON_Number, "a number")->valuedouble;
    if (value != floor(value)) ck_abort_msg("%s:%d: \"%s\" is not whole: %g", file, line, path, value);
    return (int64_t)value;
}

void json_expect_equal(const char *file, int line, const cJSON *document, const char *path, const char *expected) {
    const cJSON *value = json_expect(file, line, document, path, ~0, "a value");
    if (!cJSON_Compare(value, json_of(json_quotes(expected)), true))
        ck_abort_msg("%s:%d: \"%s\" is %.4000s, not %s", file, line, path, json_printed(value), expected);
}
