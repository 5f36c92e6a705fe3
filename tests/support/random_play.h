/* A match of random commands, good and bad, on random ground. */
#pragma once

#include "support/scene.h"

enum { RANDOM_RULESETS = 4, RANDOM_TICKS = 500 };
enum { RANDOM_LEAD = 8 }; /* the most ticks by which a command is sent ahead */

typedef struct RandomPlay {
    Scene *scene;
    const cJSON *setup, *commands; /* each of those has its tick */
} RandomPlay;

/* Plays a little over RANDOM_TICKS. The number is the seed, and picks in turn skirmish, village, frontier, and a patch
 * on that which has every other effect. */
RandomPlay random_play(int match);
