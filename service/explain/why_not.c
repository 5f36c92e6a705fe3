#include "explain/why_not.h"

#include "explain/why.h"
#include "explain/why_not_parts.h"

#include <stdlib.h>

int why_not_rank(Hindrance hindrance, bool is_direct) {
    enum { TIER = 100 };
    return (int)hindrance + TIER * (hindrance >= HINDRANCE_UNLISTED ? 3 - is_direct : !is_direct);
}

const char *why_not_sought(const WhyNot *why) {
    return phrase_action(why->record, why->sought.action,
                         (Arguments){.target = why->sought.target, .type = why->sought.type});
}

static Name read_name(const WhyNot *why, const char *text, char sort, Reader *reader) {
    cJSON *json = text ? cJSON_CreateString(text) : NULL;
    Name name = game_read_name(why->probe.game, reader, json, sort);
    cJSON_Delete(json);
    return name;
}

/* A player may also resign, which is no action of the rules. */
static Name read_action(const WhyNot *why, const WhyNotRequest *request, Reader *reader) {
    bool resigns = !request->unit && request->action && !strcmp(request->action, record_name(why->record, WORD_RESIGN));
    return resigns ? WORD_RESIGN : read_name(why, request->action, 'a', reader);
}

static bool read_request(WhyNot *why, const WhyNotRequest *request, Error *error) {
    Record *record = why->record;
    if (request->tick >= 0 && (request->from >= 0 || request->to >= 0))
        return error_set(error, ERROR_INVALID, "give a tick, or a range with from and to; not both");
    int32_t to = request->to < 0 ? record->tape.last_tick : MIN_OF(request->to, record->tape.last_tick);
    bool counts = request->from >= 0 || request->to >= 0 || (!request->unit && request->tick < 0);
    why->tick = request->tick >= 0 ? request->tick : to;
    why->from = counts ? MAX_OF(request->from, 0) : -1;
    if (why->from > why->tick)
        return error_set(error, ERROR_INVALID, "no tick of the match is from %d to %d", why->from, why->tick);
    if (!probe_seek(&why->probe, why->tick, error)) return false;
    Reader reader = {NULL, error, false};
    why->sought =
        (Sought){request->player, (int32_t)request->unit, read_action(why, request, &reader), request->target};
    why->sought.type = read_name(why, request->type, 'w', &reader);
    if (reader.failed) return false;
    if (request->unit && !record_find_unit(record, request->unit, &why->sought.player, error)) return false;
    return why->sought.player <= game_facts(why->probe.game).players ||
           error_set(error, ERROR_NOT_FOUND, "match %lld has no player %d", (long long)record->match, request->player);
}

static void add_only_way(WhyNot *why, const char *cause, const char *text) {
    VEC_PUSH(&why->ways, (Blocked){"none", cause, text, .json = "\"parts\":[]"});
}

static bool find_ways_of_unit(WhyNot *why, Error *error) {
    Record *record = why->record;
    const Unit *unit = game_unit(why->probe.game, why->sought.unit);
    if (!unit) {
        int64_t born = db_int(record->db, "SELECT born_tick FROM unit_row WHERE match_id = ? AND unit_id = ?", "li",
                              record->match, why->sought.unit);
        int64_t died = db_int(record->db, "SELECT died_tick FROM unit_row WHERE match_id = ? AND unit_id = ?", "li",
                              record->match, why->sought.unit);
        add_only_way(why, born > why->tick ? "unborn" : "dead",
                     born > why->tick ? phrase(record, "It does not exist until tick %lld.", (long long)born)
                                      : phrase(record, "It has been gone since tick %lld.", (long long)died));
    } else if (unit->kind == WORD_RESOURCE || unit->site) {
        add_only_way(why, "cannot",
                     unit->site ? "It is still a site, which can do nothing."
                                : "It is a resource node, which never acts.");
    } else {
        why_not_in_rules(why);
        if (!why_not_in_bot(why, error)) return false;
    }
    if (!why->ways.count)
        add_only_way(
            why, "no_way",
            phrase(record,
                   "Nothing in the rules leads it to %s: that is no order for it, and no reflex or action begins it.",
                   record_name(record, why->sought.action)));
    return true;
}

