/* What the files of the report share. Each search adds what it finds; repeats of one cause become one finding. */
#pragma once

#include "explain/phrase.h"

/* X(constant, name), in the order that the report lists them. */
#define FINDING_KINDS(X)                        \
    X(STUCK, "stuck")                           \
    X(THRASHING, "thrashing")                   \
    X(GROWING_STACK, "growing_stack")           \
    X(ENDLESS_PRODUCTION, "endless_production") \
    X(ORDER_FAILED, "order_failed")             \
    X(REFLEX_FAILED, "reflex_failed")           \
    X(EXPIRED, "expired")                       \
    X(IDLE_WORKER, "idle_worker")               \
    X(EFFECT_LIMIT, "effect_limit")             \
    X(FIZZLED, "fizzled")                       \
    X(REFUSED_COMMANDS, "refused_commands")     \
    X(VISIT_LIMIT, "visit_limit")               \
    X(UNREACHED_NODE, "unreached_node")

typedef enum FindingKind {
#define X(constant, name) FINDING_##constant,
    FINDING_KINDS(X)
#undef X
        FINDING_KIND_COUNT
} FindingKind;

enum { MOST_FINDINGS_OF_KIND = 20, NO_TICK = -1 };

/* One case of something wrong. Cases with the same kind, player and `cause` are one finding. */
typedef struct Case {
    FindingKind kind;
    int32_t player, cause[3];
    int32_t tick, unit, action_id, command_id, decision_id;
    Name graph, node;
} Case;

typedef struct Finding {
    Case first;
    const char *text; /* of the first case */
    const char *when; /* a condition that the first case meets, as JSON; NULL if there is none */
    int32_t count, last_tick;
    int32_t weight; /* if its one case stands for many, how many */
    Ints units;
} Finding;

typedef struct Report {
    Record *record;
    Finding findings[FINDING_KIND_COUNT][MOST_FINDINGS_OF_KIND];
    int32_t counts[FINDING_KIND_COUNT];
    int64_t omitted; /* cases for which there was no room */
} Report;

/* Gives the finding if this case is its earliest so far, and the caller must then set its text and `when`. */
Finding *report_add(Report *report, Case found);

/* A `when` for an event of the finding's unit, or else of its player. What is 0 is left out. */
typedef struct Sign {
    const char *view;
    Name event, action, status, reason;
    int32_t depth;
    int32_t from; /* the first tick that counts, for an event that is no fault in itself */
    Name detail;
} Sign;

const char *report_when_event(Report *report, const Finding *finding, Sign sign);

/* A `when` for an expression that holds of the finding's unit for so many ticks, from the tick `from` on. */
const char *report_when_state(Report *report, const Finding *finding, const char *test, int32_t from, int32_t lasting);

/* "Worker 7 of player 1", "Family 2 of player 1" or "Player 1's faction". */
const char *report_subject(Report *report, int32_t player, int32_t family, int32_t unit);

/* How long a worker may idle, or work be late, before it is a finding. It goes by the rules that are loaded. */
int32_t report_patience_ticks(const Report *report);

void report_find_failures(Report *report);
void report_find_idle_workers(Report *report);
void report_find_fizzles(Report *report);
void report_find_thrashing(Report *report);
void report_find_growing_stacks(Report *report);
void report_find_endless_production(Report *report);
void report_find_bot_faults(Report *report);
