#include "world/holders.h"

#include <stdlib.h>

/* Ids are given out in a row, so their low bits spread them well. */
enum { BUCKETS = 1 << 15 };

void holders_open(Holders *holders) {
    holders->heads = memory_alloc(BUCKETS, sizeof *holders->heads);
}

void holders_close(Holders *holders) {
    free(holders->heads);
    holders->heads = NULL;
    holders->chains.count = 0;
}

static void add(Holders *holders, int32_t key, HolderKind kind, int32_t holder) {
    int32_t *head = &holders->heads[(uint32_t)key % BUCKETS];
    VEC_PUSH(&holders->chains, (Holding){key, kind, holder, *head});
    *head = holders->chains.count;
}

void holders_note(Holders *holders, int32_t command, int32_t input, HolderKind kind, int32_t holder) {
    if (holders->heads && command) add(holders, command, kind, holder);
    if (holders->heads && input) add(holders, -input, kind, holder);
}

Ints holders_find(const Holders *holders, int32_t command, int32_t input, HolderKind kind) {
    Ints found = {0};
    int32_t key = command ? command : -input;
    for (int32_t at = holders->heads[(uint32_t)key % BUCKETS]; at; at = holders->chains.items[at - 1].next) {
        const Holding *holding = &holders->chains.items[at - 1];
        if (holding->key == key && holding->kind == kind) VEC_PUSH(&found, holding->holder);
    }
    ints_make_set(&found);
    return found;
}
