#include "play/fork.h"

#include "play/batch_run.h"
#include "store/bulk.h"
#include "store/journal.h"
#include "store/library.h"
#include "store/tape.h"

#include <stdlib.h>

typedef struct Fork {
    Store *store;
    Db *source;
    Tape tape;
    int32_t tick;
    bool keeps_inputs;
    cJSON *setup;
    Game *game;
    int64_t match;
} Fork;

/* As in a setup, an entry with no bot is a remote player. One of null leaves the seat as it was. */
static void change_players(Reader *reader, const cJSON *changes, const cJSON *players) {
    cJSON *player = players ? players->child : NULL;
    if (changes && json_list(reader, changes, LIMIT_PLAYERS) != cJSON_GetArraySize(players))
        json_fail(reader, changes, ERROR_INVALID, "give one entry for each of the match's %d players",
                  cJSON_GetArraySize(players));
    JSON_EACH (change, reader, changes) {
        if (!player || (!cJSON_IsNull(change) && !json_object(reader, change, "name bot"))) return;
        const cJSON *name = json_get(change, "name"), *bot = json_get(change, "bot");
        if (name) json_put(player, "name", cJSON_Duplicate(name, true));
        if (bot)
            json_put(player, "bot", cJSON_Duplicate(bot, true));
        else if (!cJSON_IsNull(change))
            cJSON_DeleteItemFromObjectCaseSensitive(player, "bot");
        player = player->next;
    }
}

static bool change_rules(Reader *reader, const cJSON *patch, cJSON *setup) {
    if (!json_table(reader, patch, LIMIT_LIST)) return !reader->failed;
    cJSON *rules = merge_patch(json_get(setup, "rules"), patch, reader->error);
    cJSON_DeleteItemFromObjectCaseSensitive(rules, "extends");
    if (rules)
        json_put(setup, "rules", rules);
    else
        error_nest(reader->error, "/rules");
    return rules != NULL;
}

/* A fork starts on the step clock, unpaused and with no label, whatever its parent had. */
static bool plan_fork(Fork *fork, const cJSON *request, Error *error) {
    static const char *const own[] = {"name", "label", "clock", "speed", "paused", "turn_timeout_ms"};
    Reader reader = {request, error, false};
    json_object(&reader, request, "tick inputs players rules name label clock speed paused turn_timeout_ms");
    fork->tick = json_int(&reader, json_get(request, "tick"), 0, fork->tape.last_tick, fork->tape.last_tick);
    fork->keeps_inputs = json_choice(&reader, json_get(request, "inputs"), "drop keep", 1);
    if (reader.failed || !(fork->setup = journal_setup(fork->source, fork->tape.match, error))) return false;
    for (int i = 0; i < COUNT_OF(own); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(fork->setup, own[i]);
        if (json_get(request, own[i])) json_put(fork->setup, own[i], cJSON_Duplicate(json_get(request, own[i]), true));
    }
    change_players(&reader, json_get(request, "players"), json_get(fork->setup, "players"));
    if (!change_rules(&reader, json_get(request, "rules"), fork->setup)) return false;
    const State *state = (fork->setup = plan_complete(fork->source, fork->setup, error))
                             ? tape_seek(&fork->tape, fork->tick, error)
                             : NULL;
    if (!state || !(fork->game = game_create(fork->setup, &fork->tape.names, error))) return false;
    if (game_restore(fork->game, state, error)) return true;
    if (error->code == ERROR_INVALID) error_nest(error, "/rules");
    return false;
}

static bool copy_table(const Fork *fork, const char *table, const char *condition, const char *key, Error *error) {
    Text sql = {0};
    text_format(&sql, "SELECT * FROM %s WHERE match_id = ?1 AND %s AND ?4 NOT NULL ORDER BY %s", table, condition, key);
    Query *rows = db_query(fork->source, sql.bytes, "lili", fork->tape.match, fork->tick, fork->tape.decoder.seq,
                           state_globals(game_state(fork->game), 1)->last_action);
    text_free(&sql);
    return bulk_copy(fork->store, fork->match, table, fork->source, rows, error);
}

