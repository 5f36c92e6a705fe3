/* The fuzz targets, and what they share. A target aborts on a find. */
#pragma once

#include "base/text.h"
#include "debrief/game.h"

typedef struct Target {
    const char *name;
    void (*seed)(void); /* calls keep_seed for each input to start from */
    void (*run)(const Text *input);
    size_t (*mutate)(uint8_t *data, size_t size, size_t most, uint32_t random); /* NULL for libFuzzer's own */
} Target;

extern const Target commands_target, setups_target, rules_target, conditions_target, bots_target, maps_target,
    scenarios_target, chunks_target, imports_target;

void keep_seed(const void *bytes, size_t size);
void keep_json(const cJSON *json);

/* Aborts, with the error, unless `holds`. */
void require(bool holds, const char *what, const Error *error);

/* A number below `bound`, from a small generator whose state is `random`. */
int32_t draw(uint32_t *random, int32_t bound);

/* Numbers at which something changes: signs, limits and overflows. */
int32_t draw_edge(uint32_t *random);

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* Edits one value of a document and keeps it JSON; now and then it edits the bytes. */
size_t mutate_json(uint8_t *data, size_t size, size_t most, uint32_t random);

/* Small, crowded matches, in which much happens in the first ticks. */
typedef enum Stage { STAGE_SKIRMISH, STAGE_VILLAGE, STAGE_COUNT } Stage;

extern const char *const stage_texts[STAGE_COUNT];

/* The stage with its documents in full. It lives for the whole run, and is not to be changed. */
const cJSON *stage_setup(Stage stage);

/* A command that the game reads, drawn from the setup's orders; NULL if none was hit upon. The caller deletes it. */
cJSON *draw_command(const Game *game, const cJSON *setup, uint32_t *random);

/* Runs ticks with drawn commands. */
void play_on(Game *game, const cJSON *setup, int32_t ticks, uint32_t random);

/* Whatever the engine makes must be fit to read and to go on from. */
void require_sound(Game *game);

/* Plays a whole setup for a few dozen ticks, if it loads. */
void play_setup(const cJSON *setup);

/* The same, but from a state that the stage reached under its own documents. */
void play_fork(Stage stage, const cJSON *setup);
