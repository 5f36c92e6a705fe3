/* Findings about units: tasks that failed or expired, effects that came to nothing, and workers left idle. */
#include "explain/report_parts.h"
#include "store/spans.h"

enum { RETRIES_WHEN_STUCK = 5 };

/* What add_task and tell_task read of a row, after its tick and its reason. */
#define TASK_COLUMNS                                                                                                  \
    "a.action_id, a.action, a.player, a.family_id, a.unit_id, a.command_id,"                                          \
    " (SELECT type FROM unit_row WHERE match_id = ?1 AND unit_id = a.unit_id), iif(a.pop_target_id, a.pop_target_id," \
    " a.target_id), a.x NOT NULL, a.x, a.y, a.type, a.amount"

static Finding *add_task(Report *report, Query *row, FindingKind kind) {
    return report_add(report, (Case){.kind = kind,
                                     .player = query_int32(row, 4),
                                     .cause = {query_int32(row, 8), query_int32(row, 3), query_int32(row, 1)},
                                     .tick = query_int32(row, 0),
                                     .unit = query_int32(row, 6),
                                     .action_id = query_int32(row, 2),
                                     .command_id = query_int32(row, 7)});
}

static void tell_task(Report *report, Finding *finding, Query *row, Name event, const char *verb) {
    Record *record = report->record;
    finding->when = report_when_event(
        report, finding, (Sign){"action_events", event, query_int32(row, 3), .reason = query_int32(row, 1)});
    finding->text = phrase(record, "%s %s %s: %s.",
                           report_subject(report, query_int32(row, 4), query_int32(row, 5), query_int32(row, 6)), verb,
                           phrase_action(record, query_int32(row, 3), query_arguments(row, 9)),
                           phrase_reason(record, query_int32(row, 1)));
}

/* A dealt task that fails is dealt again, so it counts only if its unit is stuck. A target that dies is no fault. */
static void find_failed_tasks(Report *report) {
    Record *record = report->record;
    Query *row = db_query(record->db,
                          "SELECT popped_tick, pop_reason, " TASK_COLUMNS " FROM action_row a WHERE match_id = ?1"
                          " AND pop_seq AND failed AND pop_reason != ?2 AND (NOT parent_action_id"
                          " OR unit_id AND push_reason = ?3 AND pop_reason IN (?4, ?5)) ORDER BY pop_seq",
                          "liiii", record->match, WORD_TARGET_GONE, WORD_DEALT, WORD_STUCK, WORD_UNREACHABLE);
    while (db_next(record->db, row)) {
        Name reason = query_int32(row, 1);
        bool is_stuck = query_int32(row, 6) && (reason == WORD_STUCK || reason == WORD_UNREACHABLE);
        FindingKind kind = is_stuck                   ? FINDING_STUCK
                           : reason == WORD_TIMED_OUT ? FINDING_EXPIRED
                           : query_int32(row, 7)      ? FINDING_ORDER_FAILED
                                                      : FINDING_REFLEX_FAILED;
        Finding *finding = add_task(report, row, kind);
        if (finding) tell_task(report, finding, row, WORD_POP, "had to give up");
    }
}

/* An action that may retry often can be stuck for long and never fail. */
static void find_stuck_retries(Report *report) {
    Record *record = report->record;
    Query *row = db_query(record->db,
                          "SELECT k.tick, k.reason, " TASK_COLUMNS " FROM (SELECT action_id, min(tick) AS tick, reason"
                          " FROM action_mark_row WHERE match_id = ?1 AND event = ?2 AND reason IN (?3, ?4)"
                          " GROUP BY action_id HAVING count(*) >= ?5) k CROSS JOIN action_row a"
                          " ON a.match_id = ?1 AND a.action_id = k.action_id WHERE NOT (a.pop_seq AND a.failed)"
                          " ORDER BY 1",
                          "liiii", record->match, WORD_RETRIED, WORD_STUCK, WORD_UNREACHABLE, RETRIES_WHEN_STUCK);
    while (db_next(record->db, row)) {
        Finding *finding = add_task(report, row, FINDING_STUCK);
        if (finding) tell_task(report, finding, row, WORD_RETRIED, "was held up again and again in");
    }
}

static void find_expired_tasks(Report *report) {
    Record *record = report->record;
    Query *row = db_query(record->db,
                          "SELECT k.tick, k.reason, a.action_id, a.action, a.player, a.family_id, a.unit_id,"
                          " k.command_id, (SELECT type FROM unit_row WHERE match_id = ?1 AND unit_id = a.unit_id),"
                          " k.target_id, k.x NOT NULL, k.x, k.y, k.type, k.amount"
                          " FROM action_mark_row k CROSS JOIN action_row a USING (match_id, action_id)"
                          " WHERE match_id = ?1 AND (event = ?2 OR event = ?3 AND reason = ?4) ORDER BY seq",
                          "liii", record->match, WORD_EXPIRED, WORD_DROPPED, WORD_QUEUE_FULL);
    while (db_next(record->db, row)) {
        Finding *finding = add_task(report, row, FINDING_EXPIRED);
        if (finding)
            tell_task(report, finding, row, query_int32(row, 1) == WORD_QUEUE_FULL ? WORD_DROPPED : WORD_EXPIRED,
                      "never got to start");
    }
}

void report_find_failures(Report *report) {
    find_failed_tasks(report);
    find_stuck_retries(report);
    find_expired_tasks(report);
}

static bool is_limit(Name reason) {
    return reason == WORD_CHAIN_TOO_LONG || reason == WORD_TOO_MANY_EFFECTS || reason == WORD_TOO_MANY_UNITS ||
           reason == WORD_OVERFLOW;
}

