/* Checks what the engine takes for granted of stacks, dealers and blobs. A fault in one would have it
 * follow a link to a row that is gone. */
#include "action/manager.h"
#include "game/parts.h"

#include <stdlib.h>

static bool damaged(Error *error, const char *what, int32_t id) {
    return error_set(error, ERROR_DAMAGED, "the tasks of %s %d cannot be played on from", what, id);
}

/* Only a root that is still going has an order or a dealer, and none has both. */
static bool frame_is_sound(const State *state, const Frame *frame) {
    const Order *order = state_orders(state, frame->order);
    if (frame->paid && !frame->is_root) return false;
    if (frame->interrupts > 1 || ((order || frame->dealer) && (!frame->is_root || frame->ended))) return false;
    return !order || (!frame->dealer && frame->channel == WORD_BODY && frame->command == order->id &&
                      frame->input == order->input);
}

/* A stack must stand on a root, and count its depth truly. A job's has no other root. */
static bool stack_is_sound(const State *state, Link top, Name channel) {
    EACH_LINKED (const Frame, frame, state, TABLE_FRAMES, top, next) {
        const Frame *beneath = state_frames(state, frame->next);
        if (frame->channel != channel || !frame->started || frame->depth >= LIMIT_STACK_DEPTH) return false;
        if (beneath ? frame->depth != beneath->depth + 1 : frame->depth || !frame->is_root) return false;
        if (beneath && frame->is_root && !channel) return false;
    }
    return true;
}

/* Which of these jobs has the frame on top, as a bit; 0 for none. Only such a frame withdraws what it dealt. */
static uint64_t dealer_bit(const State *state, Link jobs, Link dealer) {
    uint64_t bit = 1;
    EACH_LINKED (const Job, job, state, TABLE_JOBS, jobs, next) {
        if (job->top == dealer) return bit;
        bit <<= 1;
    }
    return 0;
}

_Static_assert(LIMIT_JOBS <= 64, "dealer_bit gives each job a bit");

static bool jobs_are_sound(const State *state, Link jobs, Link dealers) {
    int32_t count = 0;
    EACH_LINKED (const Job, job, state, TABLE_JOBS, jobs, next) {
        if (!job->top || !stack_is_sound(state, job->top, 0) || ++count > LIMIT_JOBS) return false;
        Link dealer = frame_root(state, job->top)->dealer;
        if (dealer && !dealer_bit(state, dealers, dealer)) return false;
    }
    return true;
}

/* Also counts its roots that serve an order. */
static bool unit_is_sound(const State *state, const Unit *unit, int32_t *roots_with_orders) {
    const Link lists[] = {unit->body, unit->aux, unit->work, unit->pending};
    const Family *family = state_families(state, unit->family);
    int32_t pending = 0;
    uint64_t dealers = 0;
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (!stack_is_sound(state, lists[i], channel_name(i))) return false;
    EACH_LINKED (const Frame, frame, state, TABLE_FRAMES, unit->pending, next)
        if (!frame->is_root || frame->started || frame->ended || !frame->channel || ++pending > LIMIT_PENDING)
            return false;
    for (int i = 0; i < COUNT_OF(lists); i++)
        EACH_LINKED (const Frame, frame, state, TABLE_FRAMES, lists[i], next) {
            uint64_t dealer = frame->dealer && family ? dealer_bit(state, family->jobs, frame->dealer) : 0;
            if (frame->dealer && !(dealer & ~dealers)) return false;
            dealers |= dealer;
            *roots_with_orders += frame->order != 0;
        }
    return unit->blob || !(unit->cursor || unit->blob_before);
}

typedef struct Tally {
    int32_t listings;
    Link blob; /* the last that listed it */
} Tally;

/* How many members are at the orders of one of a blob's lists; -1 if a listing is wrong. */
static int32_t count_serving(const State *state, const Blob *blob, Link list, Tally *orders) {
    int32_t total = 0, id = 0;
    EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, list, next) {
        int32_t serving = 0;
        EACH_LINKED (const Unit, unit, state, TABLE_UNITS, blob->first, blob_after) {
            bool serves = state_serves(state, unit, listing->order);
            if (list == blob->line && serves != (unit->cursor == listing->link)) return -1;
            serving += serves;
        }
        Tally *tally = &orders[listing->order];
        if (serving != listing->processing || tally->blob == blob->link || listing->id <= id) return -1;
        *tally = (Tally){tally->listings + 1, blob->link};
        id = listing->id;
        total += serving;
    }
    return id <= state_globals(state, 1)->last_row ? total : -1;
}

/* Takes the roots that serve its orders off the count. */
static bool blob_is_sound(const State *state, const Blob *blob, Tally *orders, int32_t *roots_with_orders) {
    int32_t size = 0, cursors = 0;
    Link before = 0;
    EACH_LINKED (const Unit, unit, state, TABLE_UNITS, blob->first, blob_after) {
        if (unit->blob_before != before || unit->player != blob->player) return false;
        before = unit->link;
        cursors += unit->cursor != 0;
        size++;
    }
    int32_t in_line = count_serving(state, blob, blob->line, orders),
            out_of_line = count_serving(state, blob, blob->interrupts, orders);
    *roots_with_orders -= in_line + out_of_line;
    return size == blob->size && in_line == cursors && out_of_line >= 0;
}

static bool check_blobs(const State *state, int32_t roots_with_orders, Tally *orders, Error *error) {
    EACH_ROW (const Blob, blob, state, TABLE_BLOBS)
        if (!blob_is_sound(state, blob, orders, &roots_with_orders)) return damaged(error, "blob", blob->id);
    EACH_ROW (const Order, order, state, TABLE_ORDERS)
        if (order->listings != orders[order->link].listings) return damaged(error, "order", order->id);
    return !roots_with_orders || error_set(error, ERROR_DAMAGED, "a unit serves an order that its blob does not list");
}

bool restore_check_tasks(const State *state, Error *error) {
    int32_t roots_with_orders = 0;
    EACH_ROW (const Frame, frame, state, TABLE_FRAMES)
        if (!frame_is_sound(state, frame)) return damaged(error, "action", frame->id);
    EACH_ROW (const Player, player, state, TABLE_PLAYERS)
        if (!jobs_are_sound(state, player->jobs, 0)) return damaged(error, "player", player->id);
    EACH_ROW (const Family, family, state, TABLE_FAMILIES)
        if (!jobs_are_sound(state, family->jobs, state_players(state, family->player)->jobs))
            return damaged(error, "family", family->number);
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        if (!unit_is_sound(state, unit, &roots_with_orders)) return damaged(error, "unit", unit->id);
    Tally *orders = memory_alloc((size_t)state->tables[TABLE_ORDERS].end + 1, sizeof *orders);
    bool ok = check_blobs(state, roots_with_orders, orders, error);
    free(orders);
    return ok;
}
