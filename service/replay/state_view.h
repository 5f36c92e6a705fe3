/* A state as JSON, whether it comes from a running game or from the tape. */
#pragma once

#include "debrief/state.h"
#include "store/db.h"

typedef struct StateView {
    int64_t match;
    int32_t fog_of;    /* the player whose fog hides things; 0 for none */
    uint64_t fields;   /* from state_view_fields; 0 for the whole state */
    uint64_t hash;     /* the state's, if the caller has it already */
    bool shows_memory; /* that of bots, which is not for a seat */
    int32_t viewer;    /* the player who looks, with fog or without; 0 for none */
} StateView;

/* Reads a list such as "x,y,hp". */
bool state_view_fields(const char *list, uint64_t *fields, Error *error);

void state_write(const StateView *view, const State *state, const Names *names, Writer *writer, const char *key);

/* Which player's fog applies when a match is seen as `player`, which may be 0. Refuses one that it lacks. */
bool state_view_fog(Db *db, int64_t match, int32_t player, int32_t *fog_of, Error *error);

/* Writes a recorded tick; the latest if `tick` is negative. */
bool state_write_recorded(Db *db, const StateView *view, int32_t tick, Writer *writer, Error *error);
