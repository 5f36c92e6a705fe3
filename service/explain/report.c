#include "explain/report.h"

#include "ask/when.h"
#include "explain/report_parts.h"

#include <stdlib.h>

enum { MOST_UNITS_LISTED = 20, PATIENCE_SECONDS = 30, USUAL_TICKS_PER_SECOND = 20 };

static const char *const kind_names[] = {
#define X(constant, name) name,
    FINDING_KINDS(X)
#undef X
};

Finding *report_add(Report *report, Case found) {
    Finding *finding = report->findings[found.kind], *end = finding + report->counts[found.kind];
    while (finding < end && (finding->first.player != found.player ||
                             memcmp(finding->first.cause, found.cause, sizeof found.cause) != 0))
        finding++;
    if (finding == report->findings[found.kind] + MOST_FINDINGS_OF_KIND) {
        report->omitted++;
        return NULL;
    }
    report->counts[found.kind] += finding == end;
    finding->last_tick = MAX_OF(finding->last_tick, found.tick);
    if (found.unit) VEC_PUSH(&finding->units, found.unit);
    if (finding->count++ && finding->first.tick <= found.tick) return NULL;
    finding->first = found;
    return finding;
}

const char *report_when_event(Report *report, const Finding *finding, Sign sign) {
    const struct {
        const char *column;
        Name name;
    } names[] = {{"event", sign.event},
                 {"action", sign.action},
                 {"status", sign.status},
                 {"reason", sign.reason},
                 {"detail", sign.detail}};
    bool has_unit = finding->first.unit && !sign.status; /* a command is a player's */
    Text text = {0};
    Writer writer = {.text = &text};
    writer_object(&writer, NULL);
    writer_string(&writer, "view", sign.view);
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i].name) writer_string(&writer, names[i].column, record_name(report->record, names[i].name));
    if (sign.depth) writer_int(&writer, "depth", sign.depth);
    writer_int(&writer, has_unit ? "unit_id" : "player", has_unit ? finding->first.unit : finding->first.player);
    if (sign.from) writer_int(&writer, "from", sign.from);
    writer_end(&writer);
    return phrase_keep(report->record, &text);
}

const char *report_when_state(Report *report, const Finding *finding, const char *test, int32_t from, int32_t lasting) {
    Text text = {0};
    Writer writer = {.text = &text};
    writer_object(&writer, NULL);
    writer_string(&writer, "if", phrase(report->record, "%s and tick >= %d", test, from));
    writer_int(&writer, "unit", finding->first.unit);
    writer_int(&writer, "lasting", MIN_OF(MAX_OF(lasting, 1), MOST_LASTING));
    writer_end(&writer);
    return phrase_keep(report->record, &text);
}

const char *report_subject(Report *report, int32_t player, int32_t family, int32_t unit) {
    Record *record = report->record;
    if (!unit && !family) return phrase(record, "Player %d's faction", player);
    const char *who = unit ? phrase_opening(record, phrase_unit(record, unit)) : phrase(record, "Family %d", family);
    return player ? phrase(record, "%s of player %d", who, player) : who;
}

int32_t report_patience_ticks(const Report *report) {
    const cJSON *pace = json_get(report->record->rules, "ticks_per_second");
    return PATIENCE_SECONDS *
           json_int(&(Reader){.error = &(Error){0}}, pace, 1, INT32_MAX / PATIENCE_SECONDS, USUAL_TICKS_PER_SECOND);
}

static const char *tell_finding(Record *record, const Finding *finding) {
    if (finding->count == 1) return finding->text;
    const char *spread = finding->units.count > 1 ? phrase(record, ", among %d units", finding->units.count) : "";
    return phrase(record, "%s It is the first of %d cases%s; the last was at tick %d.", finding->text, finding->count,
                  spread, finding->last_tick);
}

static void write_finding(Record *record, Finding *finding, Writer *writer) {
    const Case *first = &finding->first;
    ints_make_set(&finding->units);
    writer_object(writer, NULL);
    writer_string(writer, "kind", kind_names[first->kind]);
    writer_raw(writer, "tick", first->tick == NO_TICK ? NULL : phrase(record, "%d", first->tick));
    writer_int_or_null(writer, "unit_id", first->unit);
    writer_string(writer, "text", tell_finding(record, finding));
    writer_int(writer, "player", first->player);
    writer_int(writer, "count", MAX_OF(finding->count, finding->weight));
    writer_array(writer, "units");
    for (int32_t i = 0; i < MIN_OF(finding->units.count, MOST_UNITS_LISTED); i++)
        writer_int(writer, NULL, finding->units.items[i]);
    writer_end(writer);
    if (finding->when) writer_raw(writer, "when", finding->when);
    if (first->action_id) writer_int(writer, "action_id", first->action_id);
    if (first->command_id) writer_int(writer, "command_id", first->command_id);
    if (first->decision_id) writer_int(writer, "decision_id", first->decision_id);
    if (first->graph) writer_string(writer, "graph", record_name(record, first->graph));
    if (first->node) writer_string(writer, "node", record_name(record, first->node));
    writer_end(writer);
    free(finding->units.items);
}

