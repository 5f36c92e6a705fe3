#include "explain/why_not_parts.h"

#include <stdlib.h>

#define X(constant, name) name,
static const char *const way_names[] = {WAYS(X)}, *const hindrance_names[] = {HINDRANCES(X)};
#undef X

static const char *name_of(const WhyNot *why, Name name) {
    const char *text = names_text(game_names(why->probe.game), name);
    return text ? text : "";
}

static const char *tell_task(const WhyNot *why, const Frame *root) {
    Record *record = why->record;
    const char *source = root->reflex    ? phrase(record, "the reflex %s", name_of(why, root->reflex))
                         : root->dealer  ? "its family"
                         : root->command ? phrase(record, "command %d", root->command)
                                         : "a reflex";
    return phrase(record, "%s, from %s, with priority %d", phrase_action(record, root->action, ARGUMENTS_OF(root)),
                  source, root->priority);
}

static const char *tell_outranked(const WhyNot *why, const Obstacle *obstacle) {
    if (!obstacle->priority) return phrase(why->record, "it waits in line behind %s", tell_task(why, obstacle->rival));
    return phrase(why->record, "with priority %d it is outranked by %s", obstacle->priority,
                  tell_task(why, obstacle->rival));
}

static const char *tell_restraint(const WhyNot *why, const Obstacle *obstacle) {
    Record *record = why->record;
    const char *rule = name_of(why, obstacle->rule), *reason = name_of(why, obstacle->reason);
    const char *target = phrase_unit(record, why->sought.target);
    switch (obstacle->hindrance) {
    case HINDRANCE_HELD:
        return phrase(record, "It is inside %s, and does nothing there.", phrase_unit(record, obstacle->number));
    case HINDRANCE_STUNNED:
        return phrase(record, "The status %s stuns it%s.", reason,
                      obstacle->number ? phrase(record, " until tick %d", obstacle->number) : "");
    case HINDRANCE_UNPAID:
        return phrase(record, "It cannot pay for %s, which costs %d %s: it has %g.", rule, obstacle->number, reason,
                      (double)obstacle->held / ONE);
    case HINDRANCE_TOO_NEAR:
        return phrase(record, "It is too near %s for its weapon %s, whose least range is %g.", target, rule,
                      (double)obstacle->number / ONE);
    default: return phrase(record, "It has no weapon that can hit %s.", target);
    }
}

/* What hides a unit whatever the fog, as a cause; NULL if nothing does. */
static const char *cover_of(const WhyNot *why, const Obstacle *obstacle) {
    const Unit *unit = obstacle->hindrance == HINDRANCE_HIDDEN ? game_unit(why->probe.game, obstacle->number) : NULL;
    return !unit ? NULL : unit->holder ? "target_held" : unit->hidden ? "cloaked" : NULL;
}

static const char *tell_hidden(const WhyNot *why, const Obstacle *obstacle) {
    Record *record = why->record;
    const Unit *unit = game_unit(why->probe.game, obstacle->number);
    const char *what = obstacle->number ? phrase_unit(record, obstacle->number) : "what it needs";
    if (unit && unit->holder) return phrase(record, "%s is inside %s", what, phrase_unit(record, unit->holder));
    if (unit && unit->hidden) return phrase(record, "%s is cloaked, and nothing of its side detects it", what);
    if (!game_facts(why->probe.game).fog) return phrase(record, "%s is hidden", what);
    bool is_higher = unit && !unit->aloft && unit->height > game_unit(why->probe.game, why->sought.unit)->height;
    return phrase(record, "the fog hides %s%s", what, is_higher ? ", which stands on higher ground" : "");
}

