#include "mechanics/economy.h"

void stock_add(World *world, Link *list, Name resource, int64_t amount) {
    if (!amount) return;
    Entry *stock = world_entry(world, TABLE_STOCKS, list, resource);
    int64_t total = stock_amount(stock) + amount;
    stock->value = (int32_t)(total % ((int64_t)1 << 31));
    stock->extra = (int32_t)(total / ((int64_t)1 << 31));
}

void stock_grant(World *world, Link *list, Amounts amounts) {
    for (int32_t i = 0; i < amounts.count; i++) {
        stock_add(world, list, amounts.items[i].resource, amounts.items[i].amount);
        stock_add(world, &world->globals->added, amounts.items[i].resource, amounts.items[i].amount);
    }
}

void stock_pour(World *world, Link *from, Link *to) {
    EACH_LINKED (const Entry, stock, world->state, TABLE_STOCKS, *from, next)
        stock_add(world, to, stock->key, stock_amount(stock));
    world_clear_entries(world, TABLE_STOCKS, from);
}

int64_t bank_amount(const World *world, int32_t player, Name resource) {
    if (!player) return 0;
    const Roster *roster = &world->rosters[player];
    int64_t total = state_stock(world->state, world_player(world, player)->stock, resource);
    for (int32_t i = 0; i < roster->buildings.count; i++)
        if (!roster->buildings.items[i]->site)
            total += state_stock(world->state, roster->buildings.items[i]->stock, resource);
    return total;
}

bool bank_covers(const World *world, int32_t player, Amounts cost) {
    for (int32_t i = 0; i < cost.count; i++)
        if (bank_amount(world, player, cost.items[i].resource) < cost.items[i].amount) return false;
    return true;
}

/* Returns what is still owed. */
static int64_t draw(World *world, Link *from, Name resource, int64_t owed) {
    int64_t held = state_stock(world->state, *from, resource), taken = MIN_OF(owed, held);
    stock_add(world, from, resource, -taken);
    return owed - taken;
}

void bank_pay(World *world, int32_t player, Amounts cost, Link *to) {
    const Roster *roster = &world->rosters[player];
    for (int32_t item = 0; item < cost.count; item++) {
        Amount price = cost.items[item];
        int64_t owed = draw(world, &world_player(world, player)->stock, price.resource, price.amount);
        for (int32_t i = 0; i < roster->buildings.count && owed; i++)
            if (!roster->buildings.items[i]->site)
                owed = draw(world, &roster->buildings.items[i]->stock, price.resource, owed);
        assert(!owed);
        stock_add(world, to, price.resource, price.amount);
    }
}

void payment_note(World *world, Frame *root, Amounts cost) {
    for (int32_t i = MAX_OF(cost.count, 1) - 1; i >= 0; i--) {
        Entry *payment = table_add(&world->state->tables[TABLE_PAYMENTS], root->id);
        payment->key = cost.count ? cost.items[i].resource : 0;
        payment->value = cost.count ? cost.items[i].amount : 0;
        payment->next = root->paid;
        root->paid = payment->link;
    }
}

void payment_refund(World *world, int32_t player, Frame *root) {
    EACH_LINKED (Entry, payment, world->state, TABLE_PAYMENTS, player ? root->paid : 0, next) {
        stock_add(world, &world->globals->spent, payment->key, -payment->value);
        stock_add(world, &world_player(world, player)->stock, payment->key, payment->value);
        payment->value = 0;
    }
}

static bool is_depot_for(const World *world, const Unit *unit, Name resource) {
    return unit->player && !unit->site && name_listed(world_type(world, unit)->accepts, resource);
}

int64_t depot_room(const World *world, const Unit *depot, Name resource) {
    if (!is_depot_for(world, depot, resource)) return 0;
    int32_t capacity = world_type(world, depot)->capacity;
    return capacity ? clamp64(capacity - state_stock(world->state, depot->stock, 0), 0, capacity) : LIMIT_AMOUNT;
}

int64_t depot_holds(const World *world, const Unit *depot, Name resource) {
    if (!is_depot_for(world, depot, resource)) return 0;
    return state_stock(world->state,
                       world_type(world, depot)->capacity ? depot->stock : world_player(world, depot->player)->stock,
                       resource);
}

Link *depot_stock(const World *world, Unit *depot) {
    return world_type(world, depot)->capacity ? &depot->stock : &world_player(world, depot->player)->stock;
}

void load_give(World *world, Unit *unit, Link *to, int32_t amount) {
    assert(amount <= unit->load);
    stock_add(world, to, unit->cargo, amount);
    unit->load -= amount;
    if (!unit->load) unit->cargo = 0;
}

void load_take(World *world, Unit *unit, Link *from, Name resource, int32_t amount) {
    stock_add(world, from, resource, -amount);
    unit->cargo = resource;
    unit->load += amount;
}
