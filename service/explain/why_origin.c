/* The links behind a task: its blob, its command, and the input, decision or rule where it all began. */
#include "explain/trace.h"
#include "explain/why_parts.h"

#include <unistr.h>

enum { MOST_NOTE_BYTES_TOLD = 400 };

/* Format 1 did not record the name. There it is the one among `names` that starts this action under this cause, if just
 * one does. */
static const cJSON *find_reflex(const Record *record, const cJSON *names, const Act *root) {
    if (root->reflex) return record_rule(record, "reflexes", record_name(record, root->reflex));
    const cJSON *found = NULL, *name, *part;
    const char *cause = record_name(record, root->cause);
    cJSON_ArrayForEach (name, names) {
        const cJSON *reflex = cJSON_IsString(name) ? record_rule(record, "reflexes", name->valuestring) : NULL;
        const cJSON *action = json_get(reflex, "do"), *conditions = json_get(reflex, "if");
        bool fits = cJSON_IsString(action) && !strcmp(action->valuestring, record_name(record, root->action));
        fits &= !cJSON_IsString(conditions) || strstr(cause, conditions->valuestring);
        cJSON_ArrayForEach (part, conditions) fits &= cJSON_IsString(part) && strstr(cause, part->valuestring);
        if (fits && found) return NULL;
        if (fits) found = reflex;
    }
    return found;
}

void why_chain_from_reflex(Why *why, const Act *root, int32_t fired_tick) {
    Record *record = why->record;
    record_load_rules(record, fired_tick);
    const char *type = record_name(record, why_type_at(why, root->unit, root->push_seq ? root->push_seq : why->seq));
    const char *holder = root->unit ? type : "family";
    const cJSON *holders = root->unit ? record_rule(record, "units", type) : json_get(record->rules, "families");
    const cJSON *reflex = find_reflex(record, json_get(holders, "reflexes"), root), *every = json_get(reflex, "every");
    const char *name = reflex ? phrase(record, "the reflex %s", reflex->string) : "a reflex";
    const char *pace = every ? phrase(record, ", checked every %s", phrase_count(record, every->valueint, "tick")) : "";
    why->origin = phrase(record, "set off by %s", name);
    why_begin(why, "rule", 0, fired_tick,
              phrase(record, "The rules give every %s %s%s. It fired%s.", holder, name, pace,
                     phrase_cause(record, root->cause)));
    writer_string(why->writer, "rule", "reflex");
    writer_string(why->writer, "reflex", reflex ? reflex->string : NULL);
    writer_string(why->writer, "about", cJSON_GetStringValue(json_get(reflex, "about")));
    writer_string(why->writer, "action", record_name(record, root->action));
    writer_end(why->writer);
    record_load_rules(record, why->tick);
}

static void tell_company(const Why *why, const Act *root, Text *text) {
    const Blob *blob = NULL;
    EACH_ROW (const Unit, unit, why->state, TABLE_UNITS)
        if (root->frame && unit->id == root->unit) blob = state_blobs(why->state, unit->blob);
    if (!blob) return;
    int32_t at_it = 0;
    EACH_LINKED (const Unit, member, why->state, TABLE_UNITS, blob->first, blob_after)
        at_it += state_serves(why->state, member, root->frame->order);
    if (blob->size == 1)
        text_add_string(text, " It is the only member.");
    else if (at_it == blob->size)
        text_format(text, " All %d members are at this order.", at_it);
    else
        text_format(text, " Of the %d members, %d %s at this order.", blob->size, at_it, at_it == 1 ? "is" : "are");
}

static void write_blob(const Why *why, const Act *root) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT blob_id, e.tick, e.reason, by_command_id, c.tick FROM command_row c"
                          " CROSS JOIN blob_event_row e ON e.match_id = ?1 AND e.seq BETWEEN c.seq AND ?3"
                          " WHERE c.match_id = ?1 AND c.command_id = ?2 AND e.command_id = ?2 AND unit_id = ?4"
                          " AND event = ?5 ORDER BY e.seq DESC LIMIT 1",
                          "lilii", record->match, root->command, root->pop_seq ? root->pop_seq : why->seq, root->unit,
                          WORD_PROCESSING);
    if (!db_next(record->db, row)) return;
    int32_t blob = query_int32(row, 0), tick = query_int32(row, 1), waited = tick - query_int32(row, 4);
    Text text = {0};
    if (query_int32(row, 2) == WORD_SPLIT)
        text_format(&text, "It took the order along into blob %d, which command %d split off.", blob,
                    query_int32(row, 3));
    else if (waited)
        text_format(&text, "Blob %d passed it the order, which had waited %s behind earlier ones.", blob,
                    phrase_count(record, waited, "tick"));
    else
        text_format(&text, "Blob %d passed it the order.", blob);
    sqlite3_reset(row);
    tell_company(why, root, &text);
    why_begin(why, "blob", blob, tick, phrase_keep(record, &text));
    writer_int(why->writer, "unit_id", root->unit);
    writer_int(why->writer, "command_id", root->command);
    writer_end(why->writer);
}

void why_chain_from_order(Why *why, const Act *root) {
    if (root->unit && root->channel == WORD_BODY) write_blob(why, root);
    why_chain_from_command(why, root->command);
}

