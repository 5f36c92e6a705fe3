/* Integer geometry. Offsets round toward zero, so mirrored inputs give mirrored results. */
#pragma once

#include "debrief/memory.h"
#include "debrief/value.h"

/* A square of the map, as opposed to a position in thousandths. */
typedef struct Tile {
    int32_t x, y;
} Tile;

static inline int64_t clamp64(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

static inline int32_t clamp32(int64_t value, int32_t low, int32_t high) {
    return (int32_t)clamp64(value, low, high);
}

static inline int32_t abs32(int32_t value) {
    return value < 0 ? -value : value;
}

/* Many processors divide 32 bits several times as fast as 64. */
static inline int64_t quotient(int64_t number, int32_t divisor) {
    bool is_small = !__builtin_constant_p(divisor) && number > INT32_MIN && number <= INT32_MAX;
    return is_small ? (int32_t)number / divisor : number / divisor;
}

/* Rounded down. Newton's method from above. */
static inline int32_t square_root(int64_t square) {
    if (square <= 0) return 0;
    uint64_t value = (uint64_t)square;
    int half = (64 - __builtin_clzll(value)) / 2;
    uint64_t root = (((uint64_t)1 << half) + (value >> half)) / 2;
    do root = (root + (value > UINT32_MAX ? value / root : (uint32_t)value / (uint32_t)root)) / 2;
    while (root * root > value);
    return (int32_t)root;
}

static inline Point point_add(Point a, Point b) {
    return (Point){a.x + b.x, a.y + b.y};
}

static inline Point point_sub(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}

static inline bool point_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

static inline int64_t point_dot(Point a, Point b) {
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

static inline int64_t point_cross(Point a, Point b) {
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

static inline int32_t point_length(Point offset) {
    return square_root(point_dot(offset, offset));
}

static inline int32_t point_distance(Point a, Point b) {
    return point_length(point_sub(a, b));
}

static inline bool point_within(Point a, Point b, int32_t distance) {
    Point offset = point_sub(a, b);
    return point_dot(offset, offset) <= (int64_t)distance * distance;
}

static inline Point point_scale(Point offset, int32_t times, int32_t over) {
    return (Point){(int32_t)quotient((int64_t)offset.x * times, over),
                   (int32_t)quotient((int64_t)offset.y * times, over)};
}

/* The same direction at another length. A zero offset stays zero. */
static inline Point point_resize(Point offset, int32_t length) {
    int32_t now = point_length(offset);
    return now ? point_scale(offset, length, now) : offset;
}

/* A quarter turn, clockwise as the map is drawn. */
static inline Point point_turn(Point offset) {
    return (Point){-offset.y, offset.x};
}

static inline Point point_both(int32_t length) {
    return (Point){length, length};
}

static inline Point point_grow(Point half, int32_t by) {
    return (Point){half.x + by, half.y + by};
}

/* No point of a rectangle is farther than this from its centre. */
static inline int32_t point_reach(Point half) {
    return MAX_OF(half.x, half.y) * 3 / 2;
}

/* The nearest point of the rectangle around `centre`. */
static inline Point point_clamp(Point point, Point centre, Point half) {
    return (Point){clamp32(point.x, centre.x - half.x, centre.x + half.x),
                   clamp32(point.y, centre.y - half.y, centre.y + half.y)};
}

/* Breaks a tie between two directions by dot and then cross product with `way`. A fixed order of
 * neighbours would favour one side of a symmetric map. */
static inline bool direction_preferred(Point a, Point b, Point way) {
    int64_t lead = point_dot(a, way) - point_dot(b, way);
    return lead ? lead > 0 : point_cross(a, way) > point_cross(b, way);
}

/* For points on the map. */
static inline Tile tile_at(Point point) {
    return (Tile){point.x / ONE, point.y / ONE};
}

static inline Point tile_centre(Tile tile) {
    return (Point){tile.x * ONE + ONE / 2, tile.y * ONE + ONE / 2};
}
