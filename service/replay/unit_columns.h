/* What users see of a unit, declared once for /state, the table functions and the frames.
 *
 * Each row is X(name, kind, audience, state, sql, frames, when, value):
 *
 *   kind      INT; FIXED, in thousandths; NAME; or NESTED, which state_view.c writes with write_<name>.
 *   audience  ANYONE who sees the unit; or under fog its OWNER alone. In SQL only the latter may follow a link.
 *   state, sql, frames
 *             1 if that reader has the column. In the frames, 2 puts it after the rest: that keeps the masks short,
 *             for one that seldom changes, and keeps the released places, for a new one.
 *   when      if not ALWAYS, /state leaves it out and SQL gives NULL. The frames give the value all the same.
 *   value     of `unit` in `state`.
 *
 * A released column keeps its name and its place, so a new row goes last. */
#pragma once

#include "debrief/state.h"

// clang-format off
#define UNIT_COLUMNS(X) \
    X(unit_id,    INT,    ANYONE, 0, 1, 0, ALWAYS,   unit->id) \
    X(type,       NAME,   ANYONE, 1, 1, 2, ALWAYS,   unit->type) \
    X(player,     INT,    ANYONE, 1, 1, 2, ALWAYS,   unit->player) \
    X(x,          FIXED,  ANYONE, 1, 1, 1, ALWAYS,   unit->x) \
    X(y,          FIXED,  ANYONE, 1, 1, 1, ALWAYS,   unit->y) \
    X(hp,         INT,    ANYONE, 1, 1, 1, NOT_NODE, unit->hp) \
    X(hurt_tick,  INT,    ANYONE, 0, 0, 1, SET,      unit->hurt_tick) \
    X(ready_tick, INT,    OWNER,  0, 0, 1, SET,      unit->ready_tick) \
    X(target,     INT,    OWNER,  0, 0, 1, SET,      frame_or_none(state, unit->body)->target) \
    X(activity,   NAME,   ANYONE, 1, 1, 1, NOT_NODE, unit->activity) \
    X(cargo,      NAME,   ANYONE, 0, 0, 1, SET,      unit_cargo(unit)) \
    X(load,       INT,    ANYONE, 0, 0, 1, SET,      unit->load) \
    X(kind,       NAME,   ANYONE, 0, 1, 0, ALWAYS,   unit->kind) \
    X(amount,     INT,    ANYONE, 1, 1, 1, NODE,     unit->amount) \
    X(progress,   FIXED,  ANYONE, 1, 1, 0, SITE,     unit->site ? (int64_t)unit->progress * ONE / unit->site : 0) \
    X(labour,     INT,    ANYONE, 0, 0, 1, SITE,     unit->site ? unit->progress : 0) \
    X(site,       INT,    ANYONE, 0, 0, 1, SITE,     unit->site) \
    X(carrying,   NESTED, ANYONE, 1, 0, 0, SET,      unit->load) \
    X(carrying,   NAME,   ANYONE, 0, 1, 0, SET,      unit_cargo(unit)) \
    X(carried,    INT,    ANYONE, 0, 1, 0, SET,      unit->load) \
    X(effects,    NESTED, ANYONE, 1, 0, 0, SET,      unit->effects) \
    X(family_id,  INT,    OWNER,  0, 1, 0, SET,      unit_family_number(state, unit)) \
    X(blob_id,    INT,    OWNER,  0, 1, 0, SET,      unit_blob_id(state, unit)) \
    X(blob,       INT,    OWNER,  1, 0, 1, SET,      unit_blob_id(state, unit)) \
    X(family,     INT,    OWNER,  1, 0, 1, SET,      unit_family_number(state, unit)) \
    X(stock,      NESTED, OWNER,  1, 0, 0, SET,      unit->stock) \
    X(queue,      NESTED, OWNER,  1, 0, 0, SET,      unit->kind == WORD_BUILDING) \
    X(pending,    NESTED, OWNER,  1, 0, 0, NOT_NODE, 0) \
    X(stack,      NESTED, OWNER,  1, 0, 0, NOT_NODE, 0) \
    X(task,       NAME,   OWNER,  0, 1, 0, SET,      unit_root_frame(state, unit)->action) \
    X(action,     NAME,   OWNER,  0, 1, 0, SET,      unit_top_frame(state, unit)->action) \
    X(action_id,  INT,    OWNER,  0, 1, 0, SET,      unit_top_frame(state, unit)->id) \
    X(target_id,  INT,    OWNER,  0, 1, 0, SET,      unit_top_frame(state, unit)->target) \
    X(command_id, INT,    OWNER,  0, 1, 0, SET,      unit_top_frame(state, unit)->command) \
    X(radius,     FIXED,  ANYONE, 0, 0, 2, ALWAYS,   unit->radius) \
    X(sight,      FIXED,  ANYONE, 0, 0, 2, ALWAYS,   unit->sight) \
    X(memory,     NESTED, OWNER,  1, 0, 0, SET,      unit->memory) \
    X(plan,       INT,    ANYONE, 1, 1, 2, SET,      unit_is_plan(unit)) \
    X(max_hp,     INT,    ANYONE, 1, 1, 2, SET,      unit->max_hp) \
    X(holder,     INT,    ANYONE, 1, 0, 2, SET,      unit->holder) \
    X(holder_id,  INT,    ANYONE, 0, 1, 0, SET,      unit->holder) \
    X(height,     INT,    ANYONE, 1, 1, 2, SET,      unit->height) \
    X(aloft,      INT,    ANYONE, 1, 1, 2, SET,      unit->aloft) \
    X(hidden,     INT,    ANYONE, 1, 1, 2, SET,      unit->hidden) \
    X(depth,      FIXED,  ANYONE, 0, 0, 2, SET,      unit->depth) \
    X(stats,      NESTED, ANYONE, 1, 0, 0, SET,      unit->stats) \
    X(statuses,   NESTED, ANYONE, 1, 0, 0, SET,      unit->statuses)
