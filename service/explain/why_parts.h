/* What the files of `why` share: why.c chooses where to start, why_chain.c follows the actions from
 * there, why_origin.c what set the first of them going, why_effect.c what befell the unit, and why_notes.c tells what
 * else bears on the answer. */
#pragma once

#include "explain/phrase.h"

typedef struct Why {
    Record *record;
    Writer *writer;
    int32_t unit_id, player, born_tick, died_tick; /* died_tick is 0 if it outlives the record */
    Name type;

    /* The tick asked about or, for a unit that is dead by then, that of its death. */
    const State *state;
    int32_t tick;
    int64_t seq;      /* of its last event */
    const Unit *unit; /* NULL unless it lives */

    const char *origin;   /* where the latest chain ended: "input 4 ordered" */
    int32_t effect_links; /* that it has had so far */
} Why;

/* An action as it stood at the tick in hand. */
typedef struct Act {
    int32_t id, player, family, unit, parent, command;
    Name action, channel, cause, reflex;
    Arguments arguments, first_arguments;
    const Frame *frame;        /* NULL once it has ended */
    int64_t push_seq, pop_seq; /* each is 0 until it has happened */
    int32_t pushed_tick, popped_tick;
    Name pop_reason;
    bool failed;
} Act;

/* False if there is no such action. */
bool why_load_act(const Why *why, int32_t id, Act *act);

/* How an action that has been popped came to end: "failed at tick 9: stuck (...)". */
const char *why_ending(const Why *why, const Act *act);

/* The command of this id as "move(3, 4)". */
const char *why_command(const Why *why, int32_t command);

/* Opens a link or a note. The caller may add members, and ends it. */
void why_begin(const Why *why, const char *kind, int32_t id, int32_t tick, const char *text);

/* Each writes links, from there back to the origin. */
void why_chain_from_action(Why *why, int32_t action);
void why_chain_from_order(Why *why, const Act *root);
void why_chain_from_reflex(Why *why, const Act *root, int32_t fired_tick);
void why_chain_from_command(Why *why, int32_t command);

/* Each does so only if an effect made the unit, or gave the task. */
bool why_chain_from_spawn(Why *why);
bool why_chain_from_prompt(Why *why, const Act *root);
bool why_is_prompted(const Why *why, const Act *root);

/* The members `fate`, a chain from what killed the unit, and `changes`, one from each effect that still shows on it. */
void why_write_fate(const Why *why, bool is_dead);
void why_write_changes(const Why *why);

/* A unit's type after an event, which a morph may have changed. */
Name why_type_at(const Why *why, int32_t unit, int64_t seq);

/* Each writes notes: on a unit whose running action is `top`, and on one that has been idle since
 * the task `last` ended, or since its birth if that is NULL. */
void why_note_busy(const Why *why, const Frame *top);
void why_note_idle(const Why *why, const Act *last);
