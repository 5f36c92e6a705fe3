/* Sensors that read one unit. Of a dead or hidden one they read nothing. */
#include "mechanics/combat.h"
#include "mechanics/economy.h"
#include "mechanics/occasion.h"
#include "mechanics/production.h"
#include "sense/sensors.h"

/* As OF_UNIT, for what the fog hides of other players' units even in plain sight. */
#define OF_OWN_UNIT(name, at, expression) \
    OF_UNIT(name, at, world->fog && unit->player != scope->player ? 0 : (expression))

static bool is_doing(const World *world, const Unit *unit, Name action) {
    const Link lists[] = {unit->body, unit->aux, unit->work, unit->pending};
    for (int i = 0; i < COUNT_OF(lists); i++)
        EACH_LINKED (const Frame, frame, world->state, TABLE_FRAMES, lists[i], next)
            if (frame->action == action) return true;
    return false;
}

static bool has_orders(const World *world, const Unit *unit) {
    const Blob *blob = state_blobs(world->state, unit->blob);
    if (!blob || unit->cursor) return blob;
    EACH_LINKED (const Listing, listing, world->state, TABLE_LISTINGS, blob->interrupts, next)
        if (state_serves(world->state, unit, listing->order)) return true;
    return false;
}

/* Counts of other players' units would tell a bot what the fog hides. A unit's own rules may use them. */
static bool sees_part(const Scope *scope) {
    return scope->is_bot && scope->world->fog;
}

static int32_t own_claims(const Scope *scope, const Unit *target) {
    const Roster *roster = &scope->world->rosters[scope->player];
    int32_t count = 0;
    for (int32_t i = 0; i < roster->all.count && count < target->claims; i++)
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            EACH_LINKED (const Frame, frame, scope->world->state, TABLE_FRAMES,
                         *unit_stack(roster->all.items[i], channel_name(channel)), next)
                count += frame->target == target->id && world_action(scope->world, frame->action)->claims;
    return count;
}

static int32_t claims_of_others(const Scope *scope, const Unit *unit) {
    const Frame *frame = scope->frame;
    return (sees_part(scope) ? own_claims(scope, unit) : unit->claims) -
           (frame && frame->started && frame->target == unit->id && world_action(scope->world, frame->action)->claims);
}

static int32_t miners_seen(const Scope *scope, const Unit *node) {
    if (!sees_part(scope) || !node->miners) return node->miners;
    int32_t count = 0;
    EACH_ROW (const Unit, unit, scope->world->state, TABLE_UNITS)
        count += unit->body && state_frames(scope->world->state, unit->body)->seat == node->id &&
                 scope_unit(scope, unit->id);
    return count;
}

static Name given_or_cargo(const Scope *scope, Value resource) {
    return resource || !scope->self ? (Name)resource : scope->self->cargo;
}

SENSOR(self) {
    return scope->self->id;
}

SENSOR(unit) {
    return clamp32(given[0] / ONE, 0, INT32_MAX);
}

SENSOR(reach) {
    return REACH;
}

SENSOR(gap) {
    const Unit *other = scope_unit(scope, given[0]), *unit = scope_unit(scope, given[1]);
    return unit && other ? unit_gap(unit, other) : FAR_AWAY;
}

SENSOR(in_range) {
    const Unit *other = scope_unit(scope, given[0]), *unit = scope_unit(scope, given[1]);
    return unit && other && combat_in_range(scope->world, unit, other);
}

SENSOR(since_hurt) {
    const Unit *unit = scope_unit(scope, given[0]);
    return unit && unit->hurt_tick ? whole(world_tick(scope->world) - unit->hurt_tick) : FAR_AWAY;
}

