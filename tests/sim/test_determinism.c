/* Whole matches, with a twin that is restored from the state alone. */
#include "support/scene.h"

TEST(a_duel_restored_at_any_tick_goes_on_as_the_original) {
    Scene *scene = scene_create("{'map': 'duel', 'fog': true, 'players': [{'bot': 'rush'}, {'bot': 'rush'}]}");
    scene_run(scene, 300);
    scene_check_every(scene, 37);
    scene_run_until(scene, 12000, "died detail=killed");
    ck_assert_int_gt(scene_count(scene, "decision"), 100);
}
