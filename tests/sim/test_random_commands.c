/* Random commands, good and bad. The scene checks the invariants; this checks that all comes to rest.
 *
 * SEEDS=500 in the environment plays that many matches for each ruleset instead of a few, and MATCHES=19,123
 * only those with these numbers. */
#include "support/random_play.h"

#include <stdlib.h>

enum { USUAL_SEEDS = 12, PATIENCE_TICKS = 30000, CALM_TICKS = 100 };

static bool is_endless(const Scene *scene, const Frame *frame) {
    return strstr(" hold patrol follow ", test_format(" %s ", scene_text(scene, frame->action)));
}

static void cancel(Scene *scene, int32_t command) {
    if (command)
        scene_send(scene, "{'action': 'cancel', 'command': %d, 'player': %d}", command,
                   scene_first(scene, "player", "command id=%d", command));
}

/* A passenger keeps its tasks until it is let out, and one that is dug in keeps its walk. */
static void cancel_for_the_held(Scene *scene) {
    const State *state = scene_state(scene);
    EACH_ROW (const Unit, unit, state, TABLE_UNITS) {
        bool is_held = unit->holder;
        EACH_LINKED (const Status, status, state, TABLE_STATUSES, unit->statuses, next)
            is_held |= !strcmp(scene_text(scene, status->key), "dug_in");
        const Link stacks[] = {unit->body, unit->aux, unit->work, unit->pending};
        for (int i = 0; is_held && i < COUNT_OF(stacks); i++)
            if (stacks[i]) cancel(scene, state_frames(state, stacks[i])->command);
    }
}

/* Cancels the orders that are meant to last for ever, and gives a frame of any other that goes on. */
static const Frame *unfinished(Scene *scene) {
    const Frame *found = NULL;
    cancel_for_the_held(scene);
    EACH_ROW (const Frame, frame, scene_state(scene), TABLE_FRAMES) {
        if (frame->command) found = frame;
        if (is_endless(scene, frame)) cancel(scene, frame->command);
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

static void assert_comes_to_rest(Scene *scene) {
    scene_check_every(scene, 50);
    for (const Frame *frame; (frame = unfinished(scene)); run_calmly(scene)) {
        if (scene_now(scene) < PATIENCE_TICKS) continue;
        const char *events = scene_show(scene, "id=%d command=%d", frame->id, frame->command);
        ck_abort_msg("this never ends: %s%s", scene_show(scene, "command id=%d", frame->command),
                     events + MAX_OF(strlen(events), 1500) - 1500);
    }
    ck_assert_int_eq(scene_state(scene)->tables[TABLE_BLOBS].live, 0);
    assert_stands_still(scene);
}

/* The number of the match that a run plays; of a run past the last, -1. */
static int listed_match(int run) {
    char *list = getenv("MATCHES");
    for (; list && run; run--) list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
    return list ? (int)strtol(list, NULL, 10) : -1;
}

static int match_count(void) {
    int listed = 0;
    while (listed_match(listed) >= 0) listed++;
    if (listed) return listed;
    const char *seeds = getenv("SEEDS");
    return RANDOM_RULESETS * (seeds ? (int)strtol(seeds, NULL, 10) : USUAL_SEEDS);
}

/* Takes away from what is under way: seats, shields, stacks, ways through, a flight and a cloak. */
static const char leaner_frontier[] =
    "{'ground': {'shallows': {'speed': 0}}, 'statuses': {'burning': {'stacks': 1}},"
    " 'weapons': {'shell': {'projectile': null}}, 'units': {'balloon': {'holds': 1}, 'gate': {'gate': false},"
    " 'poacher': {'hidden': false}, 'pikeman': {'stats': {'shield': null}}, 'kite': {'stats': {'shield': 5, 'energy': "
    "9}}}}";

TEST_EACH(random_commands_keep_the_invariants_and_come_to_an_end, run, match_count()) {
    int match = getenv("MATCHES") ? listed_match(run) : run;
    RandomPlay play = random_play(match);
    ck_assert_int_gt(scene_count(play.scene, "status=refused"), 0);
    ck_assert_int_gt(scene_count(play.scene, "push"), 0);
    if (json_find(play.setup, "rules/units/balloon") && match / RANDOM_RULESETS % 2 == 0) {
        scene_fork(play.scene, leaner_frontier);
        scene_run(play.scene, 20);
    }
    assert_comes_to_rest(play.scene);
}
