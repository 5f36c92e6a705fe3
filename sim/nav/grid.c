#include "nav/grid.h"

#include <stdlib.h>

void grid_init(Grid *grid, const Map *map) {
    *grid = (Grid){0};
    size_t cells = 0;
    for (Layer id = 0; id < LAYER_COUNT; id++) {
        GridLayer *layer = &grid->layers[id];
        layer->columns = (map->width * ONE >> grid_shift(id)) + 1;
        layer->rows = (map->height * ONE >> grid_shift(id)) + 1;
        cells = (size_t)layer->columns * (size_t)layer->rows;
        layer->heads = memory_alloc(cells, sizeof(Link));
    }
    grid->owners = memory_alloc(cells, sizeof *grid->owners);
    grid->counts = memory_alloc(cells, sizeof *grid->counts);
}

void grid_free(Grid *grid) {
    for (Layer id = 0; id < LAYER_COUNT; id++) free(grid->layers[id].heads);
    free(grid->owners);
    free(grid->counts);
    free(grid->bodies.items);
    free(grid->before.items);
}

static int32_t cell_of(const Grid *grid, Layer layer, Point at) {
    return (at.y >> grid_shift(layer)) * grid->layers[layer].columns + (at.x >> grid_shift(layer));
}

static Link *before(const Grid *grid, Layer layer, Link link) {
    return &grid->before.items[link * LAYER_COUNT + (int)layer];
}

static void enter(Grid *grid, Layer layer, Link link, int32_t cell) {
    Body *body = &grid->bodies.items[link];
    Link *head = &grid->layers[layer].heads[cell];
    body->after[layer] = *head;
    *before(grid, layer, *head) = link;
    *before(grid, layer, link) = 0;
    *head = link;
    if (layer == LAYER_COARSE && !grid->counts[cell][body->owner]++) grid->owners[cell] |= 1U << body->owner;
}

static void leave(Grid *grid, Layer layer, Link link, int32_t cell) {
    const Body *body = &grid->bodies.items[link];
    Link previous = *before(grid, layer, link);
    *(previous ? &grid->bodies.items[previous].after[layer] : &grid->layers[layer].heads[cell]) = body->after[layer];
    *before(grid, layer, body->after[layer]) = previous;
    if (layer == LAYER_COARSE && !--grid->counts[cell][body->owner]) grid->owners[cell] &= ~(1U << body->owner);
}

void grid_add(Grid *grid, const Unit *unit) {
    VEC_RESERVE(&grid->bodies, unit->link + 1);
    VEC_RESERVE(&grid->before, (unit->link + 1) * LAYER_COUNT);
    Body *body = &grid->bodies.items[unit->link];
    *body = (Body){.at = unit_position(unit),
                   .radius = (int16_t)unit->radius,
                   .stance = (uint8_t)unit->stance,
                   .mobile = unit_is_mobile(unit),
                   .aloft = unit->aloft,
                   .stride_y = (int16_t)HALF_OF(unit).y,
                   .owner = (uint8_t)(unit->kind == WORD_RESOURCE ? OWNER_NODES : unit->player)};
    grid->widest = MAX_OF(grid->widest, MAX_OF(unit->radius, unit->depth));
    if (body->mobile && !grid->units_by_radius[unit->radius]++)
        grid->widest_unit = MAX_OF(grid->widest_unit, unit->radius);
    for (Layer layer = !body->mobile; layer < LAYER_COUNT; layer++)
        enter(grid, layer, unit->link, cell_of(grid, layer, body->at));
}

void grid_remove(Grid *grid, Link link) {
    const Body *body = &grid->bodies.items[link];
    for (Layer layer = !body->mobile; layer < LAYER_COUNT; layer++)
        leave(grid, layer, link, cell_of(grid, layer, body->at));
    if (body->mobile) grid->units_by_radius[body->radius]--;
    grid->bodies.items[link].mobile = grid->bodies.items[link].walks = false;
    while (grid->widest_unit && !grid->units_by_radius[grid->widest_unit]) grid->widest_unit--;
}

void grid_move(Grid *grid, Link link, Point to) {
    Body *body = &grid->bodies.items[link];
    int32_t changed_bits = (body->at.x ^ to.x) | (body->at.y ^ to.y);
    for (Layer layer = 0; layer < LAYER_COUNT && changed_bits >> grid_shift(layer); layer++) {
        leave(grid, layer, link, cell_of(grid, layer, body->at));
        enter(grid, layer, link, cell_of(grid, layer, to));
    }
    body->at = to;
}

/* The cells that a square overlaps. */
typedef struct Window {
    int32_t left, top, right, bottom;
} Window;

static Window grid_window(const Grid *grid, Layer layer, Point centre, int32_t half) {
    int shift = grid_shift(layer);
    return (Window){MAX_OF(centre.x - half, 0) >> shift, MAX_OF(centre.y - half, 0) >> shift,
                    MIN_OF((centre.x + half) >> shift, grid->layers[layer].columns - 1),
                    MIN_OF((centre.y + half) >> shift, grid->layers[layer].rows - 1)};
}

