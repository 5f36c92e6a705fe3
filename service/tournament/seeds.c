#include "tournament/seeds.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool take_seed(const char **text, uint64_t *seed) {
    char *end;
    *text += strspn(*text, " ");
    if (!isdigit((unsigned char)**text)) return false;
    *seed = strtoull(*text, &end, 10);
    *text = end + strspn(end, " ");
    return *seed <= UINT32_MAX;
}

static bool take_range(const char **text, uint64_t *first, uint64_t *last) {
    if (!take_seed(text, first)) return false;
    *last = *first;
    if (**text != '-') return true;
    ++*text;
    return take_seed(text, last) && *first <= *last;
}

static int compare_seeds(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

bool seeds_parse(const char *text, Seeds *seeds, Error *error) {
    const char *at = text;
    do {
        uint64_t first, last;
        if (!take_range(&at, &first, &last) || (*at && *at != ','))
            return error_set(error, ERROR_INVALID,
                             "seeds are numbers from 0 to %u and rising ranges, such as 1-10,42; not \"%.64s\"",
                             UINT32_MAX, text);
        if (last - first >= (uint64_t)(MOST_SEEDS - seeds->count))
            return error_set(error, ERROR_LIMIT, "the limit is %d seeds", MOST_SEEDS);
        for (uint64_t seed = first; seed <= last; seed++) VEC_PUSH(seeds, (uint32_t)seed);
    } while (*at++);
    qsort(seeds->items, (size_t)seeds->count, sizeof(uint32_t), compare_seeds);
    int32_t kept = 1;
    for (int32_t i = 1; i < seeds->count; i++)
        if (seeds->items[i] != seeds->items[kept - 1]) seeds->items[kept++] = seeds->items[i];
    seeds->count = kept;
    return true;
}
