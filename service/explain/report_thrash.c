/* Finds units that start action after action and get nothing done.
 *
 * Each unit's actions are read in order, with the events that show work done. An action is futile
 * if it is over almost at once, or if it repeats the last but one at its place in the stack and
 * something is amiss: another action came between, it was cut short, or it interrupted a task. So
 * a patrol, whose legs are one action and end well, is not futile. A long streak is a finding. */
#include "debrief/limits.h"
#include "explain/report_parts.h"

enum { STREAK_THAT_THRASHES = 12, BRIEF_TICKS = 2 };

typedef struct Turn {
    int32_t id, parent, tick, depth;
    Name action, pop_reason;
    Arguments arguments;
    bool is_root, is_brief, is_cut, is_stuck;
} Turn;

/* The latest actions at one depth of one unit's body. */
typedef struct Streak {
    Turn first, last, before;
    Turn interrupted; /* the task that `last` suspended, if it has an id */
    int32_t length, longest_gap;
} Streak;

typedef struct Watch {
    Report *report;
    int32_t unit, player;
    Name type;
    Streak streaks[LIMIT_STACK_DEPTH];
    Turn roots[LIMIT_STACK_DEPTH]; /* of the task that each depth belongs to */
} Watch;

static bool is_same(const Turn *a, const Turn *b) {
    return a->action == b->action && !memcmp(&a->arguments, &b->arguments, sizeof a->arguments);
}

static const char *tell_streak(const Watch *watch, const Streak *streak) {
    Record *record = watch->report->record;
    const char *one = phrase_action(record, streak->before.action, streak->before.arguments);
    const char *other = phrase_action(record, streak->last.action, streak->last.arguments);
    const char *what = is_same(&streak->before, &streak->last)
                           ? phrase(record, "began %s over and over", one)
                           : phrase(record, "went back and forth between %s and %s", one, other);
    if (streak->interrupted.id)
        what = phrase(record, "%s, breaking off %s each time", what,
                      phrase_action(record, streak->interrupted.action, streak->interrupted.arguments));
    return phrase(record, "%s %s: %d starts in %s, with nothing mined, supplied or struck.",
                  report_subject(watch->report, watch->player, 0, watch->unit), what, streak->length,
                  phrase_count(record, streak->last.tick - streak->first.tick + 1, "tick"));
}

/* Actions that end at once show in how they end, and the rest in that the unit's top action is never old. */
static const char *streak_condition(Report *report, const Finding *finding, const Streak *streak) {
    const Turn *last = &streak->last;
    if (last->is_brief)
        return report_when_event(
            report, finding,
            (Sign){"action_events", WORD_POP, last->action, .reason = last->pop_reason, .from = streak->first.tick});
    const char *test = phrase(report->record, "not is_idle and elapsed <= %d", streak->longest_gap);
    return report_when_state(report, finding, test, streak->first.tick, last->tick - streak->first.tick);
}

static void end_streak(const Watch *watch, Streak *streak) {
    Name one = streak->before.action, other = streak->last.action;
    Case found = {.kind = FINDING_THRASHING,
                  .player = watch->player,
                  .cause = {watch->type, MIN_OF(one, other), MAX_OF(one, other)},
                  .tick = streak->first.tick,
                  .unit = watch->unit,
                  .action_id = streak->first.id};
    Finding *finding = streak->length >= STREAK_THAT_THRASHES ? report_add(watch->report, found) : NULL;
    if (finding) finding->text = tell_streak(watch, streak);
    if (finding) finding->when = streak_condition(watch->report, finding, streak);
    streak->length = streak->longest_gap = 0;
}

static void end_streaks(Watch *watch) {
    for (Streak *streak = watch->streaks; streak < watch->streaks + LIMIT_STACK_DEPTH; streak++) {
        if (streak->length) end_streak(watch, streak);
        streak->last.action = streak->before.action = 0;
    }
}

/* What is stuck has a finding of its own. */
static void take_turn(Watch *watch, Turn turn) {
    Streak *streak = &watch->streaks[turn.depth];
    Turn beneath = turn.depth ? watch->roots[turn.depth - 1] : (Turn){0};
    watch->roots[turn.depth] = turn.is_root ? turn : beneath;
    if (turn.is_stuck) return;
    bool is_amiss = turn.action != streak->last.action || turn.is_cut || (turn.is_root && turn.depth);
    bool repeats = is_amiss && turn.parent == streak->before.parent && is_same(&turn, &streak->before);
    if (turn.parent != streak->last.parent || !(repeats || turn.is_brief)) end_streak(watch, streak);
    if (repeats && streak->length == 1) { /* the streak began with what is now repeated */
        streak->first = streak->before;
        streak->longest_gap = streak->last.tick - streak->before.tick;
        streak->length++;
    }
    if (streak->length) streak->longest_gap = MAX_OF(streak->longest_gap, turn.tick - streak->last.tick);
    if (!streak->length++) streak->first = turn;
    streak->before = streak->last;
    streak->last = turn;
    streak->interrupted = turn.is_root ? beneath : (Turn){0};
}

static Turn read_turn(Query *row) {
    Name reason = query_int32(row, 10);
    bool failed = query_int32(row, 11);
    return (Turn){.id = query_int32(row, 2),
                  .parent = query_int32(row, 3),
                  .tick = query_int32(row, 4),
                  .depth = query_int32(row, 5),
                  .action = query_int32(row, 6),
                  .pop_reason = reason,
                  .arguments = query_arguments(row, 12),
                  .is_root = !query_int32(row, 3) || query_int32(row, 8) == WORD_DEALT,
                  .is_brief = reason && query_int32(row, 9) <= BRIEF_TICKS,
                  .is_cut = failed || reason == WORD_REPLACED || reason == WORD_WITHDRAWN,
                  .is_stuck = failed && (reason == WORD_STUCK || reason == WORD_UNREACHABLE)};
}

void report_find_thrashing(Report *report) {
    Record *record = report->record;
    Query *row = db_query(
        record->db,
        "SELECT unit_id, push_seq, action_id, parent_action_id, pushed_tick, depth, action, player, push_reason,"
        " popped_tick - pushed_tick, pop_reason, failed, " ARGUMENT_COLUMNS
        " FROM action_row WHERE match_id = ?1 AND channel = ?2 AND push_seq"
        " UNION ALL SELECT iif(event = ?3, other_id, unit_id), seq, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0"
        " FROM unit_event_row WHERE match_id = ?1 AND event IN (?3, ?4, ?5) ORDER BY 1, 2",
        "liiii", record->match, WORD_BODY, WORD_DAMAGED, WORD_MINED, WORD_SUPPLIED);
    Watch watch = {.report = report};
    while (db_next(record->db, row)) {
        Turn turn = read_turn(row);
        if (query_int32(row, 0) != watch.unit || !turn.id) end_streaks(&watch);
        if (query_int32(row, 0) != watch.unit) {
            watch.unit = query_int32(row, 0);
            watch.type = record_unit_type(record, watch.unit);
        }
        if (!turn.id || turn.depth < 0 || turn.depth >= LIMIT_STACK_DEPTH) continue;
        watch.player = query_int32(row, 7);
        take_turn(&watch, turn);
    }
    end_streaks(&watch);
}
