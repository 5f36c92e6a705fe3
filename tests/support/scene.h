/* A match for a test to play with. Every step checks the invariants, and runs a twin that was
 * restored from the state alone with one cached search. So each test is one of determinism too.
 *
 *     Scene *scene = scene_create("{'units': 'worker 1 2.5 2.5; minerals 0 9.5 2.5 40'}");
 *     scene_order(scene, "{'action': 'gather', 'units': [1], 'target': 2}");
 *     scene_run_until(scene, 600, "mined unit=1");
 *
 * All JSON is written as json_quotes takes it, and all text arguments are printf formats. */
#pragma once

#include "debrief/game.h"
#include "support/json.h"

typedef struct Scene Scene;

/* A shipped document. `folder` is rules, maps or bots. It lasts until the test ends. */
cJSON *scene_document(const char *folder, const char *name);
/* A document with a JSON merge patch applied. It lasts until the test ends. */
cJSON *scene_patch(const cJSON *document, const cJSON *patch);

/* Fills a short setup out. The defaults are skirmish, an open 32x32 map, two players, seed 1 and
 * no victory.
 *
 *   rules, map, bot  a shipped name, a document, or a merge patch with 'extends'
 *   units            may be text: '[COUNT] TYPE PLAYER X Y [AMOUNT or FAMILY]; ...'. Several stand
 *                    in a square, a tile apart, right of and below the point
 *   legend           {'a': 'TYPE PLAYER'} turns those letters of the map's rows into units. They
 *                    get their ids after `units`, letter by letter, in reading order */
cJSON *scene_setup(const char *format, ...) PRINTF_LIKE(1);

/* A scene at tick 0, from a short setup or a full one. It lasts until the test ends. */
Scene *scene_create(const char *format, ...) PRINTF_LIKE(1);
Scene *scene_open(const cJSON *setup);
/* Goes on as a fork would, under a merge patch on the rules. */
void scene_fork(Scene *scene, const char *patch);
/* For long scenes: restores the twin and checks the state only once in so many ticks. The twin
 * still runs, and is compared, at every tick. */
void scene_check_every(Scene *scene, int32_t ticks);

/* Keeps a command for its `tick` or the next, and gives its input id. `player` is 1 unless it is given,
 * and `units` may be a range such as '1-50'. */
int32_t scene_send(Scene *scene, const char *format, ...) PRINTF_LIKE(2);
/* The same, but gives 0 and an error for a command of the wrong shape. */
int32_t scene_try(Scene *scene, const char *text, Error *error);
/* Sends a command and runs its tick. Fails the test unless it is applied. */
CommandEvent scene_order(Scene *scene, const char *format, ...) PRINTF_LIKE(2);
/* Sends a command and runs its tick. Gives the reason why it was not applied whole, or "". */
const char *scene_refusal(Scene *scene, const char *format, ...) PRINTF_LIKE(2);

/* Stops early if the match ends. */
void scene_run(Scene *scene, int32_t ticks);
/* Each gives the tick that it reached, and fails the test if `most` more ticks are not enough. */
int32_t scene_run_until(Scene *scene, int32_t most, const char *filter, ...) PRINTF_LIKE(3);
int32_t scene_run_until_orders_end(Scene *scene, int32_t most);

const Game *scene_game(const Scene *scene);
const State *scene_state(const Scene *scene);
int32_t scene_now(const Scene *scene);
/* "" for 0. */
const char *scene_text(const Scene *scene, Name name);
/* A number from the rules, at a path such as "units/worker/hp". */
double scene_figure(const Scene *scene, const char *path);

/* NULL, or for scene_unit a failed test, if no living unit has the id. */
const Unit *scene_find_unit(const Scene *scene, int32_t id);
const Unit *scene_unit(const Scene *scene, int32_t id);
/* In tiles. */
double scene_distance(const Scene *scene, int32_t unit, double x, double y);
const char *scene_activity(const Scene *scene, int32_t unit);
/* The actions on a unit's body stack, bottom first, with spaces between. */
const char *scene_stack(const Scene *scene, int32_t unit);
/* With what depots hold. */
int64_t scene_bank(const Scene *scene, int32_t player, const char *resource);

/* A filter picks from all events so far, as in "pop action=move unit=1 reason!=arrived tick>20".
 * A bare word is the `event`, which for kinds that have none is command, answer or decision. The
 * other fields are `tick` and those of debrief/event.h, with the arguments' own names. */
int32_t scene_count(const Scene *scene, const char *filter, ...) PRINTF_LIKE(2);
/* A field of each such event, with spaces between. */
const char *scene_list(const Scene *scene, const char *field, const char *filter, ...) PRINTF_LIKE(3);
int64_t scene_sum(const Scene *scene, const char *field, const char *filter, ...) PRINTF_LIKE(3);
/* A field of the first or the last such event, of which there must be one. */
int32_t scene_first(const Scene *scene, const char *field, const char *filter, ...) PRINTF_LIKE(3);
int32_t scene_last(const Scene *scene, const char *field, const char *filter, ...) PRINTF_LIKE(3);
/* Such events, one to a line, with every field that is set. */
const char *scene_show(const Scene *scene, const char *filter, ...) PRINTF_LIKE(2);

typedef struct Logged {
    int32_t tick;
    Event event;
} Logged;

/* All events so far. A decision's runs of steps and values are runs of the arrays here. */
typedef struct SceneLog {
    VEC(Logged) events;
    VEC(TraceStep) steps;
    VEC(Value) values;
} SceneLog;

const SceneLog *scene_log(const Scene *scene);
