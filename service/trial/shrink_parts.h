/* What the files of `shrink` share: shrink_start.c chooses where to start, shrink_draft.c writes a candidate as a
 * scenario, shrink_try.c plays one, and shrink.c takes things away. */
#pragma once

#include "ask/find.h"
#include "explain/phrase.h"
#include "trial/scenario.h"
#include "trial/shrink.h"

/* With nothing better to go by, a scenario starts so many ticks ahead of its failure. */
enum { SHRINK_LEAD_TICKS = 400 };

typedef enum PieceKind { PIECE_BOT, PIECE_INPUT, PIECE_UNIT } PieceKind;

/* Something that a candidate may do without. */
typedef struct Piece {
    PieceKind kind;
    int32_t id; /* a player, an input or a unit */
    bool is_gone;
    int64_t distance; /* from the failing unit */
    cJSON *command;   /* of an input, with its tick */
} Piece;

/* How a candidate failed. */
typedef struct Symptom {
    int32_t since, tick; /* when the condition began to hold, and when it counted; 0 if it never did */
    Text story;          /* what the unit was doing, and why */
    Text event;          /* the names in the event, if the condition is one */
    bool is_idle;
} Symptom;

typedef struct Shrink {
    const ShrinkRequest *request;
    Record record;
    Found found;
    Happening event; /* all zeros if the condition is no event */
    int32_t player;  /* the failing unit's, or the condition's */
    int32_t tick, start, deadline;
    cJSON *when;  /* the condition, asked of the failing unit alone */
    cJSON *setup; /* whole, with no state */
    Game *game;   /* at the start */
    VEC(Piece) pieces;

    /* What every candidate must keep. */
    Symptom symptom;
    VEC(const char *) cures; /* conditions that, if they held, would each avert the failure */
} Shrink;

/* Whether the failure is that the unit was made at all. Any unit may then stand for it, since its id will differ. */
bool shrink_is_of_birth(const Shrink *shrink);

/* The last tick before the cause, as far as the record shows that. */
int32_t shrink_choose_start(Shrink *shrink);

/* The scenario that has the pieces which are left, and runs up to a tick. The caller deletes it. */
cJSON *shrink_draft(const Shrink *shrink, int32_t last_tick);

/* Has a draft name its documents where it can, in place of holding them. */
void shrink_name_documents(const Shrink *shrink, cJSON *draft);

/* Plays the whole, and notes its symptom and cures. */
bool shrink_learn(Shrink *shrink, Error *error);

/* Whether what is left fails for the same reason. If so, the symptom's ticks become its own. False with an error code
 * means that the work must stop. */
bool shrink_try(Shrink *shrink, Error *error);
