/* What the scene's files share. */
#pragma once

#include "debrief/input_queue.h"
#include "support/scene.h"
#include "world/world.h"

/* What the action events alone say of one action. */
typedef struct Replayed {
    enum { REPLAYED_UNSEEN, REPLAYED_PENDING, REPLAYED_STACKED, REPLAYED_OVER } stage;
    int32_t beneath, above;
    Name action;
    bool suspended;
} Replayed;

struct Scene {
    const cJSON *setup;
    Game *game, *twin;
    int32_t check_period, last_input;
    InputQueue inputs;
    SceneLog log;
    VEC(Replayed) actions; /* by id */
    Ints tops;             /* action ids, by unit id and channel */
    int32_t open_actions;
};

/* Declares `text`, and formats the variable arguments after `format` into it. */
#define FORMATTED(text, format)                         \
    va_list text##_list;                                \
    va_start(text##_list, format);                      \
    char *text = test_format_list(format, text##_list); \
    va_end(text##_list)

/* Unlike ck_assert, it costs nothing when it holds. */
#define scene_require(scene, condition, ...) ((condition) ? (void)0 : scene_fail(scene, __VA_ARGS__))
_Noreturn void scene_fail(const Scene *scene, const char *format, ...) PRINTF_LIKE(2);

/* The caller deletes it. */
cJSON *scene_parse(const char *text);
/* Logs the latest tick's events, and compares them with the twin's if that has run. */
void scene_record(Scene *scene, bool has_twin);
/* Counts matches among the events from index `from` on. */
int32_t scene_count_since(const Scene *scene, int32_t from, const char *filter);
void scene_replay(Scene *scene, const ActionEvent *event);
void scene_check_invariants(const Scene *scene);
void scene_check_mechanics(const Scene *scene, const World *world);
