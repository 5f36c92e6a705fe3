/* The slots of one table: which are taken, and which is taken next. */
#include "base/assert.h"
#include "debrief/state.h"

#include <string.h>

static void heap_push(Ints *heap, int32_t slot) {
    VEC_PUSH(heap, slot);
    int32_t at = heap->count - 1;
    for (; at && heap->items[(at - 1) / 2] > slot; at = (at - 1) / 2) heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = slot;
}

static int32_t heap_pop(Ints *heap) {
    int32_t lowest = heap->items[0], last = heap->items[--heap->count], at = 0;
    for (int32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count && heap->items[child + 1] < heap->items[child]) child++;
        if (last <= heap->items[child]) break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return lowest;
}

int32_t *table_touch(Table *table, int32_t slot) {
    while (slot / PAGE_ROWS >= table->pages.count) {
        int32_t *page = memory_alloc((size_t)PAGE_ROWS * (size_t)table->width, sizeof *page);
        for (int32_t row = 1; row <= PAGE_ROWS; row++)
            page[row * table->width - 1] = table->pages.count * PAGE_ROWS + row;
        VEC_PUSH(&table->pages, page);
    }
    table->reach = MAX_OF(table->reach, slot + 1);
    return table_cells(table, slot);
}

void *table_add(Table *table, int32_t id) {
    int32_t slot = table->free_slots.count ? heap_pop(&table->free_slots) : table->reach;
    int32_t *cells = table_touch(table, slot);
    assert(id > 0 && !cells[0]);
    cells[0] = id;
    table->end = MAX_OF(table->end, slot + 1);
    table->live++;
    return cells;
}

void table_remove(Table *table, Link link) {
    assert(link > 0 && link <= table->end && table_cells(table, link - 1)[0]);
    memset(table_cells(table, link - 1), 0, sizeof(int32_t) * (size_t)(table->width - 1));
    heap_push(&table->free_slots, link - 1);
    table->live--;
    while (table->end && !table_cells(table, table->end - 1)[0]) table->end--;
}

void table_recount(Table *table) {
    table->end = table->live = table->free_slots.count = 0;
    for (int32_t slot = 0; slot < table->reach; slot++) {
        if (table_cells(table, slot)[0]) {
            table->live++;
            table->end = slot + 1;
        } else {
            VEC_PUSH(&table->free_slots, slot); /* ascending, and so already a heap */
        }
    }
}
