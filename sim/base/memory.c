#include "debrief/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARENA_BLOCK_BYTES = 16384 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used, size;
    _Alignas(max_align_t) char bytes[];
} ArenaBlock;

void memory_exhausted(void) {
    fputs("debrief: out of memory\n", stderr);
    abort();
}

void *memory_granted(void *block) {
    if (!block) memory_exhausted();
    return block;
}

void *memory_alloc(size_t count, size_t size) {
    return memory_granted(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t size) {
    return memory_granted(realloc(block, size ? size : 1));
}

char *memory_copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(memory_alloc(size, 1), text, size);
}

void *vec_grow(void *items, int32_t *capacity, int32_t wanted, size_t size) {
    int64_t doubled = MIN_OF(2 * (int64_t)*capacity + 8, INT32_MAX);
    *capacity = (int32_t)MAX_OF(doubled, wanted);
    return memory_resize(items, (size_t)*capacity * size);
}

static int compare_ints(const void *a, const void *b) {
    int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    return (left > right) - (left < right);
}

void ints_make_set(Ints *ints) {
    if (ints->count < 2) return;
    qsort(ints->items, (size_t)ints->count, sizeof *ints->items, compare_ints);
    int32_t kept = 1;
    for (int32_t i = 1; i < ints->count; i++)
        if (ints->items[i] != ints->items[kept - 1]) ints->items[kept++] = ints->items[i];
    ints->count = kept;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t align = _Alignof(max_align_t), bytes = (count * size + align - 1) / align * align;
    ArenaBlock *block = arena->newest;
    if (!block || block->size - block->used < bytes) {
        size_t room = MAX_OF(bytes, ARENA_BLOCK_BYTES);
        block = memory_alloc(1, sizeof *block + room);
        block->older = arena->newest;
        block->size = room;
        arena->newest = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

char *arena_copy_text(Arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(arena_alloc(arena, size, 1), text, size);
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        ArenaBlock *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
