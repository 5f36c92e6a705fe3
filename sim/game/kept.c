/* Matches that start from a kept state, and the cutting down of one. */
#include "action/stack.h"
#include "command/apply.h"
#include "game/parts.h"
#include "rules/loader.h"

#include <stdlib.h>

static int compare_by_id(const void *left, const void *right) {
    return **(const int32_t *const *)left - **(const int32_t *const *)right;
}

/* Every row starts with its id. The list is ended by NULL, and the caller frees it. */
static void **rows_by_id(const State *state, TableId table) {
    void **rows = memory_alloc((size_t)state->tables[table].live + 1, sizeof *rows);
    size_t count = 0;
    for (int32_t slot = 0; slot < state->tables[table].end; slot++)
        if (table_cells(&state->tables[table], slot)[0]) rows[count++] = table_cells(&state->tables[table], slot);
    qsort(rows, count, sizeof *rows, compare_by_id);
    return rows;
}

/* A frame, and whose it is. Its first member makes it a row that can be sorted. */
typedef struct Held {
    int32_t id;
    Actor actor;
    const Frame *frame;
} Held;

typedef VEC(Held) Holdings;

static void hold(Holdings *all, Actor actor, Link list) {
    EACH_LINKED (const Frame, frame, actor.world->state, TABLE_FRAMES, list, next)
        VEC_PUSH(all, (Held){frame->id, actor, frame});
}

static void hold_jobs(Holdings *all, Actor actor, Link jobs) {
    EACH_LINKED (const Job, job, actor.world->state, TABLE_JOBS, jobs, next) hold(all, actor, job->top);
}

static int compare_by_action(const void *left, const void *right) {
    return ((const Held *)left)->id - ((const Held *)right)->id;
}

static int compare_by_command(const void *left, const void *right) {
    int32_t lead = ((const Held *)left)->frame->command - ((const Held *)right)->frame->command;
    return lead ? lead : compare_by_action(left, right);
}

static Holdings find_frames(World *world) {
    Holdings all = {0};
    VEC_RESERVE(&all, 1);
    EACH_ROW (Unit, unit, world->state, TABLE_UNITS) {
        const Link lists[] = {unit->body, unit->aux, unit->work, unit->pending};
        for (int i = 0; i < COUNT_OF(lists); i++) hold(&all, actor_of_unit(world, unit, WORD_BODY), lists[i]);
    }
    EACH_ROW (const Player, player, world->state, TABLE_PLAYERS)
        hold_jobs(&all, (Actor){world, player->id}, player->jobs);
    EACH_ROW (Family, family, world->state, TABLE_FAMILIES)
        hold_jobs(&all, (Actor){world, family->player, .family = family}, family->jobs);
    return all;
}

/* A command is told as its oldest action has it. Those that are only queued follow. */
static void report_commands(World *world, Holdings all) {
    Ints told = {0};
    qsort(all.items, (size_t)all.count, sizeof(Held), compare_by_command);
    for (const Held *held = all.items; held < all.items + all.count; held++) {
        const Frame *frame = held->frame;
        if (frame->command && (!told.count || told.items[told.count - 1] != frame->command)) {
            VEC_PUSH(&told, frame->command);
            world_event(world, EVENT_COMMAND)->command =
                (CommandEvent){.id = frame->command,
                               .player = held->actor.player,
                               .action = frame->action,
                               .mode = WORD_REPLACE,
                               .formation = frame->order ? state_orders(world->state, frame->order)->formation : 0,
                               .status = WORD_APPLIED,
                               .arguments = ARGUMENTS_OF(frame)};
        }
    }
    EACH_ROW (const Blob, blob, world->state, TABLE_BLOBS)
        EACH_LINKED (const Listing, listing, world->state, TABLE_LISTINGS, blob->line, next) {
            const Order *order = state_orders(world->state, listing->order);
            int32_t at = 0;
            while (at < told.count && told.items[at] != order->id) at++;
            if (at < told.count) continue;
            VEC_PUSH(&told, order->id);
            world_event(world, EVENT_COMMAND)->command = (CommandEvent){.id = order->id,
                                                                        .player = blob->player,
                                                                        .action = order->action,
                                                                        .mode = WORD_QUEUE,
                                                                        .formation = order->formation,
                                                                        .status = WORD_APPLIED,
                                                                        .arguments = ARGUMENTS_OF(order)};
        }
    free(told.items);
}

void kept_enter(Game *game) {
    World *world = &game->world;
    int32_t seed = world->globals->seed;
    state_copy(world->state, world->setup->kept);
    game_derive(game);
    game->is_stale = true;
    world->globals->seed = seed;
    void **units = rows_by_id(world->state, TABLE_UNITS);
    for (void **row = units; *row; row++) {
        const Unit *unit = *row;
        UnitEvent born = {.event = WORD_BORN, .detail = unit->type, .resource = world_type(world, unit)->yields};
        born.amount = unit->amount;
        world_report(world, unit, born);
    }
    free(units);
    Holdings all = find_frames(world);
    report_commands(world, all);
    qsort(all.items, (size_t)all.count, sizeof(Held), compare_by_action);
    for (const Held *held = all.items; held < all.items + all.count; held++)
        frame_report(&held->actor, held->frame, held->frame->started ? WORD_PUSH : WORD_SCHEDULED, held->frame->cause)
            ->is_new = true;
    free(all.items);
}

void game_remove_units(Game *game, const int32_t *ids, int32_t count) {
    World *world = &game->world;
    for (int32_t i = 0; i < count; i++)
        if (world_unit(world, ids[i])) unit_retire(world, world_unit(world, ids[i]), WORD_DESTROYED, 0);
    events_clear(&world->events);
}

cJSON *game_keep_state(const Game *game) {
    return kept_state_document(game->world.state, game_names(game));
}
