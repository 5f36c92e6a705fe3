/* What the files of this folder share. */
#pragma once

#include "debrief/game.h"
#include "debrief/question.h"
#include "world/world.h"

#include <stdatomic.h>

/* No tick can use up this many ids, so a match is stopped before it runs out. */
enum { IDS_IN_RESERVE = 1 << 29 };

/* Read only once it is loaded. The last game to go frees it. */
typedef struct SharedSetup {
    Setup setup;
    atomic_int games;
} SharedSetup;

struct Game {
    SharedSetup *shared;
    World world;
    int32_t cached_flows;
    bool has_outside;
    /* What the next tick begins with. */
    bool is_stale;     /* the state was restored, perhaps from other rules or an older engine */
    int64_t next_seed; /* -1 to keep the seed */
};

extern const Vocabulary vocabulary;

/* Rebuilds all that is derived, after the state was replaced. */
void game_derive(Game *game);

/* Puts the setup's kept state in place, with events for all that is under way in it. */
void kept_enter(Game *game);

/* Gives a map with no starts one for each player, and expansions where there is room. */
bool starts_choose(Setup *setup, Error *error);

/* Fills an empty world with all that stands at tick 0. */
bool opening_place(World *world, Error *error);

/* Whether the rules and the map have all that a state uses. */
bool restore_check(const Setup *setup, const State *state, Error *error);

/* Whether its stacks, dealers and blobs hang together as the engine leaves them. */
bool restore_check_tasks(const State *state, Error *error);

/* Sets what a state takes from the rules, and what an old one lacks. It changes no state that these rules and this
 * engine made, so a match plays the same however often it is restored. */
void refresh_from_rules(World *world);
