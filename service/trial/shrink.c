#include "base/json_edit.h"
#include "store/journal.h"
#include "trial/shrink_parts.h"

#include <stdlib.h>

/* With fewer units things go a little otherwise, so a candidate may fail later than the match did. */
enum { LEAST_SLACK_TICKS = 100, SLACK_SHARE = 4, TICKS_PAST_FAILURE = 20, FEW_UNITS = 10 };

static cJSON *pin(const cJSON *when, int32_t unit) {
    cJSON *pinned = cJSON_Duplicate(when, true);
    if (!unit) return pinned;
    cJSON_DeleteItemFromObjectCaseSensitive(pinned, "for");
    json_put(pinned, json_get(when, "if") ? "unit" : "unit_id", cJSON_CreateNumber(unit));
    return pinned;
}

static bool find_failure(Shrink *shrink, Error *error) {
    const ShrinkRequest *request = shrink->request;
    Record *record = &shrink->record;
    Reader reader = {request->json, error, false};
    json_object(&reader, request->json, "when from");
    const cJSON *when = json_need(&reader, request->json, "when"), *lasting = json_get(when, "lasting"),
                *player = json_get(when, "player");
    shrink->start = json_int(&reader, json_get(request->json, "from"), 0, record->tape.last_tick, -1);
    Search search = {request->json,
                     when,
                     "/when",
                     shrink->start + 1,
                     INT32_MAX,
                     .patience = request->patience,
                     .warnings = request->warnings};
    bool ok =
        !reader.failed && search_match(&search, record->db, record->match, error) &&
        (search.found.count ||
         error_set(error, ERROR_NOT_FOUND, "the condition never holds in match %lld%s, so there is nothing to shrink",
                   (long long)record->match, shrink->start < 0 ? "" : phrase(record, " after tick %d", shrink->start)));
    if (ok) shrink->found = *search.found.items;
    shrink->event = search.first_event;
    free(search.found.items);
    if (!ok) return false;
    shrink->tick = shrink->found.tick + (lasting ? lasting->valueint - 1 : 0);
    shrink->player = cJSON_IsNumber(player) ? player->valueint : 1;
    if (shrink->found.unit && !record_find_unit(record, shrink->found.unit, &shrink->player, error)) return false;
    if (shrink->start < 0) shrink->start = shrink_choose_start(shrink);
    if (shrink_is_of_birth(shrink)) shrink->found.unit = 0;
    shrink->when = pin(when, shrink->found.unit);
    return true;
}

/* Victory would end a match that has lost most of its units, so it stays only where the failure is the match's end. */
static bool make_setup(Shrink *shrink, Error *error) {
    static const char *const dropped[] = {"units",  "state",           "name",   "label", "clock", "speed",
                                          "paused", "turn_timeout_ms", "$schema"};
    Record *record = &shrink->record;
    const ShrinkRequest *request = shrink->request;
    cJSON *setup = shrink->setup = journal_setup_at(record->db, record->match, shrink->tick, error), *player;
    if (!setup || !(shrink->game = game_create(setup, &record->tape.names, error))) return false;
    shrink->start = MAX_OF(shrink->start, game_facts(shrink->game).first_tick);
    const State *state = tape_seek(&record->tape, shrink->start, error);
    if (!state || !game_restore(shrink->game, state, error)) return false;
    for (int i = 0; i < COUNT_OF(dropped); i++) cJSON_DeleteItemFromObjectCaseSensitive(setup, dropped[i]);
    if (!db_int(record->db, "SELECT end_reason NOT NULL AND tick = ?2 FROM match_row WHERE match_id = ?1", "li",
                record->match, shrink->tick)) {
        json_put(setup, "victory", cJSON_CreateString("none"));
        cJSON_DeleteItemFromObjectCaseSensitive(setup, "max_ticks");
    }
    if (request->rules.whole) json_put(setup, "rules", cJSON_Duplicate(request->rules.whole, true));
    const StandIn *bot = request->bots;
    cJSON_ArrayForEach (player, json_get(setup, "players")) {
        cJSON_DeleteItemFromObjectCaseSensitive(player, "bank");
        cJSON_DeleteItemFromObjectCaseSensitive(player, "upgrades");
        if (bot->whole) json_put(player, "bot", cJSON_Duplicate(bot->whole, true));
        bot++;
    }
    return true;
}

