/* Drawn triggers on every type, in a match where much is under way. The scene checks each state, and its twin. */
#include "base/random.h"
#include "support/scene.h"

static const char *const verbs[] = {"'harm': 25",
                                    "'harm': 9, 'quiet': true",
                                    "'heal': 9",
                                    "'revive': 9",
                                    "'change': {'shield': 9}",
                                    "'pay': {'minerals': 9}",
                                    "'pay': {'gas': -9}",
                                    "'apply': 'daze'",
                                    "'apply': 'giant'",
                                    "'clear': 'giant'",
                                    "'spawn': 'worker'",
                                    "'spawn': 'minerals'",
                                    "'spawn': 'barracks', 'at': 'random_point'",
                                    "'give': 'self'",
                                    "'give': 'target'",
                                    "'give': 'enemies'",
                                    "'morph': 'barracks'",
                                    "'morph': 'base'",
                                    "'morph': 'worker'",
                                    "'morph': 'brute'",
                                    "'move': 'random_point'",
                                    "'load': true",
                                    "'unload': true",
                                    "'remove': true",
                                    "'do': 'gather'",
                                    "'do': 'train', 'with': {'type': 'worker'}",
                                    "'do': 'attack', 'with': {'target': 'enemies'}",
                                    "'fire': 'shell'"};
static const char *const recipients[] = {"",
                                         "",
                                         ", 'to': 'target'",
                                         ", 'to': 'passengers'",
                                         ", 'to': 'enemies'",
                                         ", 'within': 3",
                                         ", 'to': 'nearest_node'",
                                         ", 'to': 'units'"};
static const char *const moments[] = {"every", "every", "every", "hurt", "harming", "killing", "dying"};

typedef struct Dice {
    int32_t seed, draws;
} Dice;

#define ONE_OF(dice, list) (list)[random_below((dice)->seed, STREAM_UNIT_TURNS, (dice)->draws++, COUNT_OF(list))]

static const char *draw_triggers(Dice *dice) {
    const char *triggers = "";
    for (int i = 0; i < 3; i++) {
        const char *moment = ONE_OF(dice, moments), *effects = "";
        for (int n = 0; n < 2; n++) {
            const char *verb = ONE_OF(dice, verbs);
            effects =
                test_format("%s%s{%s%s, 'if': 'chance(40)'}", effects, n ? "," : "", verb, ONE_OF(dice, recipients));
        }
        triggers = test_format("%s%s{'on': '%s', 'if': 'tick > 4 and (amount > 0 or chance(8))', 'effects': [%s]}",
                               triggers, i ? "," : "", moment, effects);
    }
    return test_format("'holds': 2, 'triggers': [%s]", triggers);
}

TEST_EACH(drawn_effects_leave_every_state_sound, seed, 60) {
    Dice dice = {seed};
    const char *parts[5];
    for (int i = 0; i < COUNT_OF(parts); i++) parts[i] = draw_triggers(&dice);
    Scene *scene = scene_create(
        "{'seed': %d, 'fog': %s, 'units': '4 worker 1 8 8; base 1 4.5 4.5; 2 brute 1 12 12; 3 worker 2 16 16;"
        " base 2 24.5 24.5; 2 brute 2 15 12; barracks 0 4.5 20.5; 2 minerals 0 10.5 4.5 40',"
        " 'players': [{'bank': {'minerals': 900}}, {'bank': {'minerals': 900}}], 'rules': {'extends': 'skirmish',"
        " 'stats': {'shield': {'for': ['worker', 'base'], 'max': 9, 'rate': 0.1, 'absorbs': true}}, 'ways': {'air': "
        "{'flies': true}},"
        " 'statuses': {'daze': {'duration': 5, 'stuns': true, 'hides': true}, 'giant': {'stacks': 3, 'factor': {'hp': "
        "2, 'holds': 0}, %s}},"
        " 'weapons': {'shell': {'damage': 30, 'splash': 2, 'projectile': {'speed': 1}}},"
        " 'units': {'worker': {%s}, 'brute': {'moves': 'air', %s}, 'base': {%s}, 'barracks': {%s}}}}",
        seed, seed % 2 ? "true" : "false", strstr(parts[0], "'triggers'"), parts[1], parts[2], parts[3], parts[4]);
    scene_order(scene, "{'action': 'gather', 'units': '1-2'}");
    scene_order(scene, "{'action': 'build', 'units': '3-4', 'type': 'barracks', 'x': 8.5, 'y': 12.5}");
    scene_order(scene, "{'action': 'train', 'units': [5], 'type': 'worker'}");
    scene_order(scene, "{'player': 2, 'action': 'attack_move', 'units': '12-13', 'x': 4, 'y': 8}");
    while (scene_now(scene) < 100 && scene_state(scene)->tables[TABLE_UNITS].live < 80) scene_run(scene, 1);
    ck_assert_int_gt(scene_count(scene, "triggered"), 0);
}
