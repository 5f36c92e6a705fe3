/* When a condition holds in a recorded match. */
#pragma once

#include "ask/patience.h"
#include "ask/probe.h"
#include "ask/watch.h"

enum { MOST_FOUND = 100000 };

typedef struct Found {
    int64_t match;
    int32_t tick, last_tick, unit;
} Found;

/* An event of the record. */
typedef struct Happening {
    int32_t tick;
    EventOwner owner;
    EventKind kind;
    int32_t action, decision; /* 0 for none */
} Happening;

typedef struct Search {
    const cJSON *root, *when; /* a document, and the condition in it */
    const char *pointer;      /* the way from the one to the other */
    int32_t from, to;         /* ticks, both included */
    bool all;                 /* or else only the first of each match */
    int32_t seat;
    const Patience *patience;

    VEC(Found) found; /* in order; the caller frees it */
    bool is_cut;      /* there are more than MOST_FOUND */
    bool was_read;    /* the condition has fitted the rules and bots of some tick */
    Warnings *warnings;
    Happening first_event; /* the one by which a condition on events first counted; else all zeros */
} Search;

/* Reads `when`, `from`, `to` and `all` from a request. */
bool search_read(Search *search, const cJSON *request, Error *error);

/* Adds what it finds. Ticks whose rules or bots the condition does not fit are passed over, unless that is all of them.
 */
bool search_match(Search *search, Db *db, int64_t match, Error *error);

/* The same for several matches. Those that it does not fit are passed over, unless that is all of them. */
bool search_matches(Search *search, Db *db, const int64_t *matches, int32_t count, Error *error);

/* Brings a watch to a tick, as if it had followed the match there: what has held since before counts toward `lasting`.
 * Of the search it reads `when`, `seat` and `patience`. */
bool search_recall(const Search *search, Db *db, int64_t match, int32_t tick, Watch *watch, Error *error);

/* {"found", "truncated"} */
void search_write(const Search *search, Writer *writer);
