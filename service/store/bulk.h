/* Work on a whole match's rows. It is done on a hidden match, in short transactions, so that
 * running matches get their turns to write and no reader sees a part. */
#pragma once

#include "store/match_tables.h"
#include "store/store.h"

/* All of a match's rows in one table, in order. */
Query *bulk_rows(Db *db, const MatchTable *table, int64_t match);

/* Copies the rows of a query, whose columns are the table's, to match `to`, in the caller's transaction. */
void bulk_append(Db *db, int64_t to, const char *table, Db *source, Query *rows);

/* Adds another database's match as a hidden one, with its documents but no other rows and no link to a parent.
 * Gives its new id. A fault shows in either Db. */
int64_t bulk_copy_head(Db *db, Db *source, int64_t match);

/* As bulk_append, to a hidden match, in transactions of its own. */
bool bulk_copy(Store *store, int64_t to, const char *table, Db *source, Query *rows, Error *error);

/* Shows a hidden match that this process has claimed, with one durable commit, and lets go of it. */
bool bulk_publish(Store *store, int64_t match, Error *error);

/* Removes a match, hidden or not, and the documents that it alone used. It is gone for readers
 * after the first commit; if a later one fails, bulk_tidy or the next sweep takes the rest.
 * Threads share their process's claims, so pass no hidden match but the caller's own. */
bool bulk_delete(Store *store, int64_t match, Error *error);

/* Goes on with the removals that met a fault. */
void bulk_tidy(Store *store);

/* Removes the hidden matches that no living process has claimed. Call it before this one claims any. */
bool bulk_sweep(Store *store, Error *error);
