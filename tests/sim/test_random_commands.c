/* Random commands, good and bad. The scene checks the invariants; this checks that all comes to rest.
 *
 * SEEDS=500 in the environment plays that many matches for each ruleset instead of a few. */
#include "support/scene.h"

#include <stdlib.h>

enum { SIDE = 24, USUAL_SEEDS = 12, COMMAND_TICKS = 500, PATIENCE_TICKS = 30000, CALM_TICKS = 100 };

typedef struct Ruleset {
    const char *rules, *units;
    const char *types[8], *makes[8]; /* what is spawned, and what a `type` may name */
    const char *endless[4];
    /* Each command's action and the arguments it is sent with: t target, p point, y type, n amount, g to a group. */
    const char *commands[24];
} Ruleset;

static const Ruleset rulesets[] = {
    {"{'extends': 'skirmish', 'units': {'minerals': {'amount': 23, 'mining_time': 9}, 'geyser': {'amount': 40},"
     " 'worker': {'time': 30}, 'soldier': {'time': 30}, 'brute': {'time': 30}, 'grenadier': {'time': 30},"
     " 'base': {'time': 90, 'hp': 200}, 'barracks': {'time': 60, 'hp': 150}}}",
     "base 1 3.5 3.5; base 2 20.5 20.5; 6 worker 1 5.5 5.5; 6 worker 2 16.5 16.5; 2 minerals 0 8.5 1.5;"
     "2 minerals 0 14.5 22.5; geyser 0 1.5 8.5; 3 soldier 1 1.5 6.5; 3 brute 2 20.5 16.5",
     {"worker", "worker", "soldier", "brute", "grenadier", "barracks", "minerals", "base"},
     {"worker", "soldier", "grenadier", "barracks", "base", "weapons", "potion", "haste"},
     {"hold", "patrol", "follow"},
     {"move p",   "move p",  "move t",   "attack_move p", "patrol p", "attack t",   "follow t", "gather t",
      "gather t", "gather",  "gather",   "return",        "return t", "smart t",    "smart p",  "stop",
      "hold",     "train y", "build yp", "build yp",      "build t",  "research y", "cast y",   "cast y"}},
    {"{'extends': 'village', 'units': {'tree': {'amount': 35, 'mining_time': 9}, 'bush': {'amount': 60, 'mining_time': "
     "9},"
     " 'villager': {'time': 30}, 'hall': {'time': 90, 'hp': 200, 'cost': {'wood': 40}},"
     " 'storehouse': {'time': 60, 'capacity': 25, 'cost': {'wood': 15}}}, 'reflexes': {'mealtime': {'every': 150}}}",
     "hall 1 3.5 3.5; storehouse 2 21 21; 6 villager 1 5.5 5.5; 6 villager 2 16.5 16.5; 4 tree 0 8.5 1.5;"
     "4 tree 0 13.5 21.5; bush 0 1.5 8.5; bush 0 22.5 16.5; wolf 0 21.5 1.5",
     {"villager", "villager", "wolf", "tree", "tree", "bush", "storehouse", "hall"},
     {"villager", "hall", "storehouse", "storehouse", "wood", "wood", "food", "tree"},
     {0},
     {"move p",   "move p",   "move t",  "attack t", "gather t",      "gather",        "fell t",    "fell t",
      "return",   "return t", "smart t", "smart p",  "stop",          "stop",          "train y",   "build yp",
      "build yp", "build t",  "move p",  "gather t", "stockpile gyn", "stockpile gyn", "erect gyp", "erect gt"}},
};

typedef struct Play {
    const Ruleset *ruleset;
    Scene *scene;
    uint64_t dice;
    const char *previous;
    int32_t last_input;
} Play;

static int roll(Play *play, int sides) {
    play->dice = play->dice * 6364136223846793005U + 1442695040888963407U;
    return (int)((play->dice >> 33) % (unsigned)sides);
}

/* Scattered walls, away from the two camps. */
static const char *random_rows(Play *play) {
    const char *rows = "";
    int density = roll(play, 35);
    for (int y = 0; y < SIDE; y++) {
        char row[SIDE + 1] = "";
        for (int x = 0; x < SIDE; x++) {
            bool camp = (x < 11 && y < 11) || (x > 12 && y > 14) || (x > 19 && y < 3);
            row[x] = !camp && roll(play, 100) < density ? '#' : '.';
        }
        rows = test_format("%s%s'%s'", rows, y ? ", " : "", row);
    }
    return rows;
}

