/* A recorded match opened for explaining, and the phrases that `why`, a trace and the report share.
 *
 * Every string lasts until the record is closed, and none is NULL. */
#pragma once

#include "debrief/json.h"
#include "store/outside.h"
#include "store/tape.h"

typedef struct Record {
    Db *db;
    int64_t match;
    Tape tape;
    OutsideTexts outside;
    cJSON *rules;         /* NULL until record_load_rules, and if they are lost */
    const State *present; /* if set, a unit that is in it goes by its type there, and not by the one it was born with */
    Arena arena;
} Record;

/* Call record_close whatever the result. It gives `ok`, unless the database had a fault. */
bool record_open(Record *record, Db *db, int64_t match, Error *error);
bool record_close(Record *record, bool ok, Error *error);

/* The rules that ran `tick`. A fork of format 1 may have lost those of its past. */
void record_load_rules(Record *record, int32_t tick);

/* An entry in a table of the rules, such as "actions"; NULL if there is none. */
const cJSON *record_rule(const Record *record, const char *table, const char *name);

/* For no name, the first gives NULL and the second "". */
const char *record_text(const Record *record, Name name);
const char *record_name(const Record *record, Name name);

/* ERROR_NOT_FOUND for an id that no unit of the match ever had. */
bool record_find_unit(Record *record, int64_t unit, int32_t *player, Error *error);

/* 0 if no unit has had that id. */
Name record_unit_type(Record *record, int32_t unit);

/* Six columns of a row, from `column` on, in the order of ARGUMENT_COLUMNS. */
#define ARGUMENT_COLUMNS "target_id, x NOT NULL, x, y, type, amount"
Arguments query_arguments(Query *query, int column);

const char *phrase(Record *record, const char *format, ...) PRINTF_LIKE(2);

/* Keeps a text as a phrase, and frees it. */
const char *phrase_keep(Record *record, Text *text);

/* With its first letter as a capital. */
const char *phrase_opening(Record *record, const char *text);

/* "worker 7" */
const char *phrase_unit(Record *record, int32_t unit);

/* "1 tick", "5 ticks" */
const char *phrase_count(Record *record, int64_t count, const char *noun);

/* "move(10, 4.5)", "attack(wolf 9)", "stockpile(200 wood)" */
const char *phrase_action(Record *record, Name action, Arguments arguments);

/* "stuck (the walk made no progress)". A reason that the rules coined stands alone. */
const char *phrase_reason(Record *record, Name reason);

/* The recorded text of a stacking rule or a reflex, which is empty if it says nothing:
 * " because `carried > 0` held, taking its target from `nearest_depot`". */
const char *phrase_cause(Record *record, Name cause);

/* The "if" of a rule in a document: "`a` and `b`". Empty if it has none. */
const char *phrase_conditions(Record *record, const cJSON *rule);

/* What stands before item `index` of `count` in "a, b and c". `last` is " and " or " or ". */
const char *phrase_joint(int32_t index, int32_t count, const char *last);
