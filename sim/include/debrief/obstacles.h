/* Why an action does not begin: each way that the rules have to it, and the first thing that blocks that way. */
#pragma once

#include "debrief/question.h"

typedef struct Sought {
    int32_t player, unit; /* with no unit, only the player's bot is looked at */
    Name action;
    int32_t target; /* these two are 0 for any */
    Name type;
} Sought;

/* X(constant, name) */
#define WAYS(X)             \
    X(TASK, "task")         \
    X(ORDER, "order")       \
    X(REFLEX, "reflex")     \
    X(STACKING, "stacking") \
    X(DEALER, "dealer")     \
    X(ANY, "any") /* what blocks it would block every way */

/* X(constant, name), from the one that comes nearest to beginning. */
#define HINDRANCES(X)                                                                                       \
    X(HELD, "held")             /* inside the unit `number` */                                              \
    X(STUNNED, "stunned")       /* by the status `reason` */                                                \
    X(NO_WEAPON, "no_weapon")   /* for the target */                                                        \
    X(UNPAID, "unpaid")         /* the weapon or ability `rule` costs `number` of `reason` */               \
    X(TOO_NEAR, "too_near")     /* the weapon `rule` needs a gap of `number` */                             \
    X(RUNNING, "running")       /* none: it has begun */                                                    \
    X(OUTRANKED, "outranked")   /* by the task `rival` */                                                   \
    X(REFUSED, "refused")       /* with `reason` */                                                         \
    X(MOOT, "moot")             /* its exit `reason` holds already */                                       \
    X(HIDDEN, "hidden")         /* it would pass without the fog; `number` is the unit, if that is known */ \
    X(OTHER_AIM, "other_aim")   /* it would begin with other `arguments` */                                 \
    X(COVERED, "covered")       /* the child `rival` is on top of the action that would push it */          \
    X(PRECEDED, "preceded")     /* an earlier stacking condition pushes `reason` */                         \
    X(NOT_DUE, "not_due")       /* only a beat or a draw; for a reflex, `number` is its next tick */        \
    X(NOT_NEEDED, "not_needed") /* the dealer has hands enough, or is backing off */                        \
    X(NONE, "none")             /* it would begin */                                                        \
    X(CONDITION, "condition")                                                                               \
    X(EMPTY, "empty")                                                                                       \
    X(UNLISTED, "unlisted")       /* the unit's type lacks the reflex */                                    \
    X(NOT_RUNNING, "not_running") /* the action that would push or deal it */

#define X(constant, name) WAY_##constant,
typedef enum Way { WAYS(X) } Way;
#undef X
#define X(constant, name) HINDRANCE_##constant,
typedef enum Hindrance { HINDRANCES(X) } Hindrance;
#undef X

typedef struct Obstacle {
    Way way;
    Name rule;   /* the reflex, or the action that pushes or deals */
    Name action; /* what it would begin: the one sought, or one that can lead to that */
    Hindrance hindrance;
    Name reason;
    Arguments arguments;
    const Frame *rival;
    int32_t priority, number;
    Value held;                       /* of what it cannot pay */
    int32_t first_check, check_count; /* those of the tracer that show it */
} Obstacle;

typedef VEC(Obstacle) Obstacles;

/* For a living unit that can act, as the game stands. Adds nothing if the rules have no way to the action. */
void game_find_obstacles(Game *game, Sought sought, Tracer *tracer, Obstacles *obstacles);

/* Visits those edges of the player's bot that are on a way to a command for the action or, for a unit, for one that can
 * lead to it. */
void game_each_edge_toward(const Game *game, Sought sought, void (*visit)(void *context, const BotEdge *edge),
                           void *context);
