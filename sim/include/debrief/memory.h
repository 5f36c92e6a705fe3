/* Allocation, growable arrays and arenas.
 *
 * Every input has a stated limit, so running out of memory is not an outcome that callers
 * handle: these functions abort instead of returning NULL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

/* Says so on standard error, and aborts. */
void memory_exhausted(void) __attribute__((noreturn));

/* Passes on what another library has allocated, unless that is NULL. */
void *memory_granted(void *block) __attribute__((returns_nonnull));

/* Zeroed. Release with free(). */
void *memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
char *memory_copy_text(const char *text) __attribute__((returns_nonnull));

/* A growable array. All zeros is an empty one; free(items) releases it. */
#define VEC(Item)                \
    struct {                     \
        Item *items;             \
        int32_t count, capacity; \
    }

void *vec_grow(void *items, int32_t *capacity, int32_t wanted, size_t size) __attribute__((returns_nonnull));

#define VEC_RESERVE(vec, wanted)                             \
    ((void)((!(vec)->items || (wanted) > (vec)->capacity) && \
            ((vec)->items = vec_grow((vec)->items, &(vec)->capacity, (wanted), sizeof *(vec)->items))))

/* Appends an item, which must not itself read `vec`. */
#define VEC_PUSH(vec, ...) (VEC_RESERVE(vec, (vec)->count + 1), (void)((vec)->items[(vec)->count++] = (__VA_ARGS__)))

typedef VEC(int32_t) Ints;

/* Sorts, and drops repeats. */
void ints_make_set(Ints *ints);

/* Many small zeroed blocks that are released together. All zeros is an empty arena. */
typedef struct Arena {
    struct ArenaBlock *newest;
} Arena;

void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_copy_text(Arena *arena, const char *text);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, (size_t)(count), sizeof(Type)))
