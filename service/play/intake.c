#include "play/intake.h"

#include "base/clock.h"
#include "base/json_edit.h"
#include "play/allowance.h"

#include <stdlib.h>

typedef struct Offer {
    cJSON *json;
    QueuedInput queued;
    const char *key;
    bool is_new; /* or else a resend, which gets the receipt of the first */
} Offer;

typedef struct Intake {
    Play *play;
    int32_t seat, last_input;
    VEC(Offer) offers;
    Names keys;                     /* of this request, */
    Ints key_offers;                /* and which offer had each first */
    Names texts[LIMIT_PLAYERS + 1]; /* of its decisions, those that are new to the match */
    Db *db;                         /* opened for the first key */
} Intake;

static bool is_same_command(const cJSON *a, const cJSON *b) {
    for (int side = 0; side < 2; side++)
        for (const cJSON *member = (side ? b : a)->child; member; member = member->next)
            if (!cJSON_IsNull(member) && strcmp(member->string, "note") != 0 &&
                !cJSON_Compare(member, json_get(side ? a : b, member->string), true))
                return false;
    return true;
}

static void resend_of(Reader *reader, Offer *offer, const cJSON *first, int32_t input, int32_t tick) {
    offer->is_new = false;
    offer->queued.tick = tick;
    offer->queued.command.input = input;
    if (!first || !is_same_command(first, offer->json))
        json_fail(reader, json_get(offer->json, "key"), ERROR_KEY_REUSED,
                  "input %d had this key, and is another command; give each command a key of its own", input);
}

static void look_up_stored_key(Intake *intake, Reader *reader, Offer *offer) {
    Play *play = intake->play;
    if (!intake->db && play->recorder.batch->cells[ROW_INPUT].count) play_submit(play, CUT_NEW_TICKS, true);
    if (!intake->db && committer_wait(play->committer, play->lane, play->input_ticket, reader->error))
        intake->db = store_read(committer_store(play->committer), reader->error);
    if ((reader->failed = !intake->db)) return;
    Query *row =
        db_query(intake->db, "SELECT body, input_id, tick FROM input_row WHERE match_id = ? AND player = ? AND key = ?",
                 "lis", play->match, offer->queued.command.player, offer->key);
    if (!db_next(intake->db, row)) return;
    cJSON *first = json_parse(query_text(row, 0), strlen(query_text(row, 0)), reader->error);
    resend_of(reader, offer, first, query_int32(row, 1), query_int32(row, 2));
    cJSON_Delete(first);
}

static void look_up_key(Intake *intake, Reader *reader, Offer *offer) {
    char owned[LIMIT_TITLE_BYTES + 8];
    snprintf(owned, sizeof owned, "%d %s", offer->queued.command.player, offer->key);
    Name known = names_intern(&intake->keys, owned);
    if (known > intake->key_offers.count) {
        VEC_PUSH(&intake->key_offers, intake->offers.count - 1);
        look_up_stored_key(intake, reader, offer);
        return;
    }
    const Offer *first = &intake->offers.items[intake->key_offers.items[known - 1]];
    resend_of(reader, offer, first->json, first->queued.command.input, first->queued.tick);
}

/* Another player's unit and one that never was get the same answer, so that nothing is learnt through the fog. */
static void check_unit(const Play *play, Reader *reader, const Command *command, const cJSON *item) {
    int32_t id = json_int(reader, item, 1, INT32_MAX, 1);
    if (id > play->owners.count || (command->action != WORD_DESTROY && play->owners.items[id - 1] != command->player))
        json_fail(reader, item, ERROR_NOT_YOURS, "player %d has never had a unit %d; the state lists its units",
                  command->player, id);
}

static void check_units(const Play *play, Reader *reader, const Command *command, const cJSON *json) {
    const cJSON *decision = json_get(json, "decision");
    JSON_EACH (item, reader, json_get(json, "units")) check_unit(play, reader, command, item);
    if (json_get(decision, "unit_id")) check_unit(play, reader, command, json_get(decision, "unit_id"));
    JSON_EACH (step, reader, json_get(decision, "steps")) check_units(play, reader, command, json_get(step, "do"));
}

static void check_texts(Intake *intake, Reader *reader, const Offer *offer) {
    int32_t player = offer->queued.command.player;
    const Names *known = &intake->play->recorder.paths.outside.texts.of[player];
    Names *added = &intake->texts[player];
    size_t size;
    const char *texts = command_texts(&offer->queued.command, &size);
    for (const char *text = texts; text < texts + size; text += strlen(text) + 1)
        if (names_find(known, text) <= 0 && names_find(added, text) <= 0) names_append(added, text);
    if (added->texts.count && known->texts.count + added->texts.count > OUTSIDE_MOST_TEXTS)
        json_fail(reader, json_get(offer->json, "decision"), ERROR_LIMIT,
                  "player %d's decisions are over the limit of %d different texts in one match; give what varies as a"
                  " number in \"value\", and not in a condition's text",
                  player, OUTSIDE_MOST_TEXTS);
}

static void check_new(Intake *intake, Reader *reader, Offer *offer) {
    const Play *play = intake->play;
    const cJSON *tick = json_get(offer->json, "tick");
    if (game_is_over(play->game) && !reader->failed)
        reader->failed = !error_set(reader->error, ERROR_FINISHED,
                                    "match %lld ended at tick %d; fork it to play on from an earlier one",
                                    (long long)play->match, play_tick(play));
    offer->queued.tick = json_int(reader, tick, 0, play->facts.max_ticks, play_tick(play) + 1);
    if (offer->queued.tick <= play_tick(play))
        json_fail(reader, tick, ERROR_PAST_TICK, "the match stands at tick %d; give a later one, or none",
                  play_tick(play));
    check_units(play, reader, &offer->queued.command, offer->json);
    check_texts(intake, reader, offer);
    offer->queued.command.input = ++intake->last_input;
}