/* What a crowd holds cannot be foretold, so these loops count where they might branch. */
bool grid_neighbours(const Grid *grid, Link link, int32_t margin, Neighbours *neighbours) {
    const GridLayer *layer = &grid->layers[LAYER_FINE];
    const Body *bodies = grid->bodies.items, body = bodies[link];
    int32_t reach = body.radius + margin;
    Window window = grid_window(grid, LAYER_FINE, body.at, reach + grid->widest_unit);
    Link met[THRONG + 1], *end = met, *found = neighbours->links;
    for (int32_t y = window.top; y <= window.bottom; y++) {
        const Link *heads = layer->heads + y * layer->columns;
        for (int32_t x = window.left; x <= window.right; x++) {
            *end = heads[x];
            end += heads[x] != 0;
            if (end > met + THRONG) return false;
        }
    }
    for (const Link *next = met; next < end; next++) {
        const Body *other = &bodies[*next];
        *found = *next;
        found += point_within(body.at, other->at, reach + other->radius);
        *end = other->after[LAYER_FINE];
        end += *end != 0;
        if (end > met + THRONG) return false;
    }
    Link *kept = neighbours->links;
    for (const Link *near = kept; near < found; near++) {
        *kept = *near;
        kept += (*kept != link) & (bodies[*kept].aloft == body.aloft);
    }
    neighbours->count = (int32_t)(kept - neighbours->links);
    return true;
}

/* From the query's point to the body's edge; above `limit` if it is not wanted or not that near. */
static inline int32_t body_distance(const Body *body, const GridQuery *query, int32_t limit) {
    int32_t round = body->mobile ? body->radius : 0;
    Point edge = body->mobile ? body->at : point_clamp(query->from, body->at, (Point){body->radius, body->stride_y});
    bool is_wanted = (query->owners >> body->owner & 1) & point_within(edge, query->from, limit + round + 1);
    return is_wanted ? point_distance(edge, query->from) - round : INT32_MAX;
}

enum { CELL_BITS = 20 };

static int64_t cell_square(int32_t x, int32_t y, Point from) {
    const int32_t side = 1 << grid_shift(LAYER_COARSE);
    Point offset =
        point_sub(from, point_clamp(from, (Point){x * side + side / 2, y * side + side / 2}, point_both(side / 2)));
    return point_dot(offset, offset);
}

/* The centre of a body may be so far from its edge, across a corner too. */
static bool is_within(const Grid *grid, int64_t square, int32_t distance) {
    int64_t reach = distance + grid->widest * 3 / 2 + 1;
    return square <= reach * reach;
}

static bool comes_before(const GridFew *few, int32_t at, const Unit *unit, int32_t distance) {
    return distance != few->distances[at] ? distance < few->distances[at] : unit->id < few->units[at]->id;
}

/* Gives the distance beyond which no more can come in. */
static int32_t search_cell(const Grid *grid, const State *state, const GridQuery *query, int32_t cell, int32_t least,
                           GridFew *few) {
    for (Link link = grid->layers[LAYER_COARSE].heads[cell]; link;
         link = grid->bodies.items[link].after[LAYER_COARSE]) {
        int32_t distance = body_distance(&grid->bodies.items[link], query, least), at = few->count;
        if (distance > least) continue;
        Unit *unit = state_units(state, link);
        if (at == few->wanted && !comes_before(few, --at, unit, distance)) continue;
        if (query->accepts && !query->accepts(query->context, unit)) continue;
        for (few->count = at + 1; at && comes_before(few, at - 1, unit, distance); at--) {
            few->units[at] = few->units[at - 1];
            few->distances[at] = few->distances[at - 1];
        }
        few->units[at] = unit;
        few->distances[at] = distance;
        if (few->count == few->wanted) least = few->distances[few->count - 1];
    }
    return least;
}

/* The cells are searched from the nearest outward, so that the far ones seldom need be. */
void grid_find_few(const Grid *grid, const State *state, const GridQuery *query, GridFew *few) {
    enum { MOST_SORTED = 32 };
    Window window = grid_window(grid, LAYER_COARSE, query->from, query->range + grid->widest + 1);
    int64_t cells[MOST_SORTED]; /* each has the square of its distance above its number */
    int32_t least = query->range, count = 0;
    few->count = 0;
    for (int32_t y = window.top; y <= window.bottom; y++)
        for (int32_t x = window.left; x <= window.right; x++) {
            int32_t cell = y * grid->layers[LAYER_COARSE].columns + x;
            int64_t square = grid->owners[cell] & query->owners ? cell_square(x, y, query->from) : INT64_MAX;
            if (!is_within(grid, square, least)) continue;
            if (count == MOST_SORTED || square >> 40) {
                least = search_cell(grid, state, query, cell, least, few);
                continue;
            }
            int32_t at = count++;
            for (; at && cells[at - 1] >> CELL_BITS > square; at--) cells[at] = cells[at - 1];
            cells[at] = square << CELL_BITS | cell;
        }
    for (int32_t i = 0; i < count && is_within(grid, cells[i] >> CELL_BITS, least); i++)
        least = search_cell(grid, state, query, (int32_t)(cells[i] & ((1 << CELL_BITS) - 1)), least, few);
}

Unit *grid_nearest(const Grid *grid, const State *state, const GridQuery *query) {
    GridFew few;
    few.wanted = 1;
    grid_find_few(grid, state, query, &few);
    return few.count ? few.units[0] : NULL;
}

void grid_collect(const Grid *grid, const State *state, const GridQuery *query, Ints *ids) {
    const GridLayer *layer = &grid->layers[LAYER_COARSE];
    Window window = grid_window(grid, LAYER_COARSE, query->from, query->range + grid->widest + 1);
    ids->count = 0;
    for (int32_t y = window.top; y <= window.bottom; y++)
        for (int32_t cell = y * layer->columns + window.left; cell <= y * layer->columns + window.right; cell++) {
            if (!(grid->owners[cell] & query->owners)) continue;
            for (Link link = layer->heads[cell]; link; link = grid->bodies.items[link].after[LAYER_COARSE]) {
                if (body_distance(&grid->bodies.items[link], query, query->range) > query->range) continue;
                const Unit *unit = state_units(state, link);
                if (!query->accepts || query->accepts(query->context, unit)) VEC_PUSH(ids, unit->id);
            }
        }
    ints_make_set(ids);
}