static const char *tell_note(Record *record, const char *note) {
    if (!note) return "";
    const char *end = note + strnlen(note, MOST_NOTE_BYTES_TOLD);
    const uint8_t *broken = u8_check((const uint8_t *)note, (size_t)(end - note));
    if (broken) end = (const char *)broken;
    return phrase(record, " Its note says: %.*s%s", (int)(end - note), note, *end ? "..." : "");
}

static void write_input(Why *why, int32_t input, bool is_decision) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT tick, player, iif(json_valid(note), note, NULL), iif(json_valid(body), body, NULL),"
                          " received_at FROM input_row WHERE match_id = ? AND input_id = ?",
                          "li", record->match, input);
    if (!db_next(record->db, row)) return;
    if (!is_decision) why->origin = phrase(record, "ordered by input %d", input);
    why_begin(why, "input", input, query_int32(row, 0),
              phrase(record, "The %s came from outside, as input %d.%s", is_decision ? "decision" : "command", input,
                     tell_note(record, query_text(row, 2))));
    writer_int(why->writer, "player", query_int32(row, 1));
    writer_raw(why->writer, "note", query_text(row, 2));
    writer_raw(why->writer, "body", query_text(row, 3));
    writer_string(why->writer, "received_at", query_text(row, 4));
    writer_end(why->writer);
    sqlite3_reset(row);
}

static void write_decision(Why *why, int32_t decision, int32_t command) {
    Record *record = why->record;
    Trace trace;
    if (!trace_load(record, decision, &trace)) return;
    trace_focus(&trace, command);
    why->origin = phrase(record, "ordered by its bot at the node %s", record_name(record, trace.action_node));
    why_begin(why, "decision", decision, trace.tick, trace_text(record, &trace));
    writer_int(why->writer, "player", trace.player);
    writer_int_or_null(why->writer, "unit_id", trace.unit);
    writer_string(why->writer, "graph", record_name(record, trace.graph));
    writer_string(why->writer, "node", record_name(record, trace.action_node));
    trace_write_path(record, &trace, why->writer);
    writer_end(why->writer);
}

static void write_starting_order(Why *why, int32_t tick) {
    why->origin = tick ? "under way when the match began" : "ordered by the rules at the start";
    why_begin(why, "rule", 0, tick,
              tick ? "The order was under way in the state that the match starts from."
                   : "The rules give it this order when the match begins, under `start`.");
    writer_string(why->writer, "rule", "start");
    writer_end(why->writer);
}

/* Whom a command addressed, and how it was taken. The usual mode goes unsaid. */
static const char *tell_addressees(const Why *why, int32_t command, int32_t family, Name mode, Name refusal) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT count(*), min(unit_id), sum(reason != 0)"
                          " FROM command_unit_row WHERE match_id = ?1 AND command_id = ?2",
                          "li", record->match, command);
    if (!db_next(record->db, row)) return "";
    int32_t count = query_int32(row, 0), refused = query_int32(row, 2);
    Text text = {0};
    if (family)
        text_format(&text, "family %d", family);
    else if (count == 1)
        text_add_string(&text, phrase_unit(record, query_int32(row, 1)));
    else
        text_add_string(&text, count ? phrase_count(record, count, "unit") : "the whole faction");
    if (mode != WORD_REPLACE) text_format(&text, ", in %s mode", record_name(record, mode));
    if (refused)
        text_format(&text, "; %d of them refused it, the first with %s", refused, phrase_reason(record, refusal));
    sqlite3_reset(row);
    return phrase_keep(record, &text);
}

void why_chain_from_command(Why *why, int32_t command) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT tick, player, action, mode, family_id, input_id, decision_id, reason, created_id,"
                          " formation FROM command_row WHERE match_id = ? AND command_id = ?",
                          "li", record->match, command);
    if (!db_next(record->db, row)) return;
    int32_t tick = query_int32(row, 0), player = query_int32(row, 1), created = query_int32(row, 8);
    int32_t input = query_int32(row, 5), decision = query_int32(row, 6);
    Name action = query_int32(row, 2), mode = query_int32(row, 3), formation = query_int32(row, 9);
    Text text = {0};
    text_format(&text, "Command %d was %s", command, why_command(why, command));
    if (formation) text_format(&text, ", in formation %s", record_name(record, formation));
    if (action != WORD_SPAWN)
        text_format(&text, ", for %s", tell_addressees(why, command, query_int32(row, 4), mode, query_int32(row, 7)));
    if (created) text_format(&text, ". It placed %s", phrase_unit(record, created));
    text_add_byte(&text, '.');
    sqlite3_reset(row);
    why_begin(why, "command", command, tick, phrase_keep(record, &text));
    writer_int(why->writer, "player", player);
    writer_string(why->writer, "action", record_name(record, action));
    writer_string(why->writer, "mode", record_name(record, mode));
    if (formation) writer_string(why->writer, "formation", record_name(record, formation));
    writer_int_or_null(why->writer, "input_id", input);
    writer_int_or_null(why->writer, "decision_id", decision);
    writer_end(why->writer);
    if (decision) write_decision(why, decision, command);
    if (input) write_input(why, input, decision);
    if (!decision && !input) write_starting_order(why, tick);
}
