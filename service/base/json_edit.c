#include "base/json_edit.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void json_put(cJSON *object, const char *key, cJSON *value) {
    if (cJSON_GetObjectItemCaseSensitive(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

static double with_15_digits(double number) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", DBL_DIG, number);
    return strtod(text, NULL);
}

/* One that is just under a whole number stays under it, since a point may not lie on the map's far edge. */
static double settled(double number) {
    double near = with_15_digits(number);
    if (fabs(near - number) > fmax(fabs(near), fabs(number)) * DBL_EPSILON) return number;
    return near > number && near == floor(near) ? with_15_digits(near - fabs(near) * 1e-14) : near;
}

void json_settle_numbers(cJSON *json) {
    if (cJSON_IsNumber(json))
        cJSON_SetNumberHelper(json, json->valuedouble == json->valueint ? json->valueint : settled(json->valuedouble));
    for (cJSON *part = json ? json->child : NULL; part; part = part->next) json_settle_numbers(part);
}

static const char *next_number(const char *at) {
    for (; *(at += strcspn(at, "\"-0123456789")) == '"'; at++)
        for (at++; *at != '"'; at++) at += *at == '\\';
    return at;
}

/* cJSON also reads 01, 1. and -.5. */
static bool is_json_number(const char *text) {
    const char *digits = text + (*text == '-'), *point = strchr(text, '.');
    return isdigit((unsigned char)*digits) && (*digits != '0' || !isdigit((unsigned char)digits[1])) &&
           (!point || isdigit((unsigned char)point[1]));
}

/* The tree holds the numbers in the order of the text. Gives the text after those of `json`. */
static const char *keep_numbers(cJSON *json, const char *at, const char *key) {
    if (key && json->string && !strcmp(json->string, key)) key = NULL;
    for (cJSON *part = json->child; part; part = part->next) at = keep_numbers(part, at, key);
    if (!cJSON_IsNumber(json)) return at;
    at = next_number(at);
    size_t length = strspn(at, "+-.0123456789eE");
    char *digits = key ? NULL : memcpy(memory_alloc(length + 1, 1), at, length);
    if (digits && is_json_number(digits)) {
        json->type = cJSON_Raw;
        json->valuestring = digits;
    } else {
        free(digits);
    }
    return at + length;
}

void json_keep_numbers(cJSON *json, const char *text, const char *key) {
    if (strstr(text, key) || strchr(text, '\\')) keep_numbers(json, text, key);
}