static const char *tell_hindrance(const WhyNot *why, const Obstacle *obstacle, const char *checks) {
    Record *record = why->record;
    const char *rule = name_of(why, obstacle->rule), *since = *checks && *checks != ' ' ? ", since " : "";
    switch (obstacle->hindrance) {
    case HINDRANCE_OUTRANKED: return tell_outranked(why, obstacle);
    case HINDRANCE_REFUSED:
        return phrase(record, "it is refused as %s%s%s", name_of(why, obstacle->reason), since, checks);
    case HINDRANCE_MOOT:
        return phrase(record, "it would end at once as %s%s%s", name_of(why, obstacle->reason), since, checks);
    case HINDRANCE_HIDDEN: return phrase(record, "%s%s%s", tell_hidden(why, obstacle), *checks ? ", so " : "", checks);
    case HINDRANCE_OTHER_AIM:
        return phrase(record, "it would be %s%s%s", phrase_action(record, obstacle->action, obstacle->arguments), since,
                      checks);
    case HINDRANCE_COVERED:
        return phrase(record, "%s must end first, being on top of it",
                      phrase_action(record, obstacle->rival->action, ARGUMENTS_OF(obstacle->rival)));
    case HINDRANCE_PRECEDED:
        return phrase(record, "an earlier stacking condition pushes %s", name_of(why, obstacle->reason));
    case HINDRANCE_NOT_DUE:
        return obstacle->number
                   ? phrase(record, "it is not tried again until tick %d; nothing else is in its way", obstacle->number)
                   : phrase(record, "it must wait for its moment: %s; nothing else is in its way", checks);
    case HINDRANCE_NOT_NEEDED: return "it has all the hands that it wants, or is waiting after a failure";
    case HINDRANCE_UNLISTED:
        return phrase(record, "the type %s has no such reflex",
                      name_of(why, game_unit(why->probe.game, why->sought.unit)->type));
    case HINDRANCE_NOT_RUNNING:
        return phrase(record, "%s is not running %s", obstacle->way == WAY_DEALER ? "its family" : "the unit", rule);
    case HINDRANCE_NONE: return "only from its next turn on: nothing is in its way now";
    default: return checks;
    }
}

static const char *tell_way(const WhyNot *why, const Obstacle *obstacle) {
    Record *record = why->record;
    const char *rule = name_of(why, obstacle->rule), *action = name_of(why, obstacle->action);
    if (obstacle->action != why->sought.action)
        action = phrase(record, "%s, which can lead to %s", action, name_of(why, why->sought.action));
    switch (obstacle->way) {
    case WAY_REFLEX: return phrase(record, "The reflex %s would begin %s", rule, action);
    case WAY_STACKING: return phrase(record, "The action %s would push %s", rule, action);
    case WAY_DEALER: return phrase(record, "The family action %s would deal it %s", rule, action);
    case WAY_ORDER: return phrase(record, "An order would begin %s", action);
    default: return phrase(record, "It has the task %s", phrase_action(record, obstacle->action, obstacle->arguments));
    }
}

static Checks checks_of(const WhyNot *why, const Obstacle *obstacle, const Tracer *tracer) {
    return (Checks){why->probe.game, tracer, obstacle->first_check, obstacle->check_count};
}

const char *why_not_tell(WhyNot *why, const Obstacle *obstacle, const Tracer *tracer) {
    if (obstacle->way == WAY_ANY) return tell_restraint(why, obstacle);
    if (obstacle->hindrance == HINDRANCE_RUNNING)
        return phrase(why->record, "%s, and is running it.", tell_way(why, obstacle));
    const char *checks = checks_tell(why->record, checks_of(why, obstacle, tracer));
    return phrase(why->record, "%s, but %s.", tell_way(why, obstacle), tell_hindrance(why, obstacle, checks));
}

/* What became of the latest such order that the unit had; NULL if it has had none. */
static const char *tell_latest_order(const WhyNot *why, Name *refusal) {
    Record *record = why->record;
    const Globals *globals = state_globals(game_state(why->probe.game), 1);
    const Sought *sought = &why->sought;
    Query *row = db_query(record->db,
                          "SELECT command_id, tick, u.reason FROM command_row c CROSS JOIN command_unit_row u USING "
                          "(match_id, command_id)"
                          " WHERE match_id = ? AND command_id <= ? AND action = ? AND unit_id = ? AND ? IN (0, "
                          "target_id) AND ? IN (0, type)"
                          " ORDER BY command_id DESC LIMIT 1",
                          "liiiii", record->match, globals->last_command, sought->action, sought->unit, sought->target,
                          sought->type);
    if (!db_next(record->db, row)) return NULL;
    int32_t command = query_int32(row, 0), tick = query_int32(row, 1);
    *refusal = query_int32(row, 2);
    sqlite3_reset(row);
    const char *order = phrase(record, "Its latest such order, command %d at tick %d,", command, tick);
    if (*refusal) return phrase(record, "%s was refused: %s.", order, phrase_reason(record, *refusal));
    row = db_query(record->db,
                   "SELECT tick, reason FROM blob_event_row WHERE match_id = ?1 AND seq > (SELECT seq FROM command_row"
                   " WHERE match_id = ?1 AND command_id = ?2) AND command_id = ?2 AND unit_id = ?3 AND event = ?4 AND "
                   "tick <= ?5 LIMIT 1",
                   "liiii", record->match, command, sought->unit, WORD_COMPLETED, why->tick);
    if (!db_next(record->db, row)) return phrase(record, "%s was taken.", order);
    const char *fate = phrase(record, "%s ended at tick %d: %s.", order, query_int32(row, 0),
                              phrase_reason(record, query_int32(row, 1)));
    sqlite3_reset(row);
    return fate;
}