// clang-format on

/* COLUMN_IF_##sql(code) keeps the code for the rows that a reader has. */
#define COLUMN_IF_0(...)
#define COLUMN_IF_1(...) __VA_ARGS__
#define COLUMN_IF_2(...) __VA_ARGS__

/* COLUMN_FOR_##audience(is_open), and COLUMN_WHEN_##when(value). */
#define COLUMN_FOR_ANYONE(is_open) true
#define COLUMN_FOR_OWNER(is_open) (is_open)
#define COLUMN_WHEN_ALWAYS(value) true
#define COLUMN_WHEN_SET(value) ((value) != 0)
#define COLUMN_WHEN_NODE(value) (unit->kind == WORD_RESOURCE)
#define COLUMN_WHEN_NOT_NODE(value) (unit->kind != WORD_RESOURCE)
#define COLUMN_WHEN_SITE(value) (unit->site != 0)

static inline Name unit_cargo(const Unit *unit) {
    return unit->load ? unit->cargo : 0;
}

static inline int32_t unit_family_number(const State *state, const Unit *unit) {
    return unit->family ? state_families(state, unit->family)->number : 0;
}

static inline int32_t unit_blob_id(const State *state, const Unit *unit) {
    return unit->blob ? state_blobs(state, unit->blob)->id : 0;
}

/* All zeros for no link. */
static inline const Frame *frame_or_none(const State *state, Link link) {
    static const Frame none;
    return link ? state_frames(state, link) : &none;
}

/* The action that a unit is seen to do, and the root of its task. */
static inline const Frame *unit_top_frame(const State *state, const Unit *unit) {
    return frame_or_none(state, unit->body ? unit->body : unit->work);
}

static inline const Frame *unit_root_frame(const State *state, const Unit *unit) {
    const Frame *frame = unit_top_frame(state, unit);
    while (!frame->is_root && frame->next) frame = state_frames(state, frame->next);
    return frame;
}