/* Now and then dead, or never born. */
static int any_id(Play *play) {
    return 1 + roll(play, state_globals(scene_state(play->scene), 1)->last_unit + 1);
}

/* Now and then off the map. */
static const char *any_point(Play *play) {
    double x = roll(play, SIDE * 10 + 2) / 10.0;
    return test_format(", 'x': %g, 'y': %g", x, roll(play, SIDE * 10) / 10.0);
}

static const char *any_address(Play *play, int player, bool group) {
    if (group || !roll(play, 12))
        return roll(play, 2) ? ", 'faction': true" : test_format(", 'family': %d", 1 + roll(play, 3));
    const char *ids = "";
    int odds = 1 + roll(play, 6);
    EACH_ROW (const Unit, unit, scene_state(play->scene), TABLE_UNITS)
        if (unit->player == player && !roll(play, odds)) ids = test_format("%s%d, ", ids, unit->id);
    return test_format(", 'units': [%s%d]", ids, any_id(play));
}

static const char *any_argument(Play *play, char letter) {
    switch (letter) {
    case 't': return test_format(", 'target': %d", any_id(play));
    case 'p': return any_point(play);
    case 'y': return test_format(", 'type': '%s'", play->ruleset->makes[roll(play, 8)]);
    case 'n': return test_format(", 'amount': %d", roll(play, 60));
    default: return "";
    }
}

static const char *any_order(Play *play, int player) {
    static const char *const shapes[] = {"box", "line", "keep"};
    const char *form = play->ruleset->commands[roll(play, COUNT_OF(play->ruleset->commands))];
    int length = (int)strcspn(form, " ");
    const char *text =
        test_format("'action': '%.*s'%s", length, form, any_address(play, player, strchr(form + length, 'g')));
    for (const char *letter = form + length; *letter; letter++)
        if (roll(play, 50)) text = test_format("%s%s", text, any_argument(play, *letter));
    if (!roll(play, strcmp(form + length, " p") ? 50 : 2))
        text = test_format("%s, 'formation': '%s'", text, shapes[roll(play, COUNT_OF(shapes))]);
    return text;
}

static const char *any_command(Play *play, int player) {
    int kind = roll(play, 100), commands = state_globals(scene_state(play->scene), 1)->last_command;
    if (kind < 6) {
        const char *type = play->ruleset->types[roll(play, 8)];
        return test_format("'action': 'spawn', 'type': '%s'%s", type, any_point(play));
    }
    if (kind < 9) return test_format("'action': 'destroy', 'units': [%d]", any_id(play));
    if (kind < 15) return test_format("'action': 'cancel', 'command': %d", commands - roll(play, 12));
    if (kind < 17) return test_format("'action': 'cancel', 'input': %d", play->last_input + 2 - roll(play, 8));
    if (kind == 17 && !roll(play, 20)) return "'action': 'resign'";
    return any_order(play, player);
}

/* One time in six it resends the last, perhaps in another mode. */
static void send_one(Play *play) {
    static const char *const modes[] = {"replace", "queue", "interrupt"};
    int player = 1 + roll(play, 2);
    if (!play->previous || roll(play, 6))
        play->previous = test_format("'player': %d, %s", player, any_command(play, player));
    Error error = {0};
    int tick = scene_now(play->scene) + 1 + (roll(play, 4) ? 0 : roll(play, 8));
    const char *text = test_format("{%s, 'mode': '%s', 'tick': %d}", play->previous, modes[roll(play, 3)], tick);
    int32_t input = scene_try(play->scene, text, &error);
    play->last_input = MAX_OF(play->last_input, input);
    if (!input) ck_assert(error_specs[error.code].status == 422 && error.has_pointer);
}

static bool is_endless(const Play *play, const Frame *frame) {
    for (const char *const *name = play->ruleset->endless; *name; name++)
        if (!strcmp(*name, scene_text(play->scene, frame->action))) return true;
    return false;
}

