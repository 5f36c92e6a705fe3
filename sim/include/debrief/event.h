/* What happened in one tick, in order. Events are output: the simulation never reads them back. */
#pragma once

#include "debrief/state.h"

typedef struct CommandEvent {
    int32_t id, player, input, decision;
    Name action, mode, formation, status, reason;
    Arguments arguments;
    int32_t family;
    int32_t created; /* the unit or site that it made at once */
} CommandEvent;

/* How one addressed unit took a command. */
typedef struct AnswerEvent {
    int32_t command, unit;
    Name refusal;
} AnswerEvent;

typedef struct BlobEvent {
    Name event, reason;
    int32_t blob, player, unit, command, by_command;
} BlobEvent;

typedef struct ActionEvent {
    Name event, reason;
    bool is_new; /* the first event of this action id */
    bool failed; /* of a pop */
    int32_t id, player, family, unit, depth, parent, command, succeeded;
    Name action, channel;
    Arguments arguments;
    Name reflex; /* of a root that one set off */
} ActionEvent;

typedef struct UnitEvent {
    Name event, resource, detail;
    int32_t unit, player, family, other, amount;
    Point at;         /* where the unit stood */
    int32_t occasion; /* that it begins */
    int32_t cause;    /* the occasion that it comes from */
    int32_t action;   /* or else the action */
} UnitEvent;

/* A condition, a write or an action, as a bot's walk met it. */
typedef struct TraceStep {
    Name node, kind, condition, reason;
    Name wrote;    /* the slot or memory that took `value` */
    int32_t depth; /* of the node, on this path */
    bool enters;   /* the first step of a visit to the node */
    bool passed, has_value, has_bound, fixed_bound;
    ValueType type; /* of value and bound; lists are runs of Events.values */
    Value value, bound;
} TraceStep;

/* An edge that a decision from outside declared or took. A root has no parent. */
typedef struct TraceEdge {
    Name node, parent;
} TraceEdge;

/* One that came as an input has a `graph` from NAME_OUTSIDE on. */
typedef struct DecisionEvent {
    int32_t id, player, unit;
    Name graph, action_node;
    int32_t first_step, step_count; /* a run of Events.steps */
    int32_t first_edge, edge_count; /* and one of Events.edges */
} DecisionEvent;

typedef enum EventKind { EVENT_COMMAND, EVENT_ANSWER, EVENT_BLOB, EVENT_ACTION, EVENT_UNIT, EVENT_DECISION } EventKind;

typedef struct Event {
    EventKind kind;
    union {
        CommandEvent command;
        AnswerEvent answer;
        BlobEvent blob;
        ActionEvent action;
        UnitEvent unit;
        DecisionEvent decision;
    };
} Event;

typedef struct Events {
    VEC(Event) list;
    VEC(TraceStep) steps;
    VEC(Value) values;
    VEC(TraceEdge) edges;
    VEC(char) texts;
} Events;

static inline void events_clear(Events *events) {
    events->list.count = events->steps.count = events->values.count = events->edges.count = events->texts.count = 0;
}

/* As names_text, for any name in a decision or its steps. */
static inline const char *events_text(const Events *events, const Names *names, Name name) {
    return name >= NAME_OUTSIDE ? events->texts.items + (name - NAME_OUTSIDE) : names_text(names, name);
}
