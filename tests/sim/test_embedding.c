/* What a program that links the library relies on: clones, resets, checked commands and the queue of inputs. */
#include "debrief/input_queue.h"
#include "support/scene.h"

#define DUEL "{'map': 'duel', 'players': [{'bot': 'random'}, {'bot': 'rush'}], 'seed': %d}"

static Game *begun(int seed) {
    Error error;
    Game *game = game_create(scene_setup(DUEL, seed), NULL, &error);
    ck_assert_msg(game && game_begin(game, &error), "%s", error.detail);
    return game;
}

static uint64_t hash_after(Game *game, int ticks) {
    while (ticks--) game_tick(game, NULL, 0);
    return state_hash(game_state(game));
}

TEST(a_clone_plays_on_alike_and_outlives_its_source) {
    Game *game = begun(1);
    hash_after(game, 300);
    Game *clone = game_clone(game);
    ck_assert_ptr_eq(game_names(clone), game_names(game));
    uint64_t later = hash_after(game, 300);
    game_destroy(game);
    ck_assert_int_eq(state_tick(game_state(clone)), 300);
    ck_assert_uint_eq(hash_after(clone, 300), later);
    game_destroy(clone);
}

TEST(a_reset_game_is_a_new_game_with_that_seed) {
    Error error;
    Game *used = begun(1), *fresh = begun(2);
    hash_after(used, 300);
    ck_assert(game_reset(used, 2, &error));
    ck_assert_int_eq(game_events(used)->list.count, game_events(fresh)->list.count);
    ck_assert_uint_eq(hash_after(used, 300), hash_after(fresh, 300));
    game_destroy(used);
    game_destroy(fresh);
}

/* Whatever one field of a sound command is changed to, it is refused or else safe to play. */
TEST(a_command_from_outside_is_checked_in_every_field) {
    static const int32_t values[] = {INT32_MIN, -1000, -9, -1, 0, 1, 2, 17, 40, 5000, 1000000, INT32_MAX};
    Game *game = begun(1);
    Error error;
    int32_t ids[] = {2, 3};
    const Command sound = {.player = 1,
                           .action = names_find(game_names(game), "move"),
                           .mode = WORD_REPLACE,
                           .units = {ids, 2, 2},
                           .arguments = {.has_point = 1, .x = 9000, .y = 9000}};
    ck_assert_msg(game_check_command(game, &sound, &error), "%s", error.detail);
    Command command;
    Arguments *given = &command.arguments;
    int32_t *fields[] = {&command.player,
                         &command.action,
                         &command.mode,
                         &command.family,
                         &command.cancel_command,
                         &command.cancel_input,
                         &command.input,
                         &command.decision,
                         &given->target,
                         &given->has_point,
                         &given->x,
                         &given->y,
                         &given->type,
                         &given->amount,
                         &ids[0]};
    for (int field = 0; field < COUNT_OF(fields); field++) {
        int refused = 0;
        for (int i = 0; i < COUNT_OF(values); i++) {
            command = sound;
            *fields[field] = values[i];
            bool passes = game_check_command(game, &command, &error);
            refused += !passes;
            if (passes) game_tick(game, &command, 1);
            ck_assert_msg(state_check(game_state(game), game_names(game), &error), "%s", error.detail);
        }
        ck_assert_int_gt(refused, 0);
    }
    game_destroy(game);
}

TEST(inputs_come_out_by_tick_and_then_by_id) {
    InputQueue queue = {0};
    int32_t last_id = 0;
    for (int32_t tick = 1; tick <= 300; tick++) {
        for (int i = 0; i < 3 && tick <= 200; i++, last_id++) {
            int32_t due = tick + last_id * 37 % 61;
            input_queue_add(&queue, (QueuedInput){due, {.input = last_id + 1, .arguments = {.amount = due}}});
        }
        input_queue_take(&queue, tick);
        for (int32_t i = 0; i < queue.due.count; i++) {
            ck_assert_int_eq(queue.due.items[i].arguments.amount, tick);
            ck_assert(!i || queue.due.items[i - 1].input < queue.due.items[i].input);
        }
    }
    ck_assert_int_eq(queue.taken, 600);
    input_queue_free(&queue);
}
