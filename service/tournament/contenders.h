/* The bots or the maps of a tournament. */
#pragma once

#include "debrief/json.h"
#include "store/journal.h"

typedef struct Contender {
    const cJSON *document;
    const char *name;
    DocumentHash hash;
    int32_t place;                /* in the list that gave it */
    bool is_entrant, is_opponent; /* which lists those were */
    bool is_listed_twice;
    const char *variant_of; /* the name that it had before a variation */
} Contender;

typedef VEC(Contender) Contenders;

/* Sorts them, and makes one of those that are the same. Unless `allows_namesakes`, refuses two that have one name in
 * one list. There must be at least one. */
bool contenders_make_set(Contenders *all, DocumentKind kind, bool allows_namesakes, Error *error);

/* For a variation such as "macro.host=10,20", replaces each entrant that is or was `macro` by one for each value, named
 * as in "macro(host=10)". `documents` is a list that takes the new ones. */
bool contenders_vary(Contenders *bots, const char *variation, cJSON *documents, Error *error);
