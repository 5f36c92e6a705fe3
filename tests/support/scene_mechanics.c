/* What must hold of holders, stats, statuses and projectiles in every state. */
#include "mechanics/figures.h"
#include "mechanics/stats.h"
#include "support/scene_parts.h"

static void check_holding(const Scene *scene, const World *world, const Unit *unit) {
    int32_t inside = 0;
    EACH_ROW (const Unit, other, world->state, TABLE_UNITS) {
        if (!unit->passengers) break;
        inside += other->holder == unit->id;
    }
    scene_require(scene, inside == unit->passengers, "unit %d counts %d passengers, not %d", unit->id, unit->passengers,
                  inside);
    if (!unit->holder) return;
    const Unit *holder = world_unit(world, unit->holder);
    scene_require(scene, holder && holder->passengers && !holder->holder && unit_is_mobile(unit),
                  "unit %d cannot be inside %d", unit->id, unit->holder);
    scene_require(scene, unit->x == holder->x && unit->y == holder->y, "unit %d is not where its holder is", unit->id);
    scene_require(scene, !unit->route, "unit %d walks inside another", unit->id);
}

static void check_stats(const Scene *scene, const World *world, const Unit *unit) {
    StatSpecs specs = world_type(world, unit)->stats;
    int32_t count = 0;
    EACH_LINKED (const Stat, stat, world->state, TABLE_STATS, unit->stats, next) {
        scene_require(scene, count < specs.count && specs.items[count++].name == stat->key, "unit %d should have no %s",
                      unit->id, scene_text(scene, stat->key));
    }
    scene_require(scene, count == specs.count, "unit %d lacks a stat", unit->id);
}

static void check_statuses(const Scene *scene, const World *world, const Unit *unit) {
    bool hides = world_type(world, unit)->is_hidden && !unit->site, reveals = false;
    EACH_LINKED (const Status, status, world->state, TABLE_STATUSES, unit->statuses, next) {
        const StatusKind *kind = rules_meaning(world->rules, status->key)->status;
        const char *name = scene_text(scene, status->key);
        scene_require(scene, status->value >= 1 && status->value <= kind->stacks, "unit %d has %s %d times over",
                      unit->id, name, status->value);
        scene_require(scene, !status->until || status->until > world_tick(world), "%s has outstayed its time on %d",
                      name, unit->id);
        EACH_LINKED (const Status, later, world->state, TABLE_STATUSES, status->next, next)
            scene_require(scene, later->key != status->key, "unit %d has %s twice", unit->id, name);
        hides |= kind->hides;
        reveals |= kind->reveals;
    }
    scene_require(scene, unit->hidden == (hides && !reveals), "the cloak of unit %d is out of date", unit->id);
}

/* The state keeps these for readers that have no rules. */
static void check_figures(const Scene *scene, const World *world, const Unit *unit) {
    int32_t height = world->rules->grounds[map_kind_at(&world->setup->map, unit_position(unit))].height;
    scene_require(scene, unit->hp > 0 && unit_max_hp(world, unit) == unit_figure(world, unit, FIGURE_HP),
                  "unit %d has %d hit points of %d", unit->id, unit->hp, unit_max_hp(world, unit));
    scene_require(scene, unit->sight == unit_figure(world, unit, FIGURE_SIGHT) && unit->height == height,
                  "the sight or the height of unit %d is out of date", unit->id);
}

void scene_check_mechanics(const Scene *scene, const World *world) {
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) {
        check_holding(scene, world, unit);
        if (unit->kind == WORD_RESOURCE) continue;
        check_stats(scene, world, unit);
        check_statuses(scene, world, unit);
        check_figures(scene, world, unit);
    }
    EACH_ROW (const Stat, stat, world->state, TABLE_STATS) {
        int32_t now = stat_now(world, stat);
        scene_require(scene, MIN_OF(stat->value, now) >= stat->low && MAX_OF(stat->value, now) <= stat->high,
                      "%s is beyond its bounds", scene_text(scene, stat->key));
    }
    EACH_ROW (const Projectile, shot, world->state, TABLE_PROJECTILES)
        scene_require(scene,
                      shot->id <= world->globals->last_occasion && world_tick(world) - shot->fired < LIMIT_FLIGHT_TICKS,
                      "projectile %d is astray", shot->id);
    scene_require(scene, !world->occasions.count, "an occasion is left over");
}