// clang-format off
OF_UNIT(exists, 0, 1)
OF_UNIT(hp, 0, whole(unit->hp))
OF_UNIT(max_hp, 0, whole(unit_max_hp(world, unit)))
OF_UNIT(health, 0, unit->hp ? whole(unit->hp) * 100 / unit_max_hp(world, unit) : 0)
OF_UNIT(type_of, 0, unit->type)
OF_UNIT(is, 0, unit_is(world, unit, (Name)given[1]))
OF_UNIT(is_enemy, 0, world_is_enemy(world, unit, scope->player))
OF_UNIT(is_own, 0, unit->player == scope->player && unit->kind != WORD_RESOURCE)
OF_UNIT(is_site, 0, unit->site != 0)
OF_UNIT(progress, 0, unit->site ? whole(unit->progress) * 100 / unit->site : whole(100))
OF_UNIT(activity, 0, unit->activity)
OF_UNIT(carried, 0, whole(unit->load))
OF_UNIT(cargo, 0, unit->cargo)
OF_UNIT(carry, 0, whole(unit_figure(world, unit, FIGURE_CARRY)))
OF_UNIT(range, 0, MAX_OF(unit_figure(world, unit, FIGURE_RANGE), REACH))
OF_UNIT(sight, 0, unit->sight)
OF_UNIT(speed, 0, unit_figure(world, unit, FIGURE_SPEED))
OF_UNIT(damage, 0, whole(unit_figure(world, unit, FIGURE_DAMAGE)))
OF_UNIT(reload, 0, whole(MAX_OF(unit->ready_tick - world_tick(world), 0)))
OF_UNIT(since_ready, 0, whole(MAX_OF(world_tick(world) - unit->ready_tick, 0)))
OF_UNIT(radius, 0, unit->radius)
OF_UNIT(is_plan, 0, unit_is_plan(unit))
OF_UNIT(attacker, 0, value_of_unit(scope_unit(scope, unit->attacker)))
OF_UNIT(left, 0, whole(unit->amount))
OF_UNIT(yields, 0, world_type(world, unit)->yields)
OF_UNIT(seats, 0, whole(world_type(world, unit)->seats))
OF_UNIT(has_room, 0, unit->amount && miners_seen(scope, unit) < world_type(world, unit)->seats)
OF_UNIT(claims, 0, whole(claims_of_others(scope, unit)))
OF_UNIT(accepts, 0, unit->player == scope->player && depot_room(world, unit, given_or_cargo(scope, given[1])))
OF_UNIT(can_make, 1, name_listed(world_type(world, unit)->makes, (Name)given[0]))
OF_UNIT(has_ability, 1, name_listed(world_type(world, unit)->abilities, (Name)given[0]))
OF_UNIT(under, 1, ability_is_active(world, unit, (Name)given[0]) || status_find(world, unit, (Name)given[0]))
OF_OWN_UNIT(ready, 1, ability_is_ready(world, unit, (Name)given[0]))
OF_OWN_UNIT(doing, 0, is_doing(world, unit, (Name)given[1]))
OF_OWN_UNIT(is_idle, 0, !unit->site && !unit->body && !unit->work && !unit->pending)
OF_OWN_UNIT(in_line, 0, unit->waits_until >= world_tick(world) && unit->body && unit->stance != STANCE_FIRM)
OF_OWN_UNIT(has_orders, 0, has_orders(world, unit))
OF_OWN_UNIT(queue, 0, whole(production_queue(world, unit)))
OF_OWN_UNIT(stock, 0, whole(depot_holds(world, unit, (Name)given[1])))
OF_OWN_UNIT(lacks, 0, whole(site_lacks(world, unit, (Name)given[1])))
OF_OWN_UNIT(need, 0, site_need(world, unit))
OF_OWN_UNIT(family, 0, unit->family ? whole(state_families(world->state, unit->family)->number) : 0)

