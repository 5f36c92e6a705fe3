/* Windows that a page left unfinished. Committed history never changes and match ids are never used again, so none goes
 * stale. */
#include "replay/event_parts.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_WINDOWS = 256, MOST_BYTES = 48 << 20 };

typedef struct Kept {
    Text question;
    EventWindow window;
} Kept;

struct EventCache {
    pthread_mutex_t mutex;
    Kept kept[MOST_WINDOWS]; /* the latest used is last */
    int32_t count;
    size_t bytes;
};

EventCache *event_cache_create(void) {
    EventCache *cache = memory_alloc(1, sizeof *cache);
    pthread_mutex_init(&cache->mutex, NULL);
    return cache;
}

static size_t size_of(const Kept *kept) {
    return kept->question.capacity + (size_t)kept->window.keys.count * sizeof(EventKey);
}

static Kept take_out(EventCache *cache, int32_t index) {
    Kept kept = cache->kept[index];
    memmove(cache->kept + index, cache->kept + index + 1, (size_t)(--cache->count - index) * sizeof kept);
    return kept;
}

static void drop_oldest(EventCache *cache) {
    Kept oldest = take_out(cache, 0);
    cache->bytes -= size_of(&oldest);
    text_free(&oldest.question);
    free(oldest.window.keys.items);
}

void event_cache_free(EventCache *cache) {
    while (cache->count) drop_oldest(cache);
    free(cache);
}

static bool answers(const Kept *kept, const Text *question, int64_t after) {
    return kept->window.after <= after && after < kept->window.last_seq && kept->question.length == question->length &&
           !memcmp(kept->question.bytes, question->bytes, question->length);
}

static int32_t first_after(const EventKeys *keys, int64_t seq) {
    int32_t low = 0, high = keys->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (keys->items[middle].seq <= seq)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void copy_part(const EventWindow *whole, EventWindow *part, int64_t most_keys) {
    int32_t first = first_after(&whole->keys, part->last_seq);
    int32_t end = (int32_t)MIN_OF(first + most_keys, whole->keys.count);
    bool is_cut = end < whole->keys.count;
    part->after = part->last_seq;
    part->last_seq = is_cut ? whole->keys.items[end].seq - 1 : whole->last_seq;
    part->whole_tick = is_cut ? whole->keys.items[end].tick - 1 : whole->whole_tick;
    VEC_RESERVE(&part->keys, end - first);
    part->keys.count = end - first;
    memcpy(part->keys.items, whole->keys.items + first, (size_t)part->keys.count * sizeof(EventKey));
}

bool event_cache_advance(EventCache *cache, const Text *question, EventWindow *window, int64_t most_keys) {
    pthread_mutex_lock(&cache->mutex);
    int32_t index = cache->count - 1;
    while (index >= 0 && !answers(&cache->kept[index], question, window->last_seq)) index--;
    if (index >= 0) {
        Kept kept = take_out(cache, index);
        cache->kept[cache->count++] = kept;
        copy_part(&kept.window, window, most_keys);
    }
    pthread_mutex_unlock(&cache->mutex);
    return index >= 0;
}

void event_cache_keep(EventCache *cache, const Text *question, EventWindow *window) {
    Kept kept = {.window = *window};
    text_add(&kept.question, question->bytes, question->length);
    kept.window.keys.items = memory_resize(window->keys.items, (size_t)window->keys.count * sizeof(EventKey));
    window->keys = (EventKeys){0};
    pthread_mutex_lock(&cache->mutex);
    while (cache->count && (cache->count == MOST_WINDOWS || cache->bytes + size_of(&kept) > MOST_BYTES))
        drop_oldest(cache);
    cache->kept[cache->count++] = kept;
    cache->bytes += size_of(&kept);
    pthread_mutex_unlock(&cache->mutex);
}
