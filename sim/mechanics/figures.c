#include "mechanics/figures.h"

#include "mechanics/stats.h"
#include "nav/nav.h"

static const StatusKind *kind_of(const World *world, const Status *status) {
    return rules_meaning(world->rules, status->key)->status;
}

void figures_each_bonus(const World *world, const Unit *unit,
                        void (*visit)(void *context, const Bonus *bonus, int32_t times), void *context) {
    const State *state = world->state;
    EACH_LINKED (const Entry, entry, state, TABLE_UPGRADES,
                 unit->player ? world_player(world, unit->player)->upgrades : 0, next) {
        const Upgrade *upgrade = rules_meaning(world->rules, entry->key)->upgrade;
        if (!upgrade->applies_to.count || rules_type_is_any(world->rules, world_type(world, unit), upgrade->applies_to))
            visit(context, &upgrade->bonus, 1);
    }
    EACH_LINKED (const Entry, effect, state, TABLE_EFFECTS, unit->effects, next)
        if (effect->value >= world_tick(world))
            visit(context, &rules_meaning(world->rules, effect->key)->ability->bonus, 1);
    EACH_LINKED (const Status, status, state, TABLE_STATUSES, unit->statuses, next)
        visit(context, &kind_of(world, status)->bonus, status->value);
}

typedef struct Reckoning {
    Figure figure;
    int64_t sum, factor; /* the latter in millionths */
} Reckoning;

enum { MILLION = ONE * ONE, MOST_FACTOR = 1000 * MILLION };

static void reckon(void *context, const Bonus *bonus, int32_t times) {
    Reckoning *reckoning = context;
    reckoning->sum += (int64_t)bonus->sums[reckoning->figure] * times;
    for (int32_t factor = bonus->factors[reckoning->figure]; factor && times--;)
        reckoning->factor = MIN_OF(reckoning->factor * (ONE + factor) / ONE, MOST_FACTOR);
}

int32_t figure_with_bonuses(const World *world, const Unit *unit, Figure figure, int32_t base) {
    Reckoning reckoning = {figure, base, MILLION};
    figures_each_bonus(world, unit, reckon, &reckoning);
    int64_t sum = clamp64(reckoning.sum, 0, INT32_MAX);
    return clamp32(reckoning.factor == MILLION ? sum : (sum * reckoning.factor + MILLION / 2) / MILLION,
                   figure == FIGURE_HP, figure_specs[figure].highest);
}

uint64_t unit_tags(const World *world, const Unit *unit) {
    uint64_t tags = world_type(world, unit)->tags, untags = 0;
    EACH_LINKED (const Status, status, world->state, TABLE_STATUSES, unit->statuses, next) {
        tags |= kind_of(world, status)->tags;
        untags |= kind_of(world, status)->untags;
    }
    return tags & ~untags;
}

bool unit_is_any(const World *world, const Unit *unit, NameList names) {
    for (int32_t i = 0; i < names.count; i++)
        if (unit_is(world, unit, names.items[i])) return true;
    return false;
}

bool unit_is_stunned(const World *world, const Unit *unit) {
    EACH_LINKED (const Status, status, world->state, TABLE_STATUSES, unit->statuses, next)
        if (kind_of(world, status)->stuns) return true;
    return false;
}

/* What it gains in hit points when whole, it gains at once. */
static void refresh_health(const World *world, Unit *unit) {
    int32_t before = unit_max_hp(world, unit), most = unit_figure(world, unit, FIGURE_HP);
    unit->max_hp = most == world_type(world, unit)->figures[FIGURE_HP] ? 0 : most;
    if (most != before && unit->hp > 0) unit->hp = MIN_OF(unit->hp + MAX_OF(most - before, 0), most);
}

void figures_refresh(World *world, Unit *unit) {
    if (unit->kind == WORD_RESOURCE) return;
    const UnitType *type = world_type(world, unit);
    bool hides = type->is_hidden && !unit->site, reveals = false;
    EACH_LINKED (const Status, status, world->state, TABLE_STATUSES, unit->statuses, next) {
        hides |= kind_of(world, status)->hides;
        reveals |= kind_of(world, status)->reveals;
    }
    unit->hidden = hides && !reveals;
    unit->height = world->rules->grounds[map_kind_at(&world->setup->map, unit_position(unit))].height;
    nav_set_sight(world, unit, unit_figure(world, unit, FIGURE_SIGHT),
                  unit->site ? 0 : unit_figure(world, unit, FIGURE_DETECTS));
    refresh_health(world, unit);
    if (unit->stats || type->stats.count) stats_refresh(world, unit);
}