/* The rules say what an order would meet now, and the record whether one came. */
static void add_history(WhyNot *why, Obstacle *obstacle, Blocked *way) {
    Name refusal = 0;
    const char *latest = tell_latest_order(why, &refusal);
    const char *history =
        latest ? latest : phrase(why->record, "Nobody has given it the order %s.", why_not_sought(why));
    if (obstacle->hindrance != HINDRANCE_NONE) {
        way->text = phrase(why->record, "%s %s", way->text, history);
        return;
    }
    obstacle->reason = refusal;
    way->text = history;
    way->cause = refusal ? "refused" : latest ? "ended" : "not_ordered";
    way->rank = refusal ? why_not_rank(HINDRANCE_REFUSED, true) : why_not_rank(HINDRANCE_UNLISTED, true) - 1;
}

static Value ask(const WhyNot *why, const char *expression) {
    Game *game = why->probe.game;
    const Unit *unit = game_unit(game, why->sought.unit);
    cJSON *json = cJSON_CreateString(expression);
    Question *question =
        question_create(game, &(Reader){.error = &(Error){0}}, json, (QuestionUse){VALUE_ANY, 0, true});
    Value value = question_ask(question, game, (Asker){0, unit}, NULL);
    question_destroy(question);
    cJSON_Delete(json);
    return value;
}

/* A sensor that finds a target does not say why it passed this one over, but these mostly do. */
static const char *tell_target(const WhyNot *why) {
    Record *record = why->record;
    int32_t target = why->sought.target;
    if (!game_unit(why->probe.game, target)) return phrase(record, " There is no unit %d at this tick.", target);
    return phrase(record, " The gap to %s is %g%s; its own sight is %g, and its range %g.", phrase_unit(record, target),
                  (double)ask(why, phrase(record, "gap(unit(%d))", target)) / ONE,
                  ask(why, phrase(record, "reachable(unit(%d))", target)) ? "" : ", and no walk leads there",
                  (double)ask(why, "sight(self)") / ONE, (double)ask(why, "range(self)") / ONE);
}

static void add_way(WhyNot *why, Obstacle *obstacle, const Tracer *tracer) {
    Blocked way = {way_names[obstacle->way], hindrance_names[obstacle->hindrance], why_not_tell(why, obstacle, tracer),
                   why_not_rank(obstacle->hindrance, obstacle->action == why->sought.action)};
    if (cover_of(why, obstacle)) way.cause = cover_of(why, obstacle);
    if (obstacle->way == WAY_ORDER) add_history(why, obstacle, &way);
    if (why->sought.target && (obstacle->hindrance == HINDRANCE_EMPTY || obstacle->hindrance == HINDRANCE_OTHER_AIM))
        way.text = phrase(why->record, "%s%s", way.text, tell_target(why));
    Text json = {0};
    Writer writer = {.text = &json};
    const Names *names = game_names(why->probe.game);
    writer_string(&writer, "rule", names_text(names, obstacle->rule));
    writer_string(&writer, "action", names_text(names, obstacle->action));
    writer_string(&writer, "reason", names_text(names, obstacle->reason));
    writer_int_or_null(&writer, "rival_action_id", obstacle->rival ? obstacle->rival->id : 0);
    checks_write_parts(checks_of(why, obstacle, tracer), &writer);
    way.json = phrase_keep(why->record, &json);
    VEC_PUSH(&why->ways, way);
}

void why_not_in_rules(WhyNot *why) {
    Tracer tracer = {0};
    Obstacles obstacles = {0};
    game_find_obstacles(why->probe.game, why->sought, &tracer, &obstacles);
    for (int32_t i = 0; i < obstacles.count; i++) add_way(why, &obstacles.items[i], &tracer);
    free(obstacles.items);
    tracer_free(&tracer);
}
