/* Matches and their inputs, as the API and the command line show them. */
#pragma once

#include "store/db.h"

/* Values of match_row.deaths. Each start of the service adds one to every running realtime match. */
enum { DEATHS_AFTER_STOP = -1, DEATHS_SUSPECT = 2, DEATHS_GUILTY = 3 };

bool match_exists(Db *db, int64_t match, Error *error);

/* Writes the match as an object. */
bool match_write(Db *db, int64_t match, Writer *writer, Error *error);

typedef struct MatchFilter {
    int64_t after, limit;       /* a limit of INT64_MAX gives them all, whatever their size */
    const char *status, *label; /* NULL for any */
} MatchFilter;

/* Each writes a page: its list, and the cursor `next`. */
void matches_write(Db *db, const MatchFilter *filter, Writer *writer);

typedef struct InputFilter {
    int64_t after, limit;
    int32_t player; /* 0 for all */
    bool pending;
} InputFilter;

void inputs_write(Db *db, int64_t match, const InputFilter *filter, Writer *writer);
