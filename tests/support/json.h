/* Reads a JSON document by path, such as "units/0/x". "" is the whole document, and a negative
 * index counts from the end. A missing value or a wrong type fails the test, and shows what is there. */
#pragma once

#include "support/test.h"

#include <cjson/cJSON.h>

/* The document lasts until the test ends. */
const cJSON *json_of(const char *text);

/* A copy with ' turned into ", and ` into '. */
char *json_quotes(const char *text);

/* NULL if there is no such value. */
const cJSON *json_find(const cJSON *document, const char *path);

#define json_at(document, path) json_expect(__FILE__, __LINE__, document, path, ~0, "a value")
#define real_at(document, path) json_expect(__FILE__, __LINE__, document, path, cJSON_Number, "a number")->valuedouble
#define text_at(document, path) json_expect(__FILE__, __LINE__, document, path, cJSON_String, "a string")->valuestring
#define int_at(document, path) json_expect_int(__FILE__, __LINE__, document, path)
#define bool_at(document, path) \
    cJSON_IsTrue(json_expect(__FILE__, __LINE__, document, path, cJSON_True | cJSON_False, "true or false"))
#define count_at(document, path) \
    cJSON_GetArraySize(json_expect(__FILE__, __LINE__, document, path, cJSON_Array | cJSON_Object, "a list or object"))

/* The value as compact JSON. */
#define print_at(document, path) json_printed(json_at(document, path))

/* Checks that the value equals `expected`, which is written as json_quotes takes it. */
#define assert_json(document, path, expected) json_expect_equal(__FILE__, __LINE__, document, path, expected)

const char *json_printed(const cJSON *value);
const cJSON *json_expect(const char *file, int line, const cJSON *document, const char *path, int types,
                         const char *kind);
int64_t json_expect_int(const char *file, int line, const cJSON *document, const char *path);
void json_expect_equal(const char *file, int line, const cJSON *document, const char *path, const char *expected);
