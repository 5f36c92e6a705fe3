#include "mechanics/stats.h"

#include "mechanics/economy.h"
#include "mechanics/figures.h"

enum { MOST_STAT = LIMIT_STAT * ONE };

static Stat *find_in(const World *world, Link list, Name name) {
    EACH_LINKED (Stat, stat, world->state, TABLE_STATS, list, next)
        if (stat->key == name) return stat;
    return NULL;
}

Stat *stat_find(const World *world, const Unit *unit, int32_t player, Name name) {
    const StatKind *kind = rules_meaning(world->rules, name)->stat;
    if (!kind || !kind->of_players) return unit ? find_in(world, unit->stats, name) : NULL;
    const Player *owner = world_player(world, unit ? unit->player : player);
    return owner ? find_in(world, owner->stats, name) : NULL;
}

/* A fall puts its rate off, and a rise does not cut that wait short. */
int64_t stat_set(const World *world, Stat *stat, int64_t value) {
    int32_t before = stat_now(world, stat),
            delay = value < before ? rules_meaning(world->rules, stat->key)->stat->delay : 0;
    stat->value = clamp32(value, stat->low, stat->high);
    stat->since = MAX_OF(stat->since, world_tick(world) + delay);
    return (int64_t)stat->value - before;
}

static void remove_first(World *world, Link *list) {
    Link link = *list;
    *list = state_stats(world->state, link)->next;
    world_remove_row(world, TABLE_STATS, link);
}

void stats_clear(World *world, Link *list) {
    while (*list) remove_first(world, list);
}

/* Puts the stat first in the list, which it may join, and gives the link after it. */
static Link *settle(World *world, Link *list, StatSpec spec) {
    Link *link = list;
    while (*link && state_stats(world->state, *link)->key != spec.name) link = &state_stats(world->state, *link)->next;
    Stat *stat = *link ? state_stats(world->state, *link) : world_add_row(world, TABLE_STATS);
    bool is_new = !*link;
    if (!is_new) *link = stat->next;
    stat->next = *list;
    *list = stat->link;
    if (is_new || stat->low != spec.low || stat->high != spec.high || stat->rate != spec.rate) {
        stat->value = clamp32(is_new ? spec.start : stat_now(world, stat), spec.low, spec.high);
        stat->since = MAX_OF(stat->since, world_tick(world));
    }
    stat->key = spec.name;
    stat->low = spec.low;
    stat->high = spec.high;
    stat->rate = spec.rate;
    return &stat->next;
}

static void add_bonus(void *context, const Bonus *bonus, int32_t times) {
    StatSpec *spec = context;
    for (const StatSpec *more = bonus->stats.items; more && more < bonus->stats.items + bonus->stats.count; more++) {
        if (more->name != spec->name) continue;
        int32_t high = clamp32(spec->high + (int64_t)more->high * times, spec->low, MOST_STAT);
        if (spec->start == spec->high) spec->start = high;
        spec->high = high;
        spec->rate = clamp32(spec->rate + (int64_t)more->rate * times, -MOST_STAT, MOST_STAT);
    }
}

void stats_refresh(World *world, Unit *unit) {
    StatSpecs specs = world_type(world, unit)->stats;
    Link *rest = &unit->stats;
    for (int32_t i = 0; i < specs.count; i++) {
        StatSpec spec = specs.items[i];
        figures_each_bonus(world, unit, add_bonus, &spec);
        rest = settle(world, rest, spec);
    }
    stats_clear(world, rest);
}

void stats_refresh_player(World *world, Player *player) {
    Link *rest = &player->stats;
    for (int32_t i = 0; i < world->rules->stats.count; i++) {
        const StatKind *kind = rules_meaning(world->rules, world->rules->stats.items[i])->stat;
        if (kind->of_players) rest = settle(world, rest, kind->usual);
    }
    stats_clear(world, rest);
}

bool cost_is_covered(const World *world, const Unit *unit, Name name, int64_t amount) {
    if (rules_meaning(world->rules, name)->is_resource)
        return amount < ONE || bank_amount(world, unit->player, name) >= amount / ONE;
    const Stat *stat = stat_find(world, unit, 0, name);
    return amount <= 0 || (stat && stat_now(world, stat) - amount >= stat->low);
}

void cost_pay_one(World *world, const Unit *unit, Name name, int64_t amount, Cause cause) {
    Stat *stat = stat_find(world, unit, 0, name);
    int32_t whole = (int32_t)(amount / ONE);
    if (stat) {
        int32_t change = stat_rounded(stat_set(world, stat, stat_now(world, stat) - amount));
        world_report(
            world, unit,
            event_from(cause, (UnitEvent){.event = WORD_CHANGED, .detail = name, .other = unit->id, .amount = change}));
    } else if (whole && unit->player && rules_meaning(world->rules, name)->is_resource) {
        Amounts sum = {&(Amount){name, abs32(whole)}, 1};
        if (whole > 0) bank_pay(world, unit->player, sum, &world->globals->spent);
        if (whole < 0) stock_grant(world, &world_player(world, unit->player)->stock, sum);
        world_report(world, unit,
                     event_from(cause, (UnitEvent){.event = WORD_PAID, .resource = name, .amount = whole}));
    }
}

bool cost_can_pay(const World *world, const Unit *unit, Amounts cost) {
    for (int32_t i = 0; i < cost.count; i++)
        if (!cost_is_covered(world, unit, cost.items[i].resource, (int64_t)cost.items[i].amount * ONE)) return false;
    return true;
}

void cost_pay(World *world, const Unit *unit, Amounts cost, Cause cause) {
    for (int32_t i = 0; i < cost.count; i++)
        cost_pay_one(world, unit, cost.items[i].resource, (int64_t)cost.items[i].amount * ONE, cause);
}
