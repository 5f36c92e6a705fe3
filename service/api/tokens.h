/* The owner's token, and those of the seats, which are derived from it. So none is stored, and a
 * new owner's token voids them all. */
#pragma once

#include "debrief/error.h"

enum { TOKEN_KEY_BYTES = 32, SHORTEST_TOKEN = 16, LONGEST_TOKEN = 512 };

typedef struct Tokens {
    bool are_needed;
    uint8_t key[TOKEN_KEY_BYTES]; /* the hash of the owner's token */
} Tokens;

/* Reads the owner's token. A file that is missing is made, with a fresh one. */
bool tokens_load(Tokens *tokens, const char *path, bool *is_new, Error *error);

typedef struct SeatId {
    int64_t match;
    int32_t player;
} SeatId;

typedef struct SeatToken {
    char text[112]; /* seat-MATCH-PLAYER-HASH */
} SeatToken;

/* `uid` is the match's, so that a token is no good for a match with the same id in another database. */
SeatToken token_for_seat(const Tokens *tokens, SeatId seat, const char *uid);

/* Which seat a token says it is for. That proves nothing until token_is_seats agrees. */
bool token_names_seat(const char *token, SeatId *seat);

/* The time that these take tells nothing of the right token. */
bool token_is_owners(const Tokens *tokens, const char *token);
bool token_is_seats(const Tokens *tokens, const char *token, SeatId seat, const char *uid);
