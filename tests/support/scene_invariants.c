/* What must hold of every state. Each check counts afresh what the simulation keeps count of. */
#include "game/parts.h"
#include "mechanics/figures.h"
#include "nav/nav.h"
#include "nav/terrain.h"
#include "support/scene_parts.h"

#include <inttypes.h>
#include <stdlib.h>

static Replayed *replayed(Scene *scene, int32_t id) {
    while (scene->actions.count <= id) VEC_PUSH(&scene->actions, (Replayed){0});
    return &scene->actions.items[id];
}

/* A group's stacks have no name, so the parent tells them apart. */
static void replay_push(Scene *scene, const ActionEvent *event, Replayed *action, int32_t *top) {
    action->stage = REPLAYED_STACKED;
    action->beneath = event->unit ? *top : event->depth ? event->parent : 0;
    Replayed *beneath = replayed(scene, action->beneath);
    scene_require(scene, !action->beneath || (beneath->stage == REPLAYED_STACKED && !beneath->above),
                  "action %d is pushed on one that is not on top", event->id);
    beneath->above = *top = event->id;
}

void scene_replay(Scene *scene, const ActionEvent *event) {
    Replayed *action = replayed(scene, event->id);
    int32_t stack = event->unit ? event->unit * CHANNEL_COUNT + WORD_BODY - event->channel : 0;
    while (scene->tops.count <= stack) VEC_PUSH(&scene->tops, 0);
    bool pending = action->stage == REPLAYED_PENDING, stacked = action->stage == REPLAYED_STACKED, fits;
    scene_require(scene, event->is_new == (action->stage == REPLAYED_UNSEEN), "is_new of %d is wrong", event->id);
    scene->open_actions += event->is_new;
    action->action = event->action;
    switch (event->event) {
    case WORD_SCHEDULED:
        fits = event->is_new;
        action->stage = REPLAYED_PENDING;
        break;
    case WORD_PUSH:
        fits = event->reason && (pending || event->is_new);
        replay_push(scene, event, action, &scene->tops.items[stack]);
        break;
    case WORD_POP:
    case WORD_EXPIRED:
    case WORD_DROPPED:
        fits = event->reason && (event->event == WORD_POP ? stacked && !action->above : pending);
        if (stacked) scene->tops.items[stack] = action->beneath;
        replayed(scene, action->beneath)->above = 0;
        action->stage = REPLAYED_OVER;
        scene->open_actions--;
        break;
    case WORD_SUSPEND:
    case WORD_RESUME:
        fits = stacked && action->suspended == (event->event == WORD_RESUME);
        action->suspended = !action->suspended;
        break;
    default: fits = pending || stacked;
    }
    scene_require(scene, fits, "the %s of action %d is out of turn", scene_text(scene, event->event), event->id);
}

static void check_stacks(const Scene *scene, const State *state) {
    scene_require(scene, scene->open_actions == state->tables[TABLE_FRAMES].live, "the events leave %d actions open",
                  scene->open_actions);
    EACH_ROW (const Frame, frame, state, TABLE_FRAMES) {
        scene_require(scene, frame->id < scene->actions.count, "action %d has no event", frame->id);
        const Replayed *action = &scene->actions.items[frame->id];
        int32_t beneath = frame->started && frame->next ? state_frames(state, frame->next)->id : 0;
        scene_require(scene,
                      action->stage == (frame->started ? REPLAYED_STACKED : REPLAYED_PENDING) &&
                          action->action == frame->action && action->beneath == beneath &&
                          action->suspended == frame->suspended,
                      "the events and the state disagree on action %d", frame->id);
        const Frame *dealer = state_frames(state, frame->dealer);
        scene_require(scene, !dealer || dealer->id == frame->parent, "action %d outlives its dealer", frame->id);
    }
}