/* An input that cancels one from before the start names that one's command instead. */
static void add_inputs(Shrink *shrink) {
    Db *db = shrink->record.db;
    Query *rows = db_query(
        db,
        "SELECT input_id, json_set(json_remove(body, '$.key'), '$.tick', tick), (SELECT command_id FROM command_row"
        " WHERE match_id = ?1 AND tick <= ?2 AND input_id = json_extract(body, '$.input')) FROM input_row i"
        " WHERE match_id = ?1 AND tick > ?2 AND tick <= ?3 ORDER BY input_id",
        "lii", shrink->record.match, shrink->start, shrink->tick);
    while (db_next(db, rows)) {
        cJSON *json = cJSON_Parse(query_text(rows, 1));
        Command command = {0};
        if (query_int32(rows, 2)) cJSON_DeleteItemFromObjectCaseSensitive(json, "input");
        if (query_int32(rows, 2)) json_put(json, "command", cJSON_CreateNumber(query_int32(rows, 2)));
        if (json && game_read_command(shrink->game, json, &command, &(Error){0}))
            VEC_PUSH(&shrink->pieces, (Piece){PIECE_INPUT, query_int32(rows, 0), .command = json});
        else
            cJSON_Delete(json);
        free(command.units.items);
    }
}

static int compare_pieces(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    return a->distance != b->distance ? (a->distance < b->distance) - (a->distance > b->distance) : a->id - b->id;
}

/* Units that lie far from the failure come first, and so go together. */
static void list_pieces(Shrink *shrink) {
    const Unit *failing = game_unit(shrink->game, shrink->found.unit);
    const Player *own = state_players(game_state(shrink->game), shrink->player);
    Point centre = failing ? unit_position(failing) : own ? (Point){own->start_x, own->start_y} : (Point){0};
    int32_t player = 0;
    const cJSON *seat;
    cJSON_ArrayForEach (seat, json_get(shrink->setup, "players"))
        if (++player && json_get(seat, "bot")) VEC_PUSH(&shrink->pieces, (Piece){PIECE_BOT, player});
    add_inputs(shrink);
    EACH_ROW (const Unit, unit, game_state(shrink->game), TABLE_UNITS) {
        int64_t x = unit->x - centre.x, y = unit->y - centre.y;
        VEC_PUSH(&shrink->pieces, (Piece){PIECE_UNIT, unit->id, .distance = x * x + y * y});
    }
    if (shrink->pieces.count) qsort(shrink->pieces.items, (size_t)shrink->pieces.count, sizeof(Piece), compare_pieces);
}

/* The bot of a player that did nothing may be what is wrong. */
static bool may_go(const Shrink *shrink, const Piece *piece) {
    if (piece->kind == PIECE_BOT) return !piece->is_gone && !(shrink->symptom.is_idle && piece->id == shrink->player);
    return !piece->is_gone && (piece->kind != PIECE_UNIT || piece->id != shrink->found.unit);
}

/* Tries to do without each run of `size` pieces in turn, and says whether any went. */
static bool cut_runs(Shrink *shrink, int32_t size, Error *error) {
    Ints run = {0};
    bool any = false;
    for (int32_t at = 0; at < shrink->pieces.count && !error->code; run.count = 0) {
        for (; at < shrink->pieces.count && run.count < size; at++)
            if (may_go(shrink, &shrink->pieces.items[at])) VEC_PUSH(&run, at);
        for (int32_t i = 0; i < run.count; i++) shrink->pieces.items[run.items[i]].is_gone = true;
        bool goes = run.count && shrink_try(shrink, error);
        for (int32_t i = 0; i < run.count; i++) shrink->pieces.items[run.items[i]].is_gone = goes;
        any |= goes;
    }
    free(run.items);
    return any;
}

static int32_t count_left(const Shrink *shrink, PieceKind kind) {
    int32_t count = 0;
    for (int32_t i = 0; i < shrink->pieces.count; i++)
        count += shrink->pieces.items[i].kind == kind && !shrink->pieces.items[i].is_gone;
    return count;
}

/* What stood in the way of one cut may have gone in a later one, so it goes round until nothing more will go. */
static bool cut_down(Shrink *shrink, Error *error) {
    for (bool any = true; any && !error->code;) {
        any = false;
        for (int32_t size = count_left(shrink, PIECE_UNIT) + count_left(shrink, PIECE_INPUT) + 2;
             size > 1 && !error->code;)
            any |= cut_runs(shrink, size /= 2, error);
    }
    return !error->code;
}