/* A seat that has no bot now keeps the graphs of the one that played its past. */
static bool copy_past(const Fork *fork, Error *error) {
    char remote[96];
    snprintf(remote, sizeof remote, "NOT %u >> player & 1", game_facts(fork->game).bots);
    bool ok = copy_table(fork, "bot_node_row", remote, "player", error);
    for (const MatchTable *table = match_tables; ok && table->name; table++) {
        bool drops = !fork->keeps_inputs && !strcmp(table->name, "input_row");
        ok = copy_table(fork, table->name, drops ? "tick <= ?2" : table->up_to, table->key, error);
    }
    return ok;
}

/* Takes out what the copied rows knew of later ticks, and cuts the last chunk short. */
static bool trim(const Fork *fork, Error *error) {
    const Tape *tape = &fork->tape;
    const State *state = tape->decoder.state;
    Recorder recorder;
    recorder_init(&recorder, fork->match);
    Batch *batch = recorder_take(&recorder, state, game_names(fork->game), CUT_NOTHING);
    recorder_free(&recorder);
    TapePiece piece = {tape->chunk_tick, tape->chunk_tick, fork->tick, tape->decoder.seq, {0}};
    text_add(&piece.bytes, tape->bytes.bytes, tape->decoder.offset);
    VEC_PUSH(&batch->pieces, piece);

    batch_pack(batch);

    Db *db = store_begin(fork->store, false);
    batch_write(batch, db);
    batch_free(batch);
    db_run(db, "UPDATE unit_row SET died_tick = NULL WHERE match_id = ? AND died_tick > ?", "li", fork->match,
           fork->tick);
    EACH_ROW (const Frame, frame, state, TABLE_FRAMES)
        db_run(
            db,
            "UPDATE action_row SET push_seq = push_seq * ?3, pop_seq = 0, popped_tick = 0, pop_reason = 0, failed = 0,"
            " succeeded = 0, pop_command_id = 0, pop_target_id = 0 WHERE match_id = ?1 AND action_id = ?2",
            "lii", fork->match, frame->id, frame->started != 0);
    db_run(db, "UPDATE path_row SET runs = 0 WHERE match_id = ?", "l", fork->match);
    Query *runs = db_query(
        fork->source, "SELECT path_id, count(*) FROM decision_row WHERE match_id = ? AND decision_id <= ? GROUP BY 1",
        "li", tape->match, state_globals(state, 1)->last_decision);
    while (db_next(fork->source, runs))
        db_run(db, "UPDATE path_row SET runs = ?3 WHERE match_id = ?1 AND path_id = ?2", "lii", fork->match,
               query_int32(runs, 0), query_int32(runs, 1));
    return store_end(fork->store, db_ok(fork->source, error), error);
}

static bool create(Fork *fork, Error *error) {
    Db *db = store_begin(fork->store, false);
    int64_t match = journal_create(db, fork->setup, fork->game, (Origin){fork->tape.match, fork->tick});
    bool claims = !db->error.code && store_claim(fork->store, match), ok = store_end(fork->store, true, error);
    if (ok) fork->match = match;
    if (claims && !ok) store_unclaim(fork->store, match);
    return ok;
}

bool fork_match(Committer *committer, int64_t parent, const cJSON *request, int32_t play_to, int64_t *match,
                Error *error) {
    Fork fork = {.store = committer_store(committer)};
    if (!(fork.source = store_read(fork.store, error))) return false;
    bool ok = tape_open(&fork.tape, fork.source, parent, error) && plan_fork(&fork, request, error) &&
              create(&fork, error) && copy_past(&fork, error) && trim(&fork, error);
    tape_close(&fork.tape);
    cJSON_Delete(fork.setup);
    game_destroy(fork.game);
    ok = store_release(fork.store, fork.source, ok, error);
    *match = fork.match;
    Lane lane = {0};
    Play *play = ok && play_to > fork.tick ? play_resume(committer, &lane, fork.match, true, error) : NULL;
    if (play) return batch_finish(play, play_to, NULL, error);
    if (ok && play_to <= fork.tick && bulk_publish(fork.store, fork.match, error)) return true;
    Error left_to_sweep;
    if (fork.match) bulk_delete(fork.store, fork.match, &left_to_sweep);
    return false;
}