/* Each gives a player, a name and a number, in the order of the players. */
#define UNIT_TALLY(name, number, condition)                                                                       \
    "SELECT u.player, " name ", " number " FROM unit_event_row e CROSS JOIN unit_row u USING (match_id, unit_id)" \
    " WHERE match_id = ?1 AND e.event = ?2 AND u.player AND " condition " GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2"

static const struct {
    const char *key, *sql;
    Name word;
} tallies[] = {
    {"mined", UNIT_TALLY("e.resource", "sum(e.amount)", "1"), WORD_MINED},
    {"built", UNIT_TALLY("u.type", "count(*)", "1"), WORD_BUILT},
    {"trained",
     UNIT_TALLY("u.type", "count(*)",
                "e.other_id AND unit_id NOT IN (SELECT created_id FROM command_row WHERE match_id = ?1)"),
     WORD_BORN},
    {"researched", UNIT_TALLY("e.detail", "count(*)", "1"), WORD_RESEARCHED},
    {"lost", UNIT_TALLY("u.type", "count(*)", "1"), WORD_DIED},
    {"commands",
     "SELECT player, action, count(*) FROM command_row WHERE match_id = ?1 AND player AND status != ?2"
     " GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2",
     WORD_REFUSED},
    {"refusals",
     "SELECT player, reason, count(*) FROM command_row WHERE match_id = ?1 AND player AND status = ?2"
     " GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2",
     WORD_REFUSED},
};

/* The tallies are read side by side, so that each scans the match once however many players it has. */
static void write_players(Record *record, Writer *writer) {
    Db *db = record->db;
    Query *rows[COUNT_OF(tallies)];
    bool has_row[COUNT_OF(tallies)];
    for (int i = 0; i < COUNT_OF(tallies); i++) {
        const char *sql = phrase(record, "%s -- %s", tallies[i].sql, tallies[i].key); /* two have the same text */
        rows[i] = db_query(db, sql, "li", record->match, tallies[i].word);
        has_row[i] = db_next(db, rows[i]);
    }
    writer_array(writer, "players");
    Query *player =
        db_query(db, "SELECT player, name, bot FROM player_row WHERE match_id = ? ORDER BY player", "l", record->match);
    while (db_next(db, player)) {
        writer_object(writer, NULL);
        query_write_members(player, writer);
        for (int i = 0; i < COUNT_OF(tallies); i++) {
            writer_object(writer, tallies[i].key);
            for (; has_row[i] && query_int32(rows[i], 0) <= query_int32(player, 0); has_row[i] = db_next(db, rows[i]))
                query_write_cell(rows[i], 2, writer, record_name(record, query_int32(rows[i], 1)));
            writer_end(writer);
        }
        writer_end(writer);
    }
    writer_end(writer);
}

static const char *tell_outcome(Record *record, int32_t winner, const char *end_reason) {
    int32_t tick = record->tape.last_tick;
    if (!end_reason) return phrase(record, "The match stands at tick %d, and is not over.", tick);
    if (!winner) return phrase(record, "The match was drawn at tick %d: %s.", tick, end_reason);
    int64_t team = db_int(record->db, "SELECT team FROM player_row WHERE match_id = ? AND player = ?", "li",
                          record->match, winner);
    if (team) return phrase(record, "Team %d won by %s at tick %d.", (int)team, end_reason, tick);
    return phrase(record, "Player %d won by %s at tick %d.", winner, end_reason, tick);
}

static void write_summary(Record *record, Writer *writer) {
    Query *row = db_query(record->db, "SELECT winner, end_reason, status, tick FROM matches WHERE match_id = ?", "l",
                          record->match);
    writer_object(writer, "summary");
    while (db_next(record->db, row)) {
        writer_string(writer, "text", tell_outcome(record, query_int32(row, 0), query_text(row, 1)));
        query_write_members(row, writer);
    }
    write_players(record, writer);
    writer_end(writer);
}

bool report_write(Db *db, int64_t match, Writer *writer, Error *error) {
    Record record;
    if (!record_open(&record, db, match, error)) return record_close(&record, false, error);
    Report *report = ARENA_NEW(&record.arena, Report, 1);
    report->record = &record;

    report_find_failures(report);
    report_find_thrashing(report);
    report_find_growing_stacks(report);
    report_find_endless_production(report);
    report_find_idle_workers(report);
    report_find_fizzles(report);
    report_find_bot_faults(report);
    writer_object(writer, NULL);
    writer_int(writer, "match", match);
    write_summary(&record, writer);
    writer_array(writer, "findings");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        for (int32_t i = 0; i < report->counts[kind]; i++) write_finding(&record, &report->findings[kind][i], writer);
    writer_end(writer);
    writer_int(writer, "omitted", report->omitted);
    writer_end(writer);
    return record_close(&record, true, error);
}