/* Cancels the orders that are meant to last for ever, and gives a frame of any other that goes on. */
static const Frame *unfinished(const Play *play) {
    const Frame *found = NULL;
    EACH_ROW (const Frame, frame, scene_state(play->scene), TABLE_FRAMES) {
        if (frame->command) found = frame;
        if (!frame->command || !is_endless(play, frame)) continue;
        scene_send(play->scene, "{'action': 'cancel', 'command': %d, 'player': %d}", frame->command,
                   scene_first(play->scene, "player", "command id=%d", frame->command));
    }
    return found;
}

/* Runs a while with no commands, in which no one cause may make a unit push at every other tick. */
static void run_calmly(Scene *scene) {
    const SceneLog *log = scene_log(scene);
    int32_t from = log->events.count;
    scene_run(scene, CALM_TICKS);
    const Globals *globals = state_globals(scene_state(scene), 1);
    int32_t causes = globals->last_command + 1;
    uint8_t *pushes = memory_alloc((size_t)globals->last_unit + 1, (size_t)causes);
    for (const Logged *row = log->events.items + from; row < log->events.items + log->events.count; row++) {
        const ActionEvent *action = &row->event.action;
        if (row->event.kind != EVENT_ACTION || action->event != WORD_PUSH || !action->unit) continue;
        if (++pushes[action->unit * causes + action->command] > CALM_TICKS / 2)
            ck_abort_msg("a unit thrashes:\n%s",
                         scene_show(scene, "unit=%d tick>%d tick<%d", action->unit, row->tick - 8, row->tick + 1));
    }
    free(pushes);
}

/* Wolves, meals and fights go on by themselves. Where there are none, nothing at all may change. */
static void assert_stands_still(Scene *scene) {
    run_calmly(scene);
    int32_t since = scene_now(scene) - CALM_TICKS;
    State *before = state_create();
    state_copy(before, scene_state(scene));
    run_calmly(scene);
    bool is_quiet = !before->tables[TABLE_FRAMES].live && !scene_count(scene, "tick>%d", since);
    EACH_ROW (const Unit, unit, before, TABLE_UNITS)
        ck_assert(!is_quiet || !memcmp(unit, state_units(scene_state(scene), unit->link), sizeof *unit));
    state_destroy(before);
}

static void assert_comes_to_rest(const Play *play) {
    Scene *scene = play->scene;
    scene_check_every(scene, 50);
    for (const Frame *frame; (frame = unfinished(play)); run_calmly(scene)) {
        if (scene_now(scene) < PATIENCE_TICKS) continue;
        const char *events = scene_show(scene, "command=%d", frame->command);
        ck_abort_msg("this never ends: %s%s", scene_show(scene, "command id=%d", frame->command),
                     events + MAX_OF(strlen(events), 1500) - 1500);
    }
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_BLOBS].live, 0);
    assert_stands_still(scene);
}

static int match_count(void) {
    const char *seeds = getenv("SEEDS");
    return COUNT_OF(rulesets) * (seeds ? (int)strtol(seeds, NULL, 10) : USUAL_SEEDS);
}

TEST_EACH(random_commands_keep_the_invariants_and_come_to_an_end, match, match_count()) {
    Play play = {.ruleset = &rulesets[match % COUNT_OF(rulesets)], .dice = (uint64_t)match};
    const char *rows = random_rows(&play),
               *bank = match % 2 ? "'wood': 30, 'food': 200" : "'minerals': 2000, 'gas': 300";
    play.scene = scene_create("{'rules': %s, 'units': '%s', 'map': {'rows': [%s]}, 'seed': %d, 'fog': %s,"
                              " 'players': [{'bank': {%s}}, {'bank': {%s}}]}",
                              play.ruleset->rules, play.ruleset->units, rows, match, roll(&play, 3) ? "false" : "true",
                              bank, bank);
    int pause = 2 + roll(&play, 12);
    while (scene_now(play.scene) < COMMAND_TICKS) {
        send_one(&play);
        scene_run(play.scene, roll(&play, pause));
    }
    scene_run(play.scene, 1);
    ck_assert_int_gt(scene_count(play.scene, "status=refused"), 0);
    ck_assert_int_gt(scene_count(play.scene, "push"), 0);
    assert_comes_to_rest(&play);
}
