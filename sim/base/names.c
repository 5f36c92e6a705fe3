#include "debrief/names.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

const WordSpec word_specs[WORD_COUNT] = {
#define X(constant, text, group, meaning) {text, group, meaning},
    WORDS(X)
#undef X
};

const char *names_text(const Names *names, Name name) {
    if (name < 0) return name >= -WORD_COUNT ? word_specs[-1 - name].text : NULL;
    return name && name <= names->texts.count ? names->texts.items[name - 1] : NULL;
}

/* The bucket that holds `text`, or the empty one where it belongs. */
static Name *bucket_for(const Names *names, const char *text) {
    uint64_t mask = (uint64_t)names->bucket_count - 1;
    for (uint64_t at = XXH3_64bits(text, strlen(text));; at++) {
        Name *bucket = &names->buckets[at & mask];
        if (!*bucket || !strcmp(names->texts.items[*bucket - 1], text)) return bucket;
    }
}

Name names_find(const Names *names, const char *text) {
    Name name = names->buckets ? *bucket_for(names, text) : 0;
    for (int32_t i = 0; i < WORD_COUNT && !name; i++)
        if (word_specs[i].text[0] == text[0] && !strcmp(word_specs[i].text, text)) name = -1 - i;
    return name;
}

Name names_append(Names *names, const char *text) {
    if (2 * names->texts.count >= names->bucket_count) {
        free(names->buckets);
        names->bucket_count = MAX_OF(512, 4 * names->bucket_count);
        names->buckets = memory_alloc((size_t)names->bucket_count, sizeof(Name));
        for (Name name = 1; name <= names->texts.count; name++) *bucket_for(names, names->texts.items[name - 1]) = name;
    }
    VEC_PUSH(&names->texts, arena_copy_text(&names->arena, text));
    return *bucket_for(names, text) = names->texts.count;
}

Name names_intern(Names *names, const char *text) {
    Name name = names_find(names, text);
    return name && name >= WORD_OUT_OF_IDS ? name : names_append(names, text);
}

void names_free(Names *names) {
    free(names->texts.items);
    free(names->buckets);
    arena_free(&names->arena);
    *names = (Names){0};
}
