#include "command/apply.h"
#include "action/manager.h"
#include "effect/impact.h"
#include "mechanics/combat.h"
#include "mechanics/life.h"
#include "mechanics/occasion.h"
#include "mechanics/stats.h"
#include "nav/crowd.h"
#include "nav/room.h"

enum { GANGWAY = 2 * ONE }; /* the farthest from its holder that a passenger comes out */

static Point place_of(const Impact *impact) {
    return (Point){impact->arguments.x, impact->arguments.y};
}

static void report(World *world, const Impact *impact, const Unit *unit, UnitEvent event) {
    if (!event.other) event.other = impact->occasion->by;
    world_report(world, unit, event_from(impact->cause, event));
}

static void halt(World *world, Unit *unit) {
    Actor actor = actor_of_unit(world, unit, WORD_BODY);
    stack_halt(&actor);
}

static Name harm(World *world, const Impact *impact, Unit *unit) {
    VEC_PUSH(&world->hits, (Hit){impact->occasion->by, unit->id, (int32_t)impact->amount, impact->cause,
                                 impact->effect->pierces, impact->effect->is_quiet});
    return 0;
}

static Name heal(World *world, const Impact *impact, Unit *unit) {
    int32_t healed = combat_heal(world, unit, (int32_t)(impact->amount / ONE));
    if (healed) report(world, impact, unit, (UnitEvent){.event = WORD_HEALED, .amount = healed});
    return 0;
}

/* Its death stays on the list, where it is passed over. */
static Name revive(World *world, const Impact *impact, Unit *unit) {
    if (unit->hp > 0) return 0;
    unit->hp = clamp32(impact->amount / ONE, 1, unit_max_hp(world, unit));
    report(world, impact, unit, (UnitEvent){.event = WORD_HEALED, .amount = unit->hp});
    return 0;
}

static Name change(World *world, const Impact *impact, Unit *unit) {
    Stat *stat = stat_find(world, unit, 0, impact->name);
    int64_t by =
        stat ? stat_set(world, stat, impact->amount + (impact->effect->verb == VERB_SET ? 0 : stat_now(world, stat)))
             : 0;
    if (by)
        report(world, impact, unit,
               (UnitEvent){.event = WORD_CHANGED, .detail = impact->name, .amount = stat_rounded(by)});
    return 0;
}

static Name pay(World *world, const Impact *impact, Unit *unit) {
    if (!cost_is_covered(world, unit, impact->name, impact->amount)) return WORD_TOO_POOR;
    cost_pay_one(world, unit, impact->name, impact->amount, impact->cause);
    return 0;
}

bool impacts_are_affordable(const World *world, const Impact *first, const Impact *end) {
    for (const Impact *impact = first; impact < end; impact++) {
        const Unit *unit = impact->effect->verb == VERB_PAY ? world_unit(world, impact->recipient) : NULL;
        if (unit && !cost_is_covered(world, unit, impact->name, impact->amount)) return false;
    }
    return true;
}

static Name put_on(World *world, const Impact *impact, Unit *unit) {
    int32_t ticks = impact->effect->amount ? (int32_t)MAX_OF(impact->amount / ONE, 1)
                                           : rules_meaning(world->rules, impact->name)->status->duration;
    status_gain(world, unit, impact->name, ticks, impact->occasion->by, impact->cause);
    return 0;
}

static Name take_off(World *world, const Impact *impact, Unit *unit) {
    status_shed(world, unit, impact->name, impact->cause);
    return 0;
}

static Name spawn(World *world, const Impact *impact, Unit *unit __attribute__((unused))) {
    Birth birth = {rules_meaning(world->rules, impact->name)->type, impact->occasion->player, place_of(impact),
                   .maker = impact->occasion->self, .cause = impact->cause};
    Name obstacle = birth.type ? 0 : WORD_CANNOT;
    for (Value count = impact->effect->amount ? impact->amount / ONE : 1; count > 0 && !obstacle; count--)
        if (!(obstacle = life_obstacle(world, &birth))) life_begin(world, &birth);
    return obstacle;
}

/* An id has one owner all through the record, so the unit is born anew. By now it may be dead, or given to another. */
static Name give(World *world, const Impact *impact, Unit *unit) {
    if (!unit || unit->player == impact->amount) return 0;
    if (unit->site || unit->holder || unit->passengers ||
        (impact->amount && world_player(world, (int32_t)impact->amount)->resigned))
        return WORD_CANNOT;
    Birth birth = {world_type(world, unit), (int32_t)impact->amount, unit_position(unit), .maker = unit->id,
                   .cause = impact->cause};
    int32_t hp = unit->hp, whole_hp = unit_max_hp(world, unit), values[LIMIT_STATS], count = 0;
    EACH_LINKED (const Stat, stat, world->state, TABLE_STATS, unit->stats, next)
        values[count++] = stat_now(world, stat);
    unit_bury(world, unit, (Death){unit->id, impact->occasion->by, WORD_GIVEN, impact->cause});
    Name obstacle = life_obstacle(world, &birth);
    if (obstacle) return obstacle;
    unit = life_begin(world, &birth);
    unit->spawner = impact->occasion->self;
    unit->hp = (int32_t)MAX_OF((int64_t)hp * unit_max_hp(world, unit) / whole_hp, 1);
    Stat *stat = state_stats(world->state, unit->stats);
    for (int32_t i = 0; stat && i < count; i++, stat = state_stats(world->state, stat->next))
        stat->value = clamp32(values[i], stat->low, stat->high);
    return 0;
}