void report_find_fizzles(Report *report) {
    Record *record = report->record;
    Query *row =
        db_query(record->db,
                 "SELECT tick, unit_id, player, type, detail, (SELECT detail FROM unit_event_row"
                 " WHERE match_id = ?1 AND occasion = e.cause) FROM unit_event_row e"
                 " CROSS JOIN unit_row USING (match_id, unit_id) WHERE match_id = ?1 AND event = ?2 ORDER BY seq",
                 "li", record->match, WORD_FIZZLED);
    while (db_next(record->db, row)) {
        Name reason = query_int32(row, 4), source = query_int32(row, 5);
        Case found = {.kind = is_limit(reason) ? FINDING_EFFECT_LIMIT : FINDING_FIZZLED,
                      .player = query_int32(row, 2),
                      .cause = {query_int32(row, 3), reason, source},
                      .tick = query_int32(row, 0),
                      .unit = query_int32(row, 1)};
        Finding *finding = report_add(report, found);
        if (!finding) continue;
        finding->when = report_when_event(report, finding, (Sign){"unit_events", WORD_FIZZLED, .detail = reason});
        finding->text =
            phrase(record, "%s had an effect%s %s: %s.", report_subject(report, found.player, 0, found.unit),
                   source ? phrase(record, " of `%s`", record_name(record, source)) : "",
                   is_limit(reason) ? "meet a limit" : "come to nothing", phrase_reason(record, reason));
    }
}

/* The codes of the types that could ever carry a load, as a JSON list. It leaves the latest rules loaded. */
static const char *worker_types(Record *record) {
    Text list = {0};
    Writer writer = {.text = &list};
    const cJSON *type;
    writer_array(&writer, NULL);
    for (int32_t tick = 0; tick < INT32_MAX; tick = spans_next(record->db, record->match, tick)) {
        record_load_rules(record, tick);
        cJSON_ArrayForEach (type, json_get(record->rules, "units"))
            if (type->string && cJSON_GetNumberValue(json_get(type, "carry")) > 0)
                writer_int(&writer, NULL, names_find(&record->tape.names, type->string));
    }
    writer_end(&writer);
    return phrase_keep(record, &list);
}

static const char *tell_idleness(Report *report, Query *row) {
    Record *record = report->record;
    const char *subject = report_subject(report, query_int32(row, 3), 0, query_int32(row, 0));
    const char *span = phrase_count(record, query_int32(row, 2), "tick");
    if (!query_int32(row, 5)) return phrase(record, "%s stood idle for %s, with no task before that.", subject, span);
    return phrase(record, "%s stood idle for %s after %s %s: %s.", subject, span,
                  record_name(record, query_int32(row, 6)), query_int32(row, 8) ? "failed" : "ended",
                  phrase_reason(record, query_int32(row, 7)));
}

/* A task that ends in the tick that it begins never shows as activity, so one in the next tick counts as the last. */
void report_find_idle_workers(Report *report) {
    Record *record = report->record;
    const char *workers = worker_types(record);
    Query *row = db_query(
        record->db,
        "WITH spell AS MATERIALIZED (SELECT unit_id, tick, player, type, event = ?4 OR detail = ?6 AS is_idle,"
        "  lead(tick, 1, coalesce(died_tick, ?2)) OVER (PARTITION BY unit_id ORDER BY seq) - tick AS ticks"
        "  FROM unit_event_row CROSS JOIN unit_row USING (match_id, unit_id)"
        "  WHERE match_id = ?1 AND event IN (?4, ?5) AND player AND type IN (SELECT value FROM json_each(?3))),"
        " ending AS MATERIALIZED (SELECT unit_id, popped_tick AS tick, max(pop_seq), action_id, action, pop_reason,"
        "  failed, command_id AND NOT parent_action_id AS is_order"
        "  FROM action_row WHERE match_id = ?1 AND pop_seq AND depth = 0 AND channel = ?8 GROUP BY 1, 2)"
        "SELECT s.unit_id, s.tick, ticks, player, type, coalesce(n.action_id, e.action_id), coalesce(n.action, "
        "e.action),"
        " coalesce(n.pop_reason, e.pop_reason), coalesce(n.failed, e.failed), coalesce(n.is_order, e.is_order)"
        " FROM spell s LEFT JOIN ending e USING (unit_id, tick) LEFT JOIN ending n ON n.unit_id = s.unit_id AND n.tick "
        "= s.tick + 1"
        " WHERE is_idle AND ticks >= ?7 ORDER BY 2, 1",
        "lisiiili", record->match, record->tape.last_tick, workers, WORD_BORN, WORD_ACTIVITY, WORD_IDLE,
        (int64_t)report_patience_ticks(report), WORD_BODY);
    while (db_next(record->db, row)) {
        /* How an order ended tells one cause from another. After any other task, the cause is that no work came. */
        bool is_order = query_int32(row, 9);
        Case found = {
            .kind = FINDING_IDLE_WORKER,
            .player = query_int32(row, 3),
            .cause = {query_int32(row, 4), is_order ? query_int32(row, 6) : 0, is_order ? query_int32(row, 7) : 0},
            .tick = query_int32(row, 1),
            .unit = query_int32(row, 0),
            .action_id = query_int32(row, 5)};
        Finding *finding = report_add(report, found);
        if (!finding) continue;
        finding->text = tell_idleness(report, row);
        finding->when =
            report_when_state(report, finding, "activity == 'idle'", found.tick, report_patience_ticks(report));
    }
}
