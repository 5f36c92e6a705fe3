/* What a record keeps for the decisions that programs send: their texts, and the graphs that they show.
 *
 * Such a text has a row of name_row, but is not among the match's Names, so it moves no code that a state holds. Each
 * player has a range of codes, and a limit, of its own. */
#pragma once

#include "debrief/event.h"
#include "debrief/limits.h"
#include "store/batch.h"

enum { OUTSIDE_MOST_TEXTS = 16384, OUTSIDE_MOST_EDGES = 16384, OUTSIDE_CODES_PER_PLAYER = 1 << 20 };

/* All zeros is empty. */
typedef struct OutsideTexts {
    Names of[LIMIT_PLAYERS + 1];
} OutsideTexts;

bool outside_has_texts(Db *db, int64_t match);
void outside_texts_load(OutsideTexts *texts, Db *db, int64_t match);
void outside_texts_free(OutsideTexts *texts);

/* NULL unless the code is one of these. */
const char *outside_text(const OutsideTexts *texts, Name code);

/* A text that is new gets a row in the batch. */
Name outside_code(OutsideTexts *texts, Batch *batch, int32_t player, const char *text);

/* The edges that one player's decisions have shown. */
typedef struct OutsideGraphs {
    Names edges, parents;
    Ints child_counts; /* of each parent */
} OutsideGraphs;

typedef struct Outside {
    OutsideTexts texts;
    OutsideGraphs graphs[LIMIT_PLAYERS + 1];
    Events coded; /* only its steps are its own */
} Outside;

/* Reads the edges alone. */
void outside_load_graphs(Outside *outside, Db *db, int64_t match);
void outside_free(Outside *outside);

/* Puts the record's codes in a decision, adds rows for the texts and edges that are new, and gives the events that
 * hold its steps. Those last until the next call. */
const Events *outside_record(Outside *outside, Batch *batch, const Events *events, DecisionEvent *decision,
                             int32_t bot_tick, int32_t tick);

/* The id of the last decision up to the tick of a state. The state does not count those from outside. */
int32_t outside_last_decision(Db *db, int64_t match, const State *state);
