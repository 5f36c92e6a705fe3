#include "host/host.h"

#include "base/json_edit.h"
#include "host/stage.h"
#include "store/bulk.h"

#include <stdlib.h>

/* The copy has the match's own id, so that a program's log can name it. */
static bool copy_in(Stage *stage, Db *source, int64_t match, Error *error) {
    Db *db = store_begin(stage->store, false);
    db_run(db, "INSERT INTO sqlite_sequence VALUES ('match_row', ? - 1)", "l", match);
    stage->match = bulk_copy_head(db, source, match);
    for (const MatchTable *table = match_tables; table->name; table++)
        bulk_append(db, stage->match, table->name, source, bulk_rows(source, table, match));
    db_run(db, "UPDATE match_row SET hidden = 0, paused = 0", "");
    return store_end(stage->store, db_ok(source, error), error);
}

static bool copy_out(const Stage *stage, int64_t last_input, Store *store, int64_t match, Error *error) {
    Db *source = store_read(stage->store, error);
    if (!source) return false;
    Query *rows = db_query(source, "SELECT * FROM input_row WHERE input_id > ?", "l", last_input);
    return store_release(stage->store, source, bulk_copy(store, match, "input_row", source, rows, error), error);
}

bool host_match(const Programs *programs, Store *store, int64_t match, int32_t tick, Error *error) {
    Stage stage = {0};
    Db *db = stage_open(&stage, error) ? store_read(store, error) : NULL;
    int64_t last_input = db ? db_int(db, "SELECT max(input_id) FROM input_row WHERE match_id = ?", "l", match) : 0;
    bool ok = db && store_release(store, db, copy_in(&stage, db, match, error), error) &&
              stage_play(&stage, programs, (Referee){.last_tick = tick}, error) &&
              copy_out(&stage, last_input, store, match, error);
    stage_close(&stage);
    return ok;
}

/* The play takes over the take's game, for which the scenario's conditions are compiled. The programs' inputs have the
 * ids after the scenario's. */
static void feed(void *context, Play *play) {
    Take *take = context;
    if (play->game != take->game) {
        game_destroy(play->game);
        play->game = take->game;
        play->last_input = take->scenario->inputs.count;
    }
    take_feed(take, &play->inputs);
}

static bool create_match(Stage *stage, const Scenario *scenario, uint32_t seed, Error *error) {
    cJSON *setup = cJSON_Duplicate(scenario->setup, true);
    json_put(setup, "seed", cJSON_CreateNumber(seed));
    json_put(setup, "paused", cJSON_CreateFalse());
    programs_set_clock(setup);
    Committer *committer = committer_start(stage->store);
    Lane lane = {0};
    Play *play = play_create(committer, &lane, setup, false, error);
    stage->match = play ? play->match : 0;
    play_free(play);
    committer_stop(committer);
    cJSON_Delete(setup);
    return stage->match;
}

static bool play_scenario(Stage *stage, const Programs *programs, const Scenario *scenario, uint32_t seed,
                          Error *error) {
    Take take;
    bool ok = take_begin(&take, scenario, seed, error);
    while (ok && take_tick(&take) < game_facts(take.game).first_tick) take_advance(&take);
    ok = ok && stage_play(stage, programs, (Referee){.last_tick = scenario->last_tick, .feed = feed, .context = &take},
                          error);
    if (take.is_fed) take.game = NULL;
    take_free(&take);
    return ok;
}

static bool add_inputs(const Stage *stage, Scenario *played, Error *error) {
    Db *db = store_read(stage->store, error);
    if (!db) return false;
    Query *rows = db_query(db, "SELECT body, tick, input_id, note FROM input_row ORDER BY input_id", "");
    bool ok = true;
    while (ok && db_next(db, rows)) {
        ScenarioInput input = {cJSON_Parse(query_text(rows, 0)), query_int32(rows, 1), .is_from_program = true};
        if (query_text(rows, 3)) cJSON_AddRawToObject(input.json, "note", query_text(rows, 3));
        ok = game_read_command(played->game, input.json, &input.command, error);
        input.command.input = query_int32(rows, 2);
        VEC_PUSH(&played->inputs, input);
    }
    return store_release(stage->store, db, ok, error);
}

bool host_scenario(const Programs *programs, const Scenario *scenario, uint32_t seed, Scenario *played, Error *error) {
    *played = *scenario;
    memset(&played->inputs, 0, sizeof played->inputs);
    for (int32_t i = 0; i < scenario->inputs.count; i++) VEC_PUSH(&played->inputs, scenario->inputs.items[i]);
    if (!programs_seats(programs, scenario->setup)) return true;
    Stage stage = {0};
    bool ok = stage_open(&stage, error) && create_match(&stage, scenario, seed, error) &&
              play_scenario(&stage, programs, scenario, seed, error) && add_inputs(&stage, played, error);
    stage_close(&stage);
    return ok;
}

void host_scenario_free(Scenario *played) {
    for (int32_t i = 0; i < played->inputs.count; i++) {
        if (!played->inputs.items[i].is_from_program) continue;
        cJSON_Delete(played->inputs.items[i].json);
        free(played->inputs.items[i].command.units.items);
    }
    free(played->inputs.items);
    *played = (Scenario){0};
}
