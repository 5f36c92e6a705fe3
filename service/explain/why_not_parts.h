/* What the files of `why --not` share: why_not_rules.c tells of the ways in the rules, why_not_bot.c of those in the
 * bot, and why_not.c puts them in order. */
#pragma once

#include "debrief/obstacles.h"
#include "explain/checks.h"

/* One way, told. */
typedef struct Blocked {
    const char *kind, *cause, *text;
    int rank; /* the lowest comes nearest to beginning */
    int64_t times;
    const char *json; /* its other members, as they stand in an object */
} Blocked;

typedef struct WhyNot {
    Record *record;
    Probe probe;
    Sought sought;
    int32_t tick, from; /* `from` is -1 unless obstacles are counted over ticks */
    VEC(Blocked) ways;
} WhyNot;

/* Ranks a way by what blocks it. One that leads to the action only through another comes after those that begin it. */
int why_not_rank(Hindrance hindrance, bool is_direct);

/* The action as it is sought: "attack(worker 7)". */
const char *why_not_sought(const WhyNot *why);

/* Each adds ways. The first needs the probe at the tick, and a unit that can act; the second moves the tape. */
void why_not_in_rules(WhyNot *why);
bool why_not_in_bot(WhyNot *why, Error *error);

/* Says what keeps one way of the rules shut. */
const char *why_not_tell(WhyNot *why, const Obstacle *obstacle, const Tracer *tracer);
