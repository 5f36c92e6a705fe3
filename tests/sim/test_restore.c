/* A state from outside, or one that meets a fork's documents, is refused or else safe to play on from. */
#include "debrief/state_watch.h"
#include "support/scene.h"

static void release_game(void *game) {
    game_destroy(game);
}

static void release_state(void *state) {
    state_destroy(state);
}

static Game *fork_of(const Scene *scene, const cJSON *setup) {
    Error error;
    Game *game = game_create(setup, game_names(scene_game(scene)), &error);
    ck_assert_msg(game, "%s", error.detail);
    test_defer(release_game, game);
    return game;
}

static State *copy_of(const Scene *scene) {
    State *state = state_create();
    test_defer(release_state, state);
    state_copy(state, scene_state(scene));
    return state;
}

#define SKIRMISH                                                                                   \
    "{'map': {'width': 16, 'height': 16}, 'players': [{'bank': {'minerals': 500}}, {}], 'units': " \
    "'base 1 2.5 2.5; 3 worker 1 5.5 2.5; soldier 1 9.5 9.5; brute 2 12.5 9.5; minerals 0 7.5 2.5'}"
#define VILLAGE_UNITS                                                                                              \
    "'map': {'width': 16, 'height': 16}, 'units': 'hall 1 2.5 2.5; 2 villager 1 5.5 2.5 1; villager 1 5.5 6.5 2; " \
    "tree 0 8.5 2.5'"
#define VILLAGE "{'rules': 'village', " VILLAGE_UNITS "}"

static Scene *busy_skirmish(void) {
    Scene *scene = scene_create(SKIRMISH);
    scene_order(scene, "{'action': 'gather', 'units': [2, 3, 4], 'target': 7}");
    scene_order(scene, "{'action': 'move', 'units': [2, 3], 'x': 1, 'y': 9, 'mode': 'queue'}");
    scene_order(scene, "{'action': 'move', 'units': [2, 4], 'x': 0.5, 'y': 2.5, 'mode': 'interrupt'}");
    for (int i = 0; i < 2; i++) scene_order(scene, "{'action': 'train', 'units': [1], 'type': 'worker'}");
    scene_order(scene, "{'action': 'cast', 'units': [5], 'type': 'haste'}");
    scene_run(scene, 3);
    return scene;
}

static Scene *busy_village(void) {
    Scene *scene = scene_create(VILLAGE);
    scene_order(scene, "{'action': 'stockpile', 'faction': true, 'type': 'wood', 'amount': 50}");
    scene_run(scene, 5);
    return scene;
}

/* Runs on, and then takes all apart. The state must stay fit to read. */
static void play_to_the_end(Game *game, const char *what) {
    Error error;
    Command cancel = {.player = 1, .action = WORD_CANCEL, .cancel_command = 1}, resign = {1, WORD_RESIGN};
    const Command *commands[] = {NULL, NULL, &cancel, NULL, &resign};
    for (int i = 0; i < COUNT_OF(commands) && !game_is_over(game); i++)
        game_tick(game, commands[i], commands[i] != NULL);
    if (!state_check(game_state(game), game_names(game), &error)) ck_abort_msg("after %s: %s", what, error.detail);
}

/* Gives how many of the changes were let through. */
static int32_t try_cell(Game *game, State *state, int32_t *cell, const char *name) {
    Error error;
    const int32_t was = *cell, values[] = {0, was + 1, was - 1, 1500000000};
    int32_t passed = 0;
    for (int i = 0; i < COUNT_OF(values); i++) {
        *cell = values[i];
        if (*cell == was || !state_check(state, game_names(game), &error) || !game_restore(game, state, &error))
            continue;
        play_to_the_end(game, name);
        passed++;
    }
    *cell = was;
    return passed;
}

