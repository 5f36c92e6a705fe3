/* Fixed point, points, and the values that expressions compute. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Positions, lengths and the numbers in expressions count thousandths, so that the decimals
 * people type are exact. A tile is ONE wide. */
enum { ONE = 1000 };

typedef struct Point {
    int32_t x, y;
} Point;

/* An expression's type is known when it is loaded, so a value carries no tag. 0 is always
 * nothing: false, nobody, nowhere, or the empty list. */
typedef int64_t Value;

typedef enum ValueType {
    VALUE_TRUTH,
    VALUE_NUMBER, /* in thousandths */
    VALUE_NAME,
    VALUE_UNIT, /* an id */
    VALUE_POINT,
    VALUE_GROUP,  /* a list of units */
    VALUE_POINTS, /* a list of points */
    VALUE_ANY,    /* only as a sensor's parameter */
} ValueType;

/* Neither coordinate may be negative. */
static inline Value value_of_point(Point point) {
    return (Value)1 << 62 | (Value)point.x << 31 | point.y;
}

static inline Point value_point(Value value) {
    return (Point){(int32_t)(value >> 31 & INT32_MAX), (int32_t)(value & INT32_MAX)};
}

/* A list is a run of some array of values. */
static inline Value value_of_list(int32_t first, int32_t count) {
    return count ? (Value)first << 32 | count : 0;
}

static inline int32_t value_list_first(Value list) {
    return (int32_t)(list >> 32);
}

static inline int32_t value_list_count(Value list) {
    return (int32_t)(list & INT32_MAX);
}
