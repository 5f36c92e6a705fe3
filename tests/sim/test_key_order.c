/* A bot means the same after a tool has sorted its keys. */
#include "support/scene.h"

#define WAITS "'do': {'action': 'wait'}"

static Scene *played(const char *bot) {
    Scene *scene = scene_create("{'units': 'worker 1 3 3', 'players': [{'bot': %s}]}", bot);
    scene_run(scene, 1);
    return scene;
}

static const char *refusal(const char *bot) {
    Error error;
    ck_assert(!game_create(scene_setup("{'players': [{'bot': %s}]}", bot), NULL, &error));
    return test_format("%s", error.detail);
}

TEST(the_root_is_the_one_node_with_no_parent) {
    Scene *scene = played("{'graphs': {'g': {'nodes': {'a': {" WAITS "}, 'b': {'then': ['a']}}}}}");
    ck_assert_str_eq(scene_text(scene, scene_log(scene)->steps.items[0].node), "b");
    assert_contains(
        refusal("{'graphs': {'g': {'nodes': {'a': {" WAITS "}, 'b': {'then': ['a']}, 'c': {'then': ['a']}}}}}"),
        "\"root\"");
}

TEST(picks_and_parameters_wait_for_those_that_they_need) {
    Scene *scene =
        played("{'parameters': {'a': 'b', 'b': 9}, 'graphs': {'g': {'nodes': {'n': {'pick': {'goal': 'at(x($hand), a)',"
               " 'hand': '$hands', 'hands': 'units(worker)'}, 'do': {'action': 'move', 'units': '$hand', 'point': "
               "'$goal'}}}}}}");
    ck_assert_int_eq(scene_count(scene, "command x=3000 y=9000"), 1);
    assert_contains(refusal("{'graphs': {'g': {'nodes': {'n': {'pick': {'a': '$b', 'b': '$a'}, " WAITS "}}}}}"),
                    "in a circle");
}

TEST(order_names_the_graphs_that_run_first) {
    const char *graph = "{'nodes': {'n': {" WAITS "}}}";
    Scene *scene = played(test_format(
        "{'order': ['d', 'gone', 'b', 'd'], 'graphs': {'a': %1$s, 'b': %1$s, 'c': %1$s, 'd': %1$s}}", graph));
    ck_assert_str_eq(scene_list(scene, "graph", "decision"), "d b a c");
}

TEST(a_list_pins_the_order_of_picks) {
    Scene *scene = played("{'graphs': {'g': {'nodes': {'n': {'pick': [{'b': '1'}, {'a': '2'}, {'b': '$a + $b'}],"
                          " 'do': {'action': 'move', 'units': 'units', 'point': 'at($a, $b)'}}}}}}");
    ck_assert_int_eq(scene_count(scene, "command x=2000 y=3000"), 1);
}