TEST_EACH(no_change_to_one_cell_crashes_the_engine, which, 2) {
    Scene *scene = which ? busy_village() : busy_skirmish();
    Game *game = fork_of(scene, scene_setup(which ? VILLAGE : SKIRMISH));
    State *state = copy_of(scene);
    int32_t passed = 0;
    for (int id = 0; id < TABLE_COUNT; id++)
        for (int32_t slot = 0; slot < state->tables[id].end; slot++) {
            int32_t *cells = table_cells(&state->tables[id], slot);
            for (int32_t field = 1; cells[0] && field < table_specs[id].field_count; field++)
                passed += try_cell(game, state, &cells[field], table_specs[id].fields[field].name);
        }
    ck_assert_int_gt(passed, 500);
}

TEST(lists_that_share_a_row_are_not_read) {
    Error error;
    Scene *scene = busy_skirmish();
    State *state = copy_of(scene);
    state_units(state, 2)->pending = state_units(state, 1)->pending;
    ck_assert(!state_check(state, game_names(scene_game(scene)), &error));
    assert_contains(error.detail, "two lists");
}

TEST(two_units_with_one_id_are_refused) {
    Error error;
    Scene *scene = busy_skirmish();
    State *state = copy_of(scene);
    state_units(state, 2)->id = 3;
    ck_assert(!game_restore(fork_of(scene, scene_setup(SKIRMISH)), state, &error));
    assert_contains(error.detail, "one id");
}

TEST(a_fork_keeps_an_action_that_has_dealt_work_a_dealer) {
    Error error;
    Scene *scene = busy_village();
    Game *game = fork_of(scene, scene_setup("{'rules': {'extends': 'village', 'actions': {'stockpile': "
                                            "{'step': 'wait', 'deal': null}}}, " VILLAGE_UNITS "}"));
    ck_assert(!game_restore(game, scene_state(scene), &error));
    assert_contains(error.detail, "must keep the action \"stockpile\"");
}

TEST(a_fork_that_changes_a_living_unit_s_radius_is_told_so) {
    Error error;
    Scene *scene = scene_create("{'units': 'worker 1 3 3'}");
    Game *game = fork_of(scene, scene_setup("{'rules': {'extends': 'skirmish', 'units': {'worker': {'radius': 0.45}}},"
                                            " 'units': 'worker 1 3 3'}"));
    ck_assert(!game_restore(game, scene_state(scene), &error));
    assert_contains(error.detail, "must keep the radius of \"worker\"");
}

#define REMEMBERING(first, node)                                                                                   \
    "{'units': 'worker 1 2.5 2.5', 'players': [{'bot': {'memory': {'m': " first "}, 'graphs': {'g': {'every': 1, " \
    "'nodes': {'n': {" node ", 'do': {'action': 'wait'}}}}}}}]}"

TEST_EACH(a_memory_that_a_fork_gives_another_type_reads_as_its_first_value, which, 4) {
    static const char *const forks[] = {
        REMEMBERING("'nowhere'", "'if': '@m == nowhere'"), REMEMBERING("'worker'", "'if': '@m == worker'"),
        REMEMBERING("'nobody'", "'if': '@m == nobody'"), REMEMBERING("7", "'if': '@m == 0.001'") /* the same type */};
    Error error;
    Scene *scene = scene_create(REMEMBERING("0", "'set': {'@m': '0.001'}"));
    scene_run(scene, 2);
    Game *game = fork_of(scene, scene_setup("%s", forks[which]));
    ck_assert(game_restore(game, scene_state(scene), &error));
    game_tick(game, NULL, 0);
    ck_assert_int_eq(game_events(game)->steps.count, 2);
    ck_assert(game_events(game)->steps.items[0].passed);
}

TEST_EACH(an_imported_memory_that_cannot_be_of_its_type_reads_as_its_first_value, which, 3) {
    static const char *const setups[] = {REMEMBERING("'nowhere'", "'if': '@m == nowhere', 'set': {'@m': 'centre'}"),
                                         REMEMBERING("'worker'", "'if': '@m == worker', 'set': {'@m': 'base'}"),
                                         REMEMBERING("7", "'if': '@m == 7', 'set': {'@m': '8'}")};
    Error error;
    Scene *scene = scene_open(scene_setup("%s", setups[which]));
    scene_run(scene, 2);
    State *state = copy_of(scene);
    ck_assert_int_eq(state->tables[TABLE_MEMORIES].live, 1);
    EACH_ROW (Entry, entry, state, TABLE_MEMORIES) entry->value = entry->extra = INT32_MAX;
    Game *game = fork_of(scene, scene_setup("%s", setups[which]));
    ck_assert_msg(game_restore(game, state, &error), "%s", error.detail);
    game_tick(game, NULL, 0);
    ck_assert(game_events(game)->steps.items[0].passed);
}