static void check_conservation(const Scene *scene, const World *world, Name resource) {
    const State *state = world->state;
    int64_t total = 0, added = state_stock(state, world->globals->added, resource);
    EACH_ROW (const Entry, stock, state, TABLE_STOCKS) {
        scene_require(scene, stock_amount(stock) >= 0, "a stock is negative");
        if (stock->key == resource) total += stock_amount(stock);
    }
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        total += (unit->cargo == resource) * unit->load + (world_type(world, unit)->yields == resource) * unit->amount;
    scene_require(scene, total == 2 * added, "%" PRId64 " %s were added, but there are %" PRId64, added,
                  scene_text(scene, resource), total - added);
}

static void check_seats(const Scene *scene, const World *world) {
    struct {
        int32_t miners, claims;
    } *counts = memory_alloc((size_t)world->globals->last_unit + 1, sizeof *counts);
    EACH_ROW (const Frame, frame, world->state, TABLE_FRAMES) {
        counts[frame->seat].miners++;
        if (frame->started && world_action(world, frame->action)->claims && world_unit(world, frame->target))
            counts[frame->target].claims++;
    }
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS)
        scene_require(scene,
                      unit->miners == counts[unit->id].miners && unit->claims == counts[unit->id].claims &&
                          unit->miners <= world_type(world, unit)->seats,
                      "unit %d has %d miners and %d claims", unit->id, unit->miners, unit->claims);
    free(counts);
}

static int32_t check_listings(const Scene *scene, const State *state, const Blob *blob, Link list) {
    int32_t listed = 0;
    EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, list, next) {
        int32_t processing = 0;
        EACH_LINKED (const Unit, unit, state, TABLE_UNITS, blob->first, blob_after) {
            bool serves = state_serves(state, unit, listing->order);
            scene_require(scene, list != blob->line || serves == (unit->cursor == listing->link),
                          "unit %d's cursor and its task disagree", unit->id);
            processing += serves;
        }
        scene_require(scene, listing->processing == processing && (processing || listing->link != list),
                      "blob %d counts %d at an order, not %d", blob->id, listing->processing, processing);
        listed++;
    }
    return listed;
}

static void check_blobs(const Scene *scene, const State *state) {
    int32_t unlisted = 0;
    EACH_ROW (const Unit, unit, state, TABLE_UNITS) unlisted += unit->blob != 0;
    EACH_ROW (const Blob, blob, state, TABLE_BLOBS) {
        int32_t size = 0, before = 0;
        EACH_LINKED (const Unit, unit, state, TABLE_UNITS, blob->first, blob_after) {
            scene_require(scene, unit->blob == blob->link && unit->blob_before == before, "unit %d strays", unit->id);
            before = unit->link;
            size++;
        }
        int32_t listed =
            check_listings(scene, state, blob, blob->line) + check_listings(scene, state, blob, blob->interrupts);
        scene_require(scene, size && size == blob->size && listed && listed == blob->listed,
                      "blob %d has %d members and %d orders", blob->id, size, listed);
        unlisted -= size;
    }
    scene_require(scene, !unlisted, "%d units are missing from their blobs", unlisted);
    EACH_ROW (const Order, order, state, TABLE_ORDERS) {
        int32_t listings = 0;
        EACH_ROW (const Listing, listing, state, TABLE_LISTINGS) listings += listing->order == order->link;
        scene_require(scene, listings == order->listings, "order %d is in %d lists", order->id, listings);
    }
}

static Name activity_of(const World *world, const Unit *unit) {
    EACH_LINKED (const Frame, frame, world->state, TABLE_FRAMES, unit->body ? unit->body : unit->work, next) {
        Name declared = world_action(world, frame->action)->activity;
        if (declared || frame->is_root) return declared ? declared : frame->action;
    }
    return WORD_IDLE;
}

/* One that has no ground of its own on the map stands on the usual one. */
static bool fits_somewhere(const World *world, const Unit *unit) {
    return terrain_fits(nav_terrain_of(world, unit), unit_position(unit)) ||
           terrain_fits(&world->nav->terrain, unit_position(unit));
}

