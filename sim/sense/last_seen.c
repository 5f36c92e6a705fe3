#include "sense/last_seen.h"

#include "nav/nav.h"
#include "sense/scope.h"

#include <stdlib.h>

enum { TICKS_BETWEEN_LOOKS = 4, LEAST_SQUARE_TILES = 4, MOST_SQUARES_ACROSS = 64 };

Squares last_seen_squares(const Map *map) {
    int32_t tiles = MAX_OF(LEAST_SQUARE_TILES, (MAX_OF(map->width, map->height) - 1) / MOST_SQUARES_ACROSS + 1);
    return (Squares){tiles * ONE, (map->width - 1) / tiles + 1, (map->height - 1) / tiles + 1};
}

/* A square at the far edge may be cut short. */
Point last_seen_middle(const Map *map, Squares squares, int32_t column, int32_t row) {
    int32_t x = column * squares.side, y = row * squares.side;
    return (Point){(x + MIN_OF(x + squares.side, map->width * ONE)) / 2,
                   (y + MIN_OF(y + squares.side, map->height * ONE)) / 2};
}

/* A player's squares are made together and never removed, so they lie in one run of rows. An imported state need not
 * have them so, and then some are NULL. */
static Lookout *square_at(const World *world, const Player *player, int32_t index) {
    Link link = player && player->lookouts ? player->lookouts + index : 0;
    Lookout *square = link <= world->state->tables[TABLE_LOOKOUTS].end ? state_lookouts(world->state, link) : NULL;
    return square && square->id ? square : NULL;
}

int32_t last_seen_place(const World *world, int32_t player, Point point) {
    Squares squares = last_seen_squares(&world->setup->map);
    const Lookout *square = square_at(world, world_player(world, player),
                                      point.y / squares.side * squares.columns + point.x / squares.side);
    return !square ? 0 : square->watched ? world_tick(world) : square->tick;
}

const Sighting *last_seen_unit(const World *world, int32_t player, int32_t id) {
    Link list = player ? world_player(world, player)->sightings : 0;
    EACH_LINKED (const Sighting, sighting, world->state, TABLE_SIGHTINGS, list, next)
        if (sighting->unit >= id) return sighting->unit == id ? sighting : NULL;
    return NULL;
}

static int32_t height_at(const World *world, Point point) {
    return world->rules->grounds[map_kind_at(&world->setup->map, point)].height;
}

bool last_seen_is_in_sight(const World *world, int32_t player, Point point, int32_t radius) {
    point = map_clamp(world, point.x, point.y);
    Unit thing = {.x = point.x, .y = point.y, .radius = radius, .kind = WORD_UNIT, .height = height_at(world, point)};
    return nav_visible(world, player, &thing);
}

static void add_squares(World *world, Player *player, Squares squares) {
    for (int32_t i = 0; i < squares.columns * squares.rows; i++) {
        Lookout *square = world_add_row(world, TABLE_LOOKOUTS);
        Point middle = last_seen_middle(&world->setup->map, squares, i % squares.columns, i / squares.columns);
        square->player = player->id;
        square->x = middle.x;
        square->y = middle.y;
        if (!i) player->lookouts = square->link;
    }
}

/* A unit watches the square that it stands in, and those whose middles are half a side within its sight. */
static void mark_watched(const World *world, const Unit *viewer, Squares squares, bool *watched) {
    Point at = unit_position(viewer);
    int32_t reach = MAX_OF(viewer->sight - squares.side / 2, 0);
    int32_t right = MIN_OF((at.x + reach) / squares.side, squares.columns - 1);
    int32_t bottom = MIN_OF((at.y + reach) / squares.side, squares.rows - 1);
    watched[at.y / squares.side * squares.columns + at.x / squares.side] = true;
    for (int32_t row = MAX_OF(at.y - reach, 0) / squares.side; row <= bottom; row++)
        for (int32_t column = MAX_OF(at.x - reach, 0) / squares.side; column <= right; column++) {
            Point middle = last_seen_middle(&world->setup->map, squares, column, row), offset = point_sub(middle, at);
            watched[row * squares.columns + column] |= point_dot(offset, offset) <= (int64_t)reach * reach &&
                                                       (viewer->aloft || viewer->height >= height_at(world, middle));
        }
}

static void look_at_places(World *world, Player *player) {
    Squares squares = last_seen_squares(&world->setup->map);
    bool watched[MOST_SQUARES_ACROSS * MOST_SQUARES_ACROSS] = {0};
    if (!player->lookouts) add_squares(world, player, squares);
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS)
        if (world_is_friend(world, player->id, unit->player) && !unit_is_off_the_map(unit))
            mark_watched(world, unit, squares, watched);
    for (int32_t i = 0; i < squares.columns * squares.rows; i++) {
        Lookout *square = square_at(world, player, i);
        if (!square || square->watched == watched[i]) continue;
        square->watched = watched[i];
        square->tick = watched[i] ? 0 : MAX_OF(world_tick(world) - TICKS_BETWEEN_LOOKS, 1);
    }
}

/* Whether the player can tell that a unit which it does not see is no more. One that died unseen stays in mind. */
static bool is_known_gone(const World *world, int32_t player, const Sighting *sighting) {
    const UnitType *type = rules_meaning(world->rules, sighting->type)->type;
    if (!type || sighting->player > world->setup->player_count) return true;
    if (sighting->player && !world_stands(world, sighting->player)) return true;
    if (world_unit(world, sighting->unit)) return false;
    if (type->kind == WORD_UNIT && sighting->tick < world_tick(world) - TICKS_BETWEEN_LOOKS) return false;
    return last_seen_is_in_sight(world, player, (Point){sighting->x, sighting->y}, type->radius);
}

static void note(World *world, Link *link, const Unit *unit) {
    Sighting *sighting = state_sightings(world->state, *link);
    if (!sighting || sighting->unit != unit->id) {
        sighting = world_add_row(world, TABLE_SIGHTINGS);
        sighting->unit = unit->id;
        sighting->next = *link;
        *link = sighting->link;
    }
    sighting->tick = world_tick(world);
    sighting->x = unit->x;
    sighting->y = unit->y;
    sighting->hp = unit->hp;
    sighting->type = unit->type;
    sighting->player = unit->player;
}

/* Merges those in sight into the list, which is in order of id. */
static void look_at_units(World *world, Player *player) {
    Ints seen = {0};
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS)
        if (world_is_enemy(world, unit, player->id) && nav_visible(world, player->id, unit)) VEC_PUSH(&seen, unit->id);
    ints_make_set(&seen);
    Link *link = &player->sightings;
    for (int32_t at = 0; *link || at < seen.count;) {
        const Sighting *sighting = state_sightings(world->state, *link);
        if (at < seen.count && (!sighting || seen.items[at] <= sighting->unit)) {
            note(world, link, world_unit(world, seen.items[at++]));
        } else if (is_known_gone(world, player->id, sighting)) {
            *link = sighting->next;
            world_remove_row(world, TABLE_SIGHTINGS, sighting->link);
            continue;
        }
        link = &state_sightings(world->state, *link)->next;
    }
    free(seen.items);
}

void last_seen_update(World *world) {
    if (!world->setup->fog || world_tick(world) % TICKS_BETWEEN_LOOKS) return;
    EACH_ROW (Player, player, world->state, TABLE_PLAYERS) {
        if (!world->setup->seats[player->id - 1].keeps_last_seen) continue;
        look_at_units(world, player);
        look_at_places(world, player);
    }
}
