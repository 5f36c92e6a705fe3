#include "command/apply.h"
#include "effect/effect.h"
#include "effect/impact.h"
#include "mechanics/combat.h"

#include <stdlib.h>

/* A spawn or a gift waits for the dead to leave their ground, and so keeps its own copy of its occasion. */
typedef struct Spawn {
    Impact impact;
    Occasion occasion;
} Spawn;

typedef VEC(Spawn) Spawns;

/* What is spawned or morphed may push others aside. */
static void apply(Round *round, const Impact *impact) {
    Name obstacle = impact_apply(round->world, impact);
    if (obstacle) occasion_fizzle(round->world, impact->occasion, impact->cause, obstacle);
    round->has_moved |= impact->effect->verb >= VERB_SPAWN && impact->effect->verb <= VERB_LOAD;
}

static void note_moves(Round *round) {
    if (round->has_moved) effect_note_places(round->world);
    round->has_moved = false;
}

/* An occasion whose price cannot be paid does nothing at all. */
static void apply_all(Round *round, Spawns *spawns) {
    World *world = round->world;
    const Impact *end = round->impacts.items + round->impacts.count;
    for (const Impact *first = round->impacts.items, *next = first; first < end; first = next) {
        while (next < end && next->occasion == first->occasion) next++;
        bool is_affordable = impacts_are_affordable(world, first, next);
        if (!is_affordable) occasion_fizzle(world, first->occasion, first->cause, WORD_TOO_POOR);
        for (const Impact *impact = first; is_affordable && impact < next; impact++)
            if (impact->effect->verb == VERB_SPAWN || impact->effect->verb == VERB_GIVE)
                VEC_PUSH(spawns, (Spawn){*impact, *impact->occasion});
            else
                apply(round, impact);
    }
    note_moves(round);
}

/* Effects see through fog and cloaks. */
static void run_round(Round *round, Spawns *spawns) {
    World *world = round->world;
    __typeof__(world->occasions) due = world->occasions;
    world->occasions = (__typeof__(due)){0};
    round->impacts.count = 0;
    world->fog = false;
    world->sees_all = true;
    for (int32_t i = 0; i < due.count; i++) impacts_gather(round, &due.items[i]);
    world->fog = world->setup->fog;
    world->sees_all = false;
    if (round->impacts.count) apply_all(round, spawns);
    combat_land_hits(world);
    free(due.items);
}

/* One that was killed anew since has a later death, which names that killer. */
static bool was_revived(const Unit *unit, Death death) {
    return (death.reason == WORD_KILLED || death.reason == WORD_STARVED) &&
           (unit->hp > 0 || unit->attacker != death.killer);
}

static void bury(World *world) {
    for (int32_t i = 0; i < world->deaths.count; i++) {
        Death death = world->deaths.items[i];
        Unit *unit = world_unit(world, death.unit);
        if (unit && !was_revived(unit, death)) unit_bury(world, unit, death);
    }
    world->deaths.count = 0;
}

static void spawn_all(Round *round, Spawns *spawns) {
    for (int32_t i = 0; i < spawns->count; i++) {
        spawns->items[i].impact.occasion = &spawns->items[i].occasion;
        apply(round, &spawns->items[i].impact);
    }
    spawns->count = 0;
    note_moves(round);
}

/* The dead stay until their own triggers have run. */
void effect_resolve(World *world) {
    Round round = {world, .budget = LIMIT_EFFECTS};
    Spawns spawns = {0};
    for (int32_t rounds = 0; world->occasions.count || world->hits.count || world->deaths.count || spawns.count;) {
        if (world->occasions.count && rounds++ >= LIMIT_CHAIN) {
            occasion_fizzle(world, world->occasions.items, world->occasions.items->cause, WORD_CHAIN_TOO_LONG);
            world->occasions.count = 0;
        }
        if (world->occasions.count || world->hits.count) run_round(&round, &spawns);
        if (world->occasions.count) continue;
        bury(world);
        spawn_all(&round, &spawns);
    }
    blob_settle(world);
    free(round.impacts.items);
    free(round.recipients.items);
    free(spawns.items);
}
