#include "trial/scratch.h"

#include "base/json_edit.h"
#include "play/intake.h"
#include "store/bulk.h"
#include "store/format.h"
#include "store/journal.h"

void scratch_free(Scratch *scratch) {
    if (scratch->match) recorder_free(&scratch->recorder);
    db_close(&scratch->db);
}

static void flush(Scratch *scratch, const Take *take, TapeCut cut) {
    Batch *batch = recorder_take(&scratch->recorder, game_state(take->game), game_names(take->game), cut);
    batch_pack(batch);
    batch_write(batch, &scratch->db);
    batch_free(batch);
}

/* Making the tables takes longer than most scenarios do, so each take is rolled back in place of that. */
static bool make_empty(Scratch *scratch, Error *error) {
    Db *db = &scratch->db;
    if (scratch->match) recorder_free(&scratch->recorder);
    scratch->match = 0;
    if (db->handle) {
        db_rest(db);
        db_run(db, "ROLLBACK", "");
    } else if (db_open(db, ":memory:", SQLITE_OPEN_READWRITE, error)) {
        format_migrate(db, 0, FORMAT_VERSION);
    } else {
        return false;
    }
    db_run(db, "BEGIN", "");
    return db_ok(db, error);
}

bool scratch_begin(Scratch *scratch, const Take *take, Error *error) {
    if (!make_empty(scratch, error)) return false;
    cJSON *setup = cJSON_Duplicate(take->scenario->setup, true);
    const cJSON *name = json_get(take->scenario->document, "name");
    json_put(setup, "seed", cJSON_CreateNumber((uint32_t)state_globals(game_state(take->game), 1)->seed));
    json_put(setup, "clock", cJSON_CreateString("step"));
    if (name && !json_get(setup, "name")) json_put(setup, "name", cJSON_Duplicate(name, true));
    int64_t match = journal_create(&scratch->db, setup, take->game, (Origin){0});
    cJSON_Delete(setup);
    if (!db_ok(&scratch->db, error)) return false;
    recorder_init(&scratch->recorder, scratch->match = match);
    scratch_add(scratch, take);
    return true;
}

void scratch_add(Scratch *scratch, const Take *take) {
    recorder_add(&scratch->recorder, game_state(take->game), game_events(take->game));
    if (recorder_is_full(&scratch->recorder)) flush(scratch, take, CUT_NOTHING);
}

bool scratch_finish(Scratch *scratch, const Take *take, Error *error) {
    for (int32_t i = 0; i < take->ticks.count; i++) {
        const ScenarioInput *input = &take->scenario->inputs.items[i];
        cJSON *json = cJSON_Duplicate(input->json, true);
        if (take->ticks.items[i])
            intake_record(scratch->recorder.batch, &(QueuedInput){take->ticks.items[i], input->command}, json);
        cJSON_Delete(json);
    }
    flush(scratch, take, CUT_WHOLE_CHUNK);
    db_run(&scratch->db, "UPDATE match_row SET hidden = 0", "");
    return db_ok(&scratch->db, error);
}

bool scratch_keep(Scratch *scratch, Store *store, int64_t *match, Error *error) {
    Db *source = &scratch->db, *db = store_begin(store, false);
    *match = bulk_copy_head(db, source, scratch->match);
    bool claims = !db->error.code && store_claim(store, *match),
         is_there = store_end(store, db_ok(source, error), error), ok = is_there;
    if (claims && !is_there) store_unclaim(store, *match);
    for (const MatchTable *table = match_tables; ok && table->name; table++)
        ok = bulk_copy(store, *match, table->name, source, bulk_rows(source, table, scratch->match), error);
    if (ok && bulk_publish(store, *match, error)) return true;
    Error left_to_sweep;
    if (is_there) bulk_delete(store, *match, &left_to_sweep);
    return false;
}
