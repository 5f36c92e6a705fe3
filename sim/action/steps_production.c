/* Building, training and research. */
#include "action/steps.h"
#include "mechanics/economy.h"
#include "mechanics/life.h"
#include "mechanics/production.h"

static Outcome labour(const Actor *actor, Frame *frame) {
    Unit *site = step_target(actor, frame);
    if (!site) return fails(WORD_TARGET_GONE);
    if (!site->site) return succeeds(WORD_DONE);
    /* Builders jostle each other, so one that has begun may drift a little. */
    bool has_begun = frame->started < world_tick(actor->world);
    if (!unit_within(actor->unit, site, has_begun ? ONE : REACH)) return fails(WORD_OUT_OF_REACH);
    if (site_need(actor->world, site)) return fails(WORD_NO_MATERIALS);
    if (unit_is_plan(site) && !life_break_ground(actor->world, site)) return fails(WORD_BLOCKED);
    return site_labour(actor->world, site, actor->unit) ? succeeds(WORD_DONE) : goes_on();
}

/* What is paid for is never lost for want of room: the work waits until there is some. */
static Outcome produce(const Actor *actor, Frame *frame) {
    const Recipe *recipe = rules_recipe(actor->world->rules, frame->type);
    if (!recipe || !actor->player || !rules_can_produce(actor->world->rules, actor->unit->kind, frame->type)) {
        payment_refund(actor->world, actor->player, frame);
        return fails(WORD_CANNOT);
    }
    if (!step_timer(actor, frame, recipe->time)) return goes_on();
    return production_deliver(actor->world, actor->unit, frame->type) ? goes_on() : succeeds(WORD_DONE);
}

const Step production_steps[] = {
    {"labour", STEP_FOR_UNITS | STEP_BODY_ONLY, labour, NULL,
     "works on the target site, which must be in reach and have its materials"},
    {"produce", STEP_FOR_UNITS, produce, NULL, "trains the unit, or researches the upgrade, that is the type"},
    {0},
};
