/* Keeps a move out of those who stand fast. Their order in the list makes no difference. */
#pragma once

#include "nav/grid.h"
#include "nav/terrain.h"

typedef struct Post {
    Point offset;  /* from the one who moves */
    int32_t touch; /* the distance at which the two touch */
    bool is_enemy;
    int32_t link;
} Post;

typedef struct Posts {
    int32_t count;
    Post items[THRONG];
} Posts;

bool steer_runs_into(Point move, const Post *post);

/* The stride, turned as little as will clear them all; none if no turn does. It turns to `side`, a Side, which it may
 * change. With no `side` it does not turn. */
Point steer_round(const Terrain *terrain, Point from, Point stride, const Posts *posts, int32_t *side);

/* Takes out of a move what would carry it into the enemies. */
Point steer_deflect(Point move, const Posts *posts);
bool steer_meets_enemy(Point move, const Posts *posts);