static int32_t draw(uint32_t *random, int32_t below) {
    *random = *random * 1664525 + 1013904223;
    return below ? (int32_t)(*random >> 8) % below : 0;
}

static int32_t *touch_any_row(State *state, StateWatch *watch, TableId id, uint32_t *random) {
    int32_t slot = draw(random, state->tables[id].end + 1), *cells = table_touch(&state->tables[id], slot);
    state_watch_touch(watch, id, slot);
    return cells;
}

/* Swapping two links keeps every count, and so leaves only circles and members to tell by. */
static void edit_at_random(State *state, StateWatch *watch, uint32_t *random) {
    TableId id = (TableId)draw(random, TABLE_COUNT);
    int32_t *row = touch_any_row(state, watch, id, random), *other = touch_any_row(state, watch, id, random);
    int32_t fields = table_specs[id].field_count, field = draw(random, fields), was = row[field];
    const int32_t values[] = {0, -1, INT32_MAX, INT32_MIN, draw(random, 12), other[field]};
    switch (draw(random, 6)) {
    case 0: memset(row, 0, sizeof *row * (size_t)fields); break;
    case 1: memmove(row, other, sizeof *row * (size_t)fields); break;
    case 2: row[field] = other[field], other[field] = was; break;
    default: row[field] = values[draw(random, COUNT_OF(values))];
    }
}

TEST_EACH(a_watch_gives_the_verdicts_of_a_whole_check, index, 2) {
    const Scene *scene = index ? busy_village() : busy_skirmish();
    const Names *names = game_names(scene_game(scene));
    State *state = copy_of(scene), *twin = copy_of(scene);
    StateWatch *watch = state_watch_create(state, names);
    uint32_t random = 1;
    int verdicts[2] = {0};
    for (int round = 0; round < 4000; round++) {
        Error error, expected;
        state_copy(state, scene_state(scene));
        state_watch_reset(watch);
        for (bool is_sound = state_watch_check(watch, &error); is_sound; verdicts[is_sound]++) {
            for (int edits = 1 + draw(&random, 2); edits; edits--) edit_at_random(state, watch, &random);
            for (TableId id = 0; id < TABLE_COUNT; id++) {
                for (int32_t slot = 0; slot < MAX_OF(state->tables[id].reach, twin->tables[id].reach); slot++)
                    memcpy(table_touch(&twin->tables[id], slot), table_touch(&state->tables[id], slot),
                           sizeof(int32_t) * (size_t)table_specs[id].field_count);
                table_recount(&twin->tables[id]);
            }
            is_sound = state_check(twin, names, &expected);
            if (state_watch_check(watch, &error) != is_sound ||
                (!is_sound && strcmp(error.detail, expected.detail) != 0))
                ck_abort_msg("round %d: %s", round, is_sound ? error.detail : expected.detail);
        }
    }
    ck_assert(verdicts[false] == 4000 && verdicts[true] > 1000);
    state_watch_destroy(watch);
}

/* The circle is of rows that each have one owner, and that no list reaches. */
TEST(a_watch_finds_a_circle_that_keeps_every_count) {
    const Scene *scene = busy_skirmish();
    State *state = copy_of(scene);
    StateWatch *watch = state_watch_create(state, game_names(scene_game(scene)));
    Error error;
    ck_assert(state_watch_check(watch, &error));
    Link link = state->tables[TABLE_STOCKS].reach + 1;
    table_touch(&state->tables[TABLE_STOCKS], link - 1);
    state_watch_touch(watch, TABLE_STOCKS, link - 1);
    *state_stocks(state, link) = (Entry){.id = 1, .next = link, .link = link};
    ck_assert(!state_watch_check(watch, &error));
    assert_contains(error.detail, "runs in a circle");
    state_watch_destroy(watch);
}
