/* One run of a bot's graph, as it was recorded. */
#pragma once

#include "debrief/warning.h"
#include "explain/phrase.h"

typedef struct TracedStep {
    Name node, kind, condition, wrote, reason;
    int32_t depth;
    bool enters, passed;
    bool stops;   /* it failed, and its visit ended there */
    bool on_path; /* its visit led to an action that succeeded, */
    bool is_told; /* and to the one that the trace is focused on */
    ValueType type;
    const char *value, *bound; /* JSON; NULL for nothing */
    bool has_bound, has_fixed_bound;
    int32_t visit, parent; /* indexes of the first steps of its visit and of the one above; -1 for none */
    int32_t next;          /* index of its visit's next step; 0 for none */
} TracedStep;

typedef struct Trace {
    int32_t id, tick, player, unit;
    Name graph, action_node;
    TracedStep *steps; /* they last as long as the record */
    int32_t count;
    int32_t action; /* index of the step in focus: at first the last action that succeeded; -1 for none */
    const struct Retrace *retrace; /* if it is set, the steps are written with their parts */
} Trace;

/* False if the match has no such decision. */
bool trace_load(Record *record, int32_t decision, Trace *trace);

/* Whether a program sent it. Such a walk may give several commands, and cannot be walked again for its parts. */
static inline bool trace_is_outside(const Trace *trace) {
    return trace->graph >= NAME_OUTSIDE;
}

/* Has the trace tell of the way to this command, if it gave that with success. */
void trace_focus(Trace *trace, int32_t command);

/* The command that a step issued, or 0. */
int32_t traced_command(const TracedStep *step);

/* "`count(worker) < 16` failed (it was 16)" */
const char *trace_tell_step(Record *record, const TracedStep *step);

/* What the bot did and the values that led to it or, if it did nothing, that held it back. */
const char *trace_text(Record *record, const Trace *trace);

/* Writes "path": the visits that led to the action, each with its steps. */
void trace_write_path(Record *record, const Trace *trace, Writer *writer);

/* Writes the decision, with its visits nested as the walk made them. */
bool trace_write(Db *db, int64_t match, int64_t decision, bool with_parts, Writer *writer, Warnings *warnings,
                 Error *error);
