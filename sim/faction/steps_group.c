/* The core steps of factions and families: dealing work down, and eating. */
#include "action/manager.h"
#include "action/steps.h"
#include "faction/faction.h"
#include "mechanics/economy.h"

static Task task_from(const Frame *dealer, const Action *action) {
    return (Task){.action = action,
                  .arguments = ARGUMENTS_OF(dealer),
                  .priority = dealer->priority,
                  .command = dealer->command,
                  .cause = WORD_DEALT,
                  .dealer = dealer};
}

static bool is_dealt_by(const Frame *root, const void *dealer) {
    return root->dealer == ((const Frame *)dealer)->link;
}

static bool family_has_share(const World *world, const Family *family, const Frame *dealer) {
    EACH_LINKED (const Job, job, world->state, TABLE_JOBS, family->jobs, next)
        if (is_dealt_by(frame_root(world->state, job->top), dealer)) return true;
    return false;
}

/* Whether those who failed may be dealt the work again now. */
static bool may_retry(const World *world, const Frame *frame, const Dealing *dealing) {
    return frame->deadline <= world_tick(world) && frame->failures <= dealing->retry;
}

/* One who keeps failing does not end the work while another is still at it. */
static Outcome carry_on(const Frame *frame, const Dealing *dealing, bool is_in_hand) {
    return is_in_hand || frame->failures <= dealing->retry ? goes_on() : fails(frame->setback);
}

static Outcome deal_to_families(const Actor *actor, Frame *frame, const Dealing *dealing) {
    Task task = task_from(frame, dealing->to_families);
    bool anyone = false, is_in_hand = false;
    EACH_ROW (Family, family, actor->world->state, TABLE_FAMILIES) {
        if (family->player != actor->player || !family->size) continue;
        anyone = true;
        Actor group = actor_of_group(actor->world, actor->player, family);
        bool has_share = family_has_share(actor->world, family, frame);
        is_in_hand |= has_share;
        if (!has_share && may_retry(actor->world, frame, dealing) && faction_has_room(&group) &&
            !task_refusal(&group, &task) && !task_is_moot(&group, &task))
            faction_start(&group, &task);
    }
    return anyone ? carry_on(frame, dealing, is_in_hand) : fails(WORD_NO_UNITS);
}

/* The member's task from this dealer. It is `away` while other work, short of an emergency, outranks that. */
static Frame *share_of(const World *world, const Unit *member, const Frame *dealer, bool *away) {
    Roots roots;
    Frame *share = NULL;
    manager_roots(world, member, &roots);
    *away = false;
    for (int32_t i = 0; i < roots.count; i++) {
        Frame *root = roots.items[i];
        if (is_dealt_by(root, dealer)) share = root;
        *away |= root->channel == WORD_BODY && root->priority > dealer->priority && root->priority < PRIORITY_URGENT;
    }
    return share;
}

static bool can_take(const Actor *family, Unit *member, const Task *task, const Dealing *dealing) {
    Actor actor = actor_of_unit(family->world, member, WORD_BODY);
    Scope scope = actor_scope(&actor, task->dealer);
    return manager_has_room(family->world, member, WORD_BODY, task->priority) && scope_holds(&scope, dealing->where) &&
           !task_refusal(&actor, task) && !task_is_moot(&actor, task);
}

/* An idle member comes before one with lesser work. Those who failed come last, and take turns. */
static bool is_better_hand(const Unit *member, const Unit *hand) {
    if (!hand) return true;
    if (member->faltered != hand->faltered) return hand->faltered;
    return member->faltered ? member->last_task < hand->last_task : hand->body && !member->body;
}

/* Each tick, one member at most is taken on or let go. */
static Outcome deal_to_members(const Actor *actor, Frame *frame, const Dealing *dealing) {
    World *world = actor->world;
    Scope scope = actor_scope(actor, frame);
    int32_t lists = world->lists.count;
    Value wanted = dealing->count ? scope_evaluate(&scope, dealing->count) / ONE : actor->family->size;
    world->lists.count = lists;
    Task task = task_from(frame, dealing->to_members);
    Unit *hand = NULL, *latest = NULL;
    Frame *latest_share = NULL;
    bool retries = may_retry(world, frame, dealing), is_in_hand = false;
    EACH_LINKED (Unit, member, world->state, TABLE_UNITS, actor->family->first, kin) {
        bool away;
        Frame *share = share_of(world, member, frame, &away);
        is_in_hand |= share != NULL;
        if (!share && wanted > 0 && (retries || !member->faltered) && is_better_hand(member, hand) &&
            can_take(actor, member, &task, dealing))
            hand = member;
        if (!share || away) continue;
        wanted--;
        if (latest_share && latest_share->id > share->id) continue;
        latest = member;
        latest_share = share;
    }
    if (wanted < 0 && latest) manager_end(world, latest, latest_share, WORD_WITHDRAWN);
    if (wanted > 0 && hand) manager_schedule(world, hand, &task);
    return actor->family->size ? carry_on(frame, dealing, is_in_hand || (wanted > 0 && hand)) : succeeds(WORD_NO_UNITS);
}

static Outcome deal(const Actor *actor, Frame *frame) {
    const Dealing *dealing = &world_action(actor->world, frame->action)->dealing;
    return actor->family ? deal_to_members(actor, frame, dealing) : deal_to_families(actor, frame, dealing);
}

static void withdraw(const Actor *actor, Frame *frame) {
    World *world = actor->world;
    if (actor->family) {
        EACH_LINKED (Unit, member, world->state, TABLE_UNITS, actor->family->first, kin) {
            bool away;
            Frame *share = share_of(world, member, frame, &away);
            if (share) manager_end(world, member, share, WORD_WITHDRAWN);
        }
        return;
    }
    EACH_ROW (Family, family, world->state, TABLE_FAMILIES) {
        Actor group = actor_of_group(world, actor->player, family);
        if (family->player == actor->player) faction_end(&group, is_dealt_by, frame, WORD_WITHDRAWN);
    }
}

static Outcome consume(const Actor *actor, Frame *frame) {
    World *world = actor->world;
    if (!actor->family || !rules_meaning(world->rules, frame->type)->is_resource) return fails(WORD_CANNOT);
    bool all_fed = true;
    EACH_LINKED (const Unit, member, world->state, TABLE_UNITS, actor->family->first, kin) {
        bool fed = state_stock(world->state, actor->family->stock, frame->type) >= frame->amount;
        all_fed &= fed;
        if (fed) {
            stock_add(world, &actor->family->stock, frame->type, -frame->amount);
            stock_add(world, &world->globals->spent, frame->type, frame->amount);
        } else if (world->rules->starvation_damage) {
            VEC_PUSH(&world->hits, (Hit){0, member->id, world->rules->starvation_damage, .pierces = true});
        }
        world_report(
            world, member,
            (UnitEvent){.event = fed ? WORD_ATE : WORD_STARVED, .resource = frame->type, .amount = frame->amount});
    }
    return all_fed ? succeeds(WORD_DONE) : fails(WORD_STARVED);
}

const Step group_steps[] = {
    {"deal", STEP_FOR_GROUPS | STEP_DEALS, deal, withdraw,
     "keeps each family of a faction, or some members of a family, at the work that `deal` names"},
    {"consume", STEP_FOR_GROUPS, consume, NULL,
     "feeds each member the amount of the type from the larder; those who go without are hurt"},
    {0},
};
