/* Finds production that never ends: training or research that is long overdue, and sites at which nothing happens. */
#include "explain/report_parts.h"
#include "store/spans.h"

#include <stdlib.h>

enum { PATIENCES_FOR_A_SITE = 4 };

/* -1 for a name that is neither a type nor an upgrade in the rules that are loaded. */
static int32_t recipe_ticks(const Record *record, Name name) {
    const cJSON *recipe = record_rule(record, "units", record_name(record, name));
    if (!recipe) recipe = record_rule(record, "upgrades", record_name(record, name));
    return recipe ? json_int(&(Reader){.error = &(Error){0}}, json_get(recipe, "time"), 0, INT32_MAX, 1) : -1;
}

/* Of the tasks that began in one span. The time that a task was suspended for is not its own. */
static void find_overdue_tasks(Report *report, int32_t from, int32_t until) {
    Record *record = report->record;
    record_load_rules(record, from);
    int32_t patience = report_patience_ticks(report);
    Query *row =
        db_query(record->db,
                 "SELECT action_id, action, type, player, unit_id, command_id, pushed_tick, pop_seq,"
                 " iif(pop_seq, popped_tick, ?6) - pushed_tick AS lasted FROM action_row"
                 " WHERE match_id = ?1 AND channel = ?2 AND push_seq AND NOT parent_action_id AND pushed_tick >= ?3"
                 " AND pushed_tick < ?4 AND lasted > ?5"
                 " AND action_id NOT IN (SELECT action_id FROM action_mark_row WHERE match_id = ?1 AND event = ?7) "
                 "ORDER BY push_seq",
                 "liiiiii", record->match, WORD_WORK, from, until, patience, record->tape.last_tick, WORD_SUSPEND);
    while (db_next(record->db, row)) {
        Name action = query_int32(row, 1), type = query_int32(row, 2);
        int32_t needed = recipe_ticks(record, type), pushed = query_int32(row, 6), lasted = query_int32(row, 8);
        if (needed < 0 || lasted <= (int64_t)needed + patience) continue;
        Case found = {.kind = FINDING_ENDLESS_PRODUCTION,
                      .player = query_int32(row, 3),
                      .cause = {action, type},
                      .tick = pushed + needed + patience,
                      .unit = query_int32(row, 4),
                      .action_id = query_int32(row, 0),
                      .command_id = query_int32(row, 5)};
        Finding *finding = report_add(report, found);
        if (!finding) continue;
        const char *test =
            phrase(record, "doing(self, %s) and elapsed >= %d", record_name(record, action), needed + patience);
        finding->when = report_when_state(report, finding, test, pushed, 1);
        finding->text = phrase(
            record, "%s began %s at tick %d, which takes %s, and %s %s.",
            report_subject(report, found.player, 0, found.unit),
            phrase_action(record, action, (Arguments){.type = type}), pushed, phrase_count(record, needed, "tick"),
            query_int32(row, 7) ? "was at it for" : "is still at it after", phrase_count(record, lasted, "tick"));
    }
}

typedef struct Site {
    int32_t id, progress;
    int64_t materials;
} Site;

static Site site_of(const State *state, const Unit *unit) {
    return (Site){unit->id, unit->progress, state_stock(state, unit->stock, 0)};
}

static int compare_ids(const void *a, const void *b) {
    return ((const Site *)a)->id - ((const Site *)b)->id;
}

static void add_site(Report *report, const Unit *site, int32_t ticks) {
    Record *record = report->record;
    Finding *finding = report_add(report, (Case){.kind = FINDING_ENDLESS_PRODUCTION,
                                                 .player = site->player,
                                                 .cause = {0, site->type},
                                                 .tick = record->tape.last_tick,
                                                 .unit = site->id});
    if (!finding) return;
    finding->when = report_when_state(report, finding, "is_site(self)", record->tape.last_tick - ticks, ticks);
    finding->text = phrase(
        record,
        "%s is still a site, with %d of its %s of labour. Neither labour nor materials have come in the last %d ticks.",
        report_subject(report, site->player, 0, site->id), site->progress, phrase_count(record, site->site, "tick"),
        ticks);
}

/* The rest of the report needs no tape, so a damaged one costs only this finding. */
static void find_forgotten_sites(Report *report) {
    Tape *tape = &report->record->tape;
    int32_t ticks = (int32_t)MIN_OF((int64_t)PATIENCES_FOR_A_SITE * report_patience_ticks(report), INT32_MAX);
    Error unreadable;
    const State *state = tape->last_tick >= ticks ? tape_seek(tape, tape->last_tick - ticks, &unreadable) : NULL;
    if (!state) return;
    VEC(Site) earlier = {0};
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        if (unit->site) VEC_PUSH(&earlier, site_of(state, unit));
    if (earlier.count && (state = tape_seek(tape, tape->last_tick, &unreadable))) {
        qsort(earlier.items, (size_t)earlier.count, sizeof(Site), compare_ids);
        EACH_ROW (const Unit, unit, state, TABLE_UNITS) {
            Site now = site_of(state, unit);
            const Site *then = bsearch(&now, earlier.items, (size_t)earlier.count, sizeof now, compare_ids);
            if (unit->site && then && then->progress == now.progress && then->materials == now.materials)
                add_site(report, unit, ticks);
        }
    }
    free(earlier.items);
}

void report_find_endless_production(Report *report) {
    for (int32_t from = 0, until; from < INT32_MAX; from = until) {
        until = spans_next(report->record->db, report->record->match, from);
        find_overdue_tasks(report, from, until);
    }
    find_forgotten_sites(report);
}
