/* The parts of state_check, which a StateWatch applies to what has changed. */
#pragma once

#include "debrief/state.h"

/* What a field that is no plain number may hold. */
typedef struct Bound {
    int32_t low, high;
    const Table *linked; /* of a link, which must be 0 or lead to a live row */
} Bound;

typedef struct RowBounds {
    uint64_t fields; /* a bit for each that has one */
    Bound of[MOST_FIELDS];
} RowBounds;

#define ALL_FIELDS UINT64_MAX

/* Visits the numbers of a mask's bits, from the lowest. */
#define EACH_BIT(field, mask) \
    for (uint64_t left = (mask), field; left && (field = (uint64_t)__builtin_ctzll(left), true); left &= left - 1)

void state_find_bounds(const State *state, TableId id, const Names *names, RowBounds *bounds);

/* All that can be told from one row, and from whether those that it links to are live. Of its fields,
 * only `suspects` are held to their bounds. */
bool state_check_row(const State *state, TableId id, int32_t slot, const RowBounds *bounds, uint64_t suspects,
                     Error *error);

/* Whether a field links to a row that is its holder's alone. */
bool state_field_owns(TableId id, int32_t field);

/* A rule about many rows together. It may follow links, and lists to their ends. */
typedef struct JointRule {
    bool (*holds)(const State *state);
    bool (*reads)(TableId id, int32_t field); /* whether a change to this field could break it */
    const char *fault;
} JointRule;

enum { JOINT_RULE_COUNT = 3 };
extern const JointRule state_joint_rules[JOINT_RULE_COUNT];