const Sensor unit_sensors[] = {
    SENSOR_ROW(self,        "",   UNIT,   NEEDS_SELF, "the unit itself"),
    SENSOR_ROW(unit,        "n",  UNIT,   SENSOR_YIELDS, "the unit with that id"),
    SENSOR_ROW(exists,      "u",  TRUTH,  0, "whether it is alive and in sight"),
    SENSOR_ROW(type_of,     "U",  NAME,   0, "its type"),
    SENSOR_ROW(is,          "ut", TRUTH,  0, "whether it has that type, kind or tag"),
    SENSOR_ROW(is_enemy,    "u",  TRUTH,  0, "whether it is of another team, or a neutral unit"),
    SENSOR_ROW(is_own,      "u",  TRUTH,  0, "whether it is this player's"),
    SENSOR_ROW(is_site,     "u",  TRUTH,  0, "whether it is still being built"),
    SENSOR_ROW(is_plan,     "u",  TRUTH,  SENSOR_YIELDS, "whether it is a site that nobody has worked on"),
    SENSOR_ROW(progress,    "u",  NUMBER, 0, "the percentage of it that is built"),
    SENSOR_ROW(hp,          "U",  NUMBER, 0, "its hit points"),
    SENSOR_ROW(max_hp,      "U",  NUMBER, 0, "its hit points when whole"),
    SENSOR_ROW(health,      "U",  NUMBER, 0, "its hit points as a percentage"),
    SENSOR_ROW(since_hurt,  "U",  NUMBER, 0, "ticks since it was last struck"),
    SENSOR_ROW(attacker,    "U",  UNIT,   0, "the unit that struck it last"),
    SENSOR_ROW(activity,    "U",  NAME,   0, "what it is seen to do, to compare with a 'word'"),
    SENSOR_ROW(doing,       "ua", TRUTH,  0, "whether it has that action, on a stack or pending"),
    SENSOR_ROW(is_idle,     "U",  TRUTH,  0, "whether it is finished and has no task"),
    SENSOR_ROW(in_line,     "U",  TRUTH,  SENSOR_YIELDS, "whether its walk waits behind friends who fight"),
    SENSOR_ROW(has_orders,  "U",  TRUTH,  0, "whether it owes its blob an order"),
    SENSOR_ROW(family,      "U",  NUMBER, 0, "its family's number, or 0"),
    SENSOR_ROW(speed,       "U",  NUMBER, 0, "tiles that it walks in a tick"),
    SENSOR_ROW(sight,       "U",  NUMBER, 0, "how far it sees"),
    SENSOR_ROW(range,       "U",  NUMBER, 0, "the widest gap that it strikes across"),
    SENSOR_ROW(damage,      "U",  NUMBER, 0, "the damage of its blow"),
    SENSOR_ROW(reload,      "U",  NUMBER, 0, "ticks until it may strike again"),
    SENSOR_ROW(since_ready, "U",  NUMBER, SENSOR_YIELDS, "ticks for which it could have struck, and has not"),
    SENSOR_ROW(radius,      "U",  NUMBER, SENSOR_YIELDS, "half its width"),
    SENSOR_ROW(reach,       "",   NUMBER, 0, "the widest gap across which anyone mines, builds or hands over"),
    SENSOR_ROW(gap,         "uU", NUMBER, 0, "tiles between the two, from edge to edge"),
    SENSOR_ROW(in_range,    "uU", TRUTH,  0, "whether the second can strike the first from where it is"),
    SENSOR_ROW(carried,     "U",  NUMBER, 0, "the size of its load"),
    SENSOR_ROW(cargo,       "U",  NAME,   0, "the resource that it carries"),
    SENSOR_ROW(carry,       "U",  NUMBER, 0, "the largest load that it takes"),
    SENSOR_ROW(left,        "u",  NUMBER, 0, "what is left in a node"),
    SENSOR_ROW(yields,      "u",  NAME,   0, "a node's resource"),
    SENSOR_ROW(seats,       "u",  NUMBER, 0, "how many may mine a node at once"),
    SENSOR_ROW(has_room,    "u",  TRUTH,  0, "whether one more could mine a node now"),
    SENSOR_ROW(claims,      "u",  NUMBER, 0, "other actions with `claims` that are aimed at it; for a bot under fog, its own"),
    SENSOR_ROW(accepts,     "uR", TRUTH,  0, "whether it is an own depot with room for the resource, or for the cargo"),
    SENSOR_ROW(stock,       "ur", NUMBER, 0, "how much a depot can hand out"),
    SENSOR_ROW(need,        "u",  NAME,   0, "the first material that a site lacks"),
    SENSOR_ROW(lacks,       "ur", NUMBER, 0, "how much of a material a site lacks"),
    SENSOR_ROW(can_make,    "wU", TRUTH,  0, "whether it trains, builds or researches that"),
    SENSOR_ROW(queue,       "U",  NUMBER, 0, "the length of its production queue"),
    SENSOR_ROW(has_ability, "wU", TRUTH,  0, "whether its type has that ability"),
    SENSOR_ROW(ready,       "wU", TRUTH,  0, "whether it could use that ability now"),
    SENSOR_ROW(under,       "wU", TRUTH,  0, "whether that status, or that ability's bonus, is on it"),
    {0},
};
// clang-format on