static void swap_with_last_cure(Shrink *shrink, int32_t at) {
    const char **cures = shrink->cures.items, *cure = cures[at];
    cures[at] = cures[shrink->cures.count - 1];
    cures[shrink->cures.count - 1] = cure;
}

static int32_t count_units_without_last_cure(const Shrink *shrink, Error *error) {
    Shrink trial = *shrink;
    trial.pieces.items = memory_alloc((size_t)shrink->pieces.count, sizeof(Piece));
    memcpy(trial.pieces.items, shrink->pieces.items, (size_t)shrink->pieces.count * sizeof(Piece));
    trial.cures.count--;
    cut_down(&trial, error);
    int32_t count = count_left(&trial, PIECE_UNIT);
    free(trial.pieces.items);
    return count;
}

/* A cure that takes many units to work is a roundabout one, and so the least likely to be what is wrong. */
static bool drop_dear_cures(Shrink *shrink, Error *error) {
    while (shrink->cures.count > 1 && count_left(shrink, PIECE_UNIT) > FEW_UNITS && !error->code) {
        int32_t dearest = -1, fewest = count_left(shrink, PIECE_UNIT);
        for (int32_t at = 0; at < shrink->cures.count; at++) {
            swap_with_last_cure(shrink, at);
            int32_t count = count_units_without_last_cure(shrink, error);
            swap_with_last_cure(shrink, at);
            if (count < fewest) dearest = at;
            fewest = MIN_OF(fewest, count);
        }
        if (dearest < 0) break;
        swap_with_last_cure(shrink, dearest);
        shrink->cures.count--;
        cut_down(shrink, error);
    }
    return !error->code;
}

static void write_result(Shrink *shrink, Writer *writer) {
    Record *record = &shrink->record;
    int32_t last_tick = shrink->symptom.tick + TICKS_PAST_FAILURE;
    cJSON *draft = shrink_draft(shrink, last_tick);
    const Symptom *symptom = &shrink->symptom;
    const char *story = symptom->story.length ? phrase(record, ": %s is %s", phrase_unit(record, shrink->found.unit),
                                                       symptom->story.bytes)
                                              : "";
    const char *about = phrase(record, "Shrunk from match %lld. It fails at tick %d%s%s.", (long long)record->match,
                               symptom->tick, text_string(&symptom->event), story);
    json_put(draft, "about", cJSON_CreateString(about));
    shrink_name_documents(shrink, draft);
    char *text = cJSON_PrintUnformatted(draft);
    writer_object(writer, NULL);
    writer_raw(writer, "scenario", text);
    writer_int(writer, "units", count_left(shrink, PIECE_UNIT));
    writer_int(writer, "inputs", count_left(shrink, PIECE_INPUT));
    writer_int(writer, "ticks", last_tick - shrink->start);
    writer_int(writer, "from", shrink->start);
    writer_int_or_null(writer, "unit_id", shrink->found.unit);
    writer_array(writer, "cures");
    for (int32_t i = 0; i < shrink->cures.count; i++) writer_string(writer, NULL, shrink->cures.items[i]);
    writer_end(writer);
    writer_end(writer);
    free(text);
    cJSON_Delete(draft);
}

bool shrink_write(Db *db, int64_t match, const ShrinkRequest *request, Writer *writer, Error *error) {
    Shrink shrink = {request};
    bool ok =
        record_open(&shrink.record, db, match, error) && find_failure(&shrink, error) && make_setup(&shrink, error);
    shrink.deadline = shrink.tick + MAX_OF(LEAST_SLACK_TICKS, (shrink.tick - shrink.start) / SLACK_SHARE);
    if (ok) list_pieces(&shrink);
    ok = ok && shrink_learn(&shrink, error) && cut_down(&shrink, error) && drop_dear_cures(&shrink, error);
    if (ok) write_result(&shrink, writer);
    for (int32_t i = 0; i < shrink.pieces.count; i++) cJSON_Delete(shrink.pieces.items[i].command);
    free(shrink.pieces.items);
    free(shrink.cures.items);
    text_free(&shrink.symptom.story);
    text_free(&shrink.symptom.event);
    cJSON_Delete(shrink.when);
    cJSON_Delete(shrink.setup);
    game_destroy(shrink.game);
    return record_close(&shrink.record, ok, error);
}
