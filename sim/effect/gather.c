#include "effect/impact.h"
#include "mechanics/combat.h"
#include "mechanics/occasion.h"
#include "nav/nav.h"

typedef struct Gathering {
    Round *round;
    const Occasion *occasion;
    Scope scope;
    Frame frame; /* has the occasion's arguments, for the sensors */
    Cause cause;
    bool is_open;
} Gathering;

const Unit *occasion_self(const World *world, const Occasion *occasion, Unit *stand_in) {
    const Unit *self = world_unit(world, occasion->self);
    if (self) return self;
    const UnitType *type = rules_meaning(world->rules, occasion->type)->type;
    *stand_in = (Unit){occasion->self,        occasion->at.x,     occasion->at.y,
                       .type = type->name,    .kind = type->kind, .player = occasion->player,
                       .radius = type->radius};
    return stand_in;
}

void occasion_fizzle(World *world, const Occasion *occasion, Cause cause, Name reason) {
    Unit stand_in;
    world_report(world, occasion_self(world, occasion, &stand_in),
                 event_from(cause, (UnitEvent){.event = WORD_FIZZLED, .detail = reason}));
}

/* An occasion of which nothing comes leaves no event. */
static Cause open_once(Gathering *gathering) {
    if (!gathering->is_open && gathering->occasion->event)
        gathering->cause = occasion_open(gathering->scope.world, gathering->occasion);
    gathering->is_open = true;
    return gathering->cause;
}

static bool spend(Gathering *gathering, int32_t count) {
    Round *round = gathering->round;
    if (round->budget >= 0 && (round->budget -= count) < 0)
        occasion_fizzle(round->world, gathering->occasion, open_once(gathering), WORD_TOO_MANY_EFFECTS);
    return round->budget >= 0;
}

static Value work_out(Gathering *gathering, const Expression *expression) {
    const Value most = whole(LIMIT_STAT);
    Value amount = scope_evaluate(&gathering->scope, expression);
    if (amount > most || amount < -most)
        occasion_fizzle(gathering->scope.world, gathering->occasion, open_once(gathering), WORD_OVERFLOW);
    return clamp64(amount, -most, most);
}

/* In whole hit points, after the rules' formula. */
static Value work_out_harm(Gathering *gathering, const Effect *effect, const Unit *victim) {
    const World *world = gathering->scope.world;
    const Occasion *occasion = gathering->occasion;
    Value damage = effect->amount ? work_out(gathering, effect->amount) / ONE : occasion->arguments.amount;
    for (int32_t i = 0; !effect->amount && i < occasion->weapon->against.count; i++)
        if (unit_is(world, victim, occasion->weapon->against.items[i].resource))
            damage = MIN_OF(damage + occasion->weapon->against.items[i].amount, LIMIT_STAT);
    if (damage <= 0 || effect->pierces) return damage;
    if (!world->rules->harm) return combat_after_armour(world, victim, (int32_t)damage);
    gathering->frame.amount = (int32_t)damage;
    damage = work_out(gathering, world->rules->harm) / ONE;
    gathering->frame.amount = occasion->arguments.amount;
    return damage;
}

static Point own_place(const Gathering *gathering) {
    const Occasion *occasion = gathering->occasion;
    const Unit *target = world_unit(gathering->scope.world, occasion->arguments.target);
    if (target && occasion->event != WORD_TRIGGERED) return unit_position(target);
    return occasion->arguments.has_point ? (Point){occasion->arguments.x, occasion->arguments.y}
                                         : unit_position(gathering->scope.self);
}

/* False if it is nowhere. */
static bool find_place(Gathering *gathering, const Effect *effect, const Unit *recipient, Arguments *arguments) {
    const Scope *scope = &gathering->scope;
    bool is_at_recipient = recipient && (effect->to || effect->within || effect->verb == VERB_UNLOAD);
    Value place = effect->at && !effect->within
                      ? scope_evaluate(scope, effect->at)
                      : value_of_point(is_at_recipient ? unit_position(recipient) : own_place(gathering));
    if (effect->verb != VERB_DO) arguments_put(scope->world, arguments, ARGUMENT_POINT, place);
    return place && scope_aim(scope, &effect->aim, arguments);
}

/* Below 0 if there is no such unit. */
static int32_t owner_of(const Scope *scope, const Expression *expression) {
    Value id = scope_evaluate(scope, expression);
    const Unit *unit = id == scope->self->id ? scope->self : world_unit(scope->world, (int32_t)id);
    return unit ? unit->player : -1;
}

