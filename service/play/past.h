/* A match's history as it stood at the tick that a tape has in hand. A fork starts from it, and so does a replay. */
#pragma once

#include "store/match_tables.h"
#include "store/tape.h"

/* The rows of a table that meet a condition such as its `up_to`, in order. */
Query *past_rows(const Tape *tape, const MatchTable *table, const char *condition);

/* Takes out of the copies of those rows, in `match`, what they knew of later ticks. */
void past_trim(Db *db, int64_t match, const Tape *tape);
