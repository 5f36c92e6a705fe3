#include "play/fork.h"

#include "play/batch_run.h"
#include "play/past.h"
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
    const Programs *programs;
    uint32_t program_seats;
    cJSON *setup;
    Game *game;
    int64_t match;
    Warnings *warnings;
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

/* The first member of `merged` that `whole` lacks. */
static const cJSON *find_kept(const cJSON *merged, const cJSON *whole) {
    const cJSON *member, *kept = NULL;
    if (!cJSON_IsObject(merged) || !cJSON_IsObject(whole)) return NULL;
    cJSON_ArrayForEach (member, merged) {
        const cJSON *other = json_get(whole, member->string);
        bool is_heading = !strcmp(member->string, "about") || !strcmp(member->string, "format");
        if (!kept && !is_heading && !cJSON_IsNull(member)) kept = other ? find_kept(member, other) : member;
    }
    return kept;
}

/* A patch that could stand alone was most likely meant to. */
static void warn_if_whole(const Fork *fork, const cJSON *patch, const cJSON *merged) {
    Error not_whole, place = {0};
    bool may_be_whole = json_get(patch, "extends") || (json_get(patch, "units") && json_get(patch, "actions"));
    cJSON *whole = may_be_whole ? library_resolve(fork->source, DOCUMENT_RULES, patch, &not_whole) : NULL;
    const cJSON *kept =
        whole && game_check_document(DOCUMENT_RULES, whole, NULL, &not_whole) ? find_kept(merged, whole) : NULL;
    if (kept) {
        json_blame(&(Reader){merged, &place, false}, kept);
        warnings_add(fork->warnings, "whole_rules", patch, patch,
                     "this looks like whole rules, but it is merged as a patch, which keeps the recorded %s; give it as"
                     " --replace-rules, or \"replace_rules\"",
                     place.pointer);
        if (fork->warnings) error_nest(&fork->warnings->items[fork->warnings->count - 1].about, "/rules");
    }
    cJSON_Delete(whole);
}

