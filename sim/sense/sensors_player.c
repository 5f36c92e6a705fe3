/* Sensors of a player or a family as a whole, of time and of chance. */
#include "base/random.h"
#include "mechanics/economy.h"
#include "mechanics/life.h"
#include "mechanics/production.h"
#include "sense/sensors.h"

SENSOR(tick) {
    return whole(world_tick(scope->world));
}

SENSOR(over) {
    return scope->world->globals->end_reason != 0;
}

SENSOR(won) {
    return scope->player && scope->world->globals->winner == world_leader(scope->world, scope->player);
}

SENSOR(every) {
    int32_t period = clamp32(given[0] / ONE, 1, LIMIT_MATCH_TICKS);
    return world_beat(scope->world, scope->self ? scope->self->id : 0, period);
}

SENSOR(bank) {
    return whole(bank_amount(scope->world, scope->player, (Name)given[0]));
}

SENSOR(count) {
    return whole(production_count(scope->world, scope->player, (Name)given[0]));
}

SENSOR(finished) {
    return whole(production_finished(scope->world, scope->player, (Name)given[0]));
}

SENSOR(affordable) {
    const Recipe *recipe = rules_recipe(scope->world->rules, (Name)given[0]);
    return recipe && bank_covers(scope->world, scope->player, recipe->cost);
}

SENSOR(cost) {
    const Recipe *recipe = rules_recipe(scope->world->rules, (Name)given[0]);
    int64_t total = 0;
    for (int32_t i = 0; recipe && i < recipe->cost.count; i++)
        if (!given[1] || recipe->cost.items[i].resource == given[1]) total += recipe->cost.items[i].amount;
    return whole(total);
}

SENSOR(unlocked) {
    return production_unlocked(scope->world, scope->player, (Name)given[0]);
}

SENSOR(is_upgrade) {
    return rules_meaning(scope->world->rules, (Name)given[0])->upgrade != NULL;
}

SENSOR(is_resource) {
    return rules_meaning(scope->world->rules, (Name)given[0])->is_resource;
}

/* Sums over the family in hand or, for a faction or its bot, over all of the player's. */
static Value sum_families(const Scope *scope, int64_t (*of)(const State *, const Family *, Name), Name name) {
    const State *state = scope->world->state;
    const Family *own = scope->self ? state_families(state, scope->self->family) : scope->family;
    if (own || scope->self) return own ? whole(of(state, own, name)) : 0;
    int64_t total = 0;
    EACH_ROW (const Family, family, state, TABLE_FAMILIES)
        if (family->player == scope->player) total += of(state, family, name);
    return whole(MIN_OF(total, LIMIT_AMOUNT));
}

static int64_t family_larder(const State *state, const Family *family, Name resource) {
    return state_stock(state, family->stock, resource);
}

static int64_t family_size(const State *state __attribute__((unused)), const Family *family,
                           Name name __attribute__((unused))) {
    return family->size;
}

SENSOR(larder) {
    return sum_families(scope, family_larder, (Name)given[0]);
}

SENSOR(members) {
    return sum_families(scope, family_size, 0);
}

/* Those of the family with that number; for 0, of the family in hand or else the faction. */
static Link jobs_of(const Scope *scope, Value number) {
    const Player *player = world_player(scope->world, scope->player);
    if (!number) return scope->family ? scope->family->jobs : player ? player->jobs : 0;
    const Family *family = family_find(scope->world, scope->player, clamp32(number / ONE, 0, LIMIT_UNITS));
    return family ? family->jobs : 0;
}

SENSOR(jobs) {
    const State *state = scope->world->state;
    int32_t count = 0;
    EACH_LINKED (const Job, job, state, TABLE_JOBS, jobs_of(scope, given[2]), next) {
        const Frame *root = job->top ? frame_root(state, job->top) : NULL;
        count += root && root->action == given[0] && (!given[1] || root->type == given[1]);
    }
    return whole(count);
}

static int32_t draw(const Scope *scope, int32_t bound) {
    Globals *globals = scope->world->globals;
    int32_t *counter = scope->is_bot ? &world_player(scope->world, scope->player)->draws : &globals->draws;
    *counter = (int32_t)((uint32_t)*counter + 1);
    return random_below(globals->seed, scope->is_bot ? scope->player : STREAM_RULES, *counter, bound);
}

SENSOR(chance) {
    return draw(scope, 100 * ONE) < given[0];
}

SENSOR(random) {
    return whole(draw(scope, clamp32(given[0] / ONE, 1, LIMIT_AMOUNT)));
}

