#include "nav/steer.h"

#include "nav/crowd.h"

enum { GIVE = 10 }; /* an overlap that rounding may leave */

/* Cosine and sine, in thousandths. */
static const Point turns[] = {{924, 383}, {707, 707}, {383, 924}, {0, 1000}, {-383, 924}, {-707, 707}};

enum { NO_TURN = COUNT_OF(turns) };

/* A move away is always clear, so that one who overlaps can get out. */
bool steer_runs_into(Point move, const Post *post) {
    Point after = point_sub(post->offset, move);
    int64_t square = point_dot(after, after), least = post->touch - GIVE;
    return square < least * least && square < point_dot(post->offset, post->offset);
}

static bool is_clear(Point move, const Posts *posts) {
    for (int32_t i = 0; i < posts->count; i++)
        if (steer_runs_into(move, &posts->items[i])) return false;
    return true;
}

static Point turned(Point stride, int32_t turn, Side side) {
    Point aside = point_scale(point_turn(stride), side % 2 ? -turns[turn].y : turns[turn].y, ONE);
    return point_add(point_scale(stride, turns[turn].x, ONE), aside);
}

static int32_t least_turn(const Terrain *terrain, Point from, Point stride, const Posts *posts, Side side) {
    int32_t turn = 0;
    while (turn < NO_TURN && !is_clear(turned(stride, turn, side), posts)) turn++;
    return turn < NO_TURN && terrain_fits(terrain, point_add(from, turned(stride, turn, side))) ? turn : NO_TURN;
}

Point steer_round(const Terrain *terrain, Point from, Point stride, const Posts *posts, int32_t *side) {
    if (is_clear(stride, posts)) return stride;
    if (!side) return (Point){0, 0};
    if (!*side) {
        int32_t left = least_turn(terrain, from, stride, posts, SIDE_LEFT);
        *side = left < least_turn(terrain, from, stride, posts, SIDE_RIGHT) ? SIDE_LEFT : SIDE_RIGHT;
    }
    int32_t turn = least_turn(terrain, from, stride, posts, (Side)*side);
    if (turn < NO_TURN) return turned(stride, turn, (Side)*side);
    if (*side < SIDE_LEFT_AGAIN) *side = *side == SIDE_LEFT ? SIDE_RIGHT_AGAIN : SIDE_LEFT_AGAIN;
    return (Point){0, 0};
}

Point steer_deflect(Point move, const Posts *posts) {
    Point whole = move;
    for (const Post *post = posts->items; post < posts->items + posts->count; post++) {
        if (!post->is_enemy || !steer_runs_into(whole, post)) continue;
        Point away = point_sub(whole, post->offset);
        int32_t least = MIN_OF(post->touch, point_length(post->offset) + GIVE);
        move = point_add(move, point_sub(point_resize(away, least), away));
    }
    return point_dot(move, move) > point_dot(whole, whole) ? (Point){0, 0} : move;
}

bool steer_meets_enemy(Point move, const Posts *posts) {
    for (int32_t i = 0; i < posts->count; i++)
        if (posts->items[i].is_enemy && steer_runs_into(move, &posts->items[i])) return true;
    return false;
}
