/* A task before it starts and after it ends. */
#include "action/stack.h"
#include "mechanics/economy.h"

enum { DEALER_BACK_OFF = 20 }; /* ticks, for each failure in a row */

static Frame root_for(const World *world, const Task *task) {
    const Unit *target = world_unit(world, task->arguments.target);
    Frame root = {.action = task->action->name,
                  .cause = task->cause,
                  .reflex = task->reflex,
                  .channel = task->action->channel,
                  .priority = task->priority,
                  .command = task->command,
                  .input = task->input,
                  .order = task->order,
                  .parent = task->dealer ? task->dealer->id : 0,
                  .dealer = task->dealer ? task->dealer->link : 0,
                  .interrupts = task->interrupts,
                  .field = target ? target->field : 0,
                  .is_root = 1};
    ARGUMENTS_SET(&root, task->arguments);
    return root;
}

static Name judge(const Actor *actor, const Task *task, Verdicts verdicts) {
    if (!verdicts.count) return 0;
    Frame trial = root_for(actor->world, task);
    trial.origin_x = actor->unit ? actor->unit->x : 0;
    trial.origin_y = actor->unit ? actor->unit->y : 0;
    Scope scope = actor_scope(actor, &trial);
    const Verdict *verdict = scope_judge(&scope, verdicts);
    return verdict ? verdict->outcome.reason : 0;
}

Name task_refusal(const Actor *actor, const Task *task) {
    Name reason = judge(actor, task, task->action->refusals);
    if (!reason && task->action->refuses_as) reason = judge(actor, task, task->action->refuses_as->refusals);
    if (reason || task->action->channel != WORD_WORK) return reason;
    int32_t pending = 0;
    EACH_LINKED (const Frame, frame, actor->world->state, TABLE_FRAMES, actor->unit->pending, next) pending++;
    if (pending >= LIMIT_PENDING) return WORD_QUEUE_FULL;
    if (!task->action->pays) return 0;
    const Recipe *recipe = rules_recipe(actor->world->rules, task->arguments.type);
    if (!recipe || !actor->player || !rules_can_produce(actor->world->rules, actor->unit->kind, task->arguments.type))
        return WORD_CANNOT;
    return bank_covers(actor->world, actor->player, recipe->cost) ? 0 : WORD_TOO_POOR;
}

Name task_is_moot(const Actor *actor, const Task *task) {
    return judge(actor, task, task->action->exits);
}

Amounts task_cost(const World *world, const Frame *root) {
    const Recipe *recipe = rules_recipe(world->rules, root->type);
    return recipe && world_action(world, root->action)->pays ? recipe->cost : (Amounts){0};
}

Frame *task_create(World *world, const Task *task) {
    Frame *row = table_add(&world->state->tables[TABLE_FRAMES], ++world->globals->last_action);
    Frame root = root_for(world, task);
    root.id = row->id;
    root.link = row->link;
    *row = root;
    return row;
}

static void tell_dealer(World *world, Frame *dealer, Name action, Outcome outcome) {
    if (!outcome.failed) {
        dealer->succeeded++;
        dealer->last_child = action;
        dealer->failures = 0;
        return;
    }
    dealer->failures++;
    dealer->setback = outcome.reason;
    dealer->deadline =
        world_tick(world) + DEALER_BACK_OFF * MIN_OF(dealer->failures, LIMIT_MATCH_TICKS / DEALER_BACK_OFF);
}

void task_retire(const Actor *actor, Frame *root, Outcome outcome) {
    World *world = actor->world;
    if (root->dealer) tell_dealer(world, state_frames(world->state, root->dealer), root->action, outcome);
    if (actor->unit && root->dealer) actor->unit->faltered = outcome.failed;
    if (actor->unit && root->order)
        VEC_PUSH(&world->order_ends, (OrderEnd){actor->unit->id, root->order, outcome.reason});
    if (actor->unit && root->started && root->channel != WORD_AUX) actor->unit->last_task = root->id;
    world_clear_entries(world, TABLE_PAYMENTS, &root->paid);
    world_remove_row(world, TABLE_FRAMES, root->link);
}

ActionEvent *frame_report(const Actor *actor, const Frame *frame, Name event, Name reason) {
    const Family *family = actor->unit ? state_families(actor->world->state, actor->unit->family) : actor->family;
    ActionEvent *row = &world_event(actor->world, EVENT_ACTION)->action;
    *row = (ActionEvent){.event = event,
                         .reason = reason,
                         .id = frame->id,
                         .player = actor->player,
                         .family = family ? family->number : 0,
                         .unit = actor->unit ? actor->unit->id : 0,
                         .depth = frame->depth,
                         .parent = frame->parent,
                         .command = frame->command,
                         .succeeded = frame->succeeded,
                         .action = frame->action,
                         .channel = frame->channel,
                         .arguments = ARGUMENTS_OF(frame),
                         .reflex = frame->reflex};
    return row;
}
