/* The tables that hold a match's rows: what is exported, imported, forked, verified and deleted with it. */
#pragma once

/* What match_row.hidden holds once a match is deleted, and until its rows are gone. */
enum { HIDDEN_FOR_GOOD = -1 };

typedef struct MatchTable {
    const char *name;
    const char *key;   /* what orders its rows within a match */
    const char *up_to; /* which rows a fork takes, where ?2 is its tick, ?3 its seq and ?4 its last action */
    /* Of a table that a replay fills again, and so `verify` compares. */
    const char *view;        /* the public one that shows it */
    const char *rest_of_key; /* the other columns of its primary key, each after a comma */
    const char *place;       /* a query for the `seq` and `tick` of its row `t`, of which the least count */
} MatchTable;

/* Every table whose first column is match_id, except match_row. Ended by a NULL name. */
extern const MatchTable match_tables[];
