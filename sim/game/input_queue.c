#include "debrief/input_queue.h"

#include "base/assert.h"
#include "rules/outside.h"

#include <stdlib.h>

static bool comes_before(const InputQueue *queue, int32_t a, int32_t b) {
    const QueuedInput *inputs = queue->inputs.items;
    return inputs[a].tick != inputs[b].tick ? inputs[a].tick < inputs[b].tick : a < b;
}

static void heap_push(InputQueue *queue, int32_t place) {
    VEC_PUSH(&queue->waiting, place);
    int32_t *heap = queue->waiting.items, at = queue->waiting.count - 1;
    for (; at && comes_before(queue, place, heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = place;
}

static QueuedInput *heap_pop(InputQueue *queue) {
    int32_t *heap = queue->waiting.items, count = --queue->waiting.count, top = heap[0], last = heap[count], at = 0;
    for (int32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_before(queue, heap[child + 1], heap[child]);
        if (!comes_before(queue, heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return &queue->inputs.items[top];
}

void input_queue_add(InputQueue *queue, QueuedInput input) {
    int32_t count = queue->inputs.count;
    assert(input.tick > 0 && (!count || queue->inputs.items[count - 1].command.input < input.command.input));
    VEC_PUSH(&queue->inputs, input);
    heap_push(queue, count);
}

void input_queue_copy(InputQueue *queue, const InputQueue *from, int32_t tick) {
    for (int32_t i = 0; i < from->inputs.count; i++) {
        const QueuedInput *input = &from->inputs.items[i];
        if (input->tick > tick) input_queue_add(queue, (QueuedInput){input->tick, command_copy(&input->command)});
    }
}

static int compare_to_id(const void *id, const void *input) {
    int32_t wanted = *(const int32_t *)id, held = ((const QueuedInput *)input)->command.input;
    return (wanted > held) - (wanted < held);
}

/* Only an input that came before the cancel counts: a replay knows of later ones, which live play did not. */
static bool cancels_ahead(const InputQueue *queue, const Command *cancel) {
    if (!cancel->cancel_input || cancel->cancel_input >= cancel->input) return false;
    const QueuedInput *other = bsearch(&cancel->cancel_input, queue->inputs.items, (size_t)queue->inputs.count,
                                       sizeof(QueuedInput), compare_to_id);
    return other && other->tick && other->command.player == cancel->player;
}

static void mark_cancels(const InputQueue *queue, Command *input) {
    input->cancels_ahead = cancels_ahead(queue, input);
    for (int32_t i = 0; input->is_decision && i < outside_decision(input)->commands.count; i++) {
        OutsideCommand *given = (OutsideCommand *)outside_items(input, outside_decision(input)->commands) + i;
        given->command.input = input->input;
        given->command.cancels_ahead = cancels_ahead(queue, &given->command);
    }
}

static void drop_taken(InputQueue *queue) {
    int32_t count = queue->inputs.count;
    queue->inputs.count = queue->waiting.count = 0;
    for (int32_t i = 0; i < count; i++)
        if (queue->inputs.items[i].tick) input_queue_add(queue, queue->inputs.items[i]);
}

static void clear_due(InputQueue *queue) {
    while (queue->due.count) free(queue->due.items[--queue->due.count].units.items);
}

void input_queue_take(InputQueue *queue, int32_t tick) {
    clear_due(queue);
    while (queue->waiting.count && queue->inputs.items[queue->waiting.items[0]].tick <= tick) {
        QueuedInput *next = heap_pop(queue);
        next->tick = 0;
        mark_cancels(queue, &next->command);
        VEC_PUSH(&queue->due, next->command);
    }
    queue->taken += queue->due.count;
    if (queue->inputs.count > 2 * queue->waiting.count) drop_taken(queue);
}

void input_queue_tick(InputQueue *queue, Game *game) {
    input_queue_take(queue, state_tick(game_state(game)) + 1);
    game_tick(game, queue->due.items, queue->due.count);
    clear_due(queue);
}

void input_queue_free(InputQueue *queue) {
    input_queue_take(queue, INT32_MAX);
    clear_due(queue);
    free(queue->inputs.items);
    free(queue->waiting.items);
    free(queue->due.items);
    *queue = (InputQueue){0};
}