/* One that has lost the strength for its load keeps it. */
static bool may_carry_its_load(const Scene *scene, const World *world, const Unit *unit) {
    if (unit->load <= unit_figure(world, unit, FIGURE_CARRY)) return true;
    int32_t since =
        scene_count(scene, "mined unit=%d", unit->id) ? scene_last(scene, "tick", "mined unit=%d", unit->id) : 0;
    return scene_count(scene, "morphed unit=%d tick>%d", unit->id, since - 1) ||
           scene_count(scene, "shed unit=%d tick>%d", unit->id, since - 1);
}

static void check_units(const Scene *scene, const World *world) {
    Terrain ground;
    terrain_init(&ground, &world->setup->map, 0, false);
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) {
        if (unit_is_mobile(unit) || unit_is_plan(unit)) continue;
        scene_require(scene, terrain_vacant(&ground, unit_position(unit), HALF_OF(unit)), "%d overlaps", unit->id);
        terrain_fill(&ground, patch_around(unit_position(unit), HALF_OF(unit)), GROUND_BUILDING);
    }
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) {
        scene_require(scene, !unit_is_mobile(unit) || unit->holder || fits_somewhere(world, unit),
                      "unit %d is in a wall, at (%d, %d)", unit->id, unit->x, unit->y);
        scene_require(scene, unit->activity == activity_of(world, unit), "unit %d is not %s", unit->id,
                      scene_text(scene, unit->activity));
        scene_require(scene, unit->body || !unit->route, "unit %d has a route and no task", unit->id);
        scene_require(scene, unit->hp <= unit_max_hp(world, unit) && may_carry_its_load(scene, world, unit),
                      "unit %d has too much", unit->id);
    }
    terrain_free(&ground);
}

/* Links that only refer to a row, and do not keep it alive. */
static bool is_weak(const FieldSpec *field) {
    return !strcmp(field->name, "dealer") || !strcmp(field->name, "cursor");
}

static void mark(const State *state, bool **reached, int table, Link link) {
    if (!link || reached[table][link]) return;
    reached[table][link] = true;
    const int32_t *cells = state_row(state, (TableId)table, link);
    for (int32_t i = 0; i < table_specs[table].field_count; i++) {
        const FieldSpec *field = &table_specs[table].fields[i];
        if (cells[i] && field->kind > TABLE_UNITS && !is_weak(field)) mark(state, reached, field->kind, cells[i]);
    }
}

static void check_leaks(const Scene *scene, const State *state) {
    static const TableId roots[] = {TABLE_GLOBALS, TABLE_PLAYERS,     TABLE_UNITS,   TABLE_FAMILIES,
                                    TABLE_FIELDS,  TABLE_PROJECTILES, TABLE_LOOKOUTS};
    bool *reached[TABLE_COUNT];
    for (int table = 0; table < TABLE_COUNT; table++)
        reached[table] = memory_alloc((size_t)state->tables[table].end + 1, sizeof(bool));
    for (int i = 0; i < COUNT_OF(roots); i++)
        for (Link link = 1; link <= state->tables[roots[i]].end; link++) mark(state, reached, (int)roots[i], link);
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (Link link = 1; link <= state->tables[table].end; link++)
            scene_require(scene, reached[table][link] || !table_cells(&state->tables[table], link - 1)[0],
                          "a row of %s has leaked", table_specs[table].name);
        free(reached[table]);
    }
}

void scene_check_invariants(const Scene *scene) {
    const World *world = &scene->game->world;
    for (int32_t i = 0; i < world->rules->resources.count; i++)
        check_conservation(scene, world, world->rules->resources.items[i]);
    check_stacks(scene, world->state);
    check_seats(scene, world);
    check_blobs(scene, world->state);
    check_units(scene, world);
    check_leaks(scene, world->state);
    scene_check_mechanics(scene, world);
    scene_require(scene, !world->hits.count && !world->deaths.count && !world->order_ends.count && !world->lists.count,
                  "a mailbox is not empty");
}