/* Of a command that came with no decision, there is nothing else to go by. */
static void add_commands(WhyNot *why) {
    Record *record = why->record;
    Query *rows = db_query(
        record->db,
        "SELECT max(command_id), tick, count(*), iif(status = ?7, reason, 0) AS refusal FROM command_row WHERE "
        "match_id = ?1"
        " AND player = ?2 AND action = ?3 AND ?4 IN (0, type) AND tick BETWEEN ?5 AND ?6 AND input_id AND NOT "
        "decision_id GROUP BY refusal",
        "liiiiii", record->match, why->sought.player, why->sought.action, why->sought.type, why->from, why->tick,
        WORD_REFUSED);
    while (db_next(record->db, rows)) {
        Name refusal = query_int32(rows, 3);
        int32_t times = query_int32(rows, 2);
        const char *text = phrase(record, "It was ordered from outside %s, last by command %d at tick %d, and %s.",
                                  phrase_count(record, times, "time"), query_int32(rows, 0), query_int32(rows, 1),
                                  refusal ? phrase(record, "refused: %s", phrase_reason(record, refusal)) : "taken");
        VEC_PUSH(&why->ways, (Blocked){"order", refusal ? "refused" : "none", text, 0, times,
                                       phrase(record, "\"times\":%d,\"parts\":[]", times)});
    }
}

static bool find_ways_of_player(WhyNot *why, Error *error) {
    bool has_bot = game_facts(why->probe.game).bots >> why->sought.player & 1;
    if (!why_not_in_bot(why, error)) return false;
    add_commands(why);
    if (!why->ways.count)
        add_only_way(why, has_bot ? "no_way" : "not_ordered",
                     phrase(why->record,
                            has_bot ? "No node of its bot gives the order %s."
                            : why->record->outside.of[why->sought.player].texts.count
                                ? "No node of its program has given the order %s, or is named for it."
                                : "It has no bot, and has sent no order %s.",
                            why_not_sought(why)));
    return true;
}

/* Ties keep the order in which they were found. */
static void sort_ways(WhyNot *why) {
    Blocked *ways = why->ways.items;
    for (int32_t i = 1; i < why->ways.count; i++) {
        Blocked way = ways[i];
        int32_t at = i;
        for (; at && (ways[at - 1].rank != way.rank ? ways[at - 1].rank > way.rank : ways[at - 1].times < way.times);
             at--)
            ways[at] = ways[at - 1];
        ways[at] = way;
    }
}

static const char *tell_summary(const WhyNot *why) {
    Record *record = why->record;
    const Blocked *first = why->ways.items;
    if (why->sought.unit) {
        const char *unit = phrase_opening(record, phrase_unit(record, why->sought.unit));
        if (!strcmp(first->cause, "running")) return phrase(record, "%s is running %s.", unit, why_not_sought(why));
        return phrase(record, "%s is not running %s. %s", unit, why_not_sought(why), first->text);
    }
    int64_t given = 0;
    for (int32_t i = why->ways.count - 1; i >= 0; i--)
        if (!strcmp(why->ways.items[i].cause, "none"))
            given += why->ways.items[i].times;
        else
            first = &why->ways.items[i];
    const char *deed =
        given ? phrase(record, "gave the order %s %s", why_not_sought(why), phrase_count(record, given, "time"))
              : phrase(record, "did not give the order %s", why_not_sought(why));
    const char *ticks = why->from < 0 ? "" : phrase(record, " from tick %d to %d", why->from, why->tick);
    return phrase(record, "Player %d %s%s. %s", why->sought.player, deed, ticks, first->text);
}

static void write_answer(const WhyNot *why, Writer *writer) {
    if (!why->sought.unit) {
        writer_int(writer, "match", why->record->match);
        writer_int(writer, "tick", why->tick);
        writer_int(writer, "player", why->sought.player);
    }
    if (why->from >= 0) writer_int(writer, "from", why->from);
    writer_string(writer, "action", record_name(why->record, why->sought.action));
    writer_string(writer, "summary", tell_summary(why));
    writer_array(writer, "obstacles");
    for (const Blocked *way = why->ways.items; way < why->ways.items + why->ways.count; way++) {
        writer_object(writer, NULL);
        writer_string(writer, "kind", way->kind);
        writer_string(writer, "cause", way->cause);
        writer_string(writer, "text", way->text);
        text_format(writer->text, ",%s", way->json);
        writer_end(writer);
    }
    writer_end(writer);
}

bool why_not_write(Db *db, int64_t match, const WhyNotRequest *request, Writer *writer, Warnings *warnings,
                   Error *error) {
    Record record;
    WhyNot why = {&record, {&record.tape}};
    bool ok = record_open(&record, db, match, error) && read_request(&why, request, error) &&
              (request->unit ? find_ways_of_unit : find_ways_of_player)(&why, error);
    writer_object(writer, NULL);
    if (ok) sort_ways(&why);
    if (ok) write_answer(&why, writer);
    if (ok && request->unit) ok = why_write_members(&record, request->unit, why.tick, "instead", writer, error);
    if (ok && request->with_checks)
        ok = checks_write_of_unit(&record, why.sought.unit, why.tick, writer, warnings, error);
    writer_end(writer);
    free(why.ways.items);
    probe_free(&why.probe);
    return record_close(&record, ok, error);
}
