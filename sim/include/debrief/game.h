/* A match, as a library: make it from a setup, give it commands, and run it a tick at a time.
 *
 * The same setup and commands always give the same states and events, on any machine. A Game is
 * used by one thread at a time. Its clones may be used by others: all that they share is read only. */
#pragma once

#include "debrief/command.h"
#include "debrief/event.h"
#include "debrief/json.h"
#include "debrief/limits.h"
#include "debrief/warning.h"

/* Rises whenever the same inputs would give another result. */
enum { ENGINE_NUMBER = 2 };

typedef struct Game Game;

/* Loads a setup whose `rules`, `map`, `players` and bots are given in full. The names in `known`,
 * which may be NULL, keep their codes. Follow it with game_begin or game_restore. */
Game *game_create(const cJSON *setup, const Names *known, Error *error);
void game_destroy(Game *game);

/* A game that shares this one's loaded setup, and stands where it stands, with no events. The two are destroyed in any
 * order. */
Game *game_clone(const Game *game);

/* Makes the state and the events of tick 0. */
bool game_begin(Game *game, Error *error);
/* The same, at any time and with another seed than the setup's. */
bool game_reset(Game *game, uint32_t seed, Error *error);

/* Goes on from a copy of a state that state_check accepts. Refuses one that uses what the rules lack.
 * The copy is exact. What a state takes from the rules, or lacks because it is old, is set as the next tick begins. */
bool game_restore(Game *game, const State *state, Error *error);
/* Changes the seed as the next tick begins. */
void game_reseed(Game *game, uint32_t seed);

/* A state does not count the decisions that came as inputs. After a restore, this has the ids go on from the last of
 * all. It changes the events alone. */
void game_number_decisions(Game *game, int32_t last);

/* What is legal in the setup, but almost surely a mistake. */
const Warnings *game_warnings(const Game *game);

/* Checks the shape of a command, or of a decision. The caller frees command->units.items, whatever the result. */
bool game_read_command(const Game *game, const cJSON *json, Command *command, Error *error);

/* The same checks, for a command that was filled in by hand. Its `units` rise, with no repeats. */
bool game_check_command(const Game *game, const Command *command, Error *error);

/* Runs one tick of a game that is not over, beginning with these commands. Each has passed one of those two checks. */
void game_tick(Game *game, const Command *commands, int32_t count);

/* Takes units out between two ticks, as if they had never been there. It leaves no events. */
void game_remove_units(Game *game, const int32_t *ids, int32_t count);

/* The state as a setup's `state` holds it. The caller deletes it. It names no input. */
cJSON *game_keep_state(const Game *game);

const State *game_state(const Game *game);
const Names *game_names(const Game *game);

/* Of the latest tick alone. */
const Events *game_events(const Game *game);

static inline bool game_is_over(const Game *game) {
    return state_globals(game_state(game), 1)->end_reason != 0;
}

typedef struct GameFacts {
    int32_t players, max_ticks, ticks_per_second, width, height;
    uint32_t bots; /* bit n is set if a bot plays player n */
    bool fog;
    uint32_t seed;      /* the setup's */
    int32_t first_tick; /* that of the setup's `state`; before it the world is empty, and takes no commands */
    bool has_outside;   /* see game_expect_outside */
} GameFacts;

GameFacts game_facts(const Game *game);

/* Notes that decisions come as inputs in this match, with texts that its names lack. It changes nothing in the play. */
void game_expect_outside(Game *game);

/* One edge of a bot's graph. A node that nothing leads to has no parent. */
typedef struct BotEdge {
    int32_t player, position;
    Name graph, node, parent;
} BotEdge;

void game_each_bot_edge(const Game *game, void (*visit)(void *context, const BotEdge *edge), void *context);

/* How many path searches are kept, from the next game_begin or game_restore on. It changes the speed alone. */
void game_set_cache(Game *game, int32_t searches);

typedef enum DocumentKind { DOCUMENT_RULES, DOCUMENT_MAP, DOCUMENT_BOT, DOCUMENT_KIND_COUNT } DocumentKind;

/* Checks one document. A bot needs sound `rules`; a map's unit types are checked if there are any. */
bool game_check_document(DocumentKind kind, const cJSON *document, const cJSON *rules, Error *error);
/* The same, and adds the warnings about the document itself. */
bool game_review_document(DocumentKind kind, const cJSON *document, const cJSON *rules, Warnings *warnings,
                          Error *error);

/* One entry of what rules and bots can use: a sensor, a core step, or one of the engine's words. */
typedef struct Term {
    const char *group, *name;
    const char *signature; /* a sensor's parameters and result; "" for the rest */
    const char *meaning;
    bool draws; /* a sensor that draws a random number */
} Term;

void game_each_term(void (*visit)(void *context, const Term *term), void *context);
