/* One tick, in its fixed order. */
#include "base/random.h"
#include "bot/bot.h"
#include "command/apply.h"
#include "effect/effect.h"
#include "faction/faction.h"
#include "game/parts.h"
#include "mechanics/combat.h"
#include "nav/crowd.h"
#include "sense/last_seen.h"

static void shuffle_players(const World *world, int32_t *players, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        int32_t counter = world_tick(world) * LIMIT_PLAYERS + i;
        int32_t other = random_below(world->globals->seed, STREAM_PLAYER_TURNS, counter, i + 1);
        players[i] = i + 1;
        players[i] = players[other];
        players[other] = i + 1;
    }
}

/* The turns start at a drawn slot and run in a drawn direction, so that either of two units is as
 * likely to win what both want. A unit born meanwhile may have its first turn now or in the next tick. */
static void run_units(World *world) {
    const Table *units = &world->state->tables[TABLE_UNITS];
    int32_t count = units->end;
    if (!count) return;
    int32_t draw = random_below(world->globals->seed, STREAM_UNIT_TURNS, world_tick(world), 2 * count);
    int32_t slot = draw / 2, step = draw % 2 ? 1 : count - 1;
    for (int32_t turn = 0; turn < count; turn++) {
        Unit *unit = (Unit *)table_cells(units, slot);
        if (unit->id && unit->kind != WORD_RESOURCE && !unit->site) manager_run(world, unit);
        slot += step;
        if (slot >= count) slot -= count;
    }
}

static bool is_short_of_ids(const Globals *globals) {
    const int32_t counters[] = {globals->last_action, globals->last_row,  globals->last_decision, globals->last_command,
                                globals->last_blob,   globals->last_unit, globals->last_occasion};
    for (int i = 0; i < COUNT_OF(counters); i++)
        if (counters[i] > INT32_MAX - IDS_IN_RESERVE) return true;
    return false;
}

static bool holds_for(World *world, int32_t player, Conditions conditions) {
    Scope scope = {world, player};
    world->fog = false;
    world->sees_all = true;
    bool holds = conditions.count && !world_player(world, player)->resigned && scope_holds(&scope, conditions);
    world->fog = world->setup->fog;
    world->sees_all = false;
    return holds;
}

/* Sets of teams have a bit for each one's leader. Two that win in one tick draw. */
static void judge_victory(World *world) {
    Globals *globals = world->globals;
    uint32_t contenders = 0, standing = 0, winners = 0, losers = 0;
    for (int32_t player = 1; world->setup->conquest && player <= world->setup->player_count; player++) {
        winners |= (uint32_t)holds_for(world, player, world->rules->win) << world_leader(world, player);
        losers |= (uint32_t)holds_for(world, player, world->rules->lose) << player;
    }
    for (int32_t player = 1; world->setup->conquest && player <= world->setup->player_count; player++) {
        if (losers >> player & 1) player_retire(world, player, WORD_DEFEATED);
        contenders |= (uint32_t)world_player(world, player)->has_owned << world_leader(world, player);
        standing |= (uint32_t)world_stands(world, player) << world_leader(world, player);
    }
    if (winners) {
        globals->winner = winners & (winners - 1) ? 0 : __builtin_ctz(winners);
        globals->end_reason = WORD_OBJECTIVE;
    } else if (contenders & (contenders - 1) && !(standing & (standing - 1))) {
        globals->winner = standing ? __builtin_ctz(standing) : 0;
        globals->end_reason = standing ? WORD_CONQUEST : WORD_ANNIHILATION;
    } else if (globals->tick >= world->setup->max_ticks) {
        globals->end_reason = WORD_MAX_TICKS;
    } else if (is_short_of_ids(globals)) {
        globals->end_reason = WORD_OUT_OF_IDS;
    }
}

static void begin_tick(Game *game) {
    World *world = &game->world;
    events_clear(&world->events);
    world->globals->tick++;
    if (game->is_stale) refresh_from_rules(world);
    if (game->next_seed >= 0) world->globals->seed = (int32_t)(uint32_t)game->next_seed;
    game->is_stale = false;
    game->next_seed = -1;
}

void game_tick(Game *game, const Command *commands, int32_t count) {
    World *world = &game->world;
    int32_t players[LIMIT_PLAYERS], player_count = game->world.setup->player_count;

    begin_tick(game);
    const State *kept = world->setup->kept;
    if (kept && world_tick(world) <= state_tick(kept)) {
        if (world_tick(world) == state_tick(kept)) kept_enter(game);
        return;
    }
    command_apply_inputs(world, commands, count);
    shuffle_players(world, players, player_count);
    for (int32_t i = 0; i < player_count; i++)
        if (game->world.setup->seats[players[i] - 1].bot)
            bot_run(world, players[i], game->world.setup->seats[players[i] - 1].bot);
    for (int32_t i = 0; i < player_count; i++) faction_run(world, players[i]);
    run_units(world);
    blob_settle(world);
    crowd_move(world);
    combat_fly(world);
    effect_keep_up(world);
    effect_resolve(world);
    last_seen_update(world);
    judge_victory(world);
    /* What is left in a mailbox is not state, so a restored game would go on without it. */
    assert(!world->occasions.count && !world->hits.count && !world->deaths.count && !world->order_ends.count);
}