static void add_impact(Gathering *gathering, const Effect *effect, const Unit *recipient) {
    Scope *scope = &gathering->scope;
    Impact impact = {effect, gathering->occasion, .recipient = recipient ? recipient->id : 0, .name = effect->name};
    scope->it = impact.recipient;
    if (!scope_holds(scope, effect->when)) return;
    if (effect->verb == VERB_HARM)
        impact.amount = work_out_harm(gathering, effect, recipient);
    else if (effect->verb == VERB_GIVE)
        impact.amount = owner_of(scope, effect->amount);
    else if (effect->amount)
        impact.amount = work_out(gathering, effect->amount);
    if (effect->verb == VERB_GIVE && impact.amount < 0) return;
    if (effect->type) impact.name = (Name)scope_evaluate(scope, effect->type);
    if (effect->verb <= VERB_HEAL
            ? impact.amount <= 0
            : effect->verb >= VERB_SPAWN && !find_place(gathering, effect, recipient, &impact.arguments))
        return;
    impact.cause = open_once(gathering);
    VEC_PUSH(&gathering->round->impacts, impact);
}

static uint32_t owners_of(const World *world, int32_t player, Whom whom) {
    return whom == WHOM_ENEMIES  ? nav_enemies_of(world, player)
           : whom == WHOM_ALLIES ? world->setup->friends[player]
           : whom == WHOM_OWN    ? 1U << player
                                 : OWNERS_PLAYERS;
}

static void list_area(Gathering *gathering, const Effect *effect) {
    const Scope *scope = &gathering->scope;
    Value centre = effect->at ? scope_evaluate(scope, effect->at) : value_of_point(own_place(gathering));
    int32_t range = effect->is_splash ? gathering->occasion->splash
                                      : clamp32(scope_evaluate(scope, effect->within), 0, 2 * LIMIT_MAP_SIDE * ONE);
    GridQuery query = {value_point(centre), range, owners_of(scope->world, scope->player, effect->whom)};
    if (centre) grid_collect(&scope->world->nav->grid, scope->world->state, &query, &gathering->round->recipients);
}

/* A trigger's own recipient is the unit itself, and a weapon's its target. Any other has its target, if it has one. */
static void list_recipients(Gathering *gathering, const Effect *effect) {
    const Occasion *occasion = gathering->occasion;
    Ints *recipients = &gathering->round->recipients;
    Value picked = 0;
    recipients->count = 0;
    if (effect->within || effect->is_splash)
        list_area(gathering, effect);
    else if (!effect->to)
        VEC_PUSH(recipients, occasion->weapon || (occasion->arguments.target && occasion->event != WORD_TRIGGERED)
                                 ? occasion->arguments.target
                                 : occasion->self);
    else if (scope_pick(&gathering->scope, effect->to, &picked) && effect->to->type == VALUE_UNIT)
        VEC_PUSH(recipients, (int32_t)picked);
    else
        for (int32_t i = 0; i < value_list_count(picked); i++)
            VEC_PUSH(recipients, (int32_t)scope_list_item(&gathering->scope, picked, i));
}

static bool takes(const Gathering *gathering, const Effect *effect, const Unit *recipient) {
    const World *world = gathering->scope.world;
    const Occasion *occasion = gathering->occasion;
    if (!recipient) return !effect->to && (effect->verb == VERB_SPAWN || effect->verb == VERB_FIRE);
    if (unit_is_plan(recipient) ||
        (recipient->kind == WORD_RESOURCE && effect->verb != VERB_REMOVE && effect->verb != VERB_SPAWN))
        return false;
    if (effect->is_splash)
        return recipient->id != occasion->arguments.target && weapon_may_hit(world, occasion->weapon, recipient);
    return owners_of(world, occasion->player, effect->whom) >> recipient->player & 1;
}

/* Plain blows are bounded by the number of units, and so are not counted. */
void impacts_gather(Round *round, const Occasion *occasion) {
    World *world = round->world;
    Unit stand_in;
    Gathering gathering = {round,
                           occasion,
                           {world, occasion->player, .self = occasion_self(world, occasion, &stand_in)},
                           {.is_root = 1},
                           occasion->cause};
    gathering.scope.frame = &gathering.frame;
    ARGUMENTS_SET(&gathering.frame, occasion->arguments);
    if ((occasion->event && !spend(&gathering, 1)) || !scope_holds(&gathering.scope, occasion->when)) return;
    if (occasion->weapon) open_once(&gathering);
    int32_t lists = world->lists.count;
    for (const Effect *effect = occasion->effects.items; effect < occasion->effects.items + occasion->effects.count;
         effect++) {
        if (effect->is_splash && !occasion->splash) continue;
        list_recipients(&gathering, effect);
        if (occasion->event && !spend(&gathering, round->recipients.count + 1)) break;
        for (int32_t i = 0; i < round->recipients.count; i++, world->lists.count = lists) {
            const Unit *recipient = world_unit(world, round->recipients.items[i]);
            if (takes(&gathering, effect, recipient)) add_impact(&gathering, effect, recipient);
        }
    }
    world->lists.count = lists;
}