static bool check_offer(Intake *intake, cJSON *json, Error *error) {
    Reader reader = {json, error, false};
    VEC_PUSH(&intake->offers, (Offer){.json = json, .is_new = true});
    Offer *offer = &intake->offers.items[intake->offers.count - 1];
    Command *command = &offer->queued.command;
    if (intake->seat && cJSON_IsObject(json) && !json_get(json, "player"))
        json_put(json, "player", cJSON_CreateNumber(intake->seat));
    json_settle_numbers(json);
    if (!game_read_command(intake->play->game, json, command, error)) return false;
    if (intake->seat && command->player != intake->seat)
        json_fail(&reader, json_get(json, "player"), ERROR_FORBIDDEN, "this token commands player %d alone",
                  intake->seat);
    if (intake->seat && (command->action == WORD_SPAWN || command->action == WORD_DESTROY))
        json_fail(&reader, json_get(json, "action"), ERROR_FORBIDDEN, "only the owner's token may spawn and destroy");
    if ((offer->key = json_text(&reader, json_get(json, "key"), LIMIT_TITLE_BYTES, NULL)))
        look_up_key(intake, &reader, offer);
    if (offer->is_new) check_new(intake, &reader, offer);
    return !reader.failed;
}

static bool check_offers(Intake *intake, cJSON *commands, Error *error) {
    if (!cJSON_IsArray(commands)) return check_offer(intake, commands, error);
    Reader reader = {commands, error, false};
    for (cJSON *json = json_list(&reader, commands, MOST_COMMANDS_AT_ONCE) ? commands->child : NULL; json;
         json = json->next) {
        if (check_offer(intake, json, error)) continue;
        if (error->has_pointer) error_nest(error, "/%d", intake->offers.count - 1);
        return false;
    }
    return !reader.failed;
}

/* A resend costs nothing, and so gets its receipt whatever the seat has used. */
static bool check_allowance(const Intake *intake, Error *error) {
    int32_t inputs = intake->last_input - intake->play->last_input;
    int64_t units = 0;
    for (int32_t i = 0; i < intake->offers.count; i++)
        if (intake->offers.items[i].is_new) units += allowance_units(&intake->offers.items[i].queued.command);
    return !intake->seat || !inputs || allowance_check(intake->play, intake->seat, inputs, units, error);
}

static int64_t printed_cell(Batch *batch, const cJSON *json) {
    char *text = json && !cJSON_IsNull(json) ? cJSON_PrintUnformatted(json) : NULL;
    int64_t cell = batch_text(batch, text);
    free(text);
    return cell;
}

void intake_record(Batch *batch, const QueuedInput *input, cJSON *json) {
    cJSON *note = cJSON_DetachItemFromObjectCaseSensitive(json, "note");
    int64_t key = batch_text(batch, cJSON_GetStringValue(json_get(json, "key"))), body = printed_cell(batch, json),
            noted = printed_cell(batch, note);
    BATCH_ADD(batch, INPUT, .input_id = input->command.input, .tick = input->tick, .player = input->command.player,
              .key = key, .body = body, .note = noted, .received_at = batch_text(batch, clock_utc().text));
    cJSON_Delete(note);
}

static void take_offer(Play *play, Offer *offer) {
    Command *command = &offer->queued.command;
    intake_record(play->recorder.batch, &offer->queued, offer->json);
    if (command->is_decision) game_expect_outside(play->game);
    input_queue_add(&play->inputs, offer->queued);
    command->units = (Ints){0};
    play->last_input = command->input;
}

/* They count toward the limit from now on, and not only once their ticks have come. */
static void take_texts(Intake *intake, int32_t player, bool is_accepted) {
    Recorder *recorder = &intake->play->recorder;
    Names *added = &intake->texts[player];
    for (int32_t i = 0; is_accepted && i < added->texts.count; i++)
        outside_code(&recorder->paths.outside.texts, recorder->batch, player, added->texts.items[i]);
    names_free(added);
}

bool intake_accept(Play *play, cJSON *commands, int32_t seat, Writer *writer, Error *error) {
    Intake intake = {.play = play, .seat = seat, .last_input = play->last_input};
    bool ok = check_offers(&intake, commands, error) && check_allowance(&intake, error);
    if (intake.db) ok = store_release(committer_store(play->committer), intake.db, ok, error);
    for (int32_t player = 1; player <= play->facts.players; player++) take_texts(&intake, player, ok);
    writer_array(writer, "inputs");
    for (int32_t i = 0; i < intake.offers.count; i++) {
        Offer *offer = &intake.offers.items[i];
        size_t before = play->recorder.batch->texts.length;
        if (ok && offer->is_new) take_offer(play, offer);
        if (ok && offer->is_new && seat) allowance_spend(play, seat, play->recorder.batch->texts.length - before);
        writer_object(writer, NULL);
        writer_int(writer, "id", offer->queued.command.input);
        writer_int(writer, "tick", offer->queued.tick);
        writer_end(writer);
        free(offer->queued.command.units.items);
    }
    writer_end(writer);
    free(intake.offers.items);
    free(intake.key_offers.items);
    names_free(&intake.keys);
    return ok;
}