/* What it had only while it was of its old type goes with that. */
static Name morph(World *world, const Impact *impact, Unit *unit) {
    const UnitType *before = world_type(world, unit), *type = rules_meaning(world->rules, impact->name)->type;
    halt(world, unit);
    Name obstacle = type ? life_morph(world, unit, type) : WORD_CANNOT;
    if (obstacle) return obstacle;
    report(world, impact, unit, (UnitEvent){.event = WORD_MORPHED, .detail = type->name});
    for (int32_t i = 0; i < before->conditionals.count; i++)
        if (!name_listed(type->conditionals, before->conditionals.items[i]))
            status_shed(world, unit, before->conditionals.items[i], impact->cause);
    return 0;
}

static Name move(World *world, const Impact *impact, Unit *unit) {
    Point room;
    if (!unit_is_mobile(unit) || unit->holder) return WORD_CANNOT;
    if (!room_find(world, nav_terrain_of(world, unit), place_of(impact), &room)) return WORD_BLOCKED;
    halt(world, unit);
    crowd_put(world, unit, room);
    crowd_wake(world, unit);
    figures_refresh(world, unit);
    report(world, impact, unit, (UnitEvent){.event = WORD_MOVED});
    return 0;
}

/* The recipient goes into the unit whose effect it is. If that is itself, it goes into the target. */
static Name load(World *world, const Impact *impact, Unit *unit) {
    const Occasion *occasion = impact->occasion;
    Unit *holder = world_unit(world, unit->id == occasion->self ? occasion->arguments.target : occasion->self);
    if (!holder || holder == unit || holder->holder || holder->site || holder->hp <= 0 || !unit_is_mobile(unit) ||
        unit->holder || unit->passengers)
        return WORD_CANNOT;
    if (holder->passengers >= unit_figure(world, holder, FIGURE_HOLDS)) return WORD_NO_ROOM;
    halt(world, unit);
    nav_leave(world, unit);
    unit->holder = holder->id;
    unit->x = holder->x;
    unit->y = holder->y;
    holder->passengers++;
    report(world, impact, unit, (UnitEvent){.event = WORD_BOARDED, .other = holder->id});
    return 0;
}

static Name unload(World *world, const Impact *impact, Unit *unit) {
    Unit *holder = world_unit(world, unit->holder);
    Point room;
    if (!holder) return WORD_CANNOT;
    if (!room_find(world, nav_terrain_of(world, unit), place_of(impact), &room) ||
        unit_distance(holder, room) > GANGWAY)
        return WORD_BLOCKED;
    unit->holder = 0;
    unit->x = room.x;
    unit->y = room.y;
    holder->passengers--;
    nav_enter(world, unit);
    figures_refresh(world, unit);
    report(world, impact, unit, (UnitEvent){.event = WORD_ALIGHTED, .other = holder->id});
    return 0;
}

static Name take_away(World *world, const Impact *impact, Unit *unit) {
    VEC_PUSH(&world->deaths, (Death){unit->id, impact->occasion->by, WORD_REMOVED, impact->cause});
    return 0;
}

static Name prompt(World *world, const Impact *impact, Unit *unit) {
    Task task = {world_action(world, impact->name), impact->arguments, impact->effect->priority,
                 .cause = impact->occasion->name};
    Actor actor = actor_of_unit(world, unit, task.action->channel);
    Name refusal = unit->site ? WORD_UNFINISHED : task_refusal(&actor, &task);
    if (refusal) return refusal;
    int32_t before = world->globals->last_action;
    manager_schedule(world, unit, &task);
    if (world->globals->last_action > before)
        report(world, impact, unit, (UnitEvent){.event = WORD_PROMPTED, .detail = impact->name, .amount = before + 1});
    return 0;
}

static Name fire(World *world, const Impact *impact, Unit *unit) {
    Unit stand_in;
    const Unit *self = occasion_self(world, impact->occasion, &stand_in);
    combat_fire(world, self, rules_meaning(world->rules, impact->name)->weapon, unit == self ? NULL : unit,
                place_of(impact), impact->cause);
    return 0;
}

Name impact_apply(World *world, const Impact *impact) {
    static Name (*const verbs[VERB_COUNT])(World *, const Impact *, Unit *) = {
        [VERB_HARM] = harm,        [VERB_HEAL] = heal,    [VERB_CHANGE] = change,  [VERB_SET] = change,
        [VERB_PAY] = pay,          [VERB_APPLY] = put_on, [VERB_CLEAR] = take_off, [VERB_SPAWN] = spawn,
        [VERB_MORPH] = morph,      [VERB_MOVE] = move,    [VERB_LOAD] = load,      [VERB_UNLOAD] = unload,
        [VERB_REMOVE] = take_away, [VERB_DO] = prompt,    [VERB_FIRE] = fire,      [VERB_REVIVE] = revive,
        [VERB_GIVE] = give};
    return verbs[impact->effect->verb](world, impact, world_unit(world, impact->recipient));
}