static bool patch_rules(Fork *fork, Reader *reader, const cJSON *patch) {
    if (!json_table(reader, patch, LIMIT_LIST)) return !reader->failed;
    cJSON *rules = merge_patch(json_get(fork->setup, "rules"), patch, reader->error);
    if (!rules) {
        error_nest(reader->error, "/rules");
        return false;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(rules, "extends");
    warn_if_whole(fork, patch, rules);
    json_put(fork->setup, "rules", rules);
    return true;
}

static bool replace_rules(Fork *fork, const cJSON *reference, Error *error) {
    cJSON *rules = library_resolve(fork->source, DOCUMENT_RULES, reference, error);
    if (rules)
        json_put(fork->setup, "rules", rules);
    else
        error_nest(error, "/replace_rules");
    return rules != NULL;
}

static bool load_game(Fork *fork, Error *error) {
    fork->setup = plan_complete(fork->source, fork->setup, error);
    const State *state = fork->setup ? tape_seek(&fork->tape, fork->tick, error) : NULL;
    if (!state || !(fork->game = game_create(fork->setup, &fork->tape.names, error))) return false;
    warnings_append(fork->warnings, game_warnings(fork->game));
    if (fork->tick < game_facts(fork->game).first_tick)
        return error_set(error, ERROR_INVALID, "this match starts from a kept state at tick %d; fork it from there on",
                         game_facts(fork->game).first_tick);
    if (game_restore(fork->game, state, error)) return true;
    if (error->code == ERROR_INVALID) error_nest(error, "/rules");
    return false;
}

/* A fork starts on the step clock, unpaused and with no label, whatever its parent had. */
static bool plan_fork(Fork *fork, const cJSON *request, Error *error) {
    static const char *const own[] = {"name", "label", "clock", "speed", "paused", "turn_timeout_ms"};
    Reader reader = {request, error, false};
    json_object(&reader, request,
                "tick inputs players rules replace_rules seed name label clock speed paused turn_timeout_ms");
    fork->tick = json_int(&reader, json_get(request, "tick"), 0, fork->tape.last_tick, fork->tape.last_tick);
    fork->keeps_inputs = json_choice(&reader, json_get(request, "inputs"), "drop keep", 1);
    if (reader.failed || !(fork->setup = journal_setup(fork->source, fork->tape.match, error))) return false;
    for (int i = 0; i < COUNT_OF(own); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(fork->setup, own[i]);
        if (json_get(request, own[i])) json_put(fork->setup, own[i], cJSON_Duplicate(json_get(request, own[i]), true));
    }
    change_players(&reader, json_get(request, "players"), json_get(fork->setup, "players"));
    if ((fork->program_seats = programs_seats(fork->programs, fork->setup))) programs_set_clock(fork->setup);
    const cJSON *seed = json_get(request, "seed"), *whole = json_get(request, "replace_rules"),
                *patch = json_get(request, "rules");
    if (seed) json_put(fork->setup, "seed", cJSON_Duplicate(seed, true));
    if (reader.failed || (whole && !replace_rules(fork, whole, error))) return false;
    if (patch_rules(fork, &reader, patch) && load_game(fork, error)) return true;
    if (whole && !patch && error_unnest(error, "/rules")) error_nest(error, "/replace_rules");
    return false;
}

/* An input that was cancelled ahead stays, to be refused in its tick: the past cannot be replayed without it. */
static void keep_past_inputs(const State *state, Text *condition) {
    text_add_string(condition, "tick <= ?2 OR input_id IN (0");
    EACH_ROW (const Entry, entry, state, TABLE_VOIDS) text_format(condition, ", %d", entry->key);
    text_add_byte(condition, ')');
}

static bool copy_past(const Fork *fork, Error *error) {
    Text inputs = {0};
    keep_past_inputs(fork->tape.decoder.state, &inputs);
    if (fork->keeps_inputs) text_format(&inputs, " OR NOT %u >> player & 1", fork->program_seats);
    bool ok = true;
    for (const MatchTable *table = match_tables; ok && table->name; table++) {
        Query *rows = past_rows(&fork->tape, table, !strcmp(table->name, "input_row") ? inputs.bytes : table->up_to);
        ok = bulk_copy(fork->store, fork->match, table->name, fork->source, rows, error);
    }
    text_free(&inputs);
    return ok;
}

/* Cuts the history and the last chunk short. */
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
    past_trim(db, fork->match, tape);
    return store_end(fork->store, db_ok(fork->source, error), error);
}

static bool create(Fork *fork, Error *error) {
    Db *db = store_begin(fork->store, false);
    int64_t match = journal_create(db, fork->setup, fork->game, (Origin){fork->tape.match, fork->tick, fork->source});
    bool claims = !db->error.code && store_claim(fork->store, match),
         ok = store_end(fork->store, db_ok(fork->source, error), error);
    if (ok) fork->match = match;
    if (claims && !ok) store_unclaim(fork->store, match);
    return ok;
}

bool fork_match(Committer *committer, int64_t parent, const cJSON *request, int32_t play_to, const Programs *programs,
                int64_t *match, Warnings *warnings, Error *error) {
    Fork fork = {.store = committer_store(committer), .programs = programs, .warnings = warnings};
    if (!(fork.source = store_read(fork.store, error))) return false;
    bool ok = tape_open(&fork.tape, fork.source, parent, error) && plan_fork(&fork, request, error) &&
              create(&fork, error) && copy_past(&fork, error) && trim(&fork, error);
    tape_close(&fork.tape);
    cJSON_Delete(fork.setup);
    game_destroy(fork.game);
    ok = store_release(fork.store, fork.source, ok, error);
    *match = fork.match;
    if (ok && play_to > fork.tick)
        return batch_resume(committer, fork.match, play_to, fork.program_seats ? programs : NULL, error);
    if (ok && bulk_publish(fork.store, fork.match, error)) return true;
    Error left_to_sweep;
    if (fork.match) bulk_delete(fork.store, fork.match, &left_to_sweep);
    return false;
}
