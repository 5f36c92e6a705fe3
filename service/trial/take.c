#include "trial/scenario.h"

#include <stdlib.h>

/* A queue takes inputs in the order of their ids, so it is made anew when one is sent. */
static void queue_inputs(Take *take) {
    input_queue_free(&take->queue);
    for (int32_t i = 0; i < take->ticks.count; i++)
        if (take->ticks.items[i] > take_tick(take))
            input_queue_add(&take->queue, (QueuedInput){take->ticks.items[i],
                                                        command_copy(&take->scenario->inputs.items[i].command)});
}

static bool send_those_due(Take *take) {
    bool any = false;
    if (take_tick(take) < game_facts(take->game).first_tick) return false;
    for (int32_t i = 0; take->watches && i < take->ticks.count; i++) {
        if (take->ticks.items[i]) continue;
        watch_after(&take->watches[i], take->game, 0, 0);
        if (!watch_hit(&take->watches[i])) continue;
        take->ticks.items[i] = take_tick(take) + 1;
        any = true;
    }
    return any;
}

bool take_begin(Take *take, const Scenario *scenario, uint32_t seed, Error *error) {
    *take = (Take){scenario, game_clone(scenario->game)};
    for (int32_t i = 0; i < scenario->inputs.count; i++) {
        const ScenarioInput *input = &scenario->inputs.items[i];
        VEC_PUSH(&take->ticks, input->tick);
        if (!input->tick && !take->watches) take->watches = memory_alloc((size_t)scenario->inputs.count, sizeof(Watch));
        if (!input->tick) take->watches[i].when = &input->when;
    }
    if (!game_reset(take->game, seed, error)) return false;
    send_those_due(take);
    queue_inputs(take);
    return true;
}

void take_free(Take *take) {
    for (int32_t i = 0; take->watches && i < take->ticks.count; i++) watch_free(&take->watches[i]);
    free(take->watches);
    free(take->ticks.items);
    input_queue_free(&take->queue);
    game_destroy(take->game);
}

static void watch_all_before(Take *take) {
    for (int32_t i = 0; take->watches && i < take->ticks.count; i++)
        if (!take->ticks.items[i]) watch_before(&take->watches[i], take->game);
}

void take_feed(Take *take, InputQueue *queue) {
    if (!take->is_fed || send_those_due(take)) {
        queue_inputs(take);
        for (const QueuedInput *other = queue->inputs.items; other && other < queue->inputs.items + queue->inputs.count;
             other++)
            if (other->tick && other->command.input > take->ticks.count)
                input_queue_add(&take->queue, (QueuedInput){other->tick, command_copy(&other->command)});
        take->queue.taken = queue->taken;
        input_queue_free(queue);
        *queue = take->queue;
        take->queue = (InputQueue){0};
    }
    take->is_fed = true;
    watch_all_before(take);
}

void take_advance(Take *take) {
    watch_all_before(take);
    input_queue_tick(&take->queue, take->game);
    if (send_those_due(take)) queue_inputs(take);
}
