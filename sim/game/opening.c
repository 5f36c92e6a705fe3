/* What stands on the map at tick 0. */
#include "command/apply.h"
#include "game/parts.h"
#include "mechanics/economy.h"
#include "mechanics/life.h"
#include "mechanics/stats.h"
#include "nav/placing.h"
#include "nav/room.h"

enum { KIT_SEARCH_TILES = 10 };

/* Every resource gets a row, so that a reader of the state sees an empty bank as one. */
static void open_bank(World *world, Player *player) {
    const Rules *rules = world->rules;
    const Amounts sources[] = {world->setup->has_units ? (Amounts){0} : rules->start_bank,
                               world->setup->seats[player->id - 1].bank};
    for (int32_t i = 0; i < rules->resources.count; i++) {
        Amount given = {rules->resources.items[i], 0};
        for (int source = 0; source < COUNT_OF(sources); source++)
            for (int32_t at = 0; at < sources[source].count; at++)
                if (sources[source].items[at].resource == given.resource) given = sources[source].items[at];
        world_entry(world, TABLE_STOCKS, &player->stock, given.resource);
        stock_grant(world, &player->stock, (Amounts){&given, 1});
    }
}

static bool place_listed(World *world, Placements list, const char *pointer, Error *error) {
    const Map *map = &world->setup->map;
    for (int32_t i = 0; i < list.count; i++) {
        const Placement *item = &list.items[i];
        if (item->player > world->setup->player_count) continue;
        Birth birth = {item->type, item->player, item->at, item->amount, item->family};
        Player *player = world_player(world, item->player);
        bool in_wall = !world->rules->ways[item->type->way].speeds[map_kind_at(map, item->at)];
        Name obstacle = in_wall ? WORD_BLOCKED : life_obstacle(world, &birth);
        if (obstacle) {
            if (obstacle == WORD_BLOCKED)
                error_format(error, ERROR_INVALID,
                             "this %s would stand on a wall, a building, a node or the map's edge",
                             names_text(&world->setup->names, item->type->name));
            else
                error_format(error, ERROR_LIMIT, "the match is over the limit of %d units", LIMIT_UNITS);
            error_nest(error, "%s/%d", pointer, i);
            return false;
        }
        if (player && !player->has_owned) {
            player->start_x = item->at.x;
            player->start_y = item->at.y;
        }
        Unit *unit = life_begin(world, &birth);
        if (item->hp) unit->hp = item->hp;
    }
    return true;
}

/* A kit is drawn for the top left, and turned with the quarter of the map that its start is in. */
static Point kit_place(const World *world, Point start, Point offset) {
    Point from_centre = point_sub(start, world_centre(world));
    bool right = from_centre.x > 0 || (!from_centre.x && from_centre.y < 0),
         low = from_centre.y > 0 || (!from_centre.y && right);
    for (int turns = low ? right ? 2 : 3 : right; turns > 0; turns--) offset = point_turn(offset);
    return map_clamp(world, start.x + offset.x, start.y + offset.y);
}

/* An item whose own ground is taken, or cut off from its start, goes to the nearest that will do. */
static Unit *place_item(World *world, const KitItem *item, Point start, int32_t player) {
    Birth birth = {.type = item->type, .player = player, .family = item->family};
    birth.at = kit_place(world, start, item->offset);
    Point step = point_resize(point_sub(start, birth.at), ONE / 2);
    while (!point_within(birth.at, start, ONE) &&
           (terrain_ground(&world->nav->terrain, tile_at(birth.at)) == GROUND_WALL ||
            room_region(world, &world->nav->terrain, birth.at) != room_region(world, &world->nav->terrain, start)))
        birth.at = point_add(birth.at, step);
    Placing placing = {.near = birth.at, .type = item->type, .radius = KIT_SEARCH_TILES};
    if (item->type->kind != WORD_UNIT && !placing_find(world, &placing, &birth.at)) return NULL;
    return life_obstacle(world, &birth) ? NULL : life_begin(world, &birth);
}

static bool place_kit(World *world, Player *player, Point start, Error *error) {
    Kit kit = world->rules->start_units;
    for (int32_t i = 0; i < kit.count; i++) {
        if (place_item(world, &kit.items[i], start, player->id)) continue;
        error_format(error, ERROR_INVALID,
                     "the map has no room for player %d's %s; use a larger map, or give \"units\"", player->id,
                     names_text(&world->setup->names, kit.items[i].type->name));
        error_nest(error, "/map");
        return false;
    }
    return true;
}

static void place_fields(World *world, Points places) {
    Kit field = world->rules->start_field;
    for (int32_t at = 0; at < places.count; at++)
        for (int32_t i = 0; i < field.count; i++) place_item(world, &field.items[i], places.items[at], 0);
}

/* The kits took the first ids, in order. Each unit is ordered alone, so that it is its own blob. */
static void give_first_orders(World *world) {
    Kit kit = world->rules->start_units;
    for (int32_t id = 1; id <= kit.count * world->setup->player_count; id++) {
        const Action *order = kit.items[(id - 1) % kit.count].order;
        Command command = {.player = (id - 1) / kit.count + 1, .mode = WORD_REPLACE, .units = {&id, 1, 1}};
        if (order) command.action = order->name;
        if (order) command_apply(world, &command);
    }
}

bool opening_place(World *world, Error *error) {
    const Setup *setup = world->setup;
    EACH_ROW (Player, player, world->state, TABLE_PLAYERS) {
        Point start =
            player->id <= setup->map.starts.count ? setup->map.starts.items[player->id - 1] : world_centre(world);
        player->start_x = start.x;
        player->start_y = start.y;
        player->team = setup->seats[player->id - 1].team;
        open_bank(world, player);
        stats_refresh_player(world, player);
        NameList upgrades = setup->seats[player->id - 1].upgrades;
        for (int32_t i = 0; i < upgrades.count; i++)
            world_entry(world, TABLE_UPGRADES, &player->upgrades, upgrades.items[i])->value = 1;
        if (!setup->has_units && !place_kit(world, player, start, error)) return false;
    }
    if (setup->has_units) return place_listed(world, setup->units, "/units", error);
    if (!place_listed(world, setup->map.units, "/map/units", error)) return false;
    place_fields(world, setup->map.starts);
    place_fields(world, setup->map.expansions);
    give_first_orders(world);
    return true;
}