SENSOR(random_point) {
    const Map *map = &scope->world->setup->map;
    int32_t x = draw(scope, map->width);
    return value_of_point(tile_centre((Tile){x, draw(scope, map->height)}));
}

SENSOR(around) {
    int32_t spread = clamp32(given[1], 0, LIMIT_MAP_SIDE * ONE);
    int32_t x = value_point(given[0]).x + draw(scope, 2 * spread + 1) - spread;
    int32_t y = value_point(given[0]).y + draw(scope, 2 * spread + 1) - spread;
    return given[0] ? value_of_point(map_clamp(scope->world, x, y)) : 0;
}

SENSOR(it) {
    return scope->it;
}

SENSOR(size) {
    return whole(value_list_count(given[0]));
}

SENSOR(strength) {
    Value total = 0;
    for (int32_t i = 0; i < value_list_count(given[0]); i++)
        total += sense_strength(scope, scope_list_item(scope, given[0], i));
    return total;
}

SENSOR(min) {
    return MIN_OF(given[0], given[1]);
}

SENSOR(max) {
    return MAX_OF(given[0], given[1]);
}

SENSOR(abs) {
    return given[0] < 0 ? -given[0] : given[0];
}

SENSOR(sqrt) {
    return square_root(given[0] * ONE);
}

// clang-format off
const Sensor player_sensors[] = {
    SENSOR_ROW(tick,         "",    NUMBER, 0, "the tick being run"),
    SENSOR_ROW(every,        "n",   TRUTH,  SENSOR_BEATS, "true once in so many ticks, at a different time for each unit"),
    SENSOR_ROW(over,         "",    TRUTH,  SENSOR_YIELDS, "whether the match has ended"),
    SENSOR_ROW(won,          "",    TRUTH,  SENSOR_YIELDS, "whether the player, or its team, has won it"),
    SENSOR_ROW(bank,         "r",   NUMBER, 0, "what the player has stored"),
    SENSOR_ROW(count,        "w",   NUMBER, 0, "own things of a type, kind or tag, or an upgrade, with those queued or being built"),
    SENSOR_ROW(finished,     "w",   NUMBER, 0, "the same, without those queued or being built"),
    SENSOR_ROW(affordable,   "w",   TRUTH,  0, "whether the bank covers its cost"),
    SENSOR_ROW(cost,         "wR",  NUMBER, SENSOR_YIELDS, "what a type or an upgrade costs of a resource, or of all together"),
    SENSOR_ROW(unlocked,     "w",   TRUTH,  0, "whether the player has all that it requires"),
    SENSOR_ROW(is_upgrade,   "w",   TRUTH,  0, "whether the name is an upgrade's"),
    SENSOR_ROW(is_resource,  "w",   TRUTH,  0, "whether the name is a resource's"),
    SENSOR_ROW(larder,       "r",   NUMBER, 0, "what the family has put by; for a faction, all its families"),
    SENSOR_ROW(members,      "",    NUMBER, 0, "the size of the family; for a faction, of all its families"),
    SENSOR_ROW(jobs,         "aWN", NUMBER, 0, "running family or faction actions of that name and type; with a number, that family's"),
    SENSOR_ROW(chance,       "n",   TRUTH,  SENSOR_DRAWS, "true with that percentage"),
    SENSOR_ROW(random,       "n",   NUMBER, SENSOR_DRAWS, "a whole number from 0 to one less than the bound"),
    SENSOR_ROW(random_point, "",    POINT,  SENSOR_DRAWS, "any tile of the map"),
    SENSOR_ROW(around,       "pn",  POINT,  SENSOR_DRAWS, "a random point at most so many tiles off, on each axis"),
    SENSOR_ROW(it,           "",    UNIT,   NEEDS_IT, "the unit or point that a pick is weighing"),
    SENSOR_ROW(size,         "g",   NUMBER, 0, "how many units a group has"),
    SENSOR_ROW(strength,     "g",   NUMBER, 0, "the sum over a group of the root of hit points times damage per tick"),
    SENSOR_ROW(min,          "nn",  NUMBER, 0, "the smaller"),
    SENSOR_ROW(max,          "nn",  NUMBER, 0, "the larger"),
    SENSOR_ROW(abs,          "n",   NUMBER, SENSOR_YIELDS, "the number without its sign"),
    SENSOR_ROW(sqrt,         "n",   NUMBER, SENSOR_YIELDS, "its square root"),
    {0},
};
// clang-format on
