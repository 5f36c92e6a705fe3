/* One run of a bot's graph, as it was recorded. */
#pragma once

#include "debrief/warning.h"
#include "explain/phrase.h"

typedef struct TracedStep {
    Name node, kind, condition, wrote, reason;
    int32_t depth;
    bool enters, passed;
    bool on_path; /* its node led to the action that succeeded */
    ValueType type;
    const char *value, *bound; /* JSON; NULL for nothing */
    bool has_fixed_bound;
    int32_t next; /* index of its visit's next step; 0 for none */
} TracedStep;

typedef struct Trace {
    int32_t id, tick, player, unit;
    Name graph, action_node;
    TracedStep *steps; /* they last as long as the record */
    int32_t count;
    const struct Retrace *retrace; /* if it is set, the steps are written with their parts */
} Trace;

/* False if the match has no such decision. */
bool trace_load(Record *record, int32_t decision, Trace *trace);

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
